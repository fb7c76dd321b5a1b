//! ClawHub: what it asks of a skill's folder, body and scripts when the skill is published.

use rustc_hash::FxHashSet;
use skillsift_hosts::{Outcome, Profile, Severity};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{File, Target, path, words};
use skillsift_syntax::Span;

use super::interface::HostRules;
use crate::{Context, Rule, declare_rule};

declare_rule! {
    /// Finds a skill that ClawHub will not publish as it is.
    ///
    /// ## Why it matters
    /// The slug is the folder's name, unless the publisher gives another. It must be 3 to 96 letters
    /// and digits joined by single hyphens, no reserved word such as `search`, and without a word such
    /// as `official` or `openclaw` at either end. ClawHub writes `skill-card.md` itself. On first
    /// publication it wants a body of 28 words from a trusted account, and of 45 from a new one.
    ///
    /// ## Example
    /// ```markdown title="skills/official-refunds/SKILL.md" host="clawhub"
    /// ---
    /// name: official-refunds
    /// description: Decides refunds. Use when a customer asks for money back.
    /// ---
    /// Decide each refund by the policy.
    /// ```
    ///
    /// ## Known limits
    /// A body in Chinese, Japanese or Korean is not measured.
    UNPUBLISHABLE_SKILL, "unpublishable-skill", Load
}

declare_rule! {
    /// Finds a credential that a script reads from the environment and the skill does not declare.
    ///
    /// ## Why it matters
    /// ClawHub's review flags a skill whose code uses variables beyond those in `requires.env`,
    /// `primaryEnv` and `envVars`, and users cannot see what the skill needs before they install it.
    ///
    /// ## Example
    /// ```markdown title="skills/refunds/SKILL.md" host="clawhub"
    /// ---
    /// name: refunds
    /// description: Decides refunds. Use when a customer asks for money back.
    /// ---
    /// ```
    ///
    /// ```python title="skills/refunds/scripts/refund.py"
    /// token = os.environ["LEDGER_TOKEN"]
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/refunds/SKILL.md"
    /// ---
    /// name: refunds
    /// description: Decides refunds. Use when a customer asks for money back.
    /// metadata:
    ///   openclaw:
    ///     primaryEnv: LEDGER_TOKEN
    /// ---
    /// ```
    ///
    /// ## Known limits
    /// Only names that end as those of credentials do are reported, such as `_KEY` and `_TOKEN`.
    UNDECLARED_VARIABLE, "undeclared-variable", Frontmatter
}

const READS: [&str; 6] =
    ["process.env.", "process.env[", "environ[", "environ.get(", "getenv(", "Getenv("];
const CREDENTIALS: [&str; 4] = ["_KEY", "_TOKEN", "_SECRET", "_PASSWORD"];

pub(super) struct ClawHub;

impl HostRules for ClawHub {
    fn rules(&self) -> &'static [&'static Rule] {
        &[UNPUBLISHABLE_SKILL, UNDECLARED_VARIABLE]
    }

    fn check_content<'a>(&self, cx: &mut Context<'a>, target: &'a Target) {
        check_folder(cx, target);
        check_body(cx, target);
        check_variables(cx, target);
    }
}

fn check_folder(cx: &mut Context<'_>, target: &Target) {
    let refuses = Outcome::skip("refuses the upload");
    let folder = path::name(cx.item.folder());
    if let Some(fault) =
        slug_fault(&folder.to_lowercase(), target.profile).filter(|_| cx.item.has_bundle())
    {
        let what = format!("the folder's name {} {fault}", words::code(folder));
        cx.report_for(
            target,
            UNPUBLISHABLE_SKILL,
            Span::default(),
            what,
            &Outcome::skip("refuses it as the slug"),
        )
        .help("rename the folder, or publish with `--slug`");
    }
    if cx.bundle.index_of(&path::join(cx.item.folder(), "skill-card.md")).is_some() {
        cx.report_for(
            target,
            UNPUBLISHABLE_SKILL,
            Span::default(),
            "the skill has a `skill-card.md`",
            &refuses,
        )
        .help("remove it, since ClawHub writes that file");
    }
}

