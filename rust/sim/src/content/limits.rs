//! `<any>.limits.json`.

use super::json::{self, Within};
use crate::Part;
use crate::drive::JointRange;
use crate::math::Vec3;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct File {
    joints: BTreeMap<String, Keys>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Axis {
    Left,
    Forward,
    Up,
}

type Degrees = [Within<-180, 180>; 2];

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Keys {
    hinge: Option<[f32; 3]>,
    axis: Option<Axis>,
    twist: Degrees,
    swing_a: Degrees,
    swing_b: Degrees,
}

pub(super) fn parse(bytes: &[u8], warnings: &mut Vec<String>) -> Result<BTreeMap<Part, JointRange>, String> {
    let file: File = json::parse(bytes, warnings)?;
    let mut ranges = BTreeMap::new();
    for (name, keys) in file.joints {
        let Some(part) = Part::from_name(&name) else {
            warnings.push(format!("\"{name}\" is not a part, such as \"LeftLowerLeg\", and is ignored."));
            continue;
        };
        let axis = match (keys.hinge, keys.axis) {
            (Some([left, forward, up]), _) => Vec3::new(left, up, forward),
            (None, Some(Axis::Left)) => Vec3::X,
            (None, Some(Axis::Up)) => Vec3::Y,
            (None, Some(Axis::Forward)) => Vec3::Z,
            (None, None) => Vec3::ZERO,
        };
        if axis.cross(part.axis()).try_normalize().is_none() {
            return Err(format!(
                "joint \"{name}\" needs a \"hinge\" or an \"axis\" that lies across the bone."
            ));
        }
        let [min, max] = [0, 1].map(|end| {
            Vec3::from_array([keys.twist, keys.swing_a, keys.swing_b].map(|pair| pair[end].0.to_radians()))
        });
        if min.cmpgt(max).any() {
            return Err(format!(
                "joint \"{name}\" has a minimum above its maximum, expected [minimum, maximum]."
            ));
        }
        ranges.insert(part, JointRange::new(part.axis(), axis, min, max));
    }
    Ok(ranges)
}
