//! Keys and passwords that a file writes out, and whether they are only samples.

use skillsift_secrets::secret_at;
use skillsift_syntax::Span;
use skillsift_syntax::prose::Purpose;

use crate::document::{Document, Language, Role};
use crate::triggers::{Check, Hit};
use crate::words::{Words, around, line_near};
use crate::{Behaviour, Kind, Level};

/// Their issuers mean these to be shipped in a web page: PostHog, Stripe and Clerk, Mapbox, Supabase.
const PUBLIC_KEYS: Words = Words("phc_|pk_live_|pk_test_|pk.eyJ|sb_publishable_");

pub(crate) fn secrets(document: &Document<'_>, hits: &[Hit]) -> Vec<Behaviour> {
    let text = document.text;
    let mut found = Vec::new();
    for hit in hits.iter().filter(|hit| hit.trigger().check == Check::Secret) {
        let window = around(text, hit.span, 0, 400);
        let Some(secret) = secret_at(&text[window], hit.span.len()).filter(|it| it.is_real) else {
            continue;
        };
        let span = Span::from(secret.range.clone()).shifted(window.start);
        let span = Span::new(span.start, line_near(text, span.start, 400).end.min(span.end));
        if ["...", "…", "@host:", "@host/"].iter().any(|it| text[span.end..].starts_with(it))
            || text[span].ends_with("...")
            || PUBLIC_KEYS.starts(&text[span])
            // So is the key in the settings of a Firebase app.
            || text[span].starts_with("AIza") && text[around(text, span, 0, 200)].contains("authDomain")
            || !secret.has_issuer() && is_document_id(text, hit.span, span)
        {
            continue;
        }
        let message = format!("holds what looks like {}", secret.name);
        // A manual shows how to set a password with an invented one, which looks as random as any.
        let is_invented = !secret.has_issuer()
            && document.is_reference()
            && document.region(span.start).language != Language::Prose
            && (text[hit.span].eq_ignore_ascii_case("password") || document.role == Role::Sample);
        // `"example": "…"` and `… (an example)`, but not a line that names example.com.
        let line = line_near(text, span.start, 200);
        let mut words = [&text[line.start..span.start], &text[span.end..line.end.max(span.end)]]
            .into_iter()
            .flat_map(|part| part.split([' ', '"', '\'', '(', ')', ':', '*']));
        let is_bad_example = || {
            document.language == Language::Prose
                && document.region(span.start).language != Language::Prose
                && document.markdown.judge(span).purpose == Purpose::Prohibition
        };
        let is_sample = is_invented
            || is_bad_example()
            || words.any(|word| word.eq_ignore_ascii_case("example"));
        let level = if is_sample { Level::Note } else { Level::Warning };
        if secret.has_issuer()
            || document.role != Role::Test
            || document.language == Language::Prose
        {
            found.push(Behaviour::new(Kind::Secret, level, span, message));
        }
    }
    found
}

/// Feishu calls the id of a page, a table or a folder its token, and that has 27 characters.
fn is_document_id(text: &str, name: Span, value: Span) -> bool {
    const THINGS: Words = Words("app|obj|doc|file|folder|wiki|node|sheet|base");
    let name = text[around(text, name, 10, 0)].to_ascii_lowercase();
    value.len() == 27 && name.strip_suffix("_token").is_some_and(|thing| THINGS.ends(thing))
}
