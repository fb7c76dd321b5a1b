//! Weighing whether a path that leads nowhere is a defect.
//!
//! A warning needs two things to agree: something that ties the path to files that should be here,
//! and either text that relies on it or a real file that it plainly means. One alone is a note.

use skillsift_hosts::Severity::{self, Note, Warning};
use skillsift_model::path;
use skillsift_model::references::{Base, Form, Marker, Mention};

use super::Page;
use super::nearest::{Difference, Lead};
use super::phrases::{
    closer_wording, follows_cd, has_left, is_awaited, is_in_sample_text, is_ordered,
    is_users_command, says_own,
};
use super::tie::{Tie, is_reference_folder, is_usual_folder};
use super::wording::{Wording, is_made_up};

pub(super) struct Evidence<'e> {
    pub page: &'e Page<'e>,
    pub tie: Tie,
    pub lead: Option<&'e Lead>,
    /// Where the file would be.
    pub wanted: &'e str,
}

/// One mention in its setting.
struct Use<'u> {
    mention: &'u Mention<'u>,
    form: Form,
    wording: Wording,
    /// The text sends the model there.
    points: bool,
}

impl Evidence<'_> {
    pub fn judge(&self, mention: &Mention<'_>) -> Option<Severity> {
        if mention.marker == Marker::Label || mention.path.starts_with("www.") {
            return None;
        }
        let (page, form) = (self.page, self.page.form(mention));
        let wording = closer_wording(page, mention);
        let used = Use { mention, form, wording, points: wording.sends_to(form) };
        // After a `cd`, nobody can tell where `..` leads.
        let is_adrift = form.runs() && mention.first_name() == ".." && follows_cd(page, mention);
        if is_adrift || form != Form::Link && self.has_model(mention) {
            return None;
        }
        let stops_the_host = page.is_run_by_host(mention)
            && form.runs()
            && self.tie != Tie::None
            && !page.is_tutorial();
        if stops_the_host || self.lead.is_some_and(|lead| self.means(lead, &used)) {
            return Some(Warning);
        }
        let is_hedged = match form {
            Form::Link => wording.is_example && !wording.reads && !self.is_own_reference(mention),
            Form::Sample => true,
            _ if self.is_own_reference(mention) => {
                wording.is_elsewhere || wording.writes && wording.is_example
            }
            _ if form.runs() && matches!(self.tie, Tie::Bundle | Tie::Explicit) => {
                wording.is_elsewhere || wording.is_example
            }
            _ => wording.is_hedged(),
        };
        let is_imagined = page.is_tutorial()
            && form != Form::Link
            && !(page.is_main
                && used.points
                && (wording.is_told || form.runs())
                && mention.base == Base::Relative);
        if is_hedged || is_imagined || is_made_up(mention.trimmed()) || page.is_template() {
            return None;
        }
        let severity = match path::extension(self.wanted) {
            Some(_) => self.judge_file(&used),
            None => self.judge_folder_or_program(&used),
        }?;
        let is_doubtful = || is_awaited(page, mention) || is_in_sample_text(page, mention, form);
        Some(if self.lead.is_none() && is_doubtful() { Note } else { severity })
    }

    /// What is on disk shows a rename, whatever else the text says of the path.
    pub fn shows_rename(&self) -> bool {
        self.lead.is_some_and(|lead| {
            lead.difference <= Difference::Case
                || lead.is_unclaimed && lead.difference != Difference::Name
                || lead.is_borne_out
        })
    }

    /// The bundle has a tree that ends in the same path, which makes it a model of the user's project.
    fn has_model(&self, mention: &Mention<'_>) -> bool {
        let above =
            |lead: &Lead| Some(lead.path.strip_suffix(mention.trimmed())?.strip_suffix('/')?.len());
        let skill = self.page.resolver.skill.map_or(usize::MAX, str::len);
        let is_inside = |lead: &Lead| {
            self.page.resolver.is_bundled(&lead.path)
                && above(lead).is_some_and(|length| length > skill)
        };
        mention.base == Base::Relative
            && mention.trimmed().contains('/')
            && self.lead.is_some_and(is_inside)
    }

    /// The path is in the skill's own folder of references, where an example hardly ever points.
    fn is_own_reference(&self, mention: &Mention<'_>) -> bool {
        self.page.is_main
            && is_reference_folder(mention.first_name())
            && self.has_folder()
            && !self.page.is_tutorial()
    }

    /// The folder has other files of the kind, and they are not of a kind that holds passing state.
    fn has_peers(&self) -> bool {
        let ending = path::extension(self.wanted);
        let is_state =
            matches!(ending, Some("json" | "jsonl" | "txt" | "csv" | "log" | "local" | "env"));
        let listing = self.page.resolver.listing(path::folder(self.wanted));
        let Some(listing) = listing.filter(|_| !is_state) else { return false };
        let endings = || listing.entries.iter().filter_map(|entry| path::extension(&entry.name));
        let peers = endings().filter(|&other| Some(other) == ending).count();
        // One stray among a bundle's many scripts does not make that their language.
        peers > 0 && (self.tie != Tie::Bundle || 4 * peers >= endings().count())
    }

    fn is_near(&self) -> bool {
        self.lead.is_some_and(|lead| lead.difference != Difference::Name)
    }

    fn has_folder(&self) -> bool {
        self.page.resolver.at(path::folder(self.wanted), "").is_some()
    }

    /// Whether the mention is plainly meant for this real file.
    fn means(&self, lead: &Lead, used: &Use<'_>) -> bool {
        let Use { mention, form, wording, points } = *used;
        let page = self.page;
        let is_tied = matches!(self.tie, Tie::Explicit | Tie::Bundle | Tie::Convention)
            || mention.marker == Marker::At && form == Form::Prose && wording.is_told;
        let is_shown = matches!(form, Form::Sample | Form::Argument);
        let is_named = points || !is_shown && !wording.is_hedged();
        let is_beside = path::folder(&lead.path) == path::folder(self.wanted);
        match lead.difference {
            Difference::Encoding | Difference::Case if !lead.is_unclaimed => {
                is_tied && !is_shown && !wording.is_example || self.tie == Tie::Project && points
            }
            _ if !lead.is_unclaimed => false,
            Difference::Encoding | Difference::Case | Difference::Spelling => {
                is_tied || is_named || is_beside && !is_shown && !wording.writes
            }
            Difference::Ending => {
                is_tied && (!wording.writes || form != Form::Argument) || is_beside && is_named
            }
            Difference::Folder if self.tie == Tie::None && !is_tied => {
                let is_model = ["/templates/", "/examples/", "/assets/"]
                    .iter()
                    .any(|name| lead.path.contains(name));
                let is_short = mention.trimmed().matches('/').count() <= 1;
                points
                    && page.is_main
                    && is_short
                    && !is_model
                    && !mention.first_name().starts_with('.')
            }
            Difference::Folder => is_tied && (points || page.is_main),
            Difference::Name if is_made_up(mention.trimmed()) || !page.is_main => false,
            Difference::Name if self.is_own_reference(mention) => true,
            // A command's input is often made up for the occasion.
            Difference::Name if form == Form::Argument && !lead.is_borne_out => false,
            Difference::Name if lead.is_borne_out && !page.is_tutorial() && !is_shown => {
                is_tied || is_named
            }
            Difference::Name
                if (wording.is_example && !wording.reads || wording.is_doubted)
                    && !form.runs()
                    && form != Form::Link =>
            {
                false
            }
            Difference::Name if page.is_tutorial() => is_tied && (points || form.runs()),
            Difference::Name if is_tied => form.runs() || !wording.writes,
            // A name in capitals, or with a kind before its ending, is a convention of projects.
            Difference::Name => {
                let stem = path::stem(self.wanted);
                (points || is_named && wording.is_bundled)
                    && !stem.contains('.')
                    && stem.contains(char::is_lowercase)
                        == path::stem(&lead.path).contains(char::is_lowercase)
            }
        }
    }

    fn judge_folder_or_program(&self, used: &Use<'_>) -> Option<Severity> {
        let path = &used.mention.path;
        if used.form.runs() {
            return (self.is_near() || self.tie == Tie::Explicit).then_some(Warning);
        }
        let is_path = used.form == Form::Link && (path.starts_with('.') || path.ends_with('/'));
        let is_in_package =
            used.points && used.mention.base != Base::Relative && self.tie == Tie::Explicit;
        (is_path || is_in_package).then_some(if self.is_near() { Warning } else { Note })
    }

    fn judge_file(&self, used: &Use<'_>) -> Option<Severity> {
        let Use { mention, form, wording, points } = *used;
        let (page, first) = (self.page, mention.first_name());
        let is_markdown = path::extension(self.wanted) == Some("md");
        let level = |is_firm| Some(if is_firm { Warning } else { Note });
        match self.tie {
            Tie::Explicit if mention.base != Base::Relative => {
                (form != Form::Argument || self.is_near() || self.has_folder()).then_some(Warning)
            }
            _ if form == Form::Argument => {
                let is_read = mention.line_before(page.file.text).trim() == "cat";
                (is_read && is_reference_folder(first) && page.is_main).then_some(Warning)
            }
            Tie::None
                if wording.is_told
                    && page.is_main
                    && form == Form::Code
                    && says_own(page, mention) =>
            {
                Some(Warning)
            }
            Tie::Explicit if mention.marker == Marker::FileTag => {
                (form == Form::Prose).then_some(Warning)
            }
            // A link into a folder that is nowhere to be seen may be a sample of what to write.
            Tie::Explicit if form == Form::Link => {
                let has_start = first == ".."
                    || first == mention.trimmed()
                    || is_usual_folder(first)
                    || page.folder.listing.kind_of(first).is_some();
                (has_start || page.resolver.skill.is_some()).then_some(
                    if has_start || is_markdown && page.is_main && !is_project_folder(first) {
                        Warning
                    } else {
                        Note
                    },
                )
            }
            Tie::Bundle | Tie::Convention | Tie::Explicit if is_reference_folder(first) => level(
                points && wording.is_told
                    || page.is_main
                        && (self.has_folder() || mention.trimmed().matches('/').count() == 1),
            ),
            Tie::Bundle if points || wording.is_bundled => {
                // Projects have `scripts/` too, so a script that is only read must be of the bundle's kind.
                let is_alike = first != "scripts" || form.runs() || self.has_peers();
                let is_placed = self.has_folder() && is_alike
                    || page.is_main
                        && mention.base == Base::SkillPlaceholder
                        && is_usual_folder(first);
                if page.is_main {
                    level(is_placed || wording.is_bundled || is_markdown)
                } else {
                    (is_markdown && points || form.runs() && is_placed).then_some(Warning)
                }
            }
            Tie::Bundle => (page.is_main && self.has_folder())
                .then(|| if form == Form::Code && self.has_peers() { Warning } else { Note }),
            Tie::Convention if first == ".." => {
                let has_a_folder = mention.trimmed().trim_start_matches("../").contains('/');
                (points && (has_a_folder || wording.is_told)).then_some(
                    if is_markdown || self.is_near() || form.runs() { Warning } else { Note },
                )
            }
            Tie::Convention if page.is_main && (points || wording.is_bundled) => {
                let is_direct = mention.trimmed().matches('/').count() == 1;
                let is_typical = match first {
                    "scripts" => {
                        (form.runs() || wording.is_told && !page.is_tutorial())
                            && !has_left(page, mention)
                            && !is_users_command(page, mention, form)
                    }
                    "assets" => !form.runs(),
                    _ => is_markdown,
                };
                level(
                    wording.is_bundled || is_direct && is_typical && page.resolver.skill.is_some(),
                )
            }
            Tie::Project
                if points
                    && (self.lead.is_some_and(|lead| !page.resolver.is_bundled(&lead.path))
                        || form.runs() && (self.has_peers() || !is_project_folder(first))
                        || mention.marker == Marker::At) =>
            {
                Some(Warning)
            }
            Tie::Project if mention.marker == Marker::At && form == Form::Prose => Some(Warning),
            Tie::Project => (points && self.has_peers()).then_some(
                if page.is_main && !first.starts_with('.') && is_ordered(page, mention, wording) {
                    Warning
                } else {
                    Note
                },
            ),
            Tie::None
                if mention.marker == Marker::At
                    && form == Form::Prose
                    && mention.path.starts_with("./") =>
            {
                Some(Note)
            }
            Tie::None | Tie::Explicit | Tie::Convention => None,
        }
    }
}

/// Most projects have such a folder, so examples use it for any file.
fn is_project_folder(name: &str) -> bool {
    matches!(name, "docs" | "src" | "app" | "lib" | "test" | "tests")
}
