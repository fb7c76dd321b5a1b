//! The `skillsift` command: arguments and exit codes.

mod check;
mod explain;
mod hook;
mod init;
mod interrupt;
mod list;
mod options;
mod output;
mod report;
mod review;
mod scan;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Says what agent hosts will really do with your skills and agents.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit codes: 0 nothing to report, 1 findings, 2 the job could not be done."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Check the skills, agents, commands and manifests of your project
    Check(check::Arguments),
    /// Show what each host loads here, what it skips and why, and what that costs
    List(list::Arguments),
    /// Look at somebody else's skill before installing it
    Review(review::Arguments),
    /// Write one record for each skill, agent and plugin of a corpus
    Scan(scan::Arguments),
    /// Merge the records of scans into a report
    Report(report::Arguments),
    /// Run the language server on standard input and output
    Server {
        /// Changes nothing; some editors always pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Tell a coding agent what its last edit broke; a host runs this with an event on standard input
    Hook(hook::Arguments),
    /// Set a project up: configuration, baseline, pre-commit, workflow and the agents' hook
    Init(init::Arguments),
    /// Show a rule's page, or list the rules
    Explain(explain::Arguments),
    /// Print a script that completes skillsift's options in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the JSON Schema of skillsift.toml
    Schema,
}

/// How a command that did its job ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Clean,
    Findings,
}

fn main() -> ExitCode {
    let result = match Arguments::parse_from(check::with_files_marked(std::env::args_os())).command
    {
        Command::Check(arguments) => check::run(&arguments),
        Command::Review(arguments) => review::run(&arguments),
        Command::Scan(arguments) => scan::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::Server { .. } => return skillsift_lsp::serve(),
        Command::Hook(_) => Ok(hook::run()),
        Command::Init(arguments) => init::run(&arguments),
        Command::List(arguments) => list::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Completions { shell } => print(&completions(shell)),
        Command::Schema => print(skillsift_project::config::json_schema().as_bytes()),
    };
    match result {
        Ok(Status::Clean) => ExitCode::SUCCESS,
        Ok(Status::Findings) => ExitCode::from(1),
        Err(error) => {
            output::tell(format_args!("skillsift: {error:#}"));
            ExitCode::from(2)
        }
    }
}

/// Made in memory, because the generator panics on a closed pipe.
fn completions(shell: clap_complete::Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "skillsift", &mut script);
    script
}

fn print(bytes: &[u8]) -> anyhow::Result<Status> {
    output::to_stdout_verbatim(bytes).map(|()| Status::Clean)
}
