//! Files that wait until their hash is approved: agentty's skills that declare effects, and a
//! project's agents in Gemini CLI.

use std::io::ErrorKind;

use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};
use skillsift_hosts::{Host, Kind};
use skillsift_model::hosts::agentty::{Fields, effects};
use skillsift_model::{Document, Target, Tree, path, with_manifest};
use skillsift_syntax::json;

use crate::RowScope;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// It needs no approval.
    Trusted,
    Approved,
    Pending,
}

impl Trust {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Trusted => "trusted",
            Self::Approved => "approved",
            Self::Pending => "pending",
        }
    }
}

#[derive(Default)]
pub(super) struct Approvals {
    /// The home directory counts.
    pub(super) were_read: bool,
    hashes: FxHashSet<String>,
    /// About stores that exist and cannot be used.
    pub(super) problems: Vec<String>,
}

impl Approvals {
    pub(super) fn read(tree: &Tree, host: &Host) -> Self {
        let mut approvals = Self { were_read: true, ..Self::default() };
        let Some(home) = tree.home() else { return approvals };
        for store in &host.approvals {
            let cause = match tree.read_text(&path::join(home, store), "") {
                Ok(text) => approvals.add(&text).err(),
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                Err(error) => Some(format!("cannot be read ({})", error.kind())),
            };
            let problem = |cause| format!("~/{store} {cause}, so its approvals are not counted");
            approvals.problems.extend(cause.map(problem));
        }
        approvals
    }

    fn add(&mut self, text: &str) -> Result<(), String> {
        let parsed = json::parse(text);
        if !parsed.problems.is_empty() || !parsed.root.is_list() {
            return Err("is not a JSON list".to_owned());
        }
        let hashes = parsed.root.items().iter().filter_map(|hash| hash.string());
        self.hashes.extend(hashes.map(str::to_owned));
        Ok(())
    }

    /// With the hash, if the skill has effects.
    pub(super) fn judge(
        &self,
        document: &Document<'_>,
        scope: Option<&RowScope>,
    ) -> (Trust, Option<String>) {
        let text = document.text();
        let effects = effects::declared(document).filter(|effects| !effects.is_empty());
        let Some(effects) = effects else { return (Trust::Trusted, None) };
        let fields = Fields::read(text, Kind::Skill);
        let hash = hash(fields.body, &effects);
        let trust = match self.hashes.contains(&hash) {
            true => Trust::Approved,
            false if scope == Some(&RowScope::User) && fields.value("source").is_none() => {
                Trust::Trusted
            }
            false => Trust::Pending,
        };
        (trust, Some(hash))
    }
}

/// Whether the host holds a project's file back, because the user has not approved this very text.
pub(super) fn is_unapproved(tree: &Tree, target: &Target, name: &str, text: &str) -> bool {
    let (Some(store), Some(home), Some(project)) =
        (&target.profile.approved_in, tree.home(), target.project())
    else {
        return false;
    };
    let digest = format!("{:x}", Sha256::digest(text));
    with_manifest(tree, &path::join(home, store), "", |approvals| {
        approvals.at(&[project, name]).and_then(|it| it.string()) != Some(&digest)
    })
}

fn hash(body: &str, effects: &[&str]) -> String {
    let body = body.trim_matches([' ', '\t', '\r', '\n']);
    format!("{:x}", Sha256::digest(format!("{body}\n#effects:{}", effects.join(", "))))
}
