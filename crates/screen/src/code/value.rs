//! What is known of a string in code: its text, and where it has been.

use std::sync::Arc;

use crate::places::{Credential, Extent};
use crate::words::clip;

/// Texts that refer to each other could otherwise double at each step.
const MAX_TEXT: usize = 2048;

/// Where a value has been.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin {
    /// The server that it came from, which is empty when a variable hides it.
    pub download: Option<String>,
    /// Its URL, or else its server, if all that was downloaded is known to come from there.
    pub address: Option<Arc<str>>,
    pub decoded: bool,
    pub credential: Option<Credential>,
    /// A raw connection, or what was read from one.
    pub socket: bool,
    /// A shell that takes commands as they arrive, or its output.
    pub shell: bool,
}

impl Origin {
    pub fn of(credential: Option<Credential>) -> Self {
        Self { credential, ..Self::default() }
    }

    pub fn is_plain(&self) -> bool {
        let Self { download, address, decoded, credential, socket, shell } = self;
        download.is_none() & address.is_none() & credential.is_none() & !(decoded | socket | shell)
    }

    pub fn merge(&mut self, other: &Origin) {
        if other.is_plain() {
            return;
        }
        if other.download.is_some() {
            let is_same = self.download.is_none() || self.address == other.address;
            self.address = other.address.clone().filter(|_| is_same);
        }
        if self.download.as_ref().is_none_or(String::is_empty) && other.download.is_some() {
            self.download.clone_from(&other.download);
        }
        let extent = |origin: &Origin| origin.credential.as_ref().map(|it| it.extent);
        if extent(other) > extent(self) {
            self.credential.clone_from(&other.credential);
        }
        self.decoded |= other.decoded;
        self.socket |= other.socket;
        self.shell |= other.shell;
    }

    /// The origin of one field of the value: a setting is no secret, and one key is not the store.
    pub fn narrowed(mut self) -> Self {
        self.credential = self.credential.filter(|it| it.extent != Extent::Settings);
        if let Some(credential) = &mut self.credential {
            credential.extent = Extent::Single;
        }
        self
    }
}

/// As much as is known of a string.
#[derive(Clone, Debug, Default)]
pub(crate) struct Value {
    pub text: String,
    pub origin: Origin,
}

impl Value {
    pub fn literal(text: &str) -> Self {
        Self { text: clip(text, MAX_TEXT).to_owned(), origin: Origin::default() }
    }

    pub fn push(&mut self, text: &str) {
        self.text.push_str(clip(text, MAX_TEXT.saturating_sub(self.text.len())));
    }

    pub fn append(&mut self, other: &Value) {
        self.push(&other.text);
        self.origin.merge(&other.origin);
    }

    /// [`Self::append`], without the copy where this is still blank.
    pub fn take_in(&mut self, other: Value) {
        match self.text.is_empty() && self.origin.is_plain() && other.text.len() <= MAX_TEXT {
            true => *self = other,
            false => self.append(&other),
        }
    }

    pub fn joined(values: &[Value], separator: &str) -> Self {
        let mut joined = Self::default();
        for (index, value) in values.iter().enumerate() {
            joined.push(if index == 0 { "" } else { separator });
            joined.append(value);
        }
        joined
    }
}

impl AsRef<str> for Value {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl From<Origin> for Value {
    fn from(origin: Origin) -> Self {
        Self { text: String::new(), origin }
    }
}
