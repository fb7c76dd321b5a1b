//! One Markdown file of an item, and what its text as a whole says about the paths in it.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use skillsift_hosts::Severity;
use skillsift_model::references::{
    Base, Folder, Marker, Mention, PathSyntax, Resolver, Unreferenced,
};
use skillsift_model::{File, path};
use skillsift_syntax::prose::FolderKind;
use skillsift_syntax::{Span, shell};

use super::usage::{self, Usage};
use super::{MAX_RELATED, Mentions, Paths};
use crate::{Context, Finding, Rule};

/// In a name, these mark files that have the shape of the project that is made from them.
pub(super) const SKELETONS: [&str; 2] = ["skeleton", "boilerplate"];

pub(super) struct Page<'p, 'a> {
    pub item: &'p Paths<'a>,
    pub resolver: &'p Resolver<'a>,
    pub file: &'p File<'p>,
    pub folder: Folder<'p>,
    pub is_main: bool,
    pub mentions: &'p [Mention<'p>],
    by_first_name: OnceCell<FxHashMap<&'p str, InFolder<'p>>>,
    /// Hook commands and `!` commands, which the host runs in the project's folder. In order.
    host_commands: Vec<Span>,
    /// Where the text first sends the model into another folder.
    first_cd: OnceCell<Option<usize>>,
    words: OnceCell<FxHashSet<&'p str>>,
    /// Without their numbers.
    headings: OnceCell<FxHashSet<&'p str>>,
    /// What follows each folder of each path: `b/c.md` and `c.md` for `a/b/c.md`.
    tails: OnceCell<FxHashSet<&'p str>>,
    /// The values that it gives to variables such as `SKILL_DIR`.
    assigned_folders: OnceCell<Vec<&'p str>>,
    /// It is about the `SKILL.md` of any skill.
    shows_skills: OnceCell<bool>,
    /// It was fetched from elsewhere.
    pub is_mirrored: OnceCell<bool>,
    /// The folders of the other skills that it calls by name.
    pub named_skills: OnceCell<Vec<String>>,
}

/// The relative paths that start at one folder.
#[derive(Default)]
struct InFolder<'p> {
    mentions: Vec<&'p Mention<'p>>,
    /// The page writes or changes one of them.
    is_changed: OnceCell<bool>,
}

impl<'p, 'a> Page<'p, 'a> {
    /// `real` is where the file lies once links are followed.
    pub fn new(
        item: &'p Paths<'a>,
        file: &'p File<'p>,
        real: &'p str,
        host_commands: Vec<Span>,
    ) -> Self {
        Self {
            item,
            resolver: &item.resolver,
            file,
            folder: item.resolver.folder_of(real),
            is_main: file.path == item.main.path,
            mentions: &[],
            host_commands,
            by_first_name: OnceCell::new(),
            first_cd: OnceCell::new(),
            words: OnceCell::new(),
            headings: OnceCell::new(),
            is_mirrored: OnceCell::new(),
            tails: OnceCell::new(),
            assigned_folders: OnceCell::new(),
            shows_skills: OnceCell::new(),
            named_skills: OnceCell::new(),
        }
    }

    pub fn syntax(&self, mention: &Mention<'_>) -> PathSyntax {
        PathSyntax::of(self.file, mention)
    }

    /// Whether the text sends the model to this path, rather than showing or naming it.
    pub fn points_at(&self, mention: &Mention<'_>) -> bool {
        Usage::of(self, mention).is_followed()
    }

