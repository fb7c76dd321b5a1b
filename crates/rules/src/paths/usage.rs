//! What a page does with a path: the columns of the table on the page of `missing-file`.

use skillsift_hosts::VariableMeaning;
use skillsift_model::references::{Base, Home, Marker, Mention, PathSyntax};
use skillsift_syntax::prose::{Judgement, Keyword, Purpose, Sentence, Sign, Word, words};
use skillsift_syntax::{BlockKind, Span};

use super::Page;
use super::owner::{has_other_owner, is_in_other_skill};
use super::start::is_reference_folder;

/// How many words from a path a verb of writing or an "if it exists" still speaks of it.
const NEAR: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Usage {
    Link,
    Run,
    /// "Read `a.md`", `@a.md`, `cat a.md`.
    Read,
    /// It opens an item of a list or a row of a table, as in an index of files.
    Listed,
    /// "The ports are in `a.md`".
    Named,
    /// A word of a command, which is often made up for the occasion.
    Argument,
    /// An example, a prohibition, sample code or the text of a link.
    Shown,
    /// "Save it as `a.md`".
    Written,
    /// "`a.md`, if it exists".
    Optional,
    /// "The linter's `a.md`", "in your project".
    Elsewhere,
}

impl Usage {
    /// The model is sent to the file.
    pub fn is_followed(self) -> bool {
        matches!(self, Self::Link | Self::Run | Self::Read)
    }

    /// The text takes the file to be there.
    pub fn is_assumed(self) -> bool {
        self.is_followed() || matches!(self, Self::Listed | Self::Named)
    }

