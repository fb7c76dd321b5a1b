//! A profile's keys, unpacked when they are first needed. A run needs few of the many profiles, and
//! unpacking them all would take a sixth of the time to check one skill.

use std::ops::Deref;
use std::sync::OnceLock;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Key;

#[derive(Debug, Default)]
pub struct Keys {
    packed: Box<[u8]>,
    unpacked: OnceLock<IndexMap<String, Key>>,
}

impl Keys {
    /// For the build script, which completes the keys before it packs them.
    pub fn get_mut(&mut self) -> &mut IndexMap<String, Key> {
        _ = &**self;
        self.unpacked.get_mut().expect("the keys were just unpacked")
    }
}

impl Deref for Keys {
    type Target = IndexMap<String, Key>;

    fn deref(&self) -> &Self::Target {
        self.unpacked.get_or_init(|| match self.packed.is_empty() {
            true => IndexMap::new(),
            false => {
                postcard::from_bytes(&self.packed).expect("the build script packed these keys")
            }
        })
    }
}

impl<'k> IntoIterator for &'k Keys {
    type Item = (&'k String, &'k Key);
    type IntoIter = indexmap::map::Iter<'k, String, Key>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Serialize for Keys {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .serialize_bytes(&postcard::to_stdvec(&**self).map_err(serde::ser::Error::custom)?)
    }
}

impl<'de> Deserialize<'de> for Keys {
    /// A table from a data file, or the bytes that `serialize` wrote.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match deserializer.is_human_readable() {
            true => {
                Self { unpacked: IndexMap::deserialize(deserializer)?.into(), ..Self::default() }
            }
            false => Self { packed: <&[u8]>::deserialize(deserializer)?.into(), ..Self::default() },
        })
    }
}
