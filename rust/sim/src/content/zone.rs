//! `<any>.zones.json`.

use super::json::{self, Within};
use crate::math::Vec3;
use crate::{Part, Side};
use serde::Deserialize;
use std::collections::BTreeMap;

/// A ray whose last exit from a part is a place on the body.
#[derive(Clone, Debug, PartialEq)]
pub struct ZoneDef {
    /// For the left and the right side.
    pub part: [Part; 2],
    pub toward: [Part; 2],
    pub along: f32,
    /// Outward, up and forward, on a body that stands with its arms down.
    pub direction: Vec3,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Keys {
    bone: String,
    #[serde(default)]
    toward: String,
    #[serde(default)]
    along: Within<-2, 2>,
    dir: [f32; 3],
}

pub(super) fn parse(bytes: &[u8], warnings: &mut Vec<String>) -> Result<BTreeMap<String, ZoneDef>, String> {
    let file: BTreeMap<String, Keys> = json::parse(bytes, warnings)?;
    let zone = |(name, keys): (String, Keys)| {
        let parts =
            |bone: &str| match Side::BOTH.map(|side| Part::from_name(&bone.replace("{s}", side.name()))) {
                [Some(left), Some(right)] => Ok([left, right]),
                _ => Err(format!(
                    "zone \"{name}\" names \"{bone}\", expected a part such as \"Chest\" or \"{{s}}Hand\"."
                )),
            };
        let [forward, outward, up] = keys.dir;
        let direction = Vec3::new(outward, up, forward).try_normalize();
        let def = ZoneDef {
            part: parts(&keys.bone)?,
            toward: parts(if keys.toward.is_empty() { &keys.bone } else { &keys.toward })?,
            along: keys.along.0,
            direction: direction.ok_or_else(|| {
                format!("the \"dir\" of zone \"{name}\" has no length, expected a direction.")
            })?,
        };
        Ok((name, def))
    };
    file.into_iter().map(zone).collect()
}
