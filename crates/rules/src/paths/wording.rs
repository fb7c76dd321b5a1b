//! What the words around a path say about it.

use skillsift_model::File;
use skillsift_syntax::{Block, BlockKind, Span};

/// How much of a sentence is read on each side.
const REACH: usize = 160;
/// How many blocks back a heading or the line that introduces a list is looked for.
const MAX_STEPS: usize = 40;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wording {
    /// The model is told to read or run it.
    pub reads: bool,
    /// Its own sentence says so, not only a heading or the start of a list.
    pub is_told: bool,
    /// It is an output.
    pub writes: bool,
    pub is_example: bool,
    /// It may well be absent, or is not to be opened.
    pub is_doubted: bool,
    /// It is said to be in the user's project or in some other place.
    pub is_elsewhere: bool,
    /// It is said to come with the skill.
    pub is_bundled: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cue {
    Read,
    Write,
    Example,
    Doubt,
    Elsewhere,
    Bundled,
}

/// For languages that inflect their verbs or put no spaces between words.
const STEMS: [(Cue, &[&str]); 5] = [
    (
        Cue::Read,
        &[
            "参见",
            "参考",
            "详见",
            "阅读",
            "读取",
            "查看",
            "查阅",
            "加载",
            "运行",
            "执行",
            "见",
            "参照",
            "読",
            "実行",
            "참고",
            "참조",
            "읽",
            "실행",
            "см.",
            "См.",
            "смотри",
            "читай",
            "апусти",
        ],
    ),
    (
        Cue::Write,
        &[
            "生成",
            "创建",
            "写入",
            "保存",
            "输出",
            "新建",
            "作成",
            "出力",
            "생성",
            "저장",
            "작성",
            "출력",
            "оздай",
            "оздаёт",
            "охрани",
            "апиши",
        ],
    ),
    (
        Cue::Example,
        &[
            "例如",
            "示例",
            "比如",
            "如：",
            "如 ",
            "例：",
            "例:",
            "例えば",
            "예:",
            "예시",
            "예를",
            "ример",
        ],
    ),
    (
        Cue::Doubt,
        &[
            "存在",
            "若有",
            "如有",
            "可选",
            "不要",
            "禁止",
            "あれば",
            "있으면",
            "없으면",
            "уществует",
        ],
    ),
    (Cue::Elsewhere, &["项目", "仓库", "プロジェクト", "프로젝트", "проект"]),
];

fn cue(previous: &str, word: &str) -> Option<Cue> {
    Some(match (previous, word) {
        ("for", "instance")
        | ("such", "as")
        | (_, "e.g" | "eg" | "like" | "hypothetical" | "imagine" | "suppose") => Cue::Example,
        ("for" | "an" | "" | "good" | "bad", "example")
        | ("", "examples" | "bad" | "good" | "wrong" | "incorrect") => Cue::Example,
        (
            "if" | "when" | "where",
            "present" | "available" | "any" | "missing" | "absent" | "found" | "there",
        )
        | ("do" | "must", "not")
        | ("no", "longer")
        | ("instead", "of")
        | ("rather", "than")
        | ("look" | "check" | "search" | "scan", "for")
        | (
            _,
            "exists" | "exist" | "optional" | "optionally" | "don't" | "never" | "formerly"
            | "removed" | "deleted" | "deprecated" | "legacy" | "planned" | "future" | "todo"
            | "gitignored" | "whether",
        ) => Cue::Doubt,
        (
            "your" | "user's" | "target" | "their" | "that" | "the" | "source",
            "project" | "repo" | "repository" | "codebase" | "app" | "workspace",
        )
        | ("project" | "repo" | "repository" | "workspace", "root")
        | (_, "project's" | "repo's" | "repository's" | "upstream" | "repo-local") => {
            Cue::Elsewhere
        }
        ("this", "skill" | "skill's") | ("reference" | "supporting", "files") | (_, "bundled") => {
            Cue::Bundled
        }
        (
            _,
            "read" | "reads" | "see" | "refer" | "consult" | "load" | "open" | "follow" | "follows"
            | "run" | "runs" | "execute" | "use" | "using" | "review" | "check" | "documented"
            | "described" | "defined" | "details" | "invoke" | "call" | "copy" | "template"
            | "voir" | "siehe" | "consulte" | "ver" | "lee" | "leia",
        ) => Cue::Read,
        (
            _,
            "write" | "writes" | "written" | "writing" | "create" | "creates" | "created"
            | "creating" | "save" | "saves" | "saved" | "generate" | "generates" | "generated"
            | "output" | "outputs" | "produce" | "produces" | "emit" | "emits" | "add" | "update"
            | "append" | "appends" | "store" | "stored" | "stores" | "put" | "place" | "scaffold"
            | "scaffolds" | "touch" | "mkdir" | "tee" | "move" | "rename" | "delete" | "remove"
            | "new" | "into" | "export",
        ) => Cue::Write,
        _ => return None,
    })
}

/// The cues of a text in order, outside its paths and other compound names.
fn cues(text: &str) -> Vec<Cue> {
    let lower = text.to_ascii_lowercase();
    let words = lower.split(|c: char| !(c.is_ascii_alphanumeric() || "'./_-".contains(c)));
    let words = words
        .map(|word| word.trim_matches(|c: char| !c.is_ascii_alphabetic()))
        .filter(|word| !word.is_empty());
    let mut previous = "";
    let mut found: Vec<_> =
        words.filter_map(|word| cue(std::mem::replace(&mut previous, word), word)).collect();
    if !text.is_ascii() {
        let stems = STEMS.iter().filter(|(_, stems)| stems.iter().any(|stem| text.contains(stem)));
        found.extend(stems.rev().map(|(cue, _)| *cue));
        found.extend(text.contains(['❌', '✗']).then_some(Cue::Example));
    }
    found
}

impl Wording {
    pub fn around(file: &File<'_>, span: Span) -> Self {
        let text = file.text;
        let mut wording = Self::default();
        if span.start < file.markdown.start() {
            return wording;
        }
        let markdown = file.markdown.get();
        let index = markdown.block_index(span.start);
        let block = index.map(|index| &markdown.blocks[index]);
        let is_code = block.is_some_and(|block| matches!(block.kind, BlockKind::Code { .. }));
        let (before, after) = sentence(text, block.map_or(span, |block| block.span), span, is_code);
        wording.is_elsewhere = names_an_owner(before);
        let label = before.trim_end_matches([' ', '`', '*']);
        wording.reads = label.ends_with("eference:") || label.ends_with("eference**:");
        let (before, after) = (cues(before), cues(after));
        let verb = before.iter().rfind(|cue| matches!(cue, Cue::Read | Cue::Write));
        wording
            .take(before.iter().filter(|cue| !matches!(cue, Cue::Read | Cue::Write)).chain(verb));
        // What follows a path mostly says what is in it, in any words.
        wording.take(
            after
                .iter()
                .take(2)
                .filter(|cue| matches!(cue, Cue::Doubt | Cue::Elsewhere | Cue::Bundled)),
        );
        if verb.is_none() && !text[span.end..text.floor_char_boundary(span.end + 8)].is_ascii() {
            wording.take(after.iter().rfind(|cue| matches!(cue, Cue::Read | Cue::Write)));
        }
        wording.is_told = wording.reads;
        if let Some(index) = index {
            wording.take_setting(text, &markdown.blocks[..=index]);
        }
        wording
    }

    fn take<'c>(&mut self, cues: impl IntoIterator<Item = &'c Cue>) {
        for cue in cues {
            *match cue {
                Cue::Read => &mut self.reads,
                Cue::Write => &mut self.writes,
                Cue::Example => &mut self.is_example,
                Cue::Doubt => &mut self.is_doubted,
                Cue::Elsewhere => &mut self.is_elsewhere,
                Cue::Bundled => &mut self.is_bundled,
            } = true;
        }
    }

    /// Adds what the heading says, and the line that introduces the last of `blocks`.
    fn take_setting(&mut self, text: &str, blocks: &[Block]) {
        let Some((own, earlier)) =
            blocks.split_last().filter(|(own, _)| !matches!(own.kind, BlockKind::Heading(_)))
        else {
            return;
        };
        let mut earlier = earlier.iter().rev().take(MAX_STEPS);
        let lead = earlier.clone().find(|block| match own.kind {
            BlockKind::Code { .. } => true,
            BlockKind::TableRow => block.kind != BlockKind::TableRow,
            _ => block.list_depth < own.list_depth,
        });
        let start_of = |block: &Block| {
            &text[block.span.start
                ..text.floor_char_boundary(block.span.end.min(block.span.start + REACH))]
        };
        if let Some(lead) = lead.filter(|lead| matches!(lead.kind, BlockKind::Paragraph)) {
            let end = Span::empty(lead.span.trimmed(text).end);
            let found = cues(sentence(text, lead.span, end, false).0);
            let has_verb = self.reads || self.writes || matches!(own.kind, BlockKind::Code { .. });
            let verb = found.iter().rfind(|cue| !has_verb && matches!(cue, Cue::Read | Cue::Write));
            self.take(
                found.iter().filter(|cue| !matches!(cue, Cue::Read | Cue::Write)).chain(verb),
            );
        }
        let Some(heading) = earlier.find(|block| matches!(block.kind, BlockKind::Heading(_)))
        else {
            return;
        };
        let title = start_of(heading).to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| title.contains(word));
        let lists_files = has(&[
            "resource",
            "reference",
            "bundled",
            "see also",
            "related",
            "further reading",
            "参考",
            "资源",
        ]);
        if !self.reads && !self.writes {
            self.writes = has(&["output", "deliverable", "artifact", "generated"]) && !lists_files;
            self.reads = lists_files;
        }
        self.is_bundled |= has(&["bundled", "resources", "reference files", "assets", "scripts"]);
        self.is_example |=
            has(&["example", "anti-pattern", "示例"]) && !lists_files && !self.is_bundled;
    }
}

