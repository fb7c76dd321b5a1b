//! Near misses of the variables and placeholders that a host fills in.

use skillsift_hosts::{ArgumentSyntax, Kind, Severity, VariableMeaning};
use skillsift_model::prompt::{self, SlotKind, fills};
use skillsift_model::{Edit, suggest, words};
use skillsift_syntax::Span;

use super::is_shown;
use super::variables::{ARGUMENTS, KNOWN, Known, is_provided_for, is_relied_on, name_of};
use crate::{Context, MAX_FINDINGS, declare_rule};

declare_rule! {
    /// Finds a near miss of a variable that the host fills in.
    ///
    /// ## Why it matters
    /// Hosts replace exact text, braces included. Anything else reaches the model unfilled.
    /// `$ARGUMENTS` is replaced at the start of a longer variable too. Names under `arguments` are
    /// separated by spaces, so a comma becomes part of one.
    ///
    /// ## Example
    /// ```markdown title=".claude/commands/tide.md"
    /// Give the next high water at $ARGUMENT.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/commands/tide.md"
    /// Give the next high water at $ARGUMENTS.
    /// ```
    MISSPELT_VARIABLE, "misspelt-variable", Context
}

/// The slips that only one way of writing arguments has.
pub(super) fn check(cx: &mut Context<'_>) {
    for target in cx.targets {
        match target.profile.body.arguments {
            Some(ArgumentSyntax::Indexed) => {
                check_names(cx, target.subject());
                check_defaults(cx, target.subject());
                let slots = prompt::argument_slots(target, cx.document).into_iter();
                let mut takes_all = false;
                for slot in slots.filter(|slot| matches!(slot.kind, SlotKind::AllArguments)) {
                    check_dotted(cx, target.subject(), slot.span);
                    takes_all = true;
                }
                // A skill's page about templates has such blanks too.
                if !takes_all && cx.item.kind == Kind::Command {
                    let file = &cx.document.file;
                    for span in braced_arguments(file.text).filter(|it| !is_shown(file, *it)) {
                        report_braces(cx, span, target.subject(), ARGUMENTS);
                    }
                }
            }
            Some(ArgumentSyntax::Whole) => {
                let (text, meant) = (cx.document.text(), ArgumentSyntax::Whole.all());
                for span in braced_arguments(text).filter(|it| &text[*it] != meant) {
                    report_braces(cx, span, target.subject(), meant);
                }
            }
            _ => {}
        }
    }
}

fn offer(cx: &mut Context<'_>, span: Span, message: String, meant: &str) {
    cx.report(MISSPELT_VARIABLE, Severity::Warning, span, message)
        .help(format!("did you mean {}?", words::code(meant)))
        .unsafe_fix(format!("Change to {}", words::code(meant)), Edit::replace(span, meant));
}

/// `arguments: port, day` names `port,` and `day`.
fn check_names(cx: &mut Context<'_>, subject: &str) {
    let (text, body) = (cx.document.text(), cx.document.body());
    let Some(names) = cx.document.data().get("arguments").filter(|it| it.string().is_some()) else {
        return;
    };
    let written = &text[names.inner_span()];
    let mut joined =
        written.split_whitespace().filter(|it| it.contains(',')).flat_map(|it| it.split(','));
    if let Some(name) = joined.find(|it| !it.is_empty() && text[body].contains(&format!("${it}"))) {
        let unfilled = words::code(&format!("${name}"));
        let message =
            format!("{subject} takes a comma for part of a name, so {unfilled} stays as it is");
        let meant: Vec<_> = written.split([',', ' ']).filter(|name| !name.is_empty()).collect();
        offer(cx, names.inner_span(), message, &meant.join(" "));
    }
}

/// `${ARGUMENTS:-main}`, which a shell then reads as a variable that nobody has set.
fn check_defaults(cx: &mut Context<'_>, subject: &str) {
    const START: &str = "${ARGUMENTS:";
    let (file, body) = (&cx.document.file, cx.document.body());
    let places =
        file.text[body].match_indices(START).map(|it| Span::at(body.start + it.0, START.len()));
    let is_live = |span: &Span| !is_shown(file, *span) && !file.text.contains("ARGUMENTS=");
    if let Some(span) = places.take(MAX_FINDINGS).find(is_live) {
        let message = format!(
            "{subject} fills in only the exact text `{ARGUMENTS}`, so a shell finds this variable empty"
        );
        cx.report(MISSPELT_VARIABLE, Severity::Warning, span, message)
            .help(format!("write `{ARGUMENTS}`, and say in words what to use without it"));
    }
}

