//! Paths and repository addresses in an extension that may use nothing but its own bundle.

use skillsift_hosts::Severity;
use skillsift_model::references::{Base, Form, Home, Located, Mention};
use skillsift_model::{Target, path, words};

use super::tie::is_usual_folder;
use super::wording::is_made_up;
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
    page: &Page<'_>,
    same: &Mentions<'_>,
    found: Option<&Located<'_>>,
) -> bool {
    let first = &same[0];
    let Some(target) = host(cx)
        .filter(|_| page.resolver.home == Home::Distributed && is_foreign(page, first, found))
    else {
        return first.base == Base::Url;
    };
    let Some(mention) = same.iter().find(|mention| {
        (page.points_at(mention) || is_given_as_source(page, mention))
            && !is_forbidden(page, mention)
    }) else {
        return first.base == Base::Url;
    };
    let (written, host) = (words::code(mention.written), target.subject());
    let (severity, message) = match mention.base {
        Base::Url => {
            let severity =
                if page.wording(mention).reads { Severity::Warning } else { Severity::Note };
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

fn is_foreign(page: &Page<'_>, mention: &Mention<'_>, found: Option<&Located<'_>>) -> bool {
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
                && !is_made_up(mention.trimmed())
        }
        _ => false,
    }
}

/// The text says that what the model needs is in the file, which sends it there as well.
fn is_given_as_source(page: &Page<'_>, mention: &Mention<'_>) -> bool {
    let before = mention.line_before(page.file.text).trim_end_matches(['`', ' ']);
    [" in", " at", " from"].iter().any(|word| before.ends_with(word))
        && matches!(page.form(mention), Form::Code | Form::Prose)
        && !page.wording(mention).is_hedged()
}

/// The next sentence tells the model to leave the file alone.
fn is_forbidden(page: &Page<'_>, mention: &Mention<'_>) -> bool {
    let text = page.file.text;
    let after = text[mention.span.end..text.floor_char_boundary(mention.span.end + 160)]
        .to_ascii_lowercase();
    let paragraph =
        after.lines().take_while(|line| !line.trim().is_empty()).collect::<Vec<_>>().join(" ");
    ["not open", "n't open", "never open", "not read it", "n't read it", "never read it"]
        .iter()
        .any(|words| paragraph.contains(words))
}
