//! Edits to several files, with the files that are made or moved.

use std::collections::BTreeMap;
use std::sync::Arc;

use skillsift_model::Edit;
use skillsift_syntax::Span;

use crate::Place;

/// First the new files, then the edits, by the paths that the files have now, and then the moves.
#[derive(Debug, Default)]
pub struct Changes {
    pub new_files: Vec<String>,
    pub edits: BTreeMap<Arc<str>, Vec<Change>>,
    pub moves: Vec<(String, String)>,
    /// Places that still hold an old name or path afterwards.
    pub left: Vec<Place>,
}

#[derive(Debug)]
pub struct Change {
    pub edit: Edit,
    pub certainty: Certainty,
    /// The part of the new text that the author should type over.
    pub selection: Option<Span>,
}

/// How sure it is that some text means a skill called `health`. The user confirms all but the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// A host reads it so: `skills: [health]`, `Skill(health)`, a path into its folder.
    Certain,
    /// Text in the form of a reference: "run /health", "the health skill".
    Likely,
    /// The same word: "GET /health".
    Possible,
}

impl Change {
    pub fn new(edit: Edit, certainty: Certainty) -> Self {
        Self { edit, certainty, selection: None }
    }
}

impl From<Edit> for Change {
    fn from(edit: Edit) -> Self {
        Self::new(edit, Certainty::Certain)
    }
}

impl Changes {
    /// `edits` are in order and do not overlap.
    pub fn of(file: &str, edits: impl IntoIterator<Item = Edit>) -> Self {
        let edits = edits.into_iter().map(Change::from).collect();
        Self { edits: [(file.into(), edits)].into(), ..Self::default() }
    }

    pub fn new_file(file: &str, text: String) -> Self {
        Self { new_files: vec![file.to_owned()], ..Self::of(file, [Edit::insert(0, text)]) }
    }

    /// Keeps a file's edits in order, and the first of two that overlap.
    pub fn add(&mut self, file: &Arc<str>, change: impl Into<Change>) {
        let (change, edits) = (change.into(), self.edits.entry(file.clone()).or_default());
        let span = change.edit.span;
        let index = edits.partition_point(|other| other.edit.span.end <= span.start);
        if edits.get(index).is_none_or(|next| !next.edit.span.overlaps(span)) {
            edits.insert(index, change);
        }
    }

    /// Turns the edits that need confirmation into places that are left.
    pub fn leave_uncertain(&mut self) {
        self.edits.retain(|path, edits| {
            let uncertain = edits.extract_if(.., |it| it.certainty != Certainty::Certain);
            self.left.extend(uncertain.map(|it| Place { path: path.clone(), span: it.edit.span }));
            !edits.is_empty()
        });
    }
}

/// `text` as an editor's snippet, with `blanks` as the places to fill in.
pub fn snippet(text: &str, blanks: &[Span]) -> String {
    let escaped = |text: &str| text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}");
    let (mut snippet, mut done) = (String::new(), 0);
    for (number, &blank) in (1..).zip(blanks) {
        let (before, default) = (escaped(&text[done..blank.start]), escaped(&text[blank]));
        snippet += &format!("{before}${{{number}:{default}}}");
        done = blank.end;
    }
    snippet + &escaped(&text[done..])
}
