//! The `skillsift` command: arguments and exit codes.

mod check;
mod explain;
mod options;
mod output;
mod report;
mod review;
mod scan;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
enum Command {
    /// Check the skills, agents, commands and manifests of your project
    Check(check::Arguments),
    /// Look at somebody else's skill before installing it
    Review(review::Arguments),
    /// Write one record for each skill and agent of a corpus
    Scan(scan::Arguments),
    /// Merge the records of scans into a report
    Report(report::Arguments),
    /// Run the language server on standard input and output
    Server {
        /// Changes nothing; some editors always pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Show a rule's page, or list the rules
    Explain(explain::Arguments),
}

/// How a command that did its job ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Clean,
    Findings,
}

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Review(arguments) => review::run(&arguments),
        Command::Scan(arguments) => scan::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::Server { .. } => return skillsift_lsp::serve(),
        Command::Explain(arguments) => explain::run(&arguments),
    };
    match result {
        Ok(Status::Clean) => ExitCode::SUCCESS,
        Ok(Status::Findings) => ExitCode::from(1),
        Err(error) => {
            anstream::eprintln!("skillsift: {error:#}");
            ExitCode::from(2)
        }
    }
}
