//! `@path` imports that load nothing.

use std::collections::BTreeMap;

use skillsift_hosts::{Imports, Outcome, Severity};
use skillsift_model::instructions::{Import, ImportStatus, follow_imports};
use skillsift_model::references::Resolver;
use skillsift_model::words::code;
use skillsift_model::{Edit, File, Location, Target, path, suggest};

use crate::{Context, consequences, declare_rule};

declare_rule! {
    /// Finds an `@path` import that the host does not load.
    ///
    /// ## Why it matters
    /// Nothing tells the author, and the model works without those instructions. An import starts
    /// at the folder of the file that holds it, and hosts differ on what else counts:
    ///
    /// | | Claude Code | Gemini CLI | Copilot CLI |
    /// |---|---|---|---|
    /// | Followed by `.` or `,` | loads | no | loads |
    /// | In quotes or brackets | no | no | loads |
    /// | With a space, written `\ ` | loads | no | no |
    /// | Outside the project | asks the user | no | no |
    /// | Imports of imports | 4 deep | 5 deep | 7 or more |
    ///
    /// `@user`, `@scope/package`, folders, patterns, files that Git ignores, `.local.` files and anything
    /// in code are not reported.
    ///
    /// ## Example
    /// ```markdown title=".claude/CLAUDE.md"
    /// @AGENTS.md
    /// ```
    /// ```markdown title="AGENTS.md"
    /// Give depths in metres.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/CLAUDE.md"
    /// @../AGENTS.md
    /// ```
    DEAD_IMPORT, "dead-import", Paths
}

/// Past this many faulty imports of one instruction file, the later ones are not judged.
const MAX_FAULTS: usize = 1000;

/// What is wrong with one import, and what each host does about it.
struct Fault<'a> {
    location: Location,
    what: String,
    help: Option<String>,
    replacement: Option<String>,
    outcomes: Vec<(&'a Target, Outcome)>,
}

