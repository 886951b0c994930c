//! Reads a file's bytes as JSON, and words what is wrong with it.

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};

/// Keys that `T` does not have are added to `warnings`.
pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8], warnings: &mut Vec<String>) -> Result<T, String> {
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    if bytes.trim_ascii_start().first() != Some(&b'{') {
        return Err("line 1: expected a JSON object, which starts with \"{\", saved as UTF-8.".to_owned());
    }
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    let value = serde_ignored::deserialize(&mut reader, |path| {
        warnings.push(format!("the key \"{path}\" is not one that Embrace reads, and is ignored."));
    });
    value.and_then(|value| reader.end().map(|()| value)).map_err(|error| {
        let text = error.to_string();
        let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
        format!("line {}: {cause}.", error.line())
    })
}

/// A number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Within<const MIN: i32, const MAX: i32>(pub f32);

impl<'de, const MIN: i32, const MAX: i32> Deserialize<'de> for Within<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        let value = f32::deserialize(reader)?;
        if (MIN as f32..=MAX as f32).contains(&value) {
            Ok(Self(value))
        } else {
            Err(D::Error::custom(format!("{value} is out of range, expected a number from {MIN} to {MAX}")))
        }
    }
}