    /// The mentions that a fix may change: none in an example, a prohibition or sample code.
    pub fn editable<'m>(&self, same: &'m Mentions<'m>) -> impl Iterator<Item = &'m Mention<'m>> {
        same.iter().filter(|mention| match mention.marker {
            Marker::Label => self.syntax(mention) != PathSyntax::Sample,
            _ => Usage::of(self, mention) != Usage::Shown,
        })
    }

    pub fn unreferenced(&self) -> &Unreferenced<'a> {
        self.item.unreferenced.get_or_init(|| Unreferenced::find(self.resolver, self.item.main))
    }

    /// Whether a `cd` or a `git clone` comes before the mention, so that nobody can tell where it starts.
    pub fn has_left_folder(&self, mention: &Mention<'_>) -> bool {
        let first = self.first_cd.get_or_init(|| {
            let text = self.file.text;
            let starts_command = |at: &usize| {
                text[..*at].trim_end_matches(' ').ends_with(['\n', '`', '&', ';', '(', '$'])
            };
            ["cd ", "git clone "]
                .iter()
                .filter_map(|sign| {
                    memchr::memmem::find_iter(text.as_bytes(), sign).find(starts_command)
                })
                .min()
        });
        first.is_some_and(|first| first < mention.span.start) && !self.is_run_by_host(mention)
    }

    /// Whether the mention's own listing has just entered a folder that is plainly not the skill's.
    pub fn has_just_left_skill(&self, mention: &Mention<'_>) -> bool {
        let (text, at) = (self.file.text, mention.span.start);
        let near = &text[text.floor_char_boundary(at.saturating_sub(400))..at];
        let listing = near.rsplit('`').next().unwrap_or(near);
        let script = shell::parse(listing);
        let entered =
            script.commands().into_iter().rev().find_map(|command| match &command.words[..] {
                [cd, to, ..] if &listing[cd.span] == "cd" => Some(to.value(listing)),
                _ => None,
            });
        let own = self.resolver.skill.map_or("skill", path::name);
        mention.base == Base::Relative
            && entered.is_some_and(|to| {
                !to.contains(['$', '<', '{', '['])
                    && !to.starts_with("..")
                    && !to.contains(own)
                    && !to.to_lowercase().contains("skill")
            })
    }

    /// Whether the page sets the path's variable to another skill, or to a folder inside this one from
    /// which the path leads to a file, as in `SKILL_DIR=…/scripts`.
    pub fn moves_start_of(&self, mention: &Mention<'_>) -> bool {
        let skill = self.resolver.skill.filter(|_| mention.base == Base::SkillPlaceholder);
        let find = || {
            let assignments = self.file.text.lines().filter_map(|it| it.split_once('='));
            let values = assignments.filter(|it| it.0.contains("SKILL")).filter_map(|it| {
                // Of `$(ls -d …/skills/tides)`, the path counts.
                let mut words = it.1.split([' ', '`', ')']);
                words.clone().find(|word| word.contains("/skills/")).or(words.next())
            });
            values.take(8).map(|it| it.trim_end_matches(['"', '/'])).collect()
        };
        skill.is_some_and(|skill| {
            let mut folders = self.assigned_folders.get_or_init(find).iter();
            folders.any(|value| {
                let name = path::name(value);
                let is_another = path::folder(value).ends_with("/skills")
                    && name != path::name(skill)
                    && !name.contains(['$', '<', '{']);
                is_another || self.resolver.at(skill, &path::join(name, &mention.path)).is_some()
            })
        })
    }

    pub fn is_run_by_host(&self, mention: &Mention<'_>) -> bool {
        let index = self.host_commands.partition_point(|span| span.end <= mention.span.start);
        self.host_commands.get(index).is_some_and(|span| span.contains(mention.span.start))
    }

    /// Whether the text has this word or name. A folder's name is asked for with its `/`.
    pub fn has_word(&self, word: &str) -> bool {
        let all = self.words.get_or_init(|| {
            let paths = self.file.text.split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c));
            paths.flat_map(|path| path.trim_end_matches('.').split_inclusive('/')).collect()
        });
        all.contains(word)
    }

    pub fn has_heading(&self, title: &str) -> bool {
        let all = self.headings.get_or_init(|| {
            let lines = self.file.text.lines().filter(|line| line.starts_with("##"));
            let is_lead = |c: char| c.is_ascii_digit() || "#. ".contains(c);
            lines.map(|line| line.trim_start_matches(is_lead).trim_end()).collect()
        });
        all.contains(title)
    }

    /// Whether it or its skill teaches how to write skills, and so names imagined files.
    pub fn teaches(&self) -> bool {
        self.item.main.markdown.teaches_authoring()
            || *self.shows_skills.get_or_init(|| {
                let text = &self.file.text[self.file.markdown.start()..];
                let is_bare = |at: &usize| !text[..*at].ends_with(['/', '[', '(']);
                let names = memchr::memmem::find_iter(text.as_bytes(), "SKILL.md");
                names.filter(is_bare).nth(3).is_some()
                    && ["frontmatter", "YAML"].iter().any(|it| text.contains(it))
            })
    }

    /// Whether the folder in which the path starts is there, from the page's or from the skill's.
    pub fn has_folder_of(&self, mention: &Mention<'_>) -> bool {
        let resolver = self.resolver;
        // A collection's own folders stay behind when one of its skills is installed.
        let project = (!resolver.is_installed_alone()).then_some(resolver.project);
        let starts = [Some(self.folder.path), project, resolver.skill];
        starts.into_iter().flatten().any(|from| resolver.at(from, mention.first_name()).is_some())
    }

    /// Whether the page writes or changes files in the folder where this path starts, which makes
    /// that a folder of the user's project.
    pub fn works_in_folder_of(&self, mention: &Mention<'_>) -> bool {
        let all = self.by_first_name.get_or_init(|| {
            let mut all = FxHashMap::<_, InFolder<'_>>::default();
            for one in self.mentions.iter().filter(|it| it.base == Base::Relative && !it.is_bare())
            {
                all.entry(one.first_name()).or_default().mentions.push(one);
            }
            all
        });
        let is_changed = |folder: &InFolder<'_>| {
            *folder
                .is_changed
                .get_or_init(|| folder.mentions.iter().any(|it| usage::is_changed(self, it)))
        };
        mention.base == Base::Relative
            && mention.first_name() != ".."
            && all.get(mention.first_name()).is_some_and(is_changed)
    }

    pub fn words_before(&self, mention: &Mention<'_>) -> usize {
        self.file.markdown.sentence(mention.span).before.split_whitespace().count()
    }

    /// Whether the page also writes the path with a folder before it: `state/a.json` for `a.json`.
    pub fn spells_out(&self, mention: &Mention<'_>) -> bool {
        let text = self.file.text;
        let follows_folder =
            |at: &usize| text[..*at].ends_with(|c: char| c.is_alphanumeric() || c == '>');
        let tail = |at: usize| {
            let rest = &text[at + 1..text.floor_char_boundary(at + 128)];
            let tail = rest
                .split(|c: char| !c.is_alphanumeric() && !matches!(c, '/' | '.' | '-' | '_'))
                .next();
            tail.unwrap_or_default().trim_end_matches(['.', '/'])
        };
        let tails = || {
            memchr::memchr_iter(b'/', text.as_bytes()).filter(follows_folder).map(tail).collect()
        };
        self.tails.get_or_init(tails).contains(mention.trimmed())
    }

    /// The file is material to copy into the user's project, so its paths are meant for there.
    pub fn is_sample(&self) -> bool {
        let below = self.resolver.skill.and_then(|skill| path::below(&self.file.path, skill));
        let below = below.unwrap_or_default();
        let title = || self.file.text[self.file.markdown.start()..].trim_start().lines().next();
        !self.is_main && title().is_some_and(|it| it.starts_with("# {{"))
            || FolderKind::Sample.is_in(below)
            || FolderKind::Fixture.is_in(below)
            || below.split(['/', '-', '_', '.']).any(|word| {
                matches!(word, "template" | "tpl" | "tmpl") || SKELETONS.contains(&word)
            })
    }

    /// One finding for a path, at `mention`, that also lists where else it is written.
    pub fn report<'c>(
        &self,
        cx: &'c mut Context<'_>,
        rule: &'static Rule,
        severity: Severity,
        (mention, same): (&Mention<'_>, &Mentions<'_>),
        message: String,
    ) -> &'c mut Finding {
        let finding = cx.report_in(self.file, rule, severity, mention.span, message);
        let others =
            same.iter().filter(|other| other.span != mention.span && other.marker != Marker::Label);
        for other in others.take(MAX_RELATED) {
            finding.related(self.file.locate(other.span), "also here");
        }
        finding
    }
}
