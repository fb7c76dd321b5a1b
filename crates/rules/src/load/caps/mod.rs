//! Caps on how many files a host takes, and how large.

mod bundle;
mod names;
mod roots;

use skillsift_hosts::{Cap, Counted, Kind};

pub use names::{check_across, overflows};
pub use roots::root_excesses;

use skillsift_model::words;

use crate::{Context, Rule, declare_rule};

pub const RULES: &[&Rule] = &[CATALOG_OVERFLOW, bundle::OVERSIZED_BUNDLE, bundle::BUNDLED_LINK];

declare_rule! {
    /// Finds more skills or agents than a host loads.
    ///
    /// ## Why it matters
    /// Some hosts stop at a fixed count. agentty loads 64 skills and 32 agents and drops the rest
    /// without a word. OpenClaw takes 200 skills from a root and shows the model 150. Codex stops
    /// scanning a root after 2,000 folders, which one `node_modules` can use up. a13n prepares no
    /// run at all with over 256 entries in a root or 512 skills.
    ///
    /// There is one finding for each cap: on the first file past it, or on a root's first skill.
    /// `skillsift list` shows every file that is affected.
    ///
    /// ## Known limits
    /// The caps are the hosts' defaults. Switch the rule off if you have raised them. Files in the
    /// home directory count only under `--user`.
    CATALOG_OVERFLOW, "catalog-overflow", Load
}

/// A count that is over its cap.
#[derive(Clone, Copy, Debug)]
pub struct Excess {
    pub counted: Counted,
    pub cap: &'static Cap,
    pub count: usize,
    /// The cap's own figure, unless the user has changed it.
    pub max: usize,
}

impl Excess {
    fn of(counted: Counted, cap: &'static Cap, count: usize) -> Option<Self> {
        (count > cap.max).then_some(Self { counted, cap, count, max: cap.max })
    }

    /// "70 skills in all, over the cap of 64".
    pub fn what(&self, kind: Kind) -> String {
        let counted = self.counted.in_words(&format!("{}s", kind.as_str()));
        let (count, max) = (words::number(self.count), words::number(self.max));
        format!("{count} {counted}, over the cap of {max}")
    }

    fn help(&self) -> String {
        let remove = match self.counted {
            Counted::RootFolders | Counted::RootTree => "move large folders out of the root",
            _ => "remove those that are not used",
        };
        match &self.cap.setting {
            Some(setting) => format!("{remove}, or raise the cap with `{setting}`"),
            None => remove.to_owned(),
        }
    }
}

/// The caps that one skill's folder or its root can break.
pub fn check(cx: &mut Context<'_>) {
    if cx.item.has_bundle() && cx.targets.iter().any(|target| !target.profile.caps.is_empty()) {
        bundle::check(cx);
        roots::check(cx);
    }
}
