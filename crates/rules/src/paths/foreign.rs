//! Paths and repository addresses in an extension that may use nothing but its own bundle.

use skillsift_hosts::Severity;
use skillsift_model::references::{Base, Home, Located, Mention};
use skillsift_model::{Target, path, words};
use skillsift_syntax::Span;
use skillsift_syntax::prose::{Keyword, Purpose, words as words_of};

use super::placeholder::is_placeholder;
use super::start::is_usual_folder;
use super::usage::Usage;
use super::{Mentions, Page};
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds text in a WAMP extension that sends the model to a repository path, a home or absolute
    /// path, or a repository's URL.
    ///
    /// ## Why it matters
    /// The model works in the user's project. There the path leads to nothing, or to an unrelated
    /// file that the model then trusts. Whether the file exists in your repository makes no
    /// difference. Naming a file while telling the model not to open it is in order.
    ///
    /// ## Example
    /// ```markdown title="skills/tides/SKILL.md" host="wamp"
    /// Read `packages/sdk/tide.d.ts` for the fields.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/tides/SKILL.md" host="wamp"
    /// A tide has a `port`, a `time` and a `height`.
    /// ```
    FOREIGN_PATH, "foreign-path", Paths
}

const FORGES: [&str; 5] =
    ["github.com", "raw.githubusercontent.com", "gitlab.com", "bitbucket.org", "codeberg.org"];

/// The target whose skills may use only their own bundle.
pub(super) fn host<'a>(cx: &Context<'a>) -> Option<&'a Target> {
    cx.targets
        .iter()
        .find(|target| target.host.package.as_ref().is_some_and(|package| package.bundle_only))
}

/// Returns whether the path is dealt with.
pub(super) fn check(
    cx: &mut Context<'_>,
    page: &Page<'_, '_>,
    same: &Mentions<'_>,
    found: Option<&Located<'_>>,
) -> bool {
    let first = &same[0];
    let Some(target) = host(cx)
        .filter(|_| page.resolver.home == Home::Distributed && is_foreign(page, first, found))
    else {
        return first.base == Base::Url;
    };
    let Some(mention) =
        same.iter().find(|mention| is_source(page, mention) && !is_forbidden(page, mention))
    else {
        return first.base == Base::Url;
    };
    let (written, host) = (words::code(mention.written), target.subject());
    let (severity, message) = match mention.base {
        Base::Url => {
            let severity =
                if is_ordered(page, mention) { Severity::Warning } else { Severity::Note };
            (
                severity,
                format!(
                    "{written} does not ship with the extension, and on {host} the model may be unable to open it"
                ),
            )
        }
        _ => (
            Severity::Warning,
            format!(
                "{written} is not in the skill's folder: {host} runs the model in the user's project, where it is missing or is another file"
            ),
        ),
    };
    page.report(cx, FOREIGN_PATH, severity, (mention, same), message)
        .hosts([target.id()].into_iter().collect())
        .help("put the content in the text, bundle it in `references/`, or say that the file is not to be opened");
    true
}

fn is_foreign(page: &Page<'_, '_>, mention: &Mention<'_>, found: Option<&Located<'_>>) -> bool {
    let resolver = page.resolver;
    if let Some(found) = found {
        let is_own = resolver.is_bundled(&found.path) && resolver.is_bundled(found.from);
        return !mention.is_bare() && !is_own;
    }
    let is_file = path::extension(mention.trimmed()).is_some();
    match mention.base {
        Base::Url => {
            let mut names = mention.path.split('/').skip(2);
            names.next().is_some_and(|site| FORGES.contains(&site)) && names.nth(1).is_some()
        }
        Base::Home => true,
        Base::Absolute => is_file || mention.path.matches('/').count() > 2,
        Base::Relative => {
            let first = mention.first_name();
            let is_own = resolver.skill.is_some()
                && (is_usual_folder(first) || resolver.folders[0].listing.kind_of(first).is_some());
            first != mention.trimmed()
                && !is_own
                && (is_file || mention.path.ends_with('/'))
                && !is_placeholder(mention.trimmed())
        }
        _ => false,
    }
}

/// The model is sent there, or is told that what it needs "is in `a.md`".
fn is_source(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let before = page.file.markdown.sentence(mention.span).before.trim_end_matches(['`', ' ']);
    let usage = Usage::of(page, mention);
    usage.is_followed()
        || usage == Usage::Named && [" in", " at", " from"].iter().any(|it| before.ends_with(it))
}

fn is_ordered(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    page.file.markdown.judge(mention.span).purpose == Purpose::Instruction
}

/// The rest of its sentence or the next one forbids reading: "Do not open it", "never look at it".
fn is_forbidden(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let (text, markdown) = (page.file.text, &page.file.markdown);
    let rest = Span::of(text, markdown.sentence(mention.span).after);
    let next = markdown.sentence(Span::empty(text.ceil_char_boundary(rest.end + 2))).after;
    [text[rest].trim_start_matches('`'), next].into_iter().any(|part| {
        words_of(part)
            .windows(2)
            .any(|pair| pair[0].is(Keyword::Forbid) && pair[1].is(Keyword::Read))
    })
}
