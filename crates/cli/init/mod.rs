//! `skillsift init`. It creates files, and never changes one that is there.

mod parts;
mod survey;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use skillsift_hosts::Severity;
use skillsift_model::{RootFor, Tree, path, project_root, repository, words};
use skillsift_project::config::{FILE_NAME, toml_list};
use skillsift_project::{
    Choices, Config, Disk, FileChoice, NewBaseline, Run, ScreeningErrors, Search, create_file,
    discover, home_directory, working_directory,
};
use skillsift_report::{Report, sanitize};
use skillsift_rules::Finding;

use self::parts::{BASELINE, NewFile, Part};
use self::survey::Survey;
use crate::output::to_stdout;
use crate::{Status, options};

#[derive(clap::Args)]
#[command(
    after_help = "Without a terminal or an option, it writes the configuration and the baseline.\n\
    Exit codes: 0 `check` has no warning or error left, 1 it has, 2 the job could not be done.",
    mut_arg("names", |hosts| {
        hosts.help("Set up this host too, though the project shows no sign of it [repeatable]").long_help(None)
    })
)]
pub struct Arguments {
    /// The project's folder [default: the repository around the working directory]
    folder: Option<PathBuf>,
    /// Set up every part, and ask nothing
    #[arg(long, short)]
    yes: bool,
    /// Set up only the configuration and these parts, and ask nothing
    #[arg(long, value_name = "PART", value_delimiter = ',', num_args = 0..=1, conflicts_with = "yes")]
    with: Option<Vec<Part>>,
    /// Where the workflow finds skillsift's GitHub action
    #[arg(long, value_name = "OWNER/REPOSITORY@REF", value_parser = action)]
    action: Option<String>,
    #[command(flatten)]
    hosts: options::Hosts,
}

fn action(text: &str) -> Result<String> {
    let is_plain =
        text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/@._-".contains(&byte));
    let has_parts =
        text.split_once('@').is_some_and(|(name, at)| name.contains('/') && !at.is_empty());
    ensure!(is_plain && has_parts, "write it as OWNER/REPOSITORY@REF");
    Ok(text.to_owned())
}

struct Setup<'a> {
    arguments: &'a Arguments,
    root: String,
    /// Paths are shown from here.
    working_directory: String,
    next_steps: Vec<String>,
    declined: Vec<Part>,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let working_directory = working_directory().context("cannot find the working directory")?;
    let tree = fresh_tree();
    let root = match &arguments.folder {
        Some(folder) if !folder.is_dir() => bail!("{}: no such folder", folder.display()),
        Some(folder) => {
            options::named(&tree, std::slice::from_ref(folder), &working_directory).remove(0)
        }
        None => {
            let purpose = RootFor::Check { working_directory: &working_directory };
            project_root(&tree, &working_directory, purpose).to_owned()
        }
    };
    let root = tree.resolve(&root, "").map_or(root, |real| real.path);
    Setup { arguments, root, working_directory, next_steps: Vec::new(), declined: Vec::new() }.run()
}

/// A tree keeps its listings, so each step after a write needs a new one.
fn fresh_tree() -> Tree {
    Tree::new(Arc::new(Disk), home_directory())
}