    pub fn of(page: &Page<'_, '_>, mention: &Mention<'_>) -> Self {
        let (syntax, markdown) = (page.syntax(mention), &page.file.markdown);
        let judgement = markdown.judge(mention.span);
        let is_history = |(level, title): (u8, &str)| {
            level > 1 && matches!(words(title)[..], [only] if only.is(Keyword::History))
        };
        let is_shown = markdown.is_in_sample(mention.span.start)
            || is_in_form(page, mention)
            || is_struck_out(markdown.sentence(mention.span))
            || syntax != PathSyntax::Link
                && markdown.headings(mention.span.start).take(2).any(is_history)
            || judgement.is_only_shown() && is_meant_as_shown(page, mention, syntax, judgement);
        match syntax {
            _ if page.is_run_by_host(mention) && syntax.runs() && !page.teaches() => {
                return Self::Run;
            }
            _ if is_shown || mention.marker == Marker::Label => return Self::Shown,
            PathSyntax::Sample if heads_its_listing(page, mention) => return Self::Written,
            PathSyntax::Sample => return Self::Shown,
            PathSyntax::Output => return Self::Written,
            PathSyntax::Text if labels_its_content(page, mention) => return Self::Written,
            _ => {}
        }
        let sentence = markdown.sentence(mention.span);
        if (syntax.runs() || syntax == PathSyntax::Argument) && may_fail(sentence) {
            return Self::Optional;
        }
        let rest_of_code = markdown.get().code_span_at(mention.span.start);
        let after = rest_of_code.and_then(|_| sentence.after.split_once('`'));
        let rest = after.map_or(sentence.after, |(_, after)| after);
        let (before, after) =
            (words(sentence.before), words(&rest.replace(['(', ')', '（', '）'], " ")));
        let lead_in = || words(markdown.lead_in(mention.span.start).unwrap_or_default());
        let has = |words: &[Word], keyword| words.iter().any(|word| word.is(keyword));
        let near = [&before[before.len().saturating_sub(NEAR)..], &after[..after.len().min(NEAR)]];
        let says = |keyword| has(&before, keyword) || has(near[1], keyword);
        let is_in_users_project = says(Keyword::Project) && page.resolver.home != Home::Project;
        let is_anothers = before.last().is_some_and(|word| word.is(Keyword::Anothers));
        let is_placed_elsewhere = (says(Keyword::Elsewhere) || is_in_users_project || is_anothers)
            && !says(Keyword::Own)
            && !starts_at_own_variable(mention)
            // "For the target repo, read `references/a.md`" says when, and not where.
            && (is_anothers || is_in_users_project || !reads_own_reference(page, mention));
        // "If it exists, read `a.md`", but not "check that the port exists, then read `a.md`".
        let is_conditional =
            |word: &Word| word.is(Keyword::Condition) || word.is(Keyword::Optional);
        let clause = near[0]
            .iter()
            .rposition(|word| word.starts_clause)
            .filter(|_| !before.first().is_some_and(is_conditional));
        // "Look for [smells](a.md)" looks for what the link's text names.
        let may_be_sought = syntax != PathSyntax::Link || has(&before, Keyword::Condition);
        let is_optional = may_be_sought
            && doubts_file(&before, before.len() - near[0].len() + clause.unwrap_or(0))
            || doubts_file(near[1], 0)
            || rest.trim_start().starts_with("(or ")
            || is_doubted_next(page.file.text, sentence.after);
        let is_under_plans = || {
            let title = markdown.headings(mention.span.start).next().filter(|it| it.0 > 1);
            title.is_some_and(|it| words(it.1).first().is_some_and(|it| it.is(Keyword::Pending)))
                && !is_ordered(page, mention)
        };
        let column = markdown.column_title(mention.span).filter(|_| opens_cell(sentence.before));
        let is_optional_section = || {
            let title = markdown.headings(mention.span.start).next().map_or("", |it| it.1);
            let aside = title.trim_end().strip_suffix(')').and_then(|it| it.rsplit_once('('));
            aside.is_some_and(|(_, aside)| ends_with_optional(&words(aside)))
        };
        match syntax {
            _ if is_optional || is_pending(sentence.after) => Self::Optional,
            _ if before.is_empty() && announces_plans(&lead_in()) => Self::Optional,
            PathSyntax::Text if is_under_plans() => Self::Optional,
            PathSyntax::Text
                if before.is_empty()
                    && (ends_with_optional(&lead_in()) || is_optional_section()) =>
            {
                Self::Optional
            }
            PathSyntax::Link
                if (is_put_there(&before) || is_listed_as_made(sentence.before, lead_in))
                    && !is_reference_folder(mention.first_name()) =>
            {
                Self::Written
            }
            PathSyntax::Link if is_in_users_project && mention.is_bare() && !says(Keyword::Own) => {
                Self::Elsewhere
            }
            PathSyntax::Link => Self::Link,
            _ if is_placed_elsewhere
                || has_other_owner(page, sentence.before)
                || is_in_other_skill(page, rest) =>
            {
                Self::Elsewhere
            }
            PathSyntax::Program
                if ["→", "->"].iter().any(|it| sentence.after.trim_start().starts_with(it)) =>
            {
                Self::Named
            }
            PathSyntax::Program | PathSyntax::Script => Self::Run,
            PathSyntax::Input => Self::Read,
            PathSyntax::Argument => Self::Argument,
            _ if matches!(mention.marker, Marker::At | Marker::FileTag)
                && rest_of_code.is_none() =>
            {
                Self::Read
            }
            _ if column.is_some_and(|it| words(it).iter().any(|it| it.is(Keyword::Write)))
                && !is_reference_folder(mention.first_name()) =>
            {
                Self::Written
            }
            // "| Write tests | `references/tests.md` |" says when to read it.
            _ if column.is_some()
                && (before.is_empty()
                    || is_reference_folder(mention.first_name())
                        && before[0].is(Keyword::Write)) =>
            {
                Self::Listed
            }
            _ if is_made(rest, &after) => Self::Written,
            _ if verb_after(rest, &after).is_some_and(|it| it.is(Keyword::Read)) => Self::Read,
            _ if is_copied_to(sentence.before, &before) => Self::Written,
            _ if !before.is_empty() => by_verb(&before, judgement.purpose).unwrap_or(Self::Named),
            _ if by_verb(&lead_in(), judgement.purpose) == Some(Self::Written) => Self::Written,
            _ => match markdown.get().block_at(mention.span.start) {
                Some(block)
                    if (block.list_depth > 0 || block.kind == BlockKind::TableRow)
                        && block.span.start + sentence.before.len() >= mention.span.start =>
                {
                    Self::Listed
                }
                _ => Self::Named,
            },
        }
    }
}

