//! Ways to answer a finding that lie outside its own file.

use percent_encoding::percent_decode_str;
use skillsift_model::path;
use skillsift_rules::Finding;

use crate::Page;
use crate::page::starts_destination;

impl Page<'_> {
    /// Where the file belongs that a finding says is missing.
    pub fn missing_file(&self, finding: &Finding) -> Option<String> {
        let setup = self.setup();
        let mut scripts = setup.scripts().filter(|it| it.span.overlaps(finding.location.span));
        if let Some(script) = scripts.find(|it| it.file().is_none()) {
            return script.wanted.clone();
        }
        let span = Some(finding.location.span).filter(|_| finding.rule.name == "missing-file")?;
        let written = self.text().get(span.range())?;
        let (first, rest) = written.split_once('/').unwrap_or((written, ""));
        let file = match self.folder_of_variable(first) {
            Some(folder) => path::resolve(folder, rest),
            None if written.contains(['$', '~', '<', '{', '\\']) => return None,
            None if starts_destination(&self.text()[..span.start]) => path::resolve(
                path::folder(self.path()),
                &percent_decode_str(written).decode_utf8().ok()?,
            ),
            None => {
                let starts = [self.item().folder(), self.member.scope()];
                let start = starts.into_iter().find(|start| self.editor.tree.has(start, first));
                path::resolve(start.unwrap_or(starts[0]), written)
            }
        };
        let is_new = !self.editor.tree.exists(&file);
        let is_file = path::extension(&file).is_some() && !written.ends_with('/');
        (is_new && is_file && path::is_within(&file, self.reach())).then_some(file)
    }

    /// The list in `skillsift.toml` that would make the marked name the project's own.
    pub fn list_that_allows(&self, finding: &Finding) -> Option<&'static str> {
        let span = finding.location.span;
        let mut keys = self.document.data().entries().iter().map(|entry| entry.key_span);
        match finding.rule.name {
            "unknown-key" if keys.any(|key| key.covers(span)) => Some("keys"),
            "unresolved-tool" if !self.text().get(span.range())?.contains(['(', ' ', ',']) => {
                Some("tools")
            }
            _ => None,
        }
    }
}
