//! Counts of records by kind and verdict, as `scan` and `report` both print them.

use std::io::{self, Write};

use skillsift_model::words;

use crate::record::{Record, RecordKind, Verdict};
use crate::style::{self, DIM};

/// A record's kind as a reader is told it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Noun {
    Skill,
    Agent,
    Plugin,
    SetupFile,
}

#[derive(Debug, Default)]
pub struct Tally {
    nouns: [usize; Noun::ALL.len()],
    verdicts: [usize; Verdict::ALL.len()],
}

impl Noun {
    pub const ALL: [Self; 4] = [Self::Skill, Self::Agent, Self::Plugin, Self::SetupFile];

    pub fn as_str(self) -> &'static str {
        ["skill", "agent", "plugin", "set-up file"][self as usize]
    }

    pub fn of(record: &Record) -> Self {
        match record.kind {
            RecordKind::Skill => Self::Skill,
            RecordKind::Agent => Self::Agent,
            RecordKind::Plugin if record.setup_file => Self::SetupFile,
            RecordKind::Plugin => Self::Plugin,
        }
    }
}

impl Tally {
    pub fn add(&mut self, noun: Noun, verdict: Verdict) {
        self.nouns[noun as usize] += 1;
        self.verdicts[verdict as usize] += 1;
    }

    pub fn of_noun(&self, noun: Noun) -> usize {
        self.nouns[noun as usize]
    }

    pub fn of_verdict(&self, verdict: Verdict) -> usize {
        self.verdicts[verdict as usize]
    }

    pub fn total(&self) -> usize {
        self.nouns.iter().sum()
    }

    /// Such as "4,092 skills, 1 agent and 12 plugins".
    pub fn kinds(&self) -> String {
        let present = Noun::ALL.into_iter().filter(|&noun| self.of_noun(noun) > 0);
        words::list(present.map(|noun| words::count(self.of_noun(noun), noun.as_str())), "and")
    }

    pub fn write_verdicts(&self, out: &mut dyn Write) -> io::Result<()> {
        let width = words::number(self.total()).len();
        for verdict in Verdict::ALL {
            let count = self.of_verdict(verdict);
            let tone = if count == 0 { DIM } else { style::of_verdict(verdict) };
            let (count, name, meaning) =
                (words::number(count), verdict.as_str(), verdict.meaning());
            writeln!(out, "  {tone}{count:>width$}  {name:<11}{tone:#}  {DIM}{meaning}{DIM:#}")?;
        }
        Ok(())
    }
}
