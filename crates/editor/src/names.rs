//! Where a page names a skill, an agent or a command, and which one it means.
//!
//! Names are often ordinary words, so a word counts only where a key, a sign or a noun beside it says what it is.

use skillsift_hosts::{Kind, Role};
use skillsift_model::path;
use skillsift_syntax::{BlockKind, Span};

use super::schema::definitions;
use super::{Certainty, Member, Page};

pub(super) struct NameUse<'a> {
    /// Without any package's name before it.
    pub span: Span,
    pub member: &'a Member,
    pub certainty: Certainty,
}

/// A word that stands where a name would, and the kinds that it could name.
type Candidate = (Span, &'static [Kind], Certainty);

const SKILL: &[Kind] = &[Kind::Skill];
pub(super) const AGENT: &[Kind] = &[Kind::Agent];
const NAMED: &[Kind] = &[Kind::Skill, Kind::Command, Kind::Agent];
pub(super) const INVOCABLE: &[Kind] = &[Kind::Skill, Kind::Command];
pub(super) const WRAPPERS: [char; 4] = ['`', '*', '"', '\''];
/// Beside these, `/health` is an address: "GET /health", "the `/health` endpoint".
const HTTP_METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
const ADDRESS_NOUNS: [&str; 7] =
    ["endpoint", "route", "path", "page", "url", "directory", "folder"];

pub(super) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '-' | '_' | ':')
}

/// What the names in `Tool(names)` are.
pub(super) fn kinds_in_specifier(tool: &str) -> Option<&'static [Kind]> {
    let tools = skillsift_hosts::all().iter().filter_map(|host| host.tools.names.get(tool));
    tools.filter(|tool| tool.specifier).flat_map(|tool| &tool.like).find_map(|action| {
        match &**action {
            "skill" => Some(INVOCABLE),
            "delegate" => Some(AGENT),
            _ => None,
        }
    })
}

pub(super) fn kinds_for(role: Role) -> Option<&'static [Kind]> {
    match role {
        Role::Skills => Some(SKILL),
        Role::Agents => Some(AGENT),
        _ => None,
    }
}

impl<'a> Page<'a> {
    /// Those in keys and in the given whole lines, in order. A name that could mean several items is there for each.
    pub(super) fn name_uses(&self, lines: impl IntoIterator<Item = Span>) -> Vec<NameUse<'a>> {
        let mut candidates = self.names_in_keys();
        let in_setup = self.names_in_setup().into_iter();
        candidates.extend(in_setup.map(|(span, kinds)| (span, kinds, Certainty::Certain)));
        candidates.extend(lines.into_iter().flat_map(|within| self.names_in_text(within)));
        candidates.sort_by_key(|(span, ..)| (span.start, std::cmp::Reverse(span.end)));
        candidates.dedup_by(|inner, outer| outer.0.covers(inner.0));
        let own_name = self.own_name();
        candidates.retain(|(span, ..)| own_name.is_none_or(|name| !name.overlaps(*span)));
        let uses = candidates.into_iter().flat_map(|(span, kinds, certainty)| {
            let written = &self.text()[span];
            let span = Span::new(
                written.rfind(':').map_or(span.start, |at| span.start + at + 1),
                span.end,
            );
            let members = self.resolve(written, kinds).into_iter();
            members.map(move |member| NameUse { span, member, certainty })
        });
        uses.collect()
    }

    /// The value of `name`, where this page defines an item.
    pub(super) fn own_name(&self) -> Option<Span> {
        let defines = self.is_main()
            && self.item().kind.has(skillsift_hosts::Capability::Name)
            && self.document.value("name").is_some();
        self.document.data().get("name").filter(|_| defines).map(|name| name.inner_span())
    }

    /// The items that this page can name without a package's name, its hosts' own or else any.
    pub(super) fn nameable(&self, kinds: &[Kind]) -> Vec<&'a Member> {
        let others = self.editor.catalog.within(self.reach());
        let mut found: Vec<_> =
            others.filter(|it| kinds.contains(&it.item.kind) && self.sees(it)).collect();
        found.retain(|member| {
            member.summary.is_some()
                && !member.item.is_sample()
                && !std::ptr::eq(*member, self.member)
        });
        if found.iter().any(|member| self.shares_host(member)) {
            found.retain(|member| self.shares_host(member));
        }
        found
    }

    /// The nearest items of that name, those of this page's hosts before any other.
    pub(super) fn resolve(&self, written: &str, kinds: &[Kind]) -> Vec<&'a Member> {
        let is_meant = |member: &&Member| {
            let in_package = written.split_once(':').is_some_and(|(package, name)| {
                member.item.boundary == self.item().boundary
                    && member.statuses().iter().any(|it| {
                        it.identity == name
                            && it.target.package().is_some_and(|it| it.name == package)
                    })
            });
            let in_scope = || self.sees(member) && member.names().any(|name| name == written);
            kinds.contains(&member.item.kind) && (in_package || in_scope())
        };
        let mut found: Vec<_> = self.editor.catalog.called(written).filter(is_meant).collect();
        let nearness = |member: &Member| {
            (self.shares_host(member), !member.item.is_sample(), member.scope().len())
        };
        let best = found.iter().map(|member| nearness(member)).max();
        found.retain(|member| Some(nearness(member)) == best);
        found
    }

    fn sees(&self, member: &Member) -> bool {
        let scope = member.scope();
        scope.is_empty()
            || (path::is_within(self.path(), scope) && member.item.boundary == self.item().boundary)
    }

    fn shares_host(&self, member: &Member) -> bool {
        self.targets.iter().any(|target| member.status(target.id()).is_some())
    }

    fn names_in_keys(&self) -> Vec<Candidate> {
        let (readers, mut found) = (self.readers(), Vec::new());
        self.each_entry(|keys, entry| {
            let mut defined = definitions(&readers, keys).into_iter();
            if let Some((key, kinds)) =
                defined.find_map(|it| Some((it.key, kinds_for(it.key.role?)?)))
            {
                found.extend(
                    self.list_items(&entry.value, key)
                        .into_iter()
                        .map(|span| (span, kinds, Certainty::Certain)),
                );
            }
        });
        found
    }

    fn names_in_text(&self, within: Span) -> Vec<Candidate> {
        let text = self.text();
        let words =
            text[within].split(|c| !is_name_character(c)).map(|word| word.trim_matches([':', '_']));
        let spans = words.filter(|word| !word.is_empty()).map(|word| Span::of(text, word));
        spans.flat_map(|span| self.as_name(span)).collect()
    }

    fn as_name(&self, word: Span) -> Option<Candidate> {
        let text = self.text();
        let (before, after) = (&text[..word.start], &text[word.end..]);
        let is_file =
            after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        if is_file || after.starts_with('/') {
            return None;
        }
        let (word, kinds) = match before.chars().next_back()? {
            '/' => self.is_invocation(word).then_some((word, INVOCABLE))?,
            '$' => {
                let mut readers = self.readers().into_iter();
                let is_used = readers.any(|(host, _)| {
                    host.markdown(Kind::Skill).is_some_and(|it| it.body.dollar_invocation)
                });
                (is_used && self.is_sign(word.start - 1)).then_some((word, SKILL))?
            }
            '@' if self.is_sign(word.start - 1) => {
                let bare = text[word]
                    .strip_prefix("agent-")
                    .filter(|_| self.resolve(&text[word], AGENT).is_empty());
                (bare.map_or(word, |bare| Span::of(text, bare)), AGENT)
            }
            _ => match by_neighbours(before, after) {
                Some((kinds, certainty)) => return Some((word, kinds, certainty)),
                None => is_plainly_a_name(text, word).then_some((word, NAMED))?,
            },
        };
        Some((word, kinds, Certainty::Likely))
    }

    /// For a word after a slash. In code, a blank before the slash is enough: "then run /deploy".
    fn is_invocation(&self, word: Span) -> bool {
        let (before, after) = (&self.text()[..word.start - 1], &self.text()[word.end..]);
        let previous =
            last_word(before.trim_end_matches(|c| WRAPPERS.contains(&c) || " |".contains(c)));
        let is_address = HTTP_METHODS.contains(&previous)
            || ADDRESS_NOUNS.iter().any(|noun| noun.eq_ignore_ascii_case(next_word(after)));
        !is_address && (before.ends_with(char::is_whitespace) || self.is_sign(word.start - 1))
    }

    /// Whether the character here invokes what follows. Further into code it is a path, a variable or a decorator.
    pub(super) fn is_sign(&self, offset: usize) -> bool {
        let before = &self.text()[..offset];
        if !before
            .ends_with(|c: char| c.is_whitespace() || WRAPPERS.contains(&c) || "([|".contains(c))
        {
            return false;
        }
        let markdown = self.document.file.markdown.get();
        match markdown.block_at(offset).map(|block| block.kind) {
            _ if before.ends_with("](") => false,
            Some(BlockKind::Code { .. }) => {
                self.text()[offset..].starts_with('/')
                    && before.trim_end_matches(' ').ends_with('\n')
            }
            _ => markdown.code_span_at(offset).is_none_or(|code| code.start == offset),
        }
    }
}