/// `// scripts/a.ts` as the first line of a listing, which gives that file's content.
fn heads_its_listing(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let (text, span) = (page.file.text, mention.span);
    matches!(
        page.file.markdown.get().block_at(span.start).map(|block| block.kind),
        Some(BlockKind::Code { content, .. })
            if matches!(text.get(content.start..span.start).map(str::trim), Some("//" | "#"))
                && !text[span.end..].starts_with(" -")
    )
}

/// "`notes/a.md`:" on a line of its own, above a listing of Markdown.
fn labels_its_content(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let (text, markdown) = (page.file.text, page.file.markdown.get());
    let next = markdown.block_index(mention.span.start).and_then(|at| markdown.blocks.get(at + 1));
    let Some(BlockKind::Code { language, .. }) = next.map(|it| it.kind) else { return false };
    let Sentence { before, after } = page.file.markdown.sentence(mention.span);
    matches!(&text[language], "markdown" | "md")
        && [before, after]
            .iter()
            .all(|it| it.trim_matches(['`', '*', ':', ' ', '\r', '\n']).is_empty())
}

/// Its line has a `{{blank}}` or a link's `[{title}]` to fill in, so the page is a form for another place.
fn is_in_form(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let sentence = page.file.markdown.sentence(mention.span);
    let mut prose = sentence.before.split('`').step_by(2);
    mention.marker == Marker::Link
        && prose.any(|it| !page.is_main && it.contains("{{") || it.contains("[{"))
}

/// "Read [the ports](a.md)" or a command, as against "see", "according to" or a link by itself.
pub(super) fn is_ordered(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    if matches!(mention.marker, Marker::At | Marker::FileTag) || page.syntax(mention).runs() {
        return true;
    }
    let before = page.file.markdown.sentence(mention.span).before;
    let link = before.rsplit_once('[').filter(|_| mention.marker == Marker::Link);
    let before = link.map_or(before, |it| it.0).trim_end_matches([' ', '*', '`']);
    // "**Reference**: …" is a label, and "read these: …" an order.
    let (words, is_label) = (words(before), before.ends_with(':'));
    let is_last = |at: usize| at + 1 == words.len();
    let verb = (0..words.len())
        .rfind(|&at| words[at].is_verb() && (words[at].starts_clause || is_last(at)));
    let is_order = |at: usize| {
        (words[at].is(Keyword::Read) && !words[at].is(Keyword::Cite) || words[at].is(Keyword::Run))
            && words.len() - at <= 2 * NEAR
            && !(is_label && is_last(at))
    };
    verb.is_some_and(is_order)
}

/// "Save it as `a.md`", "update `a.md`".
pub(super) fn is_changed(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let before = words(page.file.markdown.sentence(mention.span).before);
    before.iter().rev().take(2).any(|word| word.is(Keyword::Change))
        || Usage::of(page, mention) == Usage::Written
}

/// Whether the judge's sign of an example or a prohibition is enough for this path.
fn is_meant_as_shown(
    page: &Page<'_, '_>,
    mention: &Mention<'_>,
    syntax: PathSyntax,
    judgement: Judgement,
) -> bool {
    let is_quoted =
        || page.file.markdown.get().block_at(mention.span.start).is_some_and(|it| it.quoted);
    match judgement.sign {
        Sign::Quotation => true,
        // A skill's link to an example leads to one that it bundles; a rule's shows how to write one.
        _ if syntax == PathSyntax::Link => {
            let before = page.file.markdown.sentence(mention.span).before;
            let label = before.split_once(": [").map(|it| words(it.0)).unwrap_or_default();
            page.resolver.skill.is_none()
                && matches!(label[..], [only] if only.is(Keyword::ExampleLabel))
        }
        _ if page.teaches() => true,
        // An example of how to run the skill's own script needs that script.
        _ if judgement.purpose == Purpose::Example
            && syntax.runs()
            && starts_at_own_variable(mention) =>
        {
            false
        }
        Sign::Heading => is_quoted(),
        Sign::LeadIn if is_in_comparison(page, mention) => true,
        // "Common mistakes: `references/errors.md`" gives that page's subject.
        _ if syntax == PathSyntax::Text && is_reference_folder(mention.first_name()) => {
            let sentence = page.file.markdown.sentence(mention.span);
            sentence.purpose() == Some(judgement.purpose)
                || sentence.is_quotation(" ")
                || is_quoted()
        }
        _ => true,
    }
}