/// `$ARGUMENTS.0`, which was once the spelling of `$ARGUMENTS[0]`.
fn check_dotted(cx: &mut Context<'_>, subject: &str, all: Span) {
    let text = cx.document.text();
    if let [b'.', digit @ b'0'..=b'9', ..] = text.as_bytes()[all.end..]
        && !is_shown(&cx.document.file, all)
    {
        let span = Span::new(all.start, all.end + 2);
        let message = format!("{subject} no longer reads `{}` as one argument", &text[span]);
        offer(cx, span, message, &format!("{ARGUMENTS}[{}]", char::from(digit)));
    }
}

/// `{{ args }}`, `{{ARGS}}` and `{{arguments}}`.
fn braced_arguments(text: &str) -> impl Iterator<Item = Span> {
    text.match_indices("{{").filter_map(|(at, _)| {
        let (name, _) = text[at + 2..text.floor_char_boundary(at + 20)].split_once("}}")?;
        let is_near = ["args", "arg", "arguments"].contains(&&*suggest::fold(name));
        is_near.then_some(Span::at(at, name.len() + 4))
    })
}

fn report_braces(cx: &mut Context<'_>, span: Span, subject: &str, meant: &str) {
    let written = words::code(&cx.document.text()[span]);
    let message =
        format!("{subject} fills in only the exact text `{meant}`, so {written} stays as it is");
    offer(cx, span, message, meant);
}

/// `same` holds each place of one variable that no host has.
pub(super) fn check_unknown(cx: &mut Context<'_>, written: &str, same: &[Span]) {
    let (file, name) = (&cx.document.file, name_of(written));
    if written.starts_with(ARGUMENTS)
        && let Some(target) = cx.targets.iter().find(|target| fills(target, ARGUMENTS))
    {
        // `$ARGUMENTSPage` builds a name from the arguments, and `$ARGUMENTS_FILE` is a variable.
        if written.ends_with(|c: char| c.is_ascii_lowercase() || c == '_') {
            return;
        }
        let (subject, written) = (target.subject(), words::code(written));
        let message = format!("{subject} replaces the `{ARGUMENTS}` at the start of {written} too");
        let severity = if is_shown(file, same[0]) { Severity::Note } else { Severity::Warning };
        cx.report(MISSPELT_VARIABLE, severity, same[0], message).help("choose another name");
        return;
    }
    let filled = || {
        KNOWN.iter().filter(|known| {
            cx.is_portable() || cx.targets.iter().any(|target| fills(target, known.spelling))
        })
    };
    let starts_alike = |known: &&Known| {
        name_of(known.spelling)
            .get(..2)
            .zip(name.get(..2))
            .is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
    };
    let is_near = |known: &&Known| {
        let real = name_of(known.spelling);
        let has_same_case = real.contains(char::is_lowercase) == name.contains(char::is_lowercase);
        let is_synonym = known.variable.means.is_some()
            && real.rsplit_once('_').zip(name.rsplit_once('_')).is_some_and(|(real, own)| {
                real.0 == own.0 && ["DIR", "ROOT", "PATH", "FOLDER", "DIRECTORY"].contains(&own.1)
            });
        is_synonym || has_same_case && suggest::nearest(name, [real]).is_some()
    };
    let Some(known) = filled().filter(starts_alike).find(is_near) else { return };
    // Without braces these are real variables of a hook's shell or of sample code.
    let is_shell_variable = name == name_of(known.spelling)
        && !matches!(
            known.variable.means,
            Some(VariableMeaning::SkillFolder | VariableMeaning::PackageRoot)
        )
        && known.spelling != ARGUMENTS;
    if is_shell_variable
        || !known.spelling.starts_with('$')
        || is_provided_for(file.text, name)
        || KNOWN
            .iter()
            .any(|other| name_of(other.spelling) == name && other.spelling != known.spelling)
    {
        return;
    }
    let mut relied_on =
        same.iter().filter(|&&span| is_relied_on(file, span, known.variable)).peekable();
    let Some(&&span) = relied_on.peek() else { return };
    let message = format!(
        "{} fills in only the exact text `{}`, so {} stays as it is",
        known.host.name,
        known.spelling,
        words::code(written)
    );
    let severity = if cx.is_portable() && name == name_of(known.spelling) {
        Severity::Note
    } else {
        Severity::Warning
    };
    cx.report(MISSPELT_VARIABLE, severity, span, message)
        .help(format!("did you mean `{}`?", known.spelling))
        .unsafe_fix(
            format!("Change to `{}`", known.spelling),
            relied_on.map(|&span| Edit::replace(span, known.spelling)),
        );
}
