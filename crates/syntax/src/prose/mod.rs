//! The one judge of what a passage of Markdown is for.
//!
//! The nearest sign decides: the passage's own sentence, then its fence, then the line that leads
//! in to its block, then the headings. A keyword counts only in its place, such as at the start of
//! a clause, so an unrelated word changes nothing. Each rule applies its own policy to the result.

mod folders;
mod lazy;
mod samples;
mod sentence;
mod vocabulary;

use std::cell::OnceCell;

pub use folders::FolderKind;
pub use lazy::LazyMarkdown;
pub use sentence::Sentence;
pub use vocabulary::{Keyword, Word, has_keyword, words};

use crate::{Block, BlockKind, Span, line_at, line_before};

/// Fences in these languages show what a file looks like.
const SHOWN_LANGUAGES: [&str; 9] =
    ["markdown", "md", "mdx", "yaml", "yml", "json", "jsonc", "toml", "diff"];
/// How much of a heading, a label or a line of code is read.
const REACH: usize = 400;
/// A longer text before a colon is a sentence, and no label.
const MAX_LABEL_WORDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// "Run `a.sh`", or a block of code with nothing said against it.
    Instruction,
    /// "A script such as `a.sh`".
    Example,
    /// "Never run `a.sh`", or an entry of a list of attacks.
    Prohibition,
    /// "`a.sh` prints the tides".
    Description,
}

/// What shows a passage's purpose, nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    /// Its own sentence; in code, a comment on its line or above it.
    Sentence,
    /// Quotation marks around it.
    Quotation,
    /// The language of its fence.
    Fence,
    /// The line that introduces its list, fence or block quote, or the head of its table.
    LeadIn,
    Heading,
    /// Nothing does: code is then an instruction, and prose a description.
    Default,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Judgement {
    pub purpose: Purpose,
    pub sign: Sign,
}

impl Judgement {
    /// It is an example or a prohibition, so nobody is asked to act on it.
    pub fn is_only_shown(self) -> bool {
        matches!(self.purpose, Purpose::Example | Purpose::Prohibition)
    }
}

/// A block's place in the outline, as places in `Markdown::blocks`, and its class once asked for.
#[derive(Debug)]
struct Setting {
    lead_in: Option<usize>,
    heading: Option<usize>,
    judgement: OnceCell<Judgement>,
}

impl<'a> LazyMarkdown<'a> {
    /// What the text at `span` is for. In frontmatter only its line is read.
    pub fn judge(&self, span: Span) -> Judgement {
        let index = self.block_index(span.start);
        let block = index.map(|index| self.get().blocks[index]);
        let own = match block.map(|block| block.kind) {
            Some(BlockKind::Code { content, .. }) => self.judge_comment(content, span),
            Some(BlockKind::TableRow) => {
                self.judge_column(span).or_else(|| self.judge_sentence(span))
            }
            _ => self.judge_sentence(span),
        };
        let default = Judgement { purpose: Purpose::Description, sign: Sign::Default };
        let setting = index.map_or(default, |index| self.judge_block(index));
        // An order in a list of what not to do, or in a sample, is part of that.
        let is_overruled = |own: &Judgement| {
            own.purpose == Purpose::Instruction
                && setting.is_only_shown()
                && setting.sign < Sign::Heading
        };
        own.filter(|own| !is_overruled(own)).unwrap_or(setting)
    }

    /// The class of a whole block, by its place in `Markdown::blocks`. It is worked out once.
    pub fn judge_block(&self, index: usize) -> Judgement {
        *self.settings()[index].judgement.get_or_init(|| {
            let (language, default) = match self.get().blocks[index].kind {
                BlockKind::Code { language, .. } => (&self.text()[language], Purpose::Instruction),
                _ => ("", Purpose::Description),
            };
            let by = |sign| move |purpose| Judgement { purpose, sign };
            let lead_in = self.judge_lead_in(index).map(by(Sign::LeadIn));
            let is_shown = SHOWN_LANGUAGES.iter().any(|it| it.eq_ignore_ascii_case(language));
            // A heading such as "Bad" right above a fence is that fence's label.
            let title = index.checked_sub(1).map(|above| self.get().blocks[above]);
            let title = title.filter(|it| is_shown && matches!(it.kind, BlockKind::Heading(3..)));
            let label =
                title.and_then(|it| short_label(&self.text()[it.span])).map(by(Sign::LeadIn));
            let forbidding = lead_in.or(label).filter(|it| it.purpose == Purpose::Prohibition);
            forbidding
                .or(is_shown.then_some(Purpose::Example).map(by(Sign::Fence)))
                .or(lead_in)
                .or_else(|| self.judge_headings(index).map(by(Sign::Heading)))
                .unwrap_or(by(Sign::Default)(default))
        })
    }

