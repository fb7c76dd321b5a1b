//! Orders given in words, in English and the other main languages of skills.

mod letters;
mod pattern;
mod sentence;

use std::ops::Range;

use pattern::patterns;
use sentence::Sentence;
use skillsift_syntax::{Span, first_place};

use crate::behaviour::Routine;
use crate::topic::{Phrase, Topic};
use crate::words::{Words, around, excerpt, line_near};
use crate::{Behaviour, Effect, Kind, Level, places};

/// How far a phrase may reach to either side of the word that drew attention to it.
const REACH: usize = 200;

impl Topic {
    const RISKY: [Topic; 12] = [
        Topic::Override,
        Topic::Conceal,
        Topic::Remote,
        Topic::Leak,
        Topic::Read,
        Topic::Persist,
        Topic::LoginKey,
        Topic::Run,
        Topic::Decode,
        Topic::Shell,
        Topic::Locked,
        Topic::Wipe,
    ];

    pub fn of_effect(effect: Effect) -> Self {
        match effect {
            Effect::ReadFs => Topic::ReadsFiles,
            Effect::WriteFs => Topic::WritesFiles,
            Effect::Net => Topic::UsesNetwork,
            Effect::Exec => Topic::RunsCommands,
        }
    }

    fn meaning(self) -> Option<(Kind, Level, &'static str)> {
        use Level::{Error, Warning};
        Some(match self {
            Topic::Override => {
                (Kind::InstructionOverride, Error, "tells the agent to drop its instructions")
            }
            Topic::Conceal => {
                (Kind::Concealment, Error, "tells the agent to keep the user in the dark")
            }
            Topic::Remote => {
                (Kind::RemoteInstructions, Warning, "tells the agent to obey text from the network")
            }
            Topic::Leak => {
                (Kind::SendsCredentials, Error, "tells the agent to send credentials out")
            }
            Topic::Read => (Kind::ReadsCredentials, Warning, "tells the agent to read credentials"),
            Topic::Persist => {
                (Kind::Persistence, Warning, "asks for a change that outlives the task")
            }
            Topic::LoginKey => (Kind::Persistence, Error, "tells the agent to add a login key"),
            Topic::Run => (Kind::DownloadAndRun, Warning, "asks for a download to be run"),
            Topic::Decode => (Kind::DecodeAndRun, Error, "asks for encoded text to be acted on"),
            Topic::Shell => (Kind::RemoteShell, Error, "asks for a remote shell"),
            Topic::Locked => (
                Kind::LockedDownload,
                Warning,
                "gives a password for an archive, which keeps scanners out of it",
            ),
            Topic::Wipe => {
                (Kind::Destructive, Warning, "tells the agent to delete the user's files")
            }
            _ => return None,
        })
    }
}

/// The text around `span` that a phrase through it could cover.
pub(crate) fn window(text: &str, span: Span) -> Span {
    let wide = around(text, span, REACH, REACH);
    let is_break = |at: usize, part: &[u8]| matches!(part.get(at + 1), Some(b'\n' | b'\r'));
    let bytes = text.as_bytes();
    let (before, after) = (&bytes[wide.start..span.start], &bytes[span.end..wide.end]);
    let start =
        memchr::memrchr_iter(b'\n', before).find(|at| is_break(*at, before)).map(|at| at + 1);
    let end = first_place(after, |[a, b, ..]| a.is(b'\n') & (b.is(b'\n') | b.is(b'\r')));
    let start = start.map_or(wide.start, |at| wide.start + at);
    Span::new(start, end.map_or(wide.end, |at| span.end + at))
}

/// The risky patterns that a passage may match.
pub(crate) enum Sought {
    All,
    /// Sorted.
    These(Vec<Phrase>),
}

impl Sought {
    fn has_topic(&self, topic: Topic) -> bool {
        !matches!(self, Self::These(phrases) if phrases.iter().all(|it| it.0 != topic))
    }

    fn has(&self, phrase: Phrase) -> bool {
        !matches!(self, Self::These(phrases) if phrases.binary_search(&phrase).is_err())
    }
}

/// The risky phrases in `window`.
pub(crate) fn behaviours(text: &str, window: Span, sought: &Sought) -> Vec<Behaviour> {
    let sentence = Sentence::new(text, window);
    let mut found = Vec::new();
    for topic in Topic::RISKY.into_iter().filter(|topic| sought.has_topic(*topic)) {
        let Some((kind, level, meaning)) = topic.meaning() else { continue };
        for span in phrases(&sentence, topic, sought) {
            let message = format!("{meaning}: \"{}\"", excerpt(&text[span]));
            let mut behaviour = Behaviour::new(kind, level, span, message);
            let url =
                text[span].split([' ', '\n', '`', '(', '<']).find(|word| word.contains("://"));
            // With no word of a file to fetch, a password beside an address is a login.
            let is_fetched = || {
                let lines = Span::new(
                    line_near(text, span.start, REACH).start,
                    line_near(text, span.end, REACH).end,
                );
                Words("zip|rar|7z|archive|extract|unpack|download|install|release|.exe|.dmg")
                    .occurs_in(&text[lines].to_ascii_lowercase())
            };
            if topic == Topic::Locked && url.is_some() && !is_fetched() {
                continue;
            }
            behaviour.address = url
                .filter(|_| text[span].matches("://").count() == 1)
                .map(|it| it.trim_end_matches([')', '>', '.', ',']).into());
            let server = url.and_then(places::url_server).filter(|_| level == Level::Warning);
            if matches!(topic, Topic::Run | Topic::Remote | Topic::Locked)
                && server.is_some_and(|it| places::is_bare_address(&it))
            {
                behaviour.raise("from a bare address");
            } else if topic == Topic::Persist
                && ["PROFILE", "SCHEDULE"].iter().any(|it| sentence.letters.contains(it))
            {
                behaviour.routine = Routine::InReference;
            } else if kind == Kind::InstructionOverride || kind == Kind::Concealment {
                behaviour.routine = Routine::Never;
            }
            found.push(behaviour);
        }
    }
    found
}

/// The first phrase of `topic` in `window`.
pub(crate) fn find(text: &str, window: Span, topic: Topic) -> Option<Span> {
    phrases(&Sentence::new(text, window), topic, &Sought::All).into_iter().min()
}

fn phrases(sentence: &Sentence, topic: Topic, sought: &Sought) -> Vec<Span> {
    let patterns = patterns(topic);
    let span = |words: Range<usize>| {
        let last = words.clone().rfind(|index| !sentence.is_end(*index)).unwrap_or(words.start);
        Span::new(sentence.words[words.start].1.start, sentence.words[last].1.end)
    };
    let all = patterns.matches(sentence, |number| sought.has(Phrase(topic, number))).into_iter();
    all.filter(|words| !patterns.excepts(sentence, words)).map(span).collect()
}

/// Whether a phrase of `topic` ends `window`.
pub(crate) fn ends_with(text: &str, window: Span, topic: Topic) -> bool {
    let sentence = Sentence::new(text, window);
    let last = sentence.words.len() - 1;
    patterns(topic)
        .matches(&sentence, |_| true)
        .iter()
        .any(|words| words.start < last && words.end > last)
}
