//! The JSON formats: touches, zones, grips, reactions and joint ranges. `docs/content.md` is their reference.
//!
//! Files are in centimetres, degrees and seconds. What this module gives out is in SI units.

mod bone_name;

mod grip;
mod json;
mod json_edit;
mod limits;
mod reaction;
mod reaction_text;
mod spelling;
mod touch;
mod touch_key;
mod touch_text;
mod zone;

use crate::Part;
use crate::physics::drive::JointRange;
pub use bone_name::{BoneName, Landmark};
pub use grip::{GripDef, GripMark, PropFile};
pub use json::MAX_FILE_BYTES;
pub use json::decode;
pub use limits::Ranges;
use once_cell::sync::Lazy;
pub use reaction::{BodyResponse, Disposition, Expression, ReactionRule, Reactions, TouchGesture};
pub use reaction_text::ReactionCase;
pub use spelling::{Catalogue, closest, fold};
use std::fmt;
pub use touch::{ContactDef, Elbow, Look, Motion, PostureKind, Reaction, SideChoice, TouchDef};
pub use touch_key::{Key, KeyKind, KeyValue};
pub use touch_text::TouchText;
pub use zone::{ZoneDef, ZoneEntry};

/// The shipped ranges are compiled in too, so that a broken or missing file leaves every joint limited.
static HUMAN_RANGES: Lazy<Ranges> = Lazy::new(|| {
    let (file, mut ranges) =
        (include_bytes!("../../../../addons/embrace/content/human.limits.json"), Ranges::default());
    ranges.extend(json::parse(file, limits::read).unwrap_or_default().0);
    ranges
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

fn report<T>(path: &str, parsed: json::Result<(T, Vec<String>)>) -> (Option<T>, Vec<Problem>) {
    let problem = |message, is_error| Problem { file: path.to_owned(), message, is_error };
    match parsed {
        Ok((found, warnings)) => {
            (Some(found), warnings.into_iter().map(|message| problem(message, false)).collect())
        }
        Err(message) => (None, vec![problem(message, true)]),
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Touch,
    Zones,
    Grips,
    Limits,
    Reactions,
}

const ENDINGS: [(&str, Kind); 9] = [
    (".touch.json", Kind::Touch),
    (".ulinteract", Kind::Touch),
    (".zones.json", Kind::Zones),
    (".ulzones", Kind::Zones),
    (".grips.json", Kind::Grips),
    (".ulgrips", Kind::Grips),
    (".reactions.json", Kind::Reactions),
    (".limits.json", Kind::Limits),
    ("jointlimits.json", Kind::Limits),
];

/// A file's kind, and its name without the ending.
fn classify(path: &str) -> Option<(Kind, &str)> {
    let name = path.rsplit(['/', '\\']).next().filter(|name| !name.starts_with("._"))?;
    ENDINGS.iter().find_map(|(ending, kind)| {
        let (stem, own) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        own.eq_ignore_ascii_case(ending).then_some((*kind, stem))
    })
}

/// The name that a file was meant to have, if a text editor has added an ending of its own, or put that in place of `.json`.
fn intended_name(path: &str) -> Option<String> {
    const ADDED: [&str; 5] = ["txt", "text", "rtf", "json", "jsonc"];
    let (stem, ending) = path.rsplit_once('.').filter(|_| classify(path).is_none())?;
    let mut names = [stem.to_owned(), format!("{stem}.json")].into_iter();
    names
        .find(|name| ADDED.iter().any(|added| ending.eq_ignore_ascii_case(added)) && classify(name).is_some())
}

/// Everything that was loaded.
#[derive(Clone, Debug)]
pub struct Content {
    pub touches: Catalogue<TouchDef>,
    pub zones: Catalogue<ZoneDef>,
    pub grips: Catalogue<GripDef>,
    pub ranges: Ranges,
    pub reactions: Reactions,
}

impl Default for Content {
    fn default() -> Self {
        let (touches, zones, grips, reactions) = Default::default();
        Self { touches, zones, grips, reactions, ranges: HUMAN_RANGES.clone() }
    }
}

impl Content {
    /// Whether a file of this name is content.
    pub fn reads(path: &str) -> bool {
        classify(path).is_some()
    }

    /// Whether a file of this name is content, or was meant to be.
    pub fn concerns(path: &str) -> bool {
        Self::reads(path) || intended_name(path).is_some()
    }

    /// The name of the touch that a file of this name holds.
    pub fn touch_in(path: &str) -> Option<&str> {
        classify(path).filter(|found| matches!(found.0, Kind::Touch)).map(|found| found.1)
    }

    pub fn has_reactions(path: &str) -> bool {
        matches!(classify(path), Some((Kind::Reactions, _)))
    }

    /// Adds one file. A file with an error changes nothing.
    pub fn load(&mut self, path: &str, bytes: &[u8]) -> Vec<Problem> {
        let Some((kind, name)) = classify(path) else {
            let warn = |name: String| Problem {
                file: path.to_owned(),
                message: format!("it is not read, because of its name's ending. Rename it to \"{name}\"."),
                is_error: false,
            };
            return intended_name(path).map(warn).into_iter().collect();
        };
        let add = |file: json::Node| match kind {
            Kind::Touch => touch::read(file).map(|touch| self.touches.extend([(name.to_owned(), touch)])),
            Kind::Zones => zone::read(file).map(|zones| self.zones.extend(zones)),
            Kind::Grips => grip::read(file).map(|grips| self.grips.extend(grips)),
            Kind::Reactions => reaction::read(file).map(|rules| self.reactions.extend(rules)),
            Kind::Limits => limits::read(file).map(|joints| self.ranges.extend(joints)),
        };
        report(path, json::parse(bytes, add)).1
    }

    /// The range of the joint between a part and its parent.
    pub fn range(&self, part: Part) -> Option<&JointRange> {
        self.ranges.of(part)
    }
}