impl Setup<'_> {
    fn run(mut self) -> Result<Status> {
        let tree = fresh_tree();
        let has_baseline = tree.has(&self.root, BASELINE);
        let awaits_baseline =
            !has_baseline && self.holds(&tree, FILE_NAME, &format!("\"{BASELINE}\""));
        let (tree, run) =
            self.check(if awaits_baseline { FileChoice::None } else { FileChoice::Usual })?;
        let named = self.arguments.hosts.choice().named().unwrap_or_default();
        let survey = Survey::of(&tree, &self.root, &run, named);
        to_stdout(|out| self.report(&run).write_summary(out))?;
        if !survey.hosts.is_empty() {
            say(format_args!("In use here: {}.", survey.host_names()))?;
        }
        say("")?;

        let names_baseline = self.holds(&tree, FILE_NAME, "baseline");
        let records = awaits_baseline
            || !has_baseline && !names_baseline && fails(&run) && self.wants(Part::Baseline)?;
        // A release names its own repository here.
        let action = self.arguments.action.as_deref().or(option_env!("SKILLSIFT_ACTION"));
        let mut files = Vec::new();
        for part in [Part::PreCommit, Part::Workflow, Part::AgentHook] {
            let mut missing = part.files(&survey.hosts, action);
            missing.retain(|file| !self.holds(&tree, file.path, "skillsift"));
            if part != Part::AgentHook
                && repository(&tree, &self.root).is_some_and(|it| it != self.root)
            {
                self.next_steps.push(format!(
                    "For `{}`, run this at the repository's root, where its file is looked for.",
                    part.name()
                ));
            } else if part == Part::Workflow && run.summaries.is_empty() {
                self.next_steps.push(
                    "Run this again for the workflow, once there is a skill to check.".into(),
                );
            } else if !missing.is_empty() && self.wants(part)? {
                files.extend(missing);
            }
        }
        files.into_iter().try_for_each(|file| self.create(&tree, file))?;
        self.configure(&tree, &survey, (records || has_baseline).then_some(BASELINE))?;
        if records {
            self.record()?;
        }
        self.finish()
    }

    fn configure(&mut self, tree: &Tree, survey: &Survey, baseline: Option<&str>) -> Result<()> {
        if !tree.has(&self.root, FILE_NAME) {
            self.create(
                tree,
                NewFile { path: FILE_NAME, text: survey.configuration(baseline), next_step: None },
            )?;
            if !survey.keys.is_empty() {
                say(format_args!(
                    "  It declares {} of the project's own.",
                    words::count(survey.keys.len(), "key")
                ))?;
            }
            return Ok(());
        }
        if baseline.is_some() && !self.holds(tree, FILE_NAME, "baseline") {
            self.next_steps
                .push(format!("Add `baseline = \"{BASELINE}\"` at the top of {FILE_NAME}."));
        }
        if !survey.keys.is_empty() {
            let keys = toml_list(survey.keys.iter().map(String::as_str));
            self.next_steps.push(format!("Add {} to `keys` in {FILE_NAME}.", sanitize(&keys)));
        }
        Ok(())
    }

    fn record(&self) -> Result<()> {
        let (tree, mut run) = self.check(FileChoice::None)?;
        let (file, checked) = (&path::join(&self.root, BASELINE), std::slice::from_ref(&self.root));
        let baseline = NewBaseline { file, checked, screening_errors: ScreeningErrors::Leave };
        baseline
            .write(&tree, &mut run.findings, &mut run.counts)
            .with_context(|| format!("cannot write {BASELINE}"))?;
        let amount = words::count(run.counts.baselined, "finding");
        say(format_args!(
            "Created {}\n  It hides {amount}; `skillsift check --no-baseline` shows them.",
            self.name(BASELINE)
        ))
    }

    fn finish(self) -> Result<Status> {
        let (tree, mut run) = self.check(FileChoice::Usual)?;
        run.findings.retain(|finding| finding.severity > Severity::Note);
        let mut steps = self.next_steps.clone();
        say("")?;
        if fails(&run) {
            say(format_args!(
                "`skillsift check` still fails, on {}.",
                words::count(run.findings.len(), "finding")
            ))?;
            let is_one_skill = tree.list(&self.root).skill_file().is_some();
            let is_left = |finding: &Finding| {
                finding.pin.is_some() && (finding.severity == Severity::Error || is_one_skill)
            };
            if run.findings.iter().all(is_left) {
                say("")?;
                to_stdout(|out| self.report(&run).write_causes(out))?;
                steps.insert(0, match is_one_skill {
                    true => "Read those, and fix them. This repository is a skill, so only a file outside it, named with `--config`, can accept them.".into(),
                    false => format!("Read those, and fix them or run `skillsift check --write-baseline {BASELINE} --accept-screening`."),
                });
            }
        } else if !run.summaries.is_empty() {
            say("`skillsift check` passes, and will fail on a new warning or error.")?;
        }
        if !self.declined.is_empty() {
            let names: Vec<_> = self.declined.iter().map(|part| part.name()).collect();
            steps.push(format!(
                "For the other parts, run `skillsift init --with {}`.",
                names.join(",")
            ));
        }
        steps.iter().try_for_each(|step| say(format_args!("- {step}")))?;
        Ok(if fails(&run) { Status::Findings } else { Status::Clean })
    }

    fn check(&self, baseline: FileChoice) -> Result<(Tree, Run)> {
        let tree = fresh_tree();
        let config = Config::load(&tree, &self.root, Choices { baseline, ..Choices::default() });
        if let Some(mistake) = config.mistakes().first() {
            bail!(
                "{}: {}",
                path::relative(&mistake.location.path, &self.working_directory),
                mistake.message
            );
        }
        let paths = &config.with_included(std::slice::from_ref(&self.root));
        let found =
            discover(&tree, &config, Search { paths, working_directory: &self.root, user: false })?;
        let run = skillsift_project::run(&tree, &config, found);
        Ok((tree, run))
    }

    fn wants(&mut self, part: Part) -> Result<bool> {
        let is_wanted = match &self.arguments.with {
            Some(parts) => parts.contains(&part),
            None if self.arguments.yes => true,
            None if io::stdin().is_terminal() && io::stdout().is_terminal() => {
                ask(&part.question())?
            }
            None => part == Part::Baseline,
        };
        self.declined.extend((!is_wanted).then_some(part));
        Ok(is_wanted)
    }

    /// Where the file is there already, leaves it to the user to add the text.
    fn create(&mut self, tree: &Tree, file: NewFile) -> Result<()> {
        let name = self.name(file.path);
        if tree.has(&self.root, file.path) {
            say(format_args!("Kept {name} as it is"))?;
            let indented: String = file.text.lines().flat_map(|line| ["\n      ", line]).collect();
            self.next_steps.push(format!("Merge this into {name}:\n{indented}\n"));
        } else {
            let created = create_file(tree, &self.root, file.path, file.text.as_bytes());
            created.map_err(|error| anyhow!("cannot create {name}: {error}"))?;
            say(format_args!("Created {name}"))?;
        }
        self.next_steps.extend(file.next_step.map(str::to_owned));
        Ok(())
    }

    fn holds(&self, tree: &Tree, file: &str, word: &str) -> bool {
        let text = tree.read_text(&path::join(&self.root, file), &self.root);
        text.is_ok_and(|text| text.contains(word))
    }

    fn name(&self, file: &str) -> String {
        sanitize(&path::relative(&path::join(&self.root, file), &self.working_directory))
            .into_owned()
    }

    fn report<'r>(&'r self, run: &'r Run) -> Report<'r> {
        Report { counts: run.counts, ..Report::of(&run.findings, &self.working_directory) }
    }
}

fn fails(run: &Run) -> bool {
    run.findings.iter().any(|finding| finding.severity > Severity::Note)
}

fn say(line: impl std::fmt::Display) -> Result<()> {
    to_stdout(|out| writeln!(out, "{line}"))
}

/// Enter means yes, and the end of the input means no.
fn ask(question: &str) -> Result<bool> {
    loop {
        to_stdout(|out| write!(out, "{question} [Y/n] "))?;
        let mut answer = String::new();
        let is_over = io::stdin().read_line(&mut answer)? == 0;
        match answer.trim().to_lowercase().as_str() {
            "" | "y" | "yes" => return Ok(!is_over),
            "n" | "no" => return Ok(false),
            _ => {}
        }
    }
}