/// Whether the start of a sentence gives its paths to something else, as "the lint skill's" does.
fn names_an_owner(before: &str) -> bool {
    let lead = before.trim_end_matches(['`', '[']);
    let possessives =
        ["'s `", "'s own `", "’s `"].into_iter().filter_map(|mark| before.split_once(mark));
    let mut owners = possessives
        .map(|(owner, _)| owner)
        .chain(lead.strip_suffix(' ').filter(|lead| lead.ends_with(" skill")));
    owners.any(|owner| {
        !["his skill", "he skill", "plugin", "ere", "It", " it"]
            .iter()
            .any(|own| owner.ends_with(own))
    })
}

/// The parts of a sentence before and after `span`; in code, those of its line.
pub(crate) fn sentence(text: &str, block: Span, span: Span, is_code: bool) -> (&str, &str) {
    let from =
        text.floor_char_boundary(span.start.saturating_sub(REACH)).max(block.start).min(span.start);
    let to = text.floor_char_boundary(span.end + REACH).min(block.end).max(span.end);
    let (before, after) = (&text[from..span.start], &text[span.end..to]);
    let ends_sentence = |part: &str, at: usize, mark: &str| match mark {
        "\n" => is_code,
        "。" | "；" => true,
        _ => {
            part[at + 1..].starts_with(char::is_whitespace)
                && !["e.g", "E.g", "i.e", "см", "См"]
                    .iter()
                    .any(|short| part[..at].ends_with(short))
        }
    };
    let marks = ['.', '!', '?', ';', '\n', '。', '；'];
    let start = before.rmatch_indices(marks).find(|(at, mark)| ends_sentence(before, *at, mark));
    let end = after.match_indices(marks).find(|(at, mark)| ends_sentence(after, *at, mark));
    (
        &before[start.map_or(0, |(at, mark)| at + mark.len())..],
        &after[..end.map_or(after.len(), |(at, _)| at)],
    )
}
