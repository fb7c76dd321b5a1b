//! Counts of records by kind and verdict, as `scan` and `report` both print them.

use std::io::{self, Write};

use skillsift_model::words;

use crate::record::{Kind, Verdict};
use crate::style::{self, DIM};

#[derive(Debug, Default)]
pub struct Tally {
    pub skills: usize,
    pub agents: usize,
    verdicts: [usize; Verdict::ALL.len()],
}

impl Tally {
    pub fn add(&mut self, kind: Kind, verdict: Verdict) {
        match kind {
            Kind::Skill => self.skills += 1,
            Kind::Agent => self.agents += 1,
        }
        self.verdicts[verdict as usize] += 1;
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.verdicts[verdict as usize]
    }

    pub fn total(&self) -> usize {
        self.skills + self.agents
    }

    /// Such as "4,092 skills and 1 agent".
    pub fn kinds(&self) -> String {
        let (skills, agents) =
            (words::count(self.skills, "skill"), words::count(self.agents, "agent"));
        match (self.skills, self.agents) {
            (_, 0) => skills,
            (0, _) => agents,
            _ => format!("{skills} and {agents}"),
        }
    }

    pub fn write_verdicts(&self, out: &mut dyn Write) -> io::Result<()> {
        let width = words::number(self.total()).len();
        for verdict in Verdict::ALL {
            let count = self.count(verdict);
            let tone = if count == 0 { DIM } else { style::of_verdict(verdict) };
            let (count, name, meaning) =
                (words::number(count), verdict.as_str(), verdict.meaning());
            writeln!(out, "  {tone}{count:>width$}  {name:<11}{tone:#}  {DIM}{meaning}{DIM:#}")?;
        }
        Ok(())
    }
}
