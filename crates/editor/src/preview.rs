//! What the model receives on each host, as one Markdown page. Nothing is run.

use indexmap::IndexMap;
use skillsift_hosts::{Capability, Format};
use skillsift_model::Target;
use skillsift_model::prompt::{self, Part, PartKind};
use skillsift_secrets::Secrets;

use crate::Page;
use crate::markup::{host_names, literal, paragraphs, plain, tokens, whole_block};

const LEGEND: &str = "⟦…⟧ marks what only a session can supply. Nothing was run.";

/// What one host gives the model.
#[derive(PartialEq, Eq, Hash)]
enum Received {
    Nothing { reason: String },
    Body(String),
}

impl Received {
    fn section(&self, secrets: &Secrets) -> String {
        match self {
            Self::Nothing { reason } => format!("Nothing, since it is not loaded: {reason}."),
            Self::Body(body) => {
                let body = secrets.mask(body);
                paragraphs([
                    format!("When it is used, {}:", tokens(&body)),
                    whole_block(&body, "markdown"),
                ])
            }
        }
    }
}

impl Page<'_> {
    pub fn has_preview(&self) -> bool {
        self.is_main()
            && self.item().kind.has(Capability::Name)
            && self.document.format == Format::Markdown
    }

    /// `arguments` is what the user types after the name. Hosts that do the same share a section.
    pub fn preview(&self, arguments: &str) -> Option<String> {
        let name = &self.member.summary.as_ref().filter(|_| self.has_preview())?.name;
        let mut sections = IndexMap::<_, Vec<_>>::new();
        for target in self.real_targets() {
            sections.entry(self.received(&target, arguments)).or_default().push(target.host);
        }
        let given = match arguments.trim() {
            "" => "With no arguments.".to_owned(),
            typed => format!("With the arguments {}.", literal(typed)),
        };
        let head = [
            format!("# What the model receives of {}", literal(name)),
            format!("{given} {LEGEND}"),
        ];
        let secrets = Secrets::of(self.text());
        let sections = sections.into_iter().flat_map(|(received, hosts)| {
            [format!("## {}", host_names(hosts)), received.section(&secrets)]
        });
        Some(paragraphs(head.into_iter().chain(sections)))
    }

    fn received(&self, target: &Target, arguments: &str) -> Received {
        if let Some(reason) = self.member.status(target.id()).and_then(|it| it.skipped.as_ref()) {
            return Received::Nothing { reason: plain(reason) };
        }
        let parts = prompt::render(self.item(), target, self.document, arguments);
        let body: String = parts.into_iter().map(|part| self.marked(part)).collect();
        Received::Body(body.trim().to_owned())
    }

    fn marked(&self, Part { source, text, kind }: Part) -> String {
        match kind {
            PartKind::Command => format!("⟦output of: {text}⟧"),
            PartKind::Variable if text == self.text()[source] => format!("⟦{text}⟧"),
            _ => text,
        }
    }
}
