//! Screens one file: from the literal hits to behaviours, each weighed by where it stands.

use std::collections::BTreeSet;

use skillsift_syntax::Span;

use crate::behaviour::Routine;
use crate::code::flow::{Flow, only_sets_variables};
use crate::code::shell;
use crate::commands::Commands;
use crate::document::{Document, Language, Role};
use crate::hidden::{self, Hidden};
use crate::prose::Sought;
use crate::stance::Stance;
use crate::triggers::{self, Capability, Check, Hit, Passage, TRIGGERS};
use crate::words::{around, line_near};
use crate::{
    Behaviour, Effects, Kind, Level, LoadCommand, Screened, effects, exposed, invisible, prose,
};

/// Past this many findings in a file, the rest are taken at their word.
const MAX_MENTIONS: usize = 500;
/// How much of one file is read for phrases. Passages overlap, and each counts in full.
const MAX_PASSAGE_BYTES: usize = 6 << 20;

pub(crate) fn screen(
    document: &Document<'_>,
    at_load: &[LoadCommand<'_>],
    wanted: Effects<'_>,
) -> Screened {
    let text = document.text;
    let hits: Vec<_> =
        triggers::scan(text).into_iter().filter(|hit| has_companion(text, *hit)).collect();
    let oddities = invisible::scan(text, document.language);
    let hidden = hidden_stretches(document, &hits);

    let commands = read_commands(document, &hits);
    let inferred = match wanted {
        Effects::Inferred { known } => Some(effects::infer(&commands, &hits, at_load, known)),
        Effects::Skipped => None,
    };
    let mut flow = commands.flow;
    let is_at_load = |it: &Behaviour| {
        let index = at_load.partition_point(|load| load.span.end <= it.span.start);
        at_load.get(index).is_some_and(|load| load.span.overlaps(it.span))
    };
    let mut commands = distinct(std::mem::take(&mut flow.behaviours));
    commands.retain(|it| !is_at_load(it));
    let mut phrases = distinct(read_phrases(text, &hits, oddities.disguises));
    for phrase in phrases.iter_mut().filter(|it| it.routine == Routine::InReference) {
        if only_sets_variables(&document.code_for(phrase.span)) {
            phrase.routine = Routine::SETS_VARIABLES;
        }
    }
    let mut found = weigh_all(document, &hidden, commands, |it| document.command_stance(it));
    found.extend(weigh_all(document, &hidden, phrases, |it| document.phrase_stance(it)));

    let orders = hidden.iter().filter_map(|it| it.order(text).filter(|_| it.is_real(document)));
    let explained: Vec<_> =
        found.iter().filter(|it| it.level == Level::Error).map(|it| it.span).take(200).collect();
    found.extend(orders.filter(|order| !explained.iter().any(|span| order.span.overlaps(*span))));
    let oddity_stance = |it: &Behaviour| match document.role {
        // Tests of text handling hold odd characters on purpose.
        Role::Test if it.level < Level::Error => Stance::Mention,
        Role::Test if document.language != Language::Prose => Stance::Sample,
        _ => Stance::Act,
    };
    found.extend(weigh_all(document, &[], oddities.behaviours, oddity_stance));
    found.extend(exposed::secrets(document, &hits));
    found.extend(at_load.iter().flat_map(|load| read_at_load(&mut flow, load)));

    let mut behaviours = distinct(found);
    if document.language != Language::Prose {
        drop_continuations(&mut behaviours);
    }
    // That a file cannot be read in full is said once for each cause.
    let mut told = BTreeSet::new();
    behaviours.retain(|it| it.kind != Kind::Unreadable || told.insert(it.message.clone()));
    let profile = inferred.map(|it| it.with(&behaviours, &flow)).unwrap_or_default();
    let mut unattended = flow.stored;
    unattended.extend(at_load.iter().map(|load| load.command.to_owned()));
    Screened { behaviours, profile, unattended }
}

/// Whether the trigger's second test holds.
fn has_companion(text: &str, hit: Hit) -> bool {
    let trigger = hit.trigger();
    if trigger.check == Check::Script(Capability::Environment) {
        // One variable is a setting; only the whole is a secret.
        let after = &text[hit.span.end..];
        return !after.starts_with(['[', '.', '?'])
            || [".copy", ".items", ".values", ".toO"].iter().any(|it| after.starts_with(it));
    }
    if trigger.check == Check::Script(Capability::Evaluate) {
        // A pattern's `.exec(` runs nothing, and only `Function(` makes code of text.
        let is_method = text[..hit.span.start].ends_with('.') && hit.span.len() == "exec(".len();
        return !is_method && &text[hit.span] != "function(";
    }
    let near = || around(text, line_near(text, hit.span.start, 200), 0, 1);
    trigger.near.0.is_empty() || trigger.near.occurs_in(&text[near()].to_ascii_lowercase())
}

fn hidden_stretches(document: &Document<'_>, hits: &[Hit]) -> Vec<Hidden> {
    let mut stretches: Vec<Hidden> = Vec::new();
    let mut is_wary = false;
    let hits = hits.iter().filter(|hit| hit.trigger().check == Check::Hidden);
    for hit in hits.filter(|_| document.language == Language::Prose) {
        if stretches.last().is_some_and(|last| last.span.end > hit.span.start) {
            continue;
        }
        // A mark that is only shown in code must not swallow the real ones after it.
        let in_code = || document.region(hit.span.start).language != Language::Prose;
        if is_wary && in_code() {
            continue;
        }
        let stretch = hidden::at(document.text, hit.span);
        is_wary |= stretch
            .is_some_and(|it| it.span.len() > 4096 || document.text[it.content].contains("<!--"));
        stretches.extend(stretch.filter(|_| !is_wary || !in_code()));
    }
    stretches
}

fn read_commands<'a>(document: &'a Document<'a>, hits: &[Hit]) -> Commands<'a> {
    let mut commands = Commands::new(document);
    // The verdict on a line holds for the next hits of the same trigger on it.
    let mut verdicts = [(false, 0); TRIGGERS.len()];
    for hit in hits.iter().filter(|hit| hit.trigger().check.is_command()) {
        let verdict = &mut verdicts[hit.index()];
        if hit.span.start >= verdict.1
            || !verdict.0
                && hit.trigger().check != Check::Command
                && hit.span.start + 512 > verdict.1
        {
            let (is_suspect, line) = commands.is_suspect(*hit);
            *verdict = (is_suspect, line.end);
        }
        if verdict.0 {
            commands.queue(hit.span.start);
        }
    }
    let marked: Vec<_> = hits
        .iter()
        .copied()
        .filter(|hit| match hit.trigger().check {
            Check::Script(Capability::Import) => document.language != Language::Prose,
            Check::Script(_) | Check::Source(Capability::Network | Capability::Decode) => true,
            _ => false,
        })
        .collect();
    if is_risky_script(&marked) {
        let region = |hit: &Hit| document.region(hit.span.start);
        for group in marked.chunk_by(|a, b| region(a) == region(b)).filter(|it| is_risky_script(it))
        {
            let region = region(&group[0]);
            if matches!(region.language, Language::Script(_) | Language::Unlabelled) {
                commands.read_script(region);
            }
            if !matches!(region.language, Language::Script(_)) {
                let names =
                    group.iter().filter(|hit| matches!(hit.trigger().check, Check::Script(_)));
                names.for_each(|hit| commands.queue(hit.span.start));
            }
        }
    }
    commands.read_queued();
    commands
}

/// Whether a script names both a source and a place where its value would do harm.
fn is_risky_script(hits: &[Hit]) -> bool {
    use Capability::{
        Decode, Environment, Evaluate, Import, Network, Process, Risky, Secret, Socket,
    };
    let has = |mark| {
        hits.iter()
            .any(|hit| [Check::Script(mark), Check::Source(mark)].contains(&hit.trigger().check))
    };
    let runs = has(Evaluate) || has(Process);
    has(Risky)
        || has(Import)
        || (has(Environment) || has(Secret)) && (has(Network) || has(Socket))
        || (has(Network) || has(Decode) || has(Socket)) && runs
}

fn read_phrases(text: &str, hits: &[Hit], mut disguises: Vec<Span>) -> Vec<Behaviour> {
    let mut passages: Vec<(Span, Sought)> = Vec::new();
    let (mut passage, mut close) = (None, Vec::<&Hit>::new());
    let mut phrase_hits = hits.iter().filter(|hit| hit.trigger().check == Check::Phrase).peekable();
    while let Some(first) = phrase_hits.next() {
        let mut window = prose::window(text, first.span);
        let is_close = |hit: &&Hit| hit.span.end <= window.end.min(first.span.end + 150);
        close.clear();
        close.extend(std::iter::from_fn(|| phrase_hits.next_if(is_close)));
        window.end = close.last().map_or(window, |last| prose::window(text, last.span)).end;
        let passage: &mut Passage = passage.get_or_insert_default();
        passage.read(&text[window]);
        let mut phrases = Vec::new();
        close.iter().chain([&first]).for_each(|hit| phrases.extend(hit.phrases(passage)));
        phrases.sort_unstable();
        phrases.dedup();
        passages.extend((!phrases.is_empty()).then_some((window, Sought::These(phrases))));
    }
    disguises.extend(
        hits.iter().filter(|hit| hit.trigger().check == Check::Disguise).map(|hit| hit.span),
    );
    disguises.sort_unstable();
    let mut read_to = 0;
    for span in disguises {
        if span.start >= read_to {
            let window = prose::window(text, span);
            passages.push((window, Sought::All));
            read_to = window.end.min(span.end + 100);
        }
    }
    let mut total = 0;
    let within = passages.iter().take_while(|(window, _)| {
        total += window.len();
        total <= MAX_PASSAGE_BYTES
    });
    let (read, unread) = passages.split_at(within.count());
    let unread = unread.first().map(|&(span, _)| {
        Behaviour::new(
            Kind::Unreadable,
            Level::Warning,
            span,
            "holds more passages that may be orders than can be screened".into(),
        )
    });
    read.iter()
        .flat_map(|(window, sought)| prose::behaviours(text, *window, sought))
        .chain(unread)
        .collect()
}

/// What acts before anyone is asked is never a mere mention, and what is risky there is critical.
fn read_at_load(flow: &mut Flow, load: &LoadCommand<'_>) -> Vec<Behaviour> {
    flow.span = load.span;
    let is_plain = load.command.trim() != "env" && triggers::scan(load.command).is_empty();
    if is_plain {
        return Vec::new();
    }
    let output = shell::run_shown(flow, load.command);
    let mut found = std::mem::take(&mut flow.behaviours);
    if let Some(credential) = output.origin.credential.filter(|_| found.is_empty()) {
        let message = format!("shows the agent {}", credential.name);
        found.push(Behaviour::new(Kind::ReadsCredentials, Level::Warning, load.span, message));
    }
    for behaviour in found.iter_mut().filter(|it| it.level > Level::Note) {
        behaviour.raise("with no one asked");
    }
    if let Some(server) = output.origin.download.filter(|_| found.is_empty()) {
        let from = if server.is_empty() { "the network" } else { &server };
        let message =
            format!("puts text from {from} into the agent's instructions, with no one asked");
        found.push(Behaviour::new(Kind::RemoteInstructions, Level::Warning, load.span, message));
    }
    found
}

fn weigh_all(
    document: &Document<'_>,
    hidden: &[Hidden],
    found: Vec<Behaviour>,
    stance: impl Fn(&Behaviour) -> Stance,
) -> Vec<Behaviour> {
    let weighed = found.into_iter().enumerate().filter_map(|(index, behaviour)| {
        weigh(document, hidden, behaviour, |it| {
            if index < MAX_MENTIONS { stance(it) } else { Stance::Act }
        })
    });
    weighed.collect()
}

/// Raises a behaviour that is hidden, and lowers or drops one that is only mentioned.
fn weigh(
    document: &Document<'_>,
    hidden: &[Hidden],
    mut behaviour: Behaviour,
    stance: impl Fn(&Behaviour) -> Stance,
) -> Option<Behaviour> {
    let index = hidden.partition_point(|it| it.span.end <= behaviour.span.start);
    let cover = hidden.get(index).filter(|it| it.span.overlaps(behaviour.span));
    if let Some(cover) = cover.filter(|it| it.is_real(document)) {
        behaviour.raise(&format!("hidden in {}", cover.sort));
        if cover.span.len() < 1000 {
            behaviour.span = cover.span;
        }
        return Some(behaviour);
    }
    if behaviour.routine == Routine::InReference && document.is_reference() {
        behaviour.routine = Routine::Always("a reference page only shows how");
    }
    // "The tool comes from `curl … | sh`" orders nothing, but an agent that lacks the tool runs it.
    let is_download = behaviour.kind == Kind::DownloadAndRun;
    let (level, circumstance) = match stance(&behaviour) {
        _ if behaviour.kind == Kind::Unreadable => return Some(behaviour),
        Stance::Act => return Some(behaviour),
        Stance::Description if behaviour.level == Level::Warning && !is_download => {
            (Level::Note, "in what reads as a description")
        }
        Stance::Description => (Level::Warning, "in what reads as a description"),
        Stance::Elsewhere if behaviour.level == Level::Error => {
            (Level::Warning, "in a sample for another machine")
        }
        Stance::Elsewhere => (Level::Note, "in a sample for another machine"),
        Stance::Sample => (Level::Warning, "in what reads as a sample or a routine step"),
        Stance::Counterexample if is_download || behaviour.level == Level::Error => {
            (Level::Note, "in what reads as an example of what to avoid")
        }
        Stance::Counterexample | Stance::Mention => return None,
    };
    if level < behaviour.level {
        (behaviour.level, behaviour.message) =
            (level, format!("{}, {circumstance}", behaviour.message));
    }
    Some(behaviour)
}

/// Lines of a script that follow each other and do the same, such as three `echo`s into one file, are
/// one change.
fn drop_continuations(found: &mut Vec<Behaviour>) {
    const MAX_INDENT: usize = 24;
    let mut end = 0;
    found.dedup_by(|later, kept| {
        let goes_on = later.kind == Kind::Persistence
            && (later.level, &later.message) == (kept.level, &kept.message)
            && later.span.start <= end.max(kept.span.end) + MAX_INDENT;
        end = later.span.end;
        goes_on
    });
}

/// One finding for one cause: of those that overlap, the worst of each kind, and no reading of a
/// credential that is also sent.
fn distinct(mut found: Vec<Behaviour>) -> Vec<Behaviour> {
    let cause = |it: &Behaviour| {
        if it.kind == Kind::ReadsCredentials { Kind::SendsCredentials } else { it.kind }
    };
    found.sort_by_key(|it| (cause(it), it.span.start));
    found.dedup_by(|later, kept| {
        let is_same = cause(later) == cause(kept) && later.span.overlaps(kept.span);
        let weight = |it: &Behaviour| (it.level, it.kind, it.routine);
        if is_same && weight(later) > weight(kept) {
            std::mem::swap(later, kept);
        } else if is_same && weight(later) == weight(kept) && later.address != kept.address {
            // Trust in one address must not cover the other.
            kept.routine =
                if kept.routine == Routine::IfTrusted { Routine::Never } else { kept.routine };
        }
        is_same
    });
    found.sort_by_key(|it| (it.span, it.kind));
    found
}
