//! `<any>.limits.json`.

use super::json::{Node, Result};
use super::{BoneName, Landmark};
use crate::core::math::Vec3;
use crate::physics::drive::JointRange;
use crate::rig::Finger;
use crate::{Part, Side};

/// One joint's entry, before it is known which way the bone runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    axis: Vec3,
    min: Vec3,
    max: Vec3,
}

impl Limits {
    pub fn along(&self, bone: Vec3) -> JointRange {
        JointRange::new(bone, self.axis, self.min, self.max)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Ranges {
    parts: [Option<JointRange>; Part::COUNT],
    /// The least and the most that each joint of each finger bends.
    fingers: [[[Option<[f32; 2]>; 3]; 5]; 2],
    /// Joints that go by one rig's own names, the latest first.
    own: Vec<(BoneName, Limits)>,
}

impl Ranges {
    pub fn of(&self, part: Part) -> Option<&JointRange> {
        self.parts[part as usize].as_ref()
    }

    pub fn of_bone(&self, bone: &str) -> Option<&Limits> {
        self.own.iter().find(|own| own.0.is_own(bone)).map(|own| &own.1)
    }

    /// A finger's curl, kept to what the ranges of all its joints allow.
    pub fn clamp_curl(&self, side: Side, finger: Finger, curl: f32) -> f32 {
        let joints = self.fingers[side as usize][finger as usize].into_iter().zip(finger.fist());
        joints.fold(curl, |curl, (range, fist)| {
            range.map_or(curl, |[min, max]| curl.min(max / fist).max(min / fist))
        })
    }

    pub(super) fn extend(&mut self, joints: Vec<(BoneName, Limits)>) {
        for (name, limits) in joints {
            match name {
                BoneName::Standard(Landmark::Part(part)) => {
                    self.parts[part as usize] = Some(limits.along(part.axis()))
                }
                BoneName::Standard(Landmark::Finger(side, finger, joint)) => {
                    self.fingers[side as usize][finger as usize][joint] = Some([limits.min.y, limits.max.y]);
                }
                // These bones follow the parts on either side of them.
                BoneName::Standard(_) => {}
                BoneName::Own(_) => self.own.insert(0, (name, limits)),
            }
        }
    }
}

pub(super) fn read(file: Node) -> Result<Vec<(BoneName, Limits)>> {
    let mut joints = Vec::new();
    for node in file.object(&["joints"])?.need("joints")?.entries()? {
        let keys = node.object(&["hinge", "axis", "twist", "swing_a", "swing_b"])?;
        let hinge = keys.read("hinge", |node| node.numbers(-1e3..=1e3))?;
        let named = keys.choice("axis", &[("left", Vec3::X), ("forward", Vec3::Z), ("up", Vec3::Y)])?;
        let axis =
            hinge.map(|[left, forward, up]| Vec3::new(left, up, forward)).or(named).unwrap_or_default();
        let range = |key: &str| {
            let node = keys.need(key)?;
            let [min, max] = node.numbers(-180.0..=180.0)?.map(f32::to_radians);
            if min <= max { Ok([min, max]) } else { Err(node.expected("[minimum, maximum]")) }
        };
        let ranges = [range("twist")?, range("swing_a")?, range("swing_b")?];
        let [min, max] = [0, 1].map(|end| Vec3::from_array(ranges.map(|range| range[end])));
        let left = BoneName::new(node.key, Side::Left);
        let across =
            if let BoneName::Standard(Landmark::Part(part)) = left { axis.cross(part.axis()) } else { axis };
        if across.try_normalize().is_none() {
            return Err(node.fault(&format!(
                "\"{}\" needs a \"hinge\" or an \"axis\" that lies across the bone",
                node.key
            )));
        }
        let right = Some(BoneName::new(node.key, Side::Right)).filter(|right| *right != left);
        joints.push((left, Limits { axis, min, max }));
        // With `{s}` the entry is the left one's. About mirrored axes the swings stay, and the twist is reversed.
        let (axis, [min, max]) =
            (axis * Vec3::new(1.0, -1.0, -1.0), [(-max).with_y(min.y), (-min).with_y(max.y)]);
        joints.extend(
            right.map(|right| (right, Limits { axis, min: min.with_z(-max.z), max: max.with_z(-min.z) })),
        );
    }
    Ok(joints)
}
