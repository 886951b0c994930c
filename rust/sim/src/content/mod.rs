//! The JSON formats: touches, zones and joint ranges. `docs/content.md` is their reference.
//!
//! Files are in centimetres, degrees and seconds. What this module gives out is in SI units.

mod json;
mod limits;
mod touch;
mod zone;

pub use touch::{ContactDef, Elbow, Pick, TouchDef};
pub use zone::ZoneDef;

use crate::Part;
use crate::drive::JointRange;
use once_cell::sync::Lazy;
use std::collections::BTreeMap;
use std::fmt;

/// The shipped ranges are compiled in too, so that a broken or missing file leaves every joint limited.
static HUMAN_RANGES: Lazy<BTreeMap<Part, JointRange>> = Lazy::new(|| {
    let file = include_bytes!("../../../../addons/embrace/content/human.limits.json");
    limits::parse(file, &mut Vec::new()).unwrap_or_default()
});

/// Something wrong with a content file. Its `Display` text is what the user reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub file: String,
    pub message: String,
    /// The file was left out. Otherwise this is a warning, and the rest of the file was used.
    pub is_error: bool,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.file, self.message)?;
        if self.is_error { write!(f, " The file is left out until that is corrected.") } else { Ok(()) }
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Touch,
    Zones,
    Limits,
}

const ENDINGS: [(&str, Kind); 6] = [
    (".touch.json", Kind::Touch),
    (".ulinteract", Kind::Touch),
    (".zones.json", Kind::Zones),
    (".ulzones", Kind::Zones),
    (".limits.json", Kind::Limits),
    ("jointlimits.json", Kind::Limits),
];

/// A file's kind, and its name without the ending.
fn classify(path: &str) -> Option<(Kind, String)> {
    let name = path.rsplit(['/', '\\']).next()?.to_lowercase();
    ENDINGS.iter().find_map(|(ending, kind)| Some((*kind, name.strip_suffix(ending)?.to_owned())))
}

/// Everything that was loaded. A later entry replaces an earlier one of the same name.
#[derive(Clone, Debug)]
pub struct Content {
    touches: BTreeMap<String, TouchDef>,
    zones: BTreeMap<String, ZoneDef>,
    ranges: BTreeMap<Part, JointRange>,
}

impl Default for Content {
    fn default() -> Self {
        Self { touches: BTreeMap::new(), zones: BTreeMap::new(), ranges: HUMAN_RANGES.clone() }
    }
}

impl Content {
    /// Whether a file of this name is content.
    pub fn reads(path: &str) -> bool {
        classify(path).is_some()
    }

    /// Adds one file. A file with an error changes nothing.
    pub fn load(&mut self, path: &str, bytes: &[u8]) -> Vec<Problem> {
        let Some((kind, name)) = classify(path) else { return Vec::new() };
        let mut warnings = Vec::new();
        let loaded = match kind {
            Kind::Touch => {
                touch::parse(bytes, &mut warnings).map(|touch| self.touches.extend([(name, touch)]))
            }
            Kind::Zones => zone::parse(bytes, &mut warnings).map(|zones| self.zones.extend(zones)),
            Kind::Limits => limits::parse(bytes, &mut warnings).map(|ranges| self.ranges.extend(ranges)),
        };
        let problem = |message, is_error| Problem { file: path.to_owned(), message, is_error };
        match loaded {
            Ok(()) => warnings.into_iter().map(|message| problem(message, false)).collect(),
            Err(message) => vec![problem(message, true)],
        }
    }

    pub fn touch(&self, name: &str) -> Option<&TouchDef> {
        self.touches.get(&name.to_lowercase())
    }

    pub fn touch_names(&self) -> impl Iterator<Item = &str> {
        self.touches.keys().map(String::as_str)
    }

    pub fn zone(&self, name: &str) -> Option<&ZoneDef> {
        self.zones.get(name)
    }

    /// The range of the joint between a part and its parent.
    pub fn range(&self, part: Part) -> Option<&JointRange> {
        self.ranges.get(&part)
    }
}
