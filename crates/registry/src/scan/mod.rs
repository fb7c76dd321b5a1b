//! A scan: every package of a corpus to its records, in a fixed order and in bounded memory.

mod output;
mod plan;
mod resume;

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rustc_hash::FxHashSet;
use skillsift_hosts::Severity;
use skillsift_model::{path, words};
use skillsift_report::sanitize;

use self::output::Progress;
pub use self::output::{Existing, holds_other_data, open as open_output};
pub use self::plan::Plan;
use self::resume::{Earlier, Rewriter};
use crate::PackageReader;
use crate::record::{Record, ScanInfo, Verdict};
use crate::style::BOLD;
use crate::tally::{Noun, Tally};

/// How many packages the workers may run ahead of a slow one, whose records must be written first.
const WINDOW: usize = 1024;
/// A large scan hands out this many packages at a time, so that the writer is woken less often.
const MAX_BATCH: usize = 16;
const MOST_PATHS_NAMED: usize = 5;

pub struct Scan<'a> {
    pub reader: &'a PackageReader,
    pub plan: Plan,
    /// The paths that were named, and the file that lists more.
    pub sources: Vec<String>,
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

/// The records of some packages, as they are written.
#[derive(Default)]
struct Batch {
    lines: Vec<u8>,
    outlines: Vec<Outline>,
    /// How many are from an earlier run.
    reused: usize,
}

/// What the summary needs of a record.
#[derive(Clone, Copy)]
struct Outline {
    noun: Noun,
    verdict: Verdict,
    worst: Option<Severity>,
}