/// `Skill(name)`, `subagent_type: name`, "the name skill" and "agent `name`".
fn by_neighbours(before: &str, after: &str) -> Option<(&'static [Kind], Certainty)> {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(200))..];
    let lead = before.trim_end_matches(WRAPPERS);
    if lead.ends_with(['(', ' '])
        && let Some((call, arguments)) = lead.rsplit_once('(')
        && (arguments.is_empty() || (arguments.ends_with(", ") && !arguments.contains([')', '\n'])))
        && let Some(kinds) = kinds_in_specifier(last_word(call))
    {
        return Some((kinds, Certainty::Certain));
    }
    let noun = |word: &str| {
        let nouns = [("skill", SKILL), ("agent", AGENT), ("subagent", AGENT)];
        nouns.into_iter().find(|(noun, _)| noun.eq_ignore_ascii_case(word)).map(|(_, kinds)| kinds)
    };
    let previous = last_word(lead.trim_end_matches([' ', ':', '=', '"']));
    if previous == "subagent_type" {
        return Some((AGENT, Certainty::Certain));
    }
    let is_marked = lead.len() < before.len();
    // "The pdf skill" names one; "a pdf skill" and "write skill files" do not.
    let is_definite = is_marked || previous.eq_ignore_ascii_case("the");
    let kinds = noun(next_word(after)).filter(|_| is_definite);
    Some((kinds.or_else(|| noun(previous).filter(|_| is_marked))?, Certainty::Likely))
}

/// True of "`draft-notes`", "**draft-notes**" and "docs:pdf"; false of "`pdf`", which may be any word.
fn is_plainly_a_name(text: &str, word: Span) -> bool {
    let is_set_off =
        |mark| text[..word.start].ends_with(mark) && text[word.end..].starts_with(mark);
    text[word].contains(':') || (text[word].contains('-') && ['`', '*'].into_iter().any(is_set_off))
}

fn next_word(after: &str) -> &str {
    let next = after.trim_start_matches(WRAPPERS).strip_prefix(' ').unwrap_or_default();
    next.split(|c| !is_name_character(c) || c == ':').next().unwrap_or_default()
}

fn last_word(text: &str) -> &str {
    text.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or(text)
}
