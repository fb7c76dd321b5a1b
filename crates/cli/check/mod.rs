//! `skillsift check`.

mod arguments;

use std::io::{self, Read, Write};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{MAX_FILE_BYTES, Source, Tree, path, repository, words};
use skillsift_project::{
    Allowed, Config, Disk, DiskFrom, FixOptions, Fixer, NewBaseline, Overlay, Run, ScreeningErrors,
    Search, changed_paths, discover, home_directory, working_directory,
};
use skillsift_report::{Report, Syntax, write_diff};

pub use self::arguments::{Arguments, with_files_marked};
use self::arguments::{Format, absolute};
use crate::output::{tell, to_stderr, to_stdout, to_stdout_as, to_stdout_verbatim};
use crate::{Status, interrupt, options};

struct Job<'a> {
    arguments: &'a Arguments,
    search: Search<'a>,
    source: Arc<dyn Source>,
    tree: &'a Tree,
    config: &'a Config,
    /// The file that standard input stands for.
    piped: Option<&'a str>,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    // A named file or skill is done before the threads would be of use.
    let is_many = |path: &std::path::PathBuf| path.is_dir() && !path.join("SKILL.md").exists();
    if arguments.stdin_filename.is_none() && arguments.paths.iter().all(is_many) {
        skillsift_project::start_threads();
    }
    let working_directory = &working_directory().context("cannot find the working directory")?;
    let piped = absolute(&arguments.stdin_filename, working_directory)
        .map(|file| options::real_path(&Tree::new(Arc::new(Disk), None), &file));
    let source = match &piped {
        Some(file) => with_standard_input(file)?,
        None => Arc::new(DiskFrom(working_directory.clone())),
    };
    let tree = &*Box::leak(Box::new(Tree::new(source.clone(), home_directory())));
    let config = &Config::load(tree, working_directory, arguments.choices(working_directory));
    let paths = match (&piped, options::named(tree, &arguments.paths, working_directory)) {
        (Some(file), _) => vec![file.clone()],
        (None, paths) if arguments.changed => changed_paths(tree, paths, working_directory)?,
        (None, paths) => paths,
    };
    let paths = &config.with_included(&paths);
    let search = Search { paths, working_directory, user: arguments.user };
    Job { arguments, search, source, tree, config, piped: piped.as_deref() }.run()
}

fn with_standard_input(file: &str) -> Result<Arc<dyn Source>> {
    ensure!(!std::path::Path::new(file).is_dir(), "`--stdin-filename` names a folder");
    let mut bytes = Vec::new();
    let mut input = io::stdin().take(MAX_FILE_BYTES as u64 + 1);
    input.read_to_end(&mut bytes).context("cannot read standard input")?;
    ensure!(bytes.len() <= MAX_FILE_BYTES, "standard input is over {} MiB", MAX_FILE_BYTES >> 20);
    let overlay = Overlay::new(Arc::new(Disk));
    overlay.set(file, Some(bytes.into()));
    Ok(Arc::new(overlay))
}