/// Both sides of a table such as `| Bad | Good |` are made up.
fn is_in_comparison(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let head = words(page.file.markdown.lead_in(mention.span.start).unwrap_or_default());
    matches!(head[..], [bad, good] if bad.is(Keyword::ForbidLabel) && good.is(Keyword::ExampleLabel))
}

/// Whether a word from `from` on says that the file may be absent: "if it exists", but not "when a
/// value is missing", which has a subject of its own.
fn doubts_file(words: &[Word], from: usize) -> bool {
    let ends_clause = |at: usize| words.get(at + 1).is_none_or(|next| next.starts_clause);
    let doubts = |&at: &usize| {
        words[at].is(Keyword::Optional) && (!words[at].is(Keyword::Final) || ends_clause(at))
    };
    (from..words.len()).filter(doubts).any(|at| {
        let condition = words[..at].iter().rposition(|word| word.is(Keyword::Condition));
        let subject = condition.map_or(&[][..], |condition| &words[condition + 1..at]);
        words[at].starts_clause || subject.iter().all(|word| word.is(Keyword::SameFile))
    })
}

/// "Read `a.md`. If it is missing, ask."
fn is_doubted_next(text: &str, after: &str) -> bool {
    let end = Span::of(text, after).end;
    let next = text[end..text.floor_char_boundary(end + 60)]
        .trim_start_matches(['.', ';', ' ', '\r', '\n', '-']);
    let clause = next.split([',', ':', '\n']).next().filter(|it| it.starts_with("If "));
    let words = words(clause.unwrap_or_default());
    let is_of_file = |word: &Word| {
        [Keyword::Condition, Keyword::SameFile, Keyword::Optional].iter().any(|it| word.is(*it))
    };
    words.iter().all(is_of_file) && words.iter().any(|word| word.is(Keyword::Optional))
}

fn is_struck_out(sentence: Sentence<'_>) -> bool {
    sentence.before.matches("~~").count() % 2 == 1 && !sentence.before.contains("`~~`")
}

fn reads_own_reference(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    page.resolver.skill.is_some()
        && is_reference_folder(mention.first_name())
        && is_ordered(page, mention)
}

fn opens_cell(before: &str) -> bool {
    before.trim_end_matches(['`', '*', ' ']).ends_with('|')
}

/// Whatever its sentence says, such a path is the skill's or the plugin's.
fn starts_at_own_variable(mention: &Mention<'_>) -> bool {
    matches!(
        mention.base,
        Base::Variable(VariableMeaning::SkillFolder | VariableMeaning::PackageRoot)
    )
}

/// "Save it to `a.md`" or `> a.md`, as against "add your findings to `a.md`", which is there already.
pub(super) fn is_created(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let sentence = page.file.markdown.sentence(mention.span);
    let (before, rest) = (words(sentence.before), sentence.after.trim_start_matches('`'));
    page.syntax(mention) == PathSyntax::Output
        || labels_its_content(page, mention)
        || is_said_to_be_made(rest, &words(rest))
        || before.last().is_some_and(|word| word.is(Keyword::Create))
        || is_put_there(&before) && !before.iter().any(|word| word.is(Keyword::Change))
}

/// A command whose failure is passed over, or a test for the file.
fn may_fail(line: Sentence<'_>) -> bool {
    let rest = line.after.split('`').next().unwrap_or_default();
    rest.trim_end().ends_with("|| true")
        || rest.contains("2>/dev/null ||") && !rest.contains("|| exit 1")
        || ["[ -f ", "[ -x ", "[ -e ", "test -f "]
            .iter()
            .any(|it| line.before.trim_end_matches('"').ends_with(it))
}

