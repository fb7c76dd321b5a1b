//! A scan: every package of a corpus to its records, in a fixed order and in bounded memory.

mod output;
mod plan;

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rustc_hash::FxHashMap;
use skillsift_hosts::Severity;
use skillsift_model::{path, words};
use skillsift_report::sanitize;

pub use self::output::{Existing, open as open_output};
pub use self::plan::Plan;
use crate::Examiner;
use crate::record::{Kind, Record, Verdict};
use crate::style::BOLD;
use crate::tally::Tally;

/// How many packages the workers may run ahead of a slow one, whose records must be written first.
const WINDOW: usize = 1024;
/// A large scan hands out this many packages at a time, so that the writer is woken less often.
const MAX_BATCH: usize = 16;
const MOST_PATHS_NAMED: usize = 5;

pub struct Scan<'a> {
    pub examiner: &'a Examiner,
    pub plan: Plan,
    pub output: &'a Path,
    pub existing: Existing,
    /// The folder whose subfolders are the publishers.
    pub publisher_root: Option<String>,
}

/// What the output file holds once the scan is over.
#[derive(Default)]
pub struct Outcome {
    tally: Tally,
    /// The severity of the worst finding.
    pub worst: Option<Severity>,
    resumed: usize,
    elapsed: Duration,
}

