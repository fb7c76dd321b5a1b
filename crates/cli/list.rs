//! `skillsift list`.

use std::path::PathBuf;
use std::sync::Arc;
use std::{io, slice};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use skillsift_hosts::Severity;
use skillsift_inventory::{Inventory, Query};
use skillsift_model::hosts::{broken_install_records, installed};
use skillsift_model::{Tree, suggest, words};
use skillsift_project::{Search, WithMovedHomes, discover, home_directory, working_directory};
use skillsift_report::{InventoryReport, Strays, Syntax};
use skillsift_rules::Settings;
use skillsift_rules::load::unreadable;

use crate::output::to_stdout_as;
use crate::{Status, options};

#[derive(clap::Args)]
#[command(mut_arg("names", |hosts| {
    hosts.help("Show this host, whether or not it is in use here [repeatable]").long_help(None)
}))]
pub struct Arguments {
    /// The project's folder, or the name of one skill or agent to explain
    #[arg(default_value = ".", value_name = "FOLDER|NAME")]
    subject: PathBuf,
    /// Explain the skill or agent of this name, in that folder
    name: Option<String>,
    #[command(flatten)]
    hosts: options::Hosts,
    /// Show a row for each file and a column for each host
    #[arg(long)]
    matrix: bool,
    /// Leave out the home directory
    #[arg(long)]
    no_user: bool,
    /// The model's context window, for budgets that are a share of it
    #[arg(long, value_name = "TOKENS", value_parser = clap::value_parser!(u32).range(1000..))]
    context_window: Option<u32>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Arguments {
    /// One word that is no folder is a name.
    fn folder_and_name(&self) -> (PathBuf, Option<String>) {
        let word = self.subject.to_string_lossy();
        let is_word = !word.trim_start_matches('/').contains(['/', '\\']);
        match is_word && self.name.is_none() && !self.subject.is_dir() {
            true => (".".into(), Some(word.into_owned())),
            false => (self.subject.clone(), self.name.clone()),
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let working_directory = &working_directory().context("cannot find the working directory")?;
    let (folder, name) = arguments.folder_and_name();
    let named = folder.display();
    ensure!(folder.is_dir(), "{named}: no such folder");
    let home = home_directory();
    let tree = Tree::new(Arc::new(WithMovedHomes::new(home.as_deref())), home);
    let mut paths = options::named(&tree, slice::from_ref(&folder), working_directory);
    let project = &tree.resolve(&paths[0], "").map_or(paths[0].clone(), |real| real.path);
    let user = !arguments.no_user;
    let installed = &if user { installed(&tree, project) } else { Vec::new() };
    paths.extend(installed.iter().map(|package| package.root.clone()));
    let paths = &paths;
    // No configuration applies: a host does not obey it either.
    let mut found =
        discover(&tree, &Settings::default(), Search { paths, working_directory, user })?;
    for record in if user { broken_install_records(&tree) } else { Vec::new() } {
        let cause = io::Error::other(
            "it is not valid JSON, so what is installed or switched off may be listed wrongly",
        );
        found.findings.push(unreadable(&record, Severity::Warning, &cause));
    }

    let hosts = arguments.hosts.choice().named();
    let query = Query {
        folder: project,
        installed,
        hosts,
        user,
        unseen: arguments.matrix || hosts.is_some() || name.is_some(),
        context_window: arguments.context_window.map(|tokens| tokens as usize),
        variable: |name| std::env::var(name).ok(),
    };
    let mut inventory = Inventory::take(&tree, [found.items, found.neighbours].concat(), query);
    if let Some(name) = &name {
        let others = inventory.keep_named(name);
        let near = suggest::nearest(name, others.iter().map(String::as_str));
        let help = near.map(|near| format!("; did you mean {}?", words::code(near)));
        ensure!(
            !(inventory.hosts.is_empty() && inventory.strays.is_empty()),
            "{name}: no such folder, skill, agent or command{}",
            help.unwrap_or_default()
        );
    }
    let inventory = &inventory;
    let unread = &found.findings;
    ensure!(
        !(inventory.hosts.is_empty() && inventory.strays.is_empty() && unread.is_empty()),
        "{named}: no skill, agent or command to list; `--host` shows the rest of a host's set-up"
    );
    let report = InventoryReport { inventory, unread, working_directory, home: tree.home() };
    let syntax = if matches!(arguments.format, Format::Json) { Syntax::Json } else { Syntax::Text };
    to_stdout_as(syntax, |out| match arguments.format {
        Format::Json => report.write_json(out),
        Format::Text if arguments.matrix => report.write_matrix(out),
        Format::Text if name.is_some() => report.write_explanation(out),
        Format::Text => {
            report.write_tables(out, if hosts.is_none() { Strays::Show } else { Strays::Hide })
        }
    })?;
    Ok(Status::Clean)
}