/// Returns the files that any of `readers` loads.
pub(super) fn check<'a>(cx: &mut Context<'a>, readers: &[&'a Target]) -> Vec<String> {
    let (mut loaded, mut faults) = (Vec::new(), BTreeMap::<_, Fault<'_>>::new());
    for &target in readers {
        let Some(syntax) = &target.profile.instructions.imports else { continue };
        // Pages are counted apart, so that many handles such as `@someone` cannot crowd one out.
        let mut counts = [0; 2];
        follow_imports(cx.tree, cx.item, &cx.document.file, syntax, |file, import| {
            let count = &mut counts[usize::from(path::is_page(&file.text[import.span]))];
            if let ImportStatus::Loaded(real) = &import.status {
                loaded.push(real.clone());
            } else if *count < MAX_FAULTS
                && let Some(fault) = judge(cx, target, syntax, file, import)
            {
                *count += 1;
                let key = (file.path.clone(), import.span, fault.what.clone());
                let outcomes = fault.outcomes.clone();
                faults
                    .entry(key)
                    .and_modify(|known| known.outcomes.extend(outcomes))
                    .or_insert(fault);
            }
        });
    }
    for Fault { location, what, help, replacement, outcomes } in faults.into_values() {
        let outcomes = outcomes.iter().map(|(target, outcome)| (*target, outcome));
        let Some((severity, hosts, does)) = consequences(outcomes) else { continue };
        let finding =
            cx.report_file(&location.path, DEAD_IMPORT, severity, format!("{what}: {does}"));
        if let Some(right) = replacement {
            finding
                .unsafe_fix(format!("Write {}", code(&right)), Edit::replace(location.span, right));
        }
        finding.location = location;
        finding.hosts(hosts).help = help;
    }
    loaded.sort_unstable();
    loaded.dedup();
    loaded
}

fn judge<'a>(
    cx: &Context<'_>,
    target: &'a Target,
    syntax: &Imports,
    file: &File<'_>,
    import: &Import,
) -> Option<Fault<'a>> {
    let written = &file.text[import.span];
    let shown = code(&format!("@{written}"));
    let unloaded = Outcome::new(Severity::Warning, "does not load the file");
    let is_page = path::is_page(written);
    let own_line = Some("put the import on a line of its own".to_owned());
    let mut replacement = None;
    let (what, outcome, help) = match &import.status {
        ImportStatus::Loaded(_) => return None,
        // `(@src/main.rs)` only points the reader at some code.
        ImportStatus::Enclosed | ImportStatus::RunsOn if !is_page => return None,
        ImportStatus::Enclosed => (format!("{shown} does not follow a space"), unloaded, own_line),
        ImportStatus::RunsOn => (format!("punctuation follows {shown}"), unloaded, own_line),
        ImportStatus::Spaced => {
            replacement = syntax.has_escapes.then(|| written.replace(' ', "\\ "));
            let help =
                replacement.as_ref().map_or("rename the file", |_| "write `\\ ` for a space");
            (format!("{shown} has a space"), unloaded, Some(help.to_owned()))
        }
        ImportStatus::AfterKeyword(right) => {
            replacement = Some(right.to_owned());
            let help = format!("write {}", code(&format!("@{right}")));
            (format!("{shown} is not how an import is written"), unloaded, Some(help))
        }
        ImportStatus::TooDeep => {
            let what = format!("{shown} is more than {} imports deep", syntax.depth?);
            let help = Some("import it from a file further up".to_owned());
            (what, Outcome { severity: Severity::Error, ..unloaded }, help)
        }
        ImportStatus::Outside if !is_page => return None,
        ImportStatus::Outside => match meant(cx, file, written.trim_start_matches('/')) {
            Some(right) => {
                let help = Some(format!("did you mean {}?", code(&format!("@{right}"))));
                replacement = Some(right);
                (format!("{shown} leads outside the project"), unloaded, help)
            }
            None => {
                let help = Some("move the file into the project".to_owned());
                (format!("{shown} leads outside the project"), syntax.outside.clone()?, help)
            }
        },
        // A folder or a pattern is only spoken of.
        ImportStatus::Missing(_) if written.ends_with('/') || written.contains('*') => return None,
        ImportStatus::Missing(missing) => {
            let is_path = is_page || written.starts_with('.');
            let has_form = is_path || (written.contains('/') && path::extension(written).is_some());
            replacement = meant(cx, file, written).filter(|_| has_form);
            if !is_path && replacement.is_none() {
                let help = Some("put it in backticks".to_owned());
                (format!("{shown} is no file"), syntax.stray.clone()?, help)
            } else if Resolver::new(cx.tree, cx.item, cx.bundle).is_left_out(missing)
                || path::name(missing).contains(".local.")
                || (replacement.is_none() && file.markdown.judge(import.span).is_only_shown())
            {
                return None;
            } else {
                let help = match &replacement {
                    Some(right) => format!("did you mean {}?", code(&format!("@{right}"))),
                    None => "correct the path, which starts at this file's folder".to_owned(),
                };
                let outcome = Outcome::new(Severity::Warning, "imports nothing");
                (format!("{shown} leads to no file"), outcome, Some(help))
            }
        }
    };
    let (location, outcomes) = (file.locate(import.span), vec![(target, outcome)]);
    Some(Fault { location, what, help, replacement, outcomes })
}

/// The path from a folder further up, or else a name beside it that differs a little.
fn meant(cx: &Context<'_>, file: &File<'_>, written: &str) -> Option<String> {
    let (own, top) = (path::folder(&file.path), &*cx.item.boundary);
    let starts = path::ancestors(own).take_while(|above| path::is_within(above, top));
    let mut candidates =
        starts.map(|start| path::resolve(start, written.trim_start_matches("../")));
    let is_other = |found: &String| *found != *file.path && cx.tree.resolve(found, top).is_ok();
    let found = candidates.find(is_other).or_else(|| {
        let wanted = path::resolve(own, written);
        let (_, listing) =
            cx.tree.folder(path::folder(&wanted)).filter(|_| path::is_within(&wanted, top))?;
        let names = listing.entries.iter().map(|entry| &*entry.name);
        let near = suggest::nearest(path::name(&wanted), names)?;
        Some(path::join(path::folder(&wanted), near)).filter(is_other)
    })?;
    let may_be_imported =
        |right: &String| right.chars().all(|c| c.is_alphanumeric() || "./_-+@".contains(c));
    Some(path::relative(&found, own)).filter(may_be_imported)
}