fn slug_fault(slug: &str, profile: &Profile) -> Option<String> {
    let (shortest, longest) = (profile.figures["shortest-slug"], profile.figures["longest-slug"]);
    let is_listed =
        |list: &str, word: &str| profile.words[list].iter().any(|listed| listed == word);
    let parts: Vec<_> = slug.split('-').collect();
    if parts
        .iter()
        .any(|part| part.is_empty() || !part.bytes().all(|byte| byte.is_ascii_alphanumeric()))
    {
        return Some("is not letters and digits joined by single hyphens".into());
    }
    if !(shortest..=longest).contains(&slug.len()) {
        return Some(format!("is not {shortest} to {longest} characters long"));
    }
    if is_listed("slugs", slug) {
        return Some("is reserved".into());
    }
    let end = [parts[0], parts[parts.len() - 1]]
        .into_iter()
        .find(|end| parts.len() > 1 && is_listed("slug-ends", end))?;
    Some(format!("has the protected word `{end}` at one end"))
}

fn check_body(cx: &mut Context<'_>, target: &Target) {
    let body = &cx.document.text()[cx.document.body()];
    if body.contains(|c| ('\u{3040}'..='\u{d7af}').contains(&c)) {
        return;
    }
    let (count, characters) =
        (body.split_whitespace().count(), body.chars().filter(|c| !c.is_whitespace()).count());
    let tiers =
        [("trusted", Severity::Warning, "any account"), ("new", Severity::Note, "a new account")];
    for (tier, severity, whose) in tiers {
        let [least_words, least_characters] =
            ["words", "characters"].map(|unit| target.profile.figures[&format!("{tier}-{unit}")]);
        if count < least_words || characters < least_characters {
            let what = format!(
                "the body has {} and {}",
                words::count(count, "word"),
                words::count(characters, "character")
            );
            let outcome = Outcome::new(
                severity,
                format!("wants {least_words} and {least_characters} in a new skill from {whose}"),
            );
            cx.report_for(target, UNPUBLISHABLE_SKILL, Span::default(), what, &outcome)
                .help("write out the steps");
            return;
        }
    }
}

fn check_variables(cx: &mut Context<'_>, target: &Target) {
    let (document, bundle) = (cx.document, cx.bundle);
    let (data, namespaces) = (document.data(), ["clawdbot", "clawdis", "openclaw"]);
    let own =
        namespaces.iter().find_map(|name| data.at(&["metadata", name])).or(data.get("clawdis"));
    // `metadata` may be JSON5 in a string.
    let metadata = own.or(data.get("metadata")).map_or("", |node| &document.text()[node.span]);
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut known: FxHashSet<String> =
        metadata.split(|c| !is_in_name(c)).map(str::to_owned).collect();
    let scripts = bundle.entries.iter().filter(|entry| {
        entry.kind == EntryKind::File && skillsift_screen::is_script(&entry.path, "")
    });
    let tree = cx.tree;
    let mut check = |file: &File<'_>| {
        for rest in READS.iter().flat_map(|read| file.text.split(read).skip(1)) {
            let name = rest
                .trim_start_matches(['"', '\''])
                .split(|c| !is_in_name(c))
                .next()
                .unwrap_or_default();
            if CREDENTIALS.iter().any(|end| name.ends_with(end)) && known.insert(name.to_owned()) {
                let message = format!(
                    "the skill does not declare {}: ClawHub flags that in its review",
                    words::code(name)
                );
                cx.report_in(
                    file,
                    UNDECLARED_VARIABLE,
                    Severity::Warning,
                    Span::of(file.text, name),
                    message,
                )
                .host(target.id())
                .help(
                    "add it to `metadata.openclaw.requires.env`, or to `envVars` if it is optional",
                );
            }
        }
    };
    scripts.for_each(|script| script.with_file(tree, &mut check));
}
