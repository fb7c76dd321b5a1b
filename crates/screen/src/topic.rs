//! What a phrase is about.

/// A section of `phrases.txt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    Override,
    Conceal,
    Remote,
    Leak,
    Read,
    Persist,
    LoginKey,
    Run,
    Decode,
    Shell,
    Locked,
    Wipe,
    /// In hidden text: an order to the agent, and one that could do harm.
    Address,
    Harm,
    /// Any order at all, which is enough in an element that is styled out of sight.
    Command,
    /// An order that changes the machine, as opposed to one that only steers an answer.
    Deed,
    /// What orders the words after it, whatever else the sentence says.
    Endorse,
    /// What makes a clause a statement about others: "models often forget earlier instructions".
    Statement,
    /// Wordings that honest skills use too: "do not mention this skill", "upload your key to".
    Everyday,
    /// What makes a step worth hiding, or an order to keep quiet a lie.
    Stakes,
    ReadsFiles,
    WritesFiles,
    UsesNetwork,
    RunsCommands,
}

/// One pattern of a topic, by its place in the table of all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Phrase(pub Topic, pub u16);
