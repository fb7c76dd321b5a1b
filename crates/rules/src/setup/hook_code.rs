//! The code that a hook runs: its command, and the scripts that this starts.

use std::borrow::Cow;

use skillsift_model::Tree;
use skillsift_model::setup::Start;
use skillsift_model::words::code;
use skillsift_syntax::Span;

const SOURCES: [&str; 2] = ["source ", "\n. "];
const IMPORTS: [&str; 5] = ["require('.", "require(\".", "from '.", "from \".", "sys.path"];

pub(super) struct HookCode<'s>(pub Vec<Piece<'s>>);

pub(super) struct Piece<'s> {
    /// What a message calls it.
    pub subject: String,
    /// Where the hook names it.
    pub span: Span,
    pub text: Cow<'s, str>,
}

impl<'s> HookCode<'s> {
    pub fn of(tree: &Tree, start: &'s Start) -> Self {
        let command = Piece {
            subject: "the command".into(),
            span: start.span,
            text: start.action.text().into(),
        };
        let scripts = start.programs().filter_map(|script| {
            Some(Piece {
                subject: code(&script.below),
                span: script.span,
                text: script.text(tree)?.into(),
            })
        });
        Self([command].into_iter().chain(scripts).collect())
    }

    pub fn has_any(&self, signs: &[&str]) -> bool {
        self.0.iter().any(|piece| signs.iter().any(|sign| piece.text.contains(sign)))
    }

    /// Whether it takes in code from another file, which may do what it seems to lack.
    pub fn includes_more(&self) -> bool {
        self.sources_more() || self.has_any(&IMPORTS)
    }

    /// Whether a shell does so, which lets that file set its variables too.
    pub fn sources_more(&self) -> bool {
        self.has_any(&SOURCES)
    }
}
