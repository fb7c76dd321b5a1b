//! A part of the data that is unpacked when it is first needed. A run needs little of most hosts,
//! and unpacking everything would take a quarter of the time to check one skill.

use std::ops::{Deref, DerefMut, Range};
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::DATA;

#[derive(Debug, Default)]
pub struct Packed<T> {
    /// Its bytes in `DATA`, unless it came from a data file or is the default.
    place: Range<usize>,
    unpacked: OnceLock<Box<T>>,
}

impl<T: DeserializeOwned + Default> Deref for Packed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        let unpack = || match &DATA[self.place.clone()] {
            [] => Ok(Box::default()),
            bytes => postcard::from_bytes(bytes),
        };
        self.unpacked.get_or_init(|| unpack().expect("the build script packed this type"))
    }
}

/// For the build script, which completes the data before it packs it.
impl<T: DeserializeOwned + Default> DerefMut for Packed<T> {
    fn deref_mut(&mut self) -> &mut T {
        _ = &**self;
        self.unpacked.get_mut().expect("it was just unpacked")
    }
}

impl<'p, T: DeserializeOwned + Default> IntoIterator for &'p Packed<T>
where
    &'p T: IntoIterator,
{
    type Item = <&'p T as IntoIterator>::Item;
    type IntoIter = <&'p T as IntoIterator>::IntoIter;

    fn into_iter(self) -> Self::IntoIter {
        (**self).into_iter()
    }
}

impl<T: Serialize + DeserializeOwned + Default> Serialize for Packed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .serialize_bytes(&postcard::to_stdvec(&**self).map_err(serde::ser::Error::custom)?)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Packed<T> {
    /// A value from a data file, or the bytes in `DATA` that `serialize` wrote.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Ok(Self { place: 0..0, unpacked: Box::<T>::deserialize(deserializer)?.into() });
        }
        let bytes = <&[u8]>::deserialize(deserializer)?;
        let start = bytes.as_ptr().addr() - DATA.as_ptr().addr();
        Ok(Self { place: start..start + bytes.len(), unpacked: OnceLock::new() })
    }
}

/// A set of names that costs next to nothing to unpack, and tells whether a [`Packed`] map is needed.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Names(String);

impl Names {
    pub fn has(&self, name: &str) -> bool {
        let is_whole =
            |at: usize| self.0[..at].ends_with('\n') && self.0[at + name.len()..].starts_with('\n');
        self.0.contains(name) && self.0.match_indices(name).any(|(at, _)| is_whole(at))
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.lines().skip(1)
    }
}

impl<'n> FromIterator<&'n str> for Names {
    fn from_iter<I: IntoIterator<Item = &'n str>>(names: I) -> Self {
        Self(names.into_iter().fold("\n".to_owned(), |all, name| all + name + "\n"))
    }
}
