//! What tells a finding from others when its line has moved or its wording has changed.

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};
use skillsift_model::path;
use skillsift_rules::Finding;

/// SHA-256 in hexadecimal, of parts that cannot run into each other.
pub(crate) fn digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    format!("{:x}", hasher.finalize())
}

/// The pin if there is one, else the marked text, else the name that the rule gave. Never the message.
pub(crate) fn subject(finding: &Finding) -> &str {
    finding.pin.as_deref().or(marked(finding)).or(finding.about.as_deref()).unwrap_or_default()
}

/// `None` for a finding about a whole file or its whole frontmatter.
pub(crate) fn marked(finding: &Finding) -> Option<&str> {
    Some(finding.location.excerpt.as_ref()?.marked()).filter(|text| !matches!(*text, "" | "---"))
}

/// A short digest of the finding's line.
pub(crate) fn line_digest(finding: &Finding) -> String {
    digest(finding.location.excerpt.iter().map(|excerpt| excerpt.text.trim()))[..8].to_owned()
}

/// For each finding, a digest that is its alone, by which a CI service follows it over commits.
pub fn fingerprints(findings: &[Finding], folder: &str) -> impl Iterator<Item = String> {
    let mut seen = FxHashMap::<_, usize>::default();
    findings.iter().map(move |finding| {
        let (file, rule, subject) = (&finding.location.path, finding.rule.name, subject(finding));
        let times = seen.entry((file, rule, subject)).or_default();
        *times += 1;
        digest([&path::relative(file, folder), rule, subject, &times.to_string()])
    })
}