impl Scan<'_> {
    pub fn run(&self) -> Result<Outcome> {
        let start = Instant::now();
        let shown = self.output.display();
        if self.existing == Existing::Refuse && self.output.is_file() {
            bail!("{shown} exists; add `--resume` to complete it or `--force` to replace it");
        }
        let file = output::open(self.output, self.existing)?;
        // A pipe cannot be marked afterwards.
        let mut info =
            ScanInfo { finished: file.metadata()?.is_file().then_some(false), ..self.info() };
        let earlier = (self.existing == Existing::Resume).then(|| self.read_earlier(&file, &info));
        let earlier = earlier.transpose().with_context(|| format!("cannot resume {shown}"))?;
        if let Some(date) = earlier.as_ref().and_then(|earlier| earlier.date.clone()) {
            info.date = date;
        }
        let outcome = self.write_records(&file, &info, earlier.as_ref()).with_context(|| {
            format!("cannot write {shown} (its records are kept, and `--resume` goes on from them)")
        })?;
        Ok(Outcome { elapsed: self.plan.took + start.elapsed(), ..outcome })
    }

    fn info(&self) -> ScanInfo {
        let mut sources = self.sources.clone();
        if sources.len() > MOST_PATHS_NAMED {
            let more = sources.split_off(MOST_PATHS_NAMED).len();
            sources.push(words::count(more, "other path"));
        }
        let publisher_root = self.publisher_root.as_ref().map(|root| self.reader.show(root));
        ScanInfo { sources, publisher_root, ..self.reader.scan_info() }
    }

    /// Each earlier package must be part of this scan, or gone from the disk.
    fn read_earlier(&self, file: &File, info: &ScanInfo) -> Result<Earlier> {
        let planned: FxHashSet<&str> = self.plan.packages.iter().map(String::as_str).collect();
        Earlier::read(file, info, |package| {
            let place = self.reader.absolute(package.as_ref());
            path::ancestors(&place).any(|above| planned.contains(above))
                || self.reader.tree().resolve(&place, "").is_err()
        })
    }

    /// Workers take the packages in order, each batch with a channel for its result, and the channels
    /// queue up here in that same order.
    fn write_records(
        &self,
        file: &File,
        info: &ScanInfo,
        earlier: Option<&Earlier>,
    ) -> io::Result<Outcome> {
        let (packages, mut outcome) = (&self.plan.packages, Outcome::default());
        let progress = progress_bar(packages.len());
        if earlier.is_some() {
            output::mark(file, Progress::Begun)?;
        }
        let mut out = BufWriter::with_capacity(1 << 16, Rewriter::new(file)?);
        rayon::in_place_scope_fifo(|scope| {
            let size = (packages.len() / (64 * rayon::current_num_threads())).clamp(1, MAX_BATCH);
            let mut waiting = packages.chunks(size).map(|batch| {
                let (sender, receiver) = mpsc::sync_channel(1);
                // The receiver is only gone once writing has failed.
                scope.spawn_fifo(move |_| drop(sender.send(self.batch(batch, info, earlier))));
                receiver
            });
            let mut running: VecDeque<_> = waiting.by_ref().take(WINDOW / size).collect();
            for (place, package) in packages.iter().enumerate() {
                if place % size == 0 {
                    let result = running.pop_front().expect("each batch has been started");
                    let batch = result.recv().map_err(io::Error::other)??;
                    out.write_all(&batch.lines)?;
                    outcome.add(&batch);
                    running.extend(waiting.next());
                }
                self.forget(package, packages.get(place + 1).map(String::as_str));
                progress.inc(1);
            }
            out.flush()
        })?;
        out.get_mut().cut()?;
        if info.finished.is_some() {
            output::mark(file, Progress::Finished)?;
            // Some file systems report a full disk only now.
            file.sync_data()?;
        }
        Ok(outcome)
    }

    fn batch(
        &self,
        packages: &[String],
        info: &ScanInfo,
        earlier: Option<&Earlier>,
    ) -> io::Result<Batch> {
        let (reader, mut batch) = (self.reader, Batch::default());
        for package in packages {
            let mut info = (*package == self.plan.packages[0]).then(|| Box::new(info.clone()));
            if let Some(earlier) = earlier.filter(|_| info.is_none())
                && earlier.reuse(&reader.show(package), || reader.pin(package), &mut batch)?
            {
                continue;
            }
            for mut record in reader.check(package).into_records() {
                record.publisher = self.publisher(&record.path);
                record.scan = info.take();
                let line = serde_json::to_string(&record)?;
                batch.lines.extend(skillsift_secrets::mask_json(&line).as_bytes());
                batch.lines.push(b'\n');
                batch.outlines.push(Outline::of(&record));
            }
        }
        Ok(batch)
    }

    fn publisher(&self, shown: &str) -> Option<String> {
        let root = self.publisher_root.as_ref()?;
        let place = self.reader.absolute(shown.as_ref());
        let below = path::below(&place, root)?;
        below.split('/').next().filter(|first| !first.is_empty()).map(str::to_owned)
    }

    /// Drops the listings of the folders that the scan has left behind.
    fn forget(&self, package: &str, next: Option<&str>) {
        let is_behind = |folder: &&str| next.is_some_and(|next| !path::is_within(next, folder));
        if let Some(highest) = path::ancestors(package).take_while(is_behind).last() {
            self.reader.tree().forget(highest);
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
            writeln!(out, "Not looked at: {omitted} outside any skill, agent, plugin or archive.")?;
        }
        for path in empty.iter().take(MOST_PATHS_NAMED) {
            writeln!(out, "No skill or agent in {}", sanitize(&self.reader.show(path)))?;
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

impl Outline {
    fn of(record: &Record) -> Self {
        let worst = record.findings.iter().map(|finding| finding.severity).max();
        Self { noun: Noun::of(record), verdict: record.verdict, worst }
    }
}

impl Outcome {
    fn add(&mut self, batch: &Batch) {
        for outline in &batch.outlines {
            self.tally.add(outline.noun, outline.verdict);
            self.worst = self.worst.max(outline.worst);
        }
        self.resumed += batch.reused;
    }
}

/// Drawn on standard error, and only when that is a terminal.
fn progress_bar(packages: usize) -> ProgressBar {
    let template = "{wide_bar} {human_pos}/{human_len} packages, {per_sec:0}, {eta} left";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::new(packages as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}