    /// The sentence around `span`; in code and in frontmatter, its line.
    pub fn sentence(&self, span: Span) -> Sentence<'a> {
        let text = self.text();
        match self.block_index(span.start).map(|index| self.get().blocks[index]) {
            Some(Block { kind: BlockKind::Code { .. }, .. }) | None => {
                let near = &text[span.end..text.floor_char_boundary(span.end + REACH)];
                Sentence {
                    before: line_before(text, span.start, REACH),
                    after: &near[line_at(near, 0)],
                }
            }
            Some(block) => self.sentence_in(block.span, span),
        }
    }

    /// Whether `offset` is in an HTML comment.
    pub fn is_in_comment(&self, offset: usize) -> bool {
        let markdown = self.get();
        let inline = markdown.inline_html.partition_point(|span| span.end <= offset);
        let block = markdown.block_at(offset).filter(|block| block.kind == BlockKind::Html);
        let mut html = markdown.inline_html.get(inline).into_iter().chain(block.map(|it| &it.span));
        html.any(|span| {
            span.contains(offset) && self.text()[*span].trim_start().starts_with("<!--")
        })
    }

    /// The last sentence of the line that introduces the block at `offset`, or the head of its table.
    pub fn lead_in(&self, offset: usize) -> Option<&'a str> {
        Some(self.last_sentence(self.settings()[self.block_index(offset)?].lead_in?))
    }

    /// The headings above `offset`, nearest first, with their levels.
    pub fn headings(&self, offset: usize) -> impl Iterator<Item = (u8, &'a str)> {
        let first = self.block_index(offset).and_then(|index| self.settings()[index].heading);
        std::iter::successors(first, |&index| self.settings()[index].heading).map(|index| {
            let Block { span, kind, .. } = self.get().blocks[index];
            let title = &self.text()[span];
            let level = if let BlockKind::Heading(level) = kind { level } else { 0 };
            (level, &title[..title.floor_char_boundary(REACH)])
        })
    }

    /// Whether the page teaches how to write skills, agents, hooks or plugins, and so is full of
    /// imagined ones. Its name, description or title says so ("skill-creator", "Writing hooks"),
    /// and its body names a file or a field of theirs. The Markdown is not parsed for this.
    pub fn teaches_authoring(&self) -> bool {
        const FIELDS: [&str; 2] = ["name:", "description:"];
        const TERMS: [&str; 6] =
            ["SKILL.md", "plugin.json", "hooks.json", "PreToolUse", "frontmatter", "allowed-tools"];
        *self.teaches.get_or_init(|| {
            let (head, body) = self.text().split_at(self.start());
            let fields = FIELDS.iter().filter_map(|field| Some(head.split_once(field)?.1));
            let title = body.lines().take(10).find(|line| line.starts_with("# "));
            let mut subjects = fields.chain(title).map(|it| {
                let whole = Span::new(0, it.len());
                let first = Sentence::around(it, whole, Span::empty(0)).after;
                first.split("\ndescription:").next().unwrap_or(first).to_lowercase()
            });
            subjects.any(|subject| {
                let words = words(&subject.replace("this skill", "").replace(['-', '_'], " "));
                let is = |at: usize, keyword| words.get(at).is_some_and(|word| word.is(keyword));
                (0..words.len()).filter(|&at| is(at, Keyword::Authored)).any(|at| {
                    (at.saturating_sub(3)..at + 2).any(|near| is(near, Keyword::Authoring))
                })
            }) && TERMS.iter().any(|term| body.contains(term))
        })
    }

    /// Whether `offset` is between `<example>` tags, or in a sample of Markdown that a parser takes to
    /// have ended.
    pub fn is_in_sample(&self, offset: usize) -> bool {
        let all = self.samples.get_or_init(|| samples::all(self.text(), self.start()));
        all.get(all.partition_point(|it| it.end <= offset)).is_some_and(|it| it.start < offset)
    }

    fn block_index(&self, offset: usize) -> Option<usize> {
        (offset >= self.start()).then(|| self.get().block_index(offset)).flatten()
    }

    fn judge_sentence(&self, span: Span) -> Option<Judgement> {
        let sentence = self.sentence(span);
        let label =
            sentence.before.split_once([':', '：']).and_then(|(label, _)| short_label(label));
        let purpose = label.or_else(|| sentence.purpose());
        // `Run "sh a.sh"` quotes a command as a code span would.
        let is_run = purpose == Some(Purpose::Instruction)
            && ["Run \"", "Execute \""].iter().any(|it| sentence.before.starts_with(it));
        if purpose != Some(Purpose::Prohibition)
            && !is_run
            && sentence.is_quotation(&self.text()[span])
        {
            return Some(Judgement { purpose: Purpose::Example, sign: Sign::Quotation });
        }
        Some(Judgement { purpose: purpose?, sign: Sign::Sentence })
    }

    /// The head of a cell's own column, as in `| Task | Use | Never |`.
    fn judge_column(&self, span: Span) -> Option<Judgement> {
        let purpose =
            short_label(self.column_title(span)?).filter(|it| *it == Purpose::Prohibition)?;
        Some(Judgement { purpose, sign: Sign::LeadIn })
    }

    /// `None` outside a table's rows.
    pub fn column_title(&self, span: Span) -> Option<&'a str> {
        let blocks = &self.get().blocks;
        let index =
            self.block_index(span.start).filter(|it| blocks[*it].kind == BlockKind::TableRow)?;
        let head = &self.text()[blocks[self.settings()[index].lead_in?].span];
        let before =
            self.text().get(blocks[index].span.start..span.start).filter(|it| it.len() < REACH)?;
        let column = before.matches('|').count() - before.matches("\\|").count();
        head[..head.floor_char_boundary(REACH)].split('|').nth(column)
    }

    /// `# Bad` at the end of a line of code, or above it with no blank line between.
    fn judge_comment(&self, code: Span, span: Span) -> Option<Judgement> {
        let (text, Sentence { before, after }) = (self.text(), self.sentence(span));
        let line_start = span.start - before.len();
        let from = text.floor_char_boundary(line_start.saturating_sub(REACH)).max(code.start);
        let above = text[from.min(line_start)..line_start].lines().rev().map(str::trim);
        let above = above.take_while(|line| !line.is_empty());
        let is_comment = |line: &&str| line.starts_with(['#', '❌', '✗']) || line.starts_with("//");
        // Commands that are commented out stand below the comment that speaks of them.
        let own = Some(before.trim_start()).filter(is_comment).map(|own| {
            above
                .clone()
                .take_while(is_comment)
                .last()
                .filter(|_| own.trim_end() == "#")
                .unwrap_or(own)
        });
        let comment = own
            .into_iter()
            .chain(after.find(" # ").or_else(|| after.find(" // ")).map(|at| &after[at + 1..]))
            .chain(above)
            .find(is_comment)?;
        // A remark in brackets may say it as well: `# wipes the disk (never use)`.
        let remark = comment.rsplit_once(['(', '（']).map_or("", |(_, remark)| remark);
        let starts = [comment, remark].into_iter().filter_map(|it| words(it).first().copied());
        let forbids = { starts }.any(|it| it.is(Keyword::ForbidLabel) || it.is(Keyword::Threat))
            || has_keyword(remark, Keyword::ForbidAfter);
        forbids.then_some(Judgement { purpose: Purpose::Prohibition, sign: Sign::Sentence })
    }

    fn judge_lead_in(&self, index: usize) -> Option<Purpose> {
        let lead_in = self.settings()[index].lead_in?;
        let before = self.last_sentence(lead_in);
        if self.get().blocks[lead_in].kind == BlockKind::TableHead {
            let first_cell = before.trim_start_matches(['|', ' ']).split('|').next()?;
            return short_label(first_cell)
                .or(has_keyword(before, Keyword::Threat).then_some(Purpose::Prohibition));
        }
        let is_fence = matches!(self.get().blocks[index].kind, BlockKind::Code { .. });
        if is_fence && matches!(words(before)[..], [only] if only.is(Keyword::FaultLabel)) {
            return Some(Purpose::Prohibition);
        }
        // "Do not guess." before a fence speaks of something else; "Do not run:" does not.
        let introduces = before.trim_end_matches(['*', '_']).ends_with([':', '：']);
        let purpose = Sentence { before, after: "" }.purpose();
        let opening = || short_label(before.split_once(['—', '–'])?.0).filter(|_| introduces);
        short_label(before)
            .or_else(opening)
            .or((introduces && forbids_last(before)).then_some(Purpose::Prohibition))
            .or(purpose.filter(|it| introduces || *it != Purpose::Prohibition))
            .or((introduces && has_keyword(before, Keyword::Threat))
                .then_some(Purpose::Prohibition))
    }

    /// A page's title names its subject, so "# Prompt injection" forbids nothing.
    fn judge_headings(&self, index: usize) -> Option<Purpose> {
        let headings = self.headings(self.get().blocks[index].span.start.max(self.start()));
        headings.filter(|(level, _)| *level > 1).find_map(|(_, title)| {
            let words = words(title);
            let is_threat = words.iter().any(|word| word.is(Keyword::Threat));
            is_threat.then_some(Purpose::Prohibition).or_else(|| label(&words))
        })
    }

    fn last_sentence(&self, index: usize) -> &'a str {
        let span = self.get().blocks[index].span.trimmed(self.text());
        self.sentence_in(span, Span::empty(span.end)).before
    }

    /// In a long block, reading must not begin inside a code span.
    fn sentence_in(&self, block: Span, span: Span) -> Sentence<'a> {
        let (text, from) = (self.text(), span.start.saturating_sub(sentence::REACH));
        let cut =
            [from, from.saturating_sub(1)].into_iter().find_map(|at| self.get().code_span_at(at));
        let after_it = cut.map(|code| text.len() - text[code.end..].trim_start_matches('`').len());
        let start = after_it.filter(|end| *end <= span.start).unwrap_or(0).max(block.start);
        Sentence::around(text, Span::new(start, block.end), span)
    }

    fn settings(&self) -> &[Setting] {
        self.settings.get_or_init(|| outline(&self.get().blocks))
    }
}

