//! Names match whatever their letter case and word breaks.

use heck::ToSnakeCase;
use std::collections::BTreeMap;

/// What is compared: `touchShoulder`, `Touch Shoulder` and `touch_shoulder` all give the same.
pub fn fold(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The known name that is spelt most like `name`.
pub fn closest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    /// Longer names are cut, since the comparison is quadratic.
    const COMPARED: usize = 64;
    let short = |name: &str| fold(name).chars().take(COMPARED).collect::<String>();
    let wanted = short(name);
    let touch_surface = |other: &str| {
        let other = short(other);
        let shares_a_word = other.contains(&wanted) || wanted.contains(&other);
        strsim::normalized_damerau_levenshtein(&wanted, &other) + if shares_a_word { 0.3 } else { 0.0 }
    };
    known.map(|other| (touch_surface(other), other)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1)
}

/// Entries by name. A later one replaces an earlier one.
#[derive(Clone, Debug, PartialEq)]
pub struct Catalogue<T>(BTreeMap<String, (String, T)>);

impl<T> Default for Catalogue<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Catalogue<T> {
    pub fn extend(&mut self, entries: impl IntoIterator<Item = (String, T)>) {
        for (name, entry) in entries {
            let known = self.0.remove(&fold(&name)).map(|known| known.0);
            self.0.insert(fold(&name), (known.unwrap_or_else(|| name.to_snake_case()), entry));
        }
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.find(name).map(|found| found.1)
    }

    /// The entry, and its name in snake case.
    pub fn find(&self, name: &str) -> Option<(&str, &T)> {
        self.0.get(&fold(name)).map(|(name, entry)| (name.as_str(), entry))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.values().map(|(name, entry)| (name.as_str(), entry))
    }

    pub fn closest(&self, name: &str) -> Option<String> {
        closest(name, self.iter().map(|entry| entry.0)).map(str::to_owned)
    }
}
