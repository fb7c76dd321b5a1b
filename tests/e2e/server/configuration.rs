use std::process::Command;

use super::client::{Client, each};
use super::{AGENT, agent};

const CONFIG: &str = "skillsift.toml";

fn project() -> Client {
    let mut client = Client::start(&[(AGENT, &agent("tools: Read, Grpe\n"))]);
    client.open(AGENT);
    client
}

fn configure(client: &mut Client, text: &str) {
    client.write(CONFIG, text);
    client.touched(CONFIG);
}

#[test]
fn the_configuration_is_obeyed_and_watched() {
    let mut client = project();
    let rule = each(&client.diagnostics(AGENT), "code").remove(0);
    configure(&mut client, &format!("ignore = [\"{rule}\"]\n"));
    assert!(client.diagnostics(AGENT).is_empty());
    configure(&mut client, &format!("[severity]\n{rule} = \"error\"\n"));
    assert_eq!(client.diagnostics(AGENT)[0]["severity"], 1);
    configure(&mut client, "exclude = [\".claude/agents\"]\n");
    assert!(client.diagnostics(AGENT).is_empty());
    std::fs::remove_file(client.path(CONFIG)).unwrap();
    client.touched(CONFIG);
    assert_eq!(client.diagnostics(AGENT)[0]["severity"], 2);
}

#[test]
fn a_mistake_in_the_configuration_is_shown_in_it() {
    let mut client = project();
    configure(&mut client, "ignroe = []\n");
    assert_eq!(client.underlined(CONFIG), ["ignroe"]);
    assert_eq!(client.underlined(AGENT), ["Grpe"]);
    client.open(CONFIG);
    client.replace(CONFIG, "ignroe", "ignore");
    assert!(client.diagnostics(CONFIG).is_empty());
}

#[test]
fn the_baseline_hides_old_findings_only() {
    let mut client = project();
    let mut check = Command::new(env!("CARGO_BIN_EXE_skillsift"));
    check
        .args(["check", "--write-baseline", "baseline.json"])
        .current_dir(client.path(""))
        .output()
        .unwrap();
    configure(&mut client, "baseline = \"baseline.json\"\n");
    assert!(client.diagnostics(AGENT).is_empty());
    client.replace(AGENT, "---\r\n\r\n", "modle: opus\r\n---\r\n\r\n");
    assert_eq!(client.underlined(AGENT), ["modle"]);

    client.write(AGENT, &client.text(AGENT));
    check.output().unwrap();
    client.touched("baseline.json");
    assert!(client.diagnostics(AGENT).is_empty());
}