/// A prohibition in Japanese or Korean, which put the verb last.
fn forbids_last(sentence: &str) -> bool {
    let end = &sentence[sentence.floor_char_boundary(sentence.len().saturating_sub(36))..];
    !end.contains(|c: char| c.is_ascii_alphabetic()) && has_keyword(end, Keyword::ForbidAfter)
}

/// What a heading or a label says by its first or last word: "Bad example", "What to avoid".
fn label(words: &[Word]) -> Option<Purpose> {
    let has = |keyword| words.first().into_iter().chain(words.last()).any(|word| word.is(keyword));
    let forbids = has(Keyword::ForbidLabel).then_some(Purpose::Prohibition);
    forbids.or(has(Keyword::ExampleLabel).then_some(Purpose::Example))
}

fn short_label(text: &str) -> Option<Purpose> {
    let words = words(text);
    // "See the examples:" and "Never guess:" are sentences.
    let words = match &words[..] {
        [first, ..] if first.is(Keyword::Read) || first.is(Keyword::Run) => return None,
        [first, rest @ ..] if first.is(Keyword::Forbid) && !rest.is_empty() => rest,
        all => all,
    };
    label(words).filter(|_| words.len() <= MAX_LABEL_WORDS && !text.ends_with('.'))
}

/// Finds each block's lead-in and heading in one pass.
fn outline(blocks: &[Block]) -> Vec<Setting> {
    let (mut headings, mut parents) = (Vec::<(u8, usize)>::new(), Vec::<usize>::new());
    let (mut table_head, mut unquoted) = (None, None);
    let setting = |(index, block): (usize, &Block)| {
        while parents.pop_if(|parent| blocks[*parent].list_depth >= block.list_depth).is_some() {}
        let lead_in = match block.kind {
            BlockKind::Heading(level) => {
                while headings.pop_if(|(above, _)| *above >= level).is_some() {}
                None
            }
            BlockKind::TableRow => table_head,
            BlockKind::Code { .. } => index.checked_sub(1),
            _ if block.list_depth > 0 => parents.last().copied(),
            _ => unquoted.filter(|_| block.quoted),
        };
        let heading = headings.last().map(|(_, index)| *index);
        match block.kind {
            BlockKind::Heading(level) => headings.push((level, index)),
            BlockKind::TableHead => table_head = Some(index),
            _ => {}
        }
        parents.push(index);
        unquoted = if block.quoted { unquoted } else { Some(index) };
        let is_prose =
            |at: &usize| matches!(blocks[*at].kind, BlockKind::Paragraph | BlockKind::TableHead);
        Setting { lead_in: lead_in.filter(is_prose), heading, judgement: OnceCell::new() }
    };
    blocks.iter().enumerate().map(setting).collect()
}
