//! The text of a new skill, agent or command, and the folders in which a skill can go.

use std::collections::BTreeMap;

use skillsift_hosts::{Format, Kind};
use skillsift_model::path;
use skillsift_rules::template;
use skillsift_syntax::Span;

use crate::markup::{block, host_names};
use crate::rename::{check_name, check_spelling, entry_of};
use crate::{Completion, CompletionKind, Editor, Page};

pub struct Skeleton {
    pub text: String,
    name: Option<Span>,
    pub description: Span,
    body: Span,
}

pub struct SkillRoot {
    pub path: String,
    /// The hosts that read it, in words.
    pub hosts: String,
}

impl Skeleton {
    fn new(kind: Kind, name: Option<&str>, newline: &str) -> Option<Self> {
        let (description, body) = template::texts(kind)?;
        let mut text = String::from("---");
        let mut line = |lead: &str, blank: &str| {
            text.extend([newline, lead, blank]);
            Span::new(text.len() - blank.len(), text.len())
        };
        let name = name.map(|name| line("name: ", name));
        let description = line("description: ", description);
        let body = line(&["---", newline, newline].concat(), body);
        Some(Self { text: text + newline, name, description, body })
    }
}

impl Page<'_> {
    pub(crate) fn skeleton(&self, span: Span) -> Option<Completion> {
        let kind = Some(self.item().kind).filter(|_| self.document.format == Format::Markdown)?;
        let has_name = kind != Kind::Command
            && self.targets.iter().any(|it| it.profile.keys.contains_key("name"));
        let name = has_name.then(|| entry_of(self.item()).1);
        let Skeleton { text, name, description, body } =
            Skeleton::new(kind, name, self.document.file.newline())?;
        let offer = Completion::new(CompletionKind::Skeleton, kind.noun(), span);
        let offer = offer.detail(format!("a new {}", kind.noun())).doc(block(&text));
        Some(Completion {
            insert: text,
            // What has been typed of it is its dashes, not its label.
            filter: Some(format!("--- {}", kind.noun())),
            blanks: name.into_iter().chain([description, body]).collect(),
            ..offer
        })
    }
}

impl Editor<'_> {
    /// The project's folders of skills, the fullest first, and then the other roots of each host.
    pub fn skill_roots(&self) -> Vec<SkillRoot> {
        let mut roots: BTreeMap<String, (usize, Vec<_>)> = BTreeMap::new();
        for (host, profile) in skillsift_hosts::profiles().filter(|it| it.1.kind == Kind::Skill) {
            let own =
                profile.roots.iter().filter(|it| it.beside.is_none() && !it.path.starts_with('~'));
            own.for_each(|it| {
                roots.entry(path::join(self.folder, &it.path)).or_default().1.push(host)
            });
        }
        let skills = self.catalog.within(self.folder).map(|member| &member.item);
        for skill in
            skills.filter(|it| it.has_bundle() && !it.is_sample() && it.folder() != self.folder)
        {
            roots.entry(path::folder(skill.folder()).to_owned()).or_default().0 += 1;
        }
        let mut roots: Vec<_> = roots.into_iter().collect();
        roots.sort_by_cached_key(|(path, (skills, hosts))| {
            let is_begun = self.tree.folder(path::folder(path)).is_some();
            std::cmp::Reverse((*skills, is_begun, hosts.len()))
        });
        roots
            .into_iter()
            .map(|(path, (_, hosts))| SkillRoot { path, hosts: host_names(hosts) })
            .collect()
    }

    /// The main file of a new skill in `root`, and its text. The error says why the name will not do.
    pub fn new_skill(&self, root: &str, name: &str) -> Result<(String, Skeleton), String> {
        check_spelling(name)?;
        for (host, profile) in skillsift_hosts::profiles().filter(|it| it.1.kind == Kind::Skill) {
            if profile.portable || profile.roots.iter().any(|it| root.ends_with(&it.path)) {
                check_name(&host.name, profile, name)?;
            }
        }
        let folder = path::join(root, name);
        let skeleton =
            Skeleton::new(Kind::Skill, Some(name), "\n").filter(|_| !self.tree.has(root, name));
        let skeleton = skeleton.ok_or_else(|| format!("{} already exists", self.shown(&folder)))?;
        Ok((path::join(&folder, "SKILL.md"), skeleton))
    }
}