impl Scan<'_> {
    pub fn run(&self) -> Result<Outcome> {
        let start = Instant::now();
        let shown = self.output.display();
        if self.existing == Existing::Refuse && self.output.is_file() {
            bail!("{shown} exists; add `--resume` to complete it or `--force` to replace it");
        }
        let file = output::open(self.output, self.existing)?;
        let mut outcome = Outcome::default();
        let mut done = vec![false; self.plan.packages.len()];
        if self.existing == Existing::Resume {
            self.resume(&file, &mut done, &mut outcome)
                .with_context(|| format!("cannot resume {shown}"))?;
        }
        let remaining = self.plan.packages.iter().zip(done).filter(|(_, done)| !done);
        let remaining: Vec<&str> = remaining.map(|(package, _)| &**package).collect();
        self.write_records(&remaining, &file, &mut outcome).with_context(|| {
            format!("cannot write {shown} (its records are kept, and `--resume` goes on from them)")
        })?;
        outcome.elapsed = self.plan.took + start.elapsed();
        Ok(outcome)
    }

    fn resume(&self, file: &File, done: &mut [bool], outcome: &mut Outcome) -> Result<()> {
        let packages = self.plan.packages.iter().enumerate();
        let places: FxHashMap<String, usize> =
            packages.map(|(place, package)| (self.examiner.show(package), place)).collect();
        let keep = |record: &Record| {
            done[places[&record.package]] = true;
            outcome.add(outline(record));
            outcome.resumed += 1;
        };
        let is_planned = |record: &Record| {
            let place = places.get(&record.package);
            place.is_some_and(|&place| {
                self.publisher(&self.plan.packages[place]) == record.publisher
            })
        };
        output::resume(file, is_planned, keep)
    }

    /// Workers take the packages in order, each batch with a channel for its result, and the channels
    /// queue up here in that same order.
    fn write_records<'a>(
        &self,
        packages: &'a [&'a str],
        file: &File,
        outcome: &mut Outcome,
    ) -> io::Result<()> {
        let progress = progress_bar(packages.len());
        let mut out = BufWriter::with_capacity(1 << 16, file);
        rayon::in_place_scope_fifo(|scope| {
            let size = (packages.len() / (64 * rayon::current_num_threads())).clamp(1, MAX_BATCH);
            let start = |batch: &'a [&str]| {
                let (sender, receiver) = mpsc::sync_channel(1);
                // The receiver is only gone once writing has failed.
                scope.spawn_fifo(move |_| drop(sender.send(self.lines(batch))));
                receiver
            };
            let mut waiting = packages.chunks(size).map(start);
            let mut running: VecDeque<_> = waiting.by_ref().take(WINDOW / size).collect();
            for (place, package) in packages.iter().enumerate() {
                if place % size == 0 {
                    let result = running.pop_front().expect("each batch has been started");
                    let (lines, outlines) = result.recv().map_err(io::Error::other)??;
                    out.write_all(&lines)?;
                    outlines.into_iter().for_each(|outline| outcome.add(outline));
                    running.extend(waiting.next());
                }
                self.forget(package, packages.get(place + 1).copied());
                progress.inc(1);
            }
            out.flush()
        })?;
        // Some file systems report a full disk only now.
        if file.metadata()?.is_file() { file.sync_data() } else { Ok(()) }
    }

    /// The records of some packages, as they are written.
    fn lines(&self, packages: &[&str]) -> io::Result<(Vec<u8>, Vec<Outline>)> {
        let (mut lines, mut outlines) = (Vec::new(), Vec::new());
        for package in packages {
            for mut record in self.examiner.examine(package).into_records() {
                record.publisher = self.publisher(package);
                serde_json::to_writer(&mut lines, &record)?;
                lines.push(b'\n');
                outlines.push(outline(&record));
            }
        }
        Ok((lines, outlines))
    }

    fn publisher(&self, package: &str) -> Option<String> {
        let below = path::below(package, self.publisher_root.as_ref()?)?;
        below.split('/').next().filter(|first| !first.is_empty()).map(str::to_owned)
    }

    /// Drops the listings of the folders that the scan has left behind.
    fn forget(&self, package: &str, next: Option<&str>) {
        let is_behind = |folder: &&str| next.is_some_and(|next| !path::is_within(next, folder));
        if let Some(highest) = path::ancestors(package).take_while(is_behind).last() {
            self.examiner.tree().forget(highest);
        }
    }

    pub fn write_summary(&self, outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
        let seconds = outcome.elapsed.as_secs_f64();
        let rate = (outcome.tally.total() - outcome.resumed) as f64 / seconds;
        let (kinds, shown) = (outcome.tally.kinds(), self.output.display());
        write!(out, "{BOLD}Scanned {kinds}{BOLD:#} in {seconds:.1} s")?;
        if seconds >= 1.0 {
            write!(out, ", {} a second", words::number(rate as usize))?;
        }
        if outcome.resumed > 0 {
            write!(out, "; {} from the earlier run", words::number(outcome.resumed))?;
        }
        writeln!(out)?;
        outcome.tally.write_verdicts(out)?;
        self.write_omissions(out)?;
        writeln!(out, "Next: skillsift report {shown} --output report.html")
    }

    fn write_omissions(&self, out: &mut dyn Write) -> io::Result<()> {
        let Plan { other_files, links, empty, .. } = &self.plan;
        let omitted = [(*other_files, "file"), (*links, "link")];
        let omitted = omitted.iter().filter(|(count, _)| *count > 0);
        let omitted: Vec<_> = omitted.map(|&(count, noun)| words::count(count, noun)).collect();
        if !omitted.is_empty() {
            let omitted = omitted.join(" and ");
            writeln!(out, "Not looked at: {omitted} outside any skill, agent or archive.")?;
        }
        for path in empty.iter().take(MOST_PATHS_NAMED) {
            writeln!(out, "No skill or agent in {}", sanitize(&self.examiner.show(path)))?;
        }
        if empty.len() > MOST_PATHS_NAMED {
            writeln!(
                out,
                "Nor in {}.",
                words::count(empty.len() - MOST_PATHS_NAMED, "other path")
            )?;
        }
        Ok(())
    }
}

/// What the summary needs of a record: its kind, its verdict and its worst finding.
type Outline = (Kind, Verdict, Option<Severity>);

fn outline(record: &Record) -> Outline {
    (record.kind, record.verdict, record.findings.iter().map(|finding| finding.severity).max())
}

impl Outcome {
    fn add(&mut self, (kind, verdict, worst): Outline) {
        self.tally.add(kind, verdict);
        self.worst = self.worst.max(worst);
    }
}

/// Drawn on standard error, and only when that is a terminal.
fn progress_bar(packages: usize) -> ProgressBar {
    let template = "{wide_bar} {human_pos}/{human_len} packages, {per_sec:0}, {eta} left";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::new(packages as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}