/// "`a.md`: the tides (planned)", or "`a.md` (not yet written) has them".
fn is_pending(after: &str) -> bool {
    let bracket = after
        .trim_end_matches([' ', '*', '_', '.', '|', '\r', '\n'])
        .strip_suffix([')', '）', ']']);
    let last = bracket.and_then(|it| it.rsplit_once(['(', '（', '['])).map(|it| it.1);
    let starts = last.into_iter().map(|it| (it, 1)).chain(aside_after(after).map(|it| (it, 2)));
    { starts }.any(|(it, near)| words(it).iter().take(near).any(|word| word.is(Keyword::Pending)))
}

/// What follows a bracket that opens just after a path.
pub(super) fn aside_after(after: &str) -> Option<&str> {
    after.trim_start_matches(['`', '*', ' ']).strip_prefix(['(', '（'])
}

/// "Future:", "Scripts to write:".
fn announces_plans(lead_in: &[Word]) -> bool {
    let mut ends = lead_in.first().into_iter().chain(lead_in.last());
    lead_in.len() <= NEAR && ends.any(|word| word.is(Keyword::Pending))
}

/// "Load these, if available:".
fn ends_with_optional(lead_in: &[Word]) -> bool {
    lead_in.last().is_some_and(|word| word.is(Keyword::Optional))
}

/// A link that opens an item below "Files created:".
fn is_listed_as_made(before: &str, lead_in: impl Fn() -> Vec<Word>) -> bool {
    before.trim_start_matches(['*', ' ']).starts_with('[')
        && matches!(lead_in()[..], [_, last] | [_, _, last] if last.is(Keyword::Write))
}

/// "Copy `a.md` → `b.md`", or a template and what is made from it.
fn is_copied_to(text: &str, before: &[Word]) -> bool {
    let text = text.trim_end_matches(['`', ' ', '*']);
    (text.ends_with('→') || text.ends_with("->"))
        && (text.contains("`templates/") || before.iter().any(|it| it.is(Keyword::Carry)))
}

/// "Save the list to …".
fn is_put_there(before: &[Word]) -> bool {
    before.last().is_some_and(|word| word.is(Keyword::Destination))
        && before.iter().any(|word| word.is(Keyword::Write) || word.is(Keyword::Carry))
}

/// "`a.md` is generated", or a verb of writing just after it in a language that puts its verbs last.
fn is_made(text: &str, after: &[Word]) -> bool {
    is_said_to_be_made(text, after)
        || puts_verb_last(text) && after.iter().take(2).any(|word| word.is(Keyword::Write))
}

fn is_said_to_be_made(text: &str, after: &[Word]) -> bool {
    let reach = if puts_verb_last(text) { 3 * NEAR } else { 1 };
    after.iter().take(reach).any(|word| word.is(Keyword::Made))
}

fn verb_after(text: &str, after: &[Word]) -> Option<Word> {
    after
        .iter()
        .take(NEAR + 1)
        .find(|word| word.is_verb())
        .filter(|_| puts_verb_last(text))
        .copied()
}

/// Whether a particle of Japanese or Korean follows. `의` and `の` make the file the owner of what follows.
fn puts_verb_last(after: &str) -> bool {
    after
        .trim_start()
        .starts_with(|c| matches!(c, '가'..='힣' | 'ぁ'..='ん') && !"의の".contains(c))
}

/// What the last verb before a path does with it. "Write the chart with `a.py`" reads it.
fn by_verb(before: &[Word], purpose: Purpose) -> Option<Usage> {
    let acts = |word: &Word| word.is_verb() || word.is(Keyword::Means);
    if is_put_there(before) {
        return Some(Usage::Written);
    }
    let (verb, rest) = before[before.iter().rposition(acts)?..].split_first()?;
    // "Generate and run `a.sh`".
    let is_made_first = matches!(before, [.., make, and, run] if make.is(Keyword::Write) && and.is(Keyword::Joins) && run.is(Keyword::Run));
    let is_near = rest.len() < NEAR && !rest.iter().any(|word| word.starts_clause);
    Some(match purpose {
        _ if (verb.is(Keyword::Write) || is_made_first) && is_near => Usage::Written,
        Purpose::Description => Usage::Named,
        _ if verb.is(Keyword::Run) && is_near => Usage::Run,
        _ if (verb.is(Keyword::Read) || verb.is(Keyword::Means)) && rest.len() < 3 * NEAR => {
            Usage::Read
        }
        _ => Usage::Named,
    })
}
