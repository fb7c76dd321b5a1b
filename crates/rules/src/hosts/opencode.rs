//! OpenCode: the files that its configuration takes values from, and switches that are one.

use skillsift_hosts::{Kind, Outcome, Severity};
use skillsift_model::setup::{self, Setup};
use skillsift_model::snapshot::Unresolved;
use skillsift_model::words::code;
use skillsift_model::{Target, path};
use skillsift_syntax::Span;

use super::interface::HostRules;
use crate::Context;
use crate::manifest::declared_path;
use crate::tools::INEFFECTIVE_TOOL;

pub(super) struct OpenCode;

impl HostRules for OpenCode {
    fn check<'a>(&self, cx: &mut Context<'a>, target: &'a Target) {
        let permission = cx.document.data().get("permission").and_then(|it| it.get("edit"));
        let is_decisive = target.profile.kind == Kind::Agent && permission.is_none();
        let switches = cx.document.data().get_entries("tools").iter();
        let mut edits = switches.filter(|it| ["write", "edit", "patch"].contains(&&*it.key));
        let Some(last) = edits.next_back().filter(|_| is_decisive) else { return };
        if let Some(state) = last.value.boolean()
            && let Some(lost) = edits.find(|it| it.value.boolean() == Some(!state))
        {
            let what = format!("{} and {} are one switch", code(&lost.key), code(&last.key));
            let does = format!(
                "takes the later, so the agent {} change files",
                if state { "can" } else { "cannot" }
            );
            cx.report_for(
                target,
                INEFFECTIVE_TOOL,
                lost.span(),
                what,
                &Outcome::new(Severity::Warning, does),
            )
            .help("give both the same value");
        }
    }

    fn check_setup(&self, cx: &mut Context<'_>, target: &Target, _: &Setup) {
        if cx.item.kind != Kind::Settings {
            return;
        }
        let (text, mut named) = (cx.document.text(), Vec::new());
        cx.document.data().walk(&mut |node| {
            let value = if node.string().is_some() { &text[node.span] } else { "" };
            named.extend(
                value.split("{file:").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)),
            );
        });
        let (tree, boundary) = (cx.tree, &*cx.item.boundary);
        for written in named.into_iter().filter(|it| !it.starts_with('~') && !it.contains('{')) {
            let file = path::resolve(cx.item.folder(), written);
            if path::is_within(&file, boundary)
                && tree.resolve(&file, boundary) == Err(Unresolved::Missing)
                && !setup::is_ignored(tree, &file, boundary)
            {
                let (span, what) =
                    (Span::of(text, written), format!("{} leads to nothing", code(written)));
                cx.report_for(
                    target,
                    declared_path::BAD_DECLARED_PATH,
                    span,
                    what,
                    &Outcome::skip("does not start"),
                )
                .help("give the path from the folder of this file");
            }
        }
    }
}
