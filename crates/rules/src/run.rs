//! Running the rules on an item.

use std::io;

use skillsift_hosts::{Capability, Kind};
use skillsift_model::Decoded;
use skillsift_model::setup::Setup;

use crate::paths::Paths;
use crate::screening::Screening;
use crate::{
    Context, Finding, Summary, advice, collision, context, frontmatter, hosts, load, manifest,
    screening, suppression, tools,
};

/// The rules that decide whether a host loads the item. They need only its main file.
pub fn check_header(cx: &mut Context<'_>, bytes: &[u8], decoded: &Decoded<'_>) {
    suppression::read(cx, &cx.item.path, cx.document.text());
    if cx.item.kind != Kind::Other
        && load::check(cx, bytes, decoded)
        && !crate::setup::is_misplaced(cx)
    {
        frontmatter::check(cx);
        manifest::check(cx);
        crate::setup::check_refused_events(cx);
        hosts::check(cx);
        tools::check(cx);
        collision::check_name(cx);
    }
}

/// The rules about the body and the bundle, which are handed one file after another.
pub struct ContentRules<'a> {
    pub screening: Screening,
    /// Files outside the bundle that run with the item, or that a link brings into it.
    pub outside: Vec<String>,
    pub imported: Vec<String>,
    paths: Paths<'a>,
}

impl<'a> ContentRules<'a> {
    /// Judges the main file, and leaves the pages that it leads to in `cx.linked`.
    pub fn start(cx: &mut Context<'a>) -> Self {
        cx.reads_content = true;
        let mut screening = match hosts::need_effects(cx) {
            true => Screening::with_effects(),
            false => Screening::default(),
        };
        let setup = Setup::of(cx.tree, cx.item, cx.document, cx.targets);
        let mut outside = screening.main_file(cx, &setup);
        outside.extend(screening::check_links(cx));
        if let Some(of_hooks) = crate::setup::check(cx, &setup) {
            hosts::check_setup(cx, &of_hooks.targets, &setup);
        }
        let paths = Paths::new(cx);
        if cx.item.kind.has(Capability::Prose) {
            paths.main_file(cx);
            collision::check_body(cx);
        }
        if cx.item.kind.has(Capability::Portable) {
            context::check(cx);
            tools::check_body(cx);
            crate::template::check(cx);
            advice::check(cx);
        }
        let imported = crate::instructions::check(cx);
        hosts::check_content(cx);
        load::caps::check(cx);
        Self { screening, outside, imported, paths }
    }

    pub fn imported_file(&mut self, cx: &mut Context<'_>, path: &str, read: io::Result<Vec<u8>>) {
        self.screening.file(path, read, |file| suppression::read(cx, &file.path, file.text));
    }

    /// Adds the pages that this one leads to, to `cx.linked`.
    pub fn linked_file(&mut self, cx: &mut Context<'_>, path: &str, read: io::Result<Vec<u8>>) {
        self.screening.file(path, read, |file| {
            suppression::read(cx, &file.path, file.text);
            self.paths.linked_file(cx, file);
            context::check_linked(cx, file);
        });
    }

    pub fn finish(self, cx: &mut Context<'_>) {
        self.screening.finish(cx, hosts::check_effects);
    }
}

pub fn check_across(summaries: &[&Summary]) -> Vec<Finding> {
    let mut findings = collision::check(summaries);
    findings.extend(hosts::check_across(summaries));
    findings.extend(load::caps::check_across(summaries));
    findings
}

/// All that the rules have reported.
pub fn finish(cx: &mut Context<'_>) -> Vec<Finding> {
    let mut findings = cx.take_findings();
    crate::drop_repeats(&mut findings);
    hosts::refine(cx, &mut findings);
    findings
}
