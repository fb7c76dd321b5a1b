//! Bytes that a host reads otherwise than an editor shows them.

use encoding_rs::{Encoding, UTF_8};
use skillsift_hosts::{Defect, Outcome, Severity};
use skillsift_model::{Decoded, Edit, Target, edits};
use skillsift_syntax::{Span, line_at};

use super::consequence::{Consequences, Irregularity};
use crate::{Context, Safety, declare_rule};

declare_rule! {
    /// Finds a file that is not UTF-8.
    ///
    /// ## Why it matters
    /// Hosts read UTF-8. In UTF-16 they find no frontmatter at all. In an older encoding such as
    /// Latin-1, some refuse the file and the others lose every accented letter. No fix is applied to
    /// such a file.
    NOT_UTF8, "not-utf8", Load
}

declare_rule! {
    /// Finds a byte order mark before the opening `---`.
    ///
    /// ## Why it matters
    /// Some Windows editors write these three invisible bytes at the start of a file. A host that
    /// wants `---` as the very first text then sees no frontmatter.
    BYTE_ORDER_MARK, "byte-order-mark", Load
}

declare_rule! {
    /// Finds line endings in frontmatter that a host refuses.
    ///
    /// ## Why it matters
    /// Wire wants LF alone, where every other host accepts CRLF too. Most hosts see no frontmatter
    /// in a file whose lines end in CR alone.
    REFUSED_LINE_ENDINGS, "refused-line-endings", Load
}

/// Returns whether the text is worth reading on.
pub(super) fn check(
    cx: &mut Context<'_>,
    consequences: &Consequences<'_>,
    bytes: &[u8],
    decoded: &Decoded<'_>,
) -> bool {
    let (document, text) = (cx.document, cx.document.text());
    match Encoding::for_bom(bytes) {
        Some((encoding, length)) if encoding == UTF_8 && document.parsed().is_some() => {
            let (mark, safe) = (Span::at(0, length), !edits::grants_anything(document));
            cx.report_outcomes(
                BYTE_ORDER_MARK,
                mark,
                "the file starts with a byte order mark (BOM)",
                |target| consequences.of(target, Irregularity::Bom, &[Defect::Bom]),
            )
            .help("save it as UTF-8 without a BOM")
            .fix(
                Safety::safe_if(safe),
                "Remove the byte order mark",
                [Edit::delete(mark)],
            );
        }
        Some((encoding, _)) if encoding != UTF_8 => {
            let what = format!("the file is {}, not UTF-8", encoding.name());
            let outcome = Outcome::skip("cannot read it");
            cx.report_outcomes(NOT_UTF8, Span::default(), what, |_| Some(&outcome))
                .help("save it as UTF-8");
            return false;
        }
        _ => {}
    }
    if decoded.damaged {
        let span = Span::at(Encoding::utf8_valid_up_to(bytes), '\u{fffd}'.len_utf8());
        let outcome = Outcome::new(Severity::Warning, "loses such characters or refuses the file");
        let outcome = |target: &Target| Some(target.on(Defect::NotUtf8).unwrap_or(&outcome));
        cx.report_outcomes(NOT_UTF8, span, "the file is not UTF-8 here", outcome)
            .help("save it as UTF-8");
    }
    let header = document.frontmatter.as_ref().map_or("", |block| &text[..block.body_start]);
    let mut lone = header.match_indices('\r').filter(|(at, _)| !text[at + 1..].starts_with('\n'));
    if let Some((first, _)) = lone.next() {
        let outcome = |target| consequences.of(target, Irregularity::LoneReturns, &[]);
        let returns = text.match_indices('\r').filter(|(at, _)| !text[at + 1..].starts_with('\n'));
        cx.report_outcomes(
            REFUSED_LINE_ENDINGS,
            line_at(text, first),
            "lines end in CR alone",
            outcome,
        )
        .help("save the file with LF line endings")
        .unsafe_fix(
            "End the lines in LF",
            returns.map(|(at, _)| Edit::replace(Span::at(at, 1), "\n")),
        );
    }
    if let Some(first) = header.find("\r\n") {
        let returns = header.match_indices("\r\n").map(|(at, _)| Edit::delete(Span::at(at, 1)));
        cx.report_defect(
            REFUSED_LINE_ENDINGS,
            line_at(text, first),
            "lines end in CRLF",
            Defect::Crlf,
        )
        .help("save the file with LF line endings")
        .unsafe_fix("End the frontmatter's lines in LF", returns);
    }
    true
}