impl Job<'_> {
    fn run(&self) -> Result<Status> {
        let Self { arguments, tree, config, search, .. } = *self;
        let mistake = config.mistakes().first();
        let mut run = match mistake.is_none() {
            true if arguments.diff => return self.diff(),
            true if arguments.fix => self.fix()?,
            _ => skillsift_project::run(tree, config, discover(tree, config, search)?),
        };
        if let Some(mistake) = mistake {
            self.show(&run)?;
            let asked = arguments.fix || arguments.diff || arguments.write_baseline.is_some();
            let so = if asked { "; nothing was changed" } else { "" };
            bail!("{}: {}{so}", self.name(&mistake.location.path), mistake.message);
        }
        if run.findings.is_empty() {
            self.require_something(&run)?;
        }
        if let Some(file) = self.piped {
            run.findings.retain(|finding| *finding.location.path == *file);
        }
        match absolute(&arguments.write_baseline, search.working_directory) {
            Some(file) => self.write_baseline(&file, &mut run)?,
            None => self.show(&run)?,
        }
        let worst = run.findings.iter().map(|finding| finding.severity).max();
        let status = arguments.fail_on.status(worst);
        if status == Status::Clean {
            self.require_something(&run)?;
        }
        // The process is about to end, and freeing a large run takes longer than that.
        std::mem::forget(run);
        Ok(status)
    }

    /// A folder with nothing in it is more likely a wrong path than a clean project.
    fn require_something(&self, run: &Run) -> Result<()> {
        let is_folder = |named: &&String| {
            self.tree.resolve(named, "").is_ok_and(|it| it.kind == EntryKind::Folder)
        };
        if run.summaries.is_empty()
            && !self.arguments.changed
            && let Some(folder) = self.search.paths.iter().find(is_folder)
        {
            bail!("{}: no skill, agent or manifest to check", self.name(folder));
        }
        Ok(())
    }

    fn plan(&self) -> Result<Fixer<'_>> {
        let allowed = if self.arguments.unsafe_fixes { Allowed::All } else { Allowed::Safe };
        let options = FixOptions { allowed, only: self.piped };
        let home = self.tree.home().map(str::to_owned);
        Fixer::plan(self.source.clone(), home, self.config, self.search, options)
    }

    fn fix(&self) -> Result<Run> {
        let mut fixer = self.plan()?;
        match self.piped {
            Some(file) => match fixer.changes.get(file) {
                Some(change) => to_stdout_verbatim(change.after.as_bytes())?,
                None => to_stdout_verbatim(&self.source.read(file, MAX_FILE_BYTES)?)?,
            },
            None => interrupt::deferred(|is_interrupted| fixer.write(is_interrupted))??,
        }
        self.tell_skipped(&fixer);
        Ok(fixer.finish())
    }

    fn diff(&self) -> Result<Status> {
        let fixer = self.plan()?;
        to_stdout(|out| write_diff(out, &fixer.changes, self.search.working_directory))?;
        self.tell_skipped(&fixer);
        let files = words::count(fixer.changes.len(), "file");
        let run = fixer.finish();
        self.require_something(&run)?;
        if run.counts.fixed == 0 {
            tell("Nothing to fix.");
            return Ok(Status::Clean);
        }
        tell(format_args!("Would fix {} in {files}.", words::count(run.counts.fixed, "finding")));
        Ok(Status::Findings)
    }

    fn tell_skipped(&self, fixer: &Fixer<'_>) {
        for (file, cause) in &fixer.skipped {
            tell(format_args!("skillsift: {} was not fixed: {cause}", self.name(file)));
        }
    }

    /// Leaves in `run` what a check with the new baseline would show.
    fn write_baseline(&self, file: &str, run: &mut Run) -> Result<()> {
        let (checked, accept_screening) = (self.search.paths, self.arguments.accept_screening);
        let screening_errors =
            if accept_screening { ScreeningErrors::Accept } else { ScreeningErrors::Leave };
        let name = self.name(file);
        let baseline = NewBaseline { file, checked, screening_errors };
        let written =
            interrupt::deferred(|_| baseline.write(self.tree, &mut run.findings, &mut run.counts))?;
        let written = written.map_err(|error| anyhow!("cannot write {name}: {error:#}"))?;
        self.show(run)?;
        tell(format_args!("Recorded {} in {name}.", words::count(run.counts.baselined, "finding")));
        match run.findings.len() {
            0 => {}
            _ if !written.trusted => tell("It lies inside a skill, so it cannot hold screening."),
            _ if accept_screening => tell("The others rest on files that cannot be read."),
            _ => tell(
                "Screening errors and unread files go in only with `--accept-screening`. Read them first.",
            ),
        }
        Ok(())
    }

    fn show(&self, run: &Run) -> Result<()> {
        let working_directory = self.search.working_directory;
        let repository = repository(self.tree, working_directory).unwrap_or(working_directory);
        let unchecked = &run.unchecked();
        let report = Report {
            findings: &run.findings,
            counts: run.counts,
            unchecked,
            working_directory,
            repository,
        };
        let Arguments { format, statistics, fix, show_all, .. } = *self.arguments;
        let write = |out: &mut dyn Write| {
            match format {
                _ if statistics => report.write_statistics(out)?,
                Format::Full if show_all => report.write_all(out)?,
                Format::Full => report.write_causes(out)?,
                Format::Concise => report.write_concise(out)?,
                Format::Github => report.write_github(out)?,
                Format::Json => return report.write_json(out),
                Format::Sarif => return report.write_sarif(out, self.tree),
                Format::Gitlab => return report.write_gitlab(out),
            }
            report.write_summary(out)
        };
        // Standard output holds the fixed text.
        if fix && self.piped.is_some() {
            to_stderr(write);
            return Ok(());
        }
        let syntax = match format {
            Format::Json | Format::Sarif | Format::Gitlab => Syntax::Json,
            Format::Github => Syntax::Annotations,
            Format::Full | Format::Concise => Syntax::Text,
        };
        to_stdout_as(syntax, write)
    }

    fn name(&self, file: &str) -> String {
        path::relative(file, self.search.working_directory)
    }
}
