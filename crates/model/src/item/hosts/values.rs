//! The values of top-level keys, as one host reads them.

use std::borrow::Cow;

use skillsift_hosts::HostId;

use crate::hosts::agentty::Fields;
use crate::{Document, Target};

impl Target {
    /// The text of a top-level key, unless it is blank.
    pub fn value<'d>(&self, document: &'d Document<'_>, key: &str) -> Option<Cow<'d, str>> {
        match self.fields(document) {
            Some(fields) => fields.value(key),
            None => match document.reading(self.profile) {
                Some(reading) => {
                    let text = reading.keys().get(key)?.text()?.trim().to_owned();
                    (!text.is_empty()).then_some(Cow::Owned(text))
                }
                None => document.value(key).map(Cow::Borrowed),
            },
        }
    }

    /// Whether the host takes a top-level switch to be on.
    pub fn is_on(&self, document: &Document<'_>, key: &str) -> bool {
        match self.fields(document) {
            Some(fields) => fields.is_on(key),
            None => {
                self.value(document, key).and_then(|word| crate::words::truth(&word)) == Some(true)
            }
        }
    }

    fn fields<'d>(&self, document: &Document<'d>) -> Option<Fields<'d>> {
        (self.id() == HostId::Agentty).then(|| Fields::read(document.text(), self.profile.kind))
    }
}
