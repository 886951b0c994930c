//! What a user may say about a ragdoll's parts. Whatever is left out is fitted.

use super::blueprint::Draft;
use crate::Part;
use crate::drive::{JointAngles, JointRange};
use crate::math::Vec3;
use crate::rig::{PartBones, RigError, Skeleton, hinge};
use rapier3d::prelude::SharedShape;

#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// False makes a ragdoll of the bone chains, whatever they look like.
    pub is_humanoid: bool,
    pub parts: Vec<PartProfile>,
}

/// A number that is not above zero, and an empty text or list, is fitted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PartProfile {
    pub name: String,
    pub bone: String,
    /// The hull is these points' convex hull, grown by `rounding`. Both are in the part's space and in
    /// units of the body's height, so they hold at any scale.
    pub hull: Vec<Vec3>,
    pub rounding: f32,
    pub mass_share: f32,
    pub hertz: f32,
    pub damping_ratio: f32,
    /// For a body of 70 kg and 1.8 m. It scales with both.
    pub max_torque: f32,
    /// The least and the greatest angles, in place of those of the content files.
    pub range: Option<[JointAngles; 2]>,
    /// The parts that it does not collide with.
    pub ignores: Vec<String>,
}

impl Default for Profile {
    fn default() -> Self {
        Self { is_humanoid: true, parts: Vec::new() }
    }
}

impl Profile {
    pub(super) fn chosen_bones(&self, skeleton: &Skeleton) -> Result<PartBones, RigError> {
        let mut chosen = [None; Part::COUNT];
        for entry in self.parts.iter().filter(|entry| self.is_humanoid && !entry.bone.is_empty()) {
            let bone = skeleton.bones().iter().position(|bone| bone.name == entry.bone);
            if let Some(part) = Part::from_name(&entry.name) {
                chosen[part as usize] =
                    Some(bone.ok_or_else(|| RigError::UnknownBone { part, bone: entry.bone.clone() })?);
            }
        }
        Ok(chosen)
    }

    pub(super) fn override_drafts(&self, drafts: &mut [Draft], height: f32, is_humanoid: bool) {
        for entry in &self.parts {
            let find = |name: &String| {
                drafts.iter().position(|draft| draft.name == *name).map(|index| Part::ALL[index])
            };
            let (Some(part), ignores) = (find(&entry.name), entry.ignores.iter().filter_map(find).collect())
            else {
                continue;
            };
            let draft = &mut drafts[part as usize];
            let given =
                |value: f32, most: f32, fitted: f32| if value > 0.0 { value.min(most) } else { fitted };
            draft.mass_share = given(entry.mass_share, 1e3, draft.mass_share);
            draft.hertz = given(entry.hertz, 100.0, draft.hertz);
            draft.damping_ratio = given(entry.damping_ratio, 100.0, draft.damping_ratio);
            draft.max_torque = given(entry.max_torque, 1e5, draft.max_torque);
            draft.ignores = Some(ignores).filter(|_| !entry.ignores.is_empty());
            let points: Vec<Vec3> = entry
                .hull
                .iter()
                .filter(|point| point.length() < 10.0)
                .map(|point| *point * height)
                .collect();
            if let Some(hull) = (points.len() > 3)
                .then(|| SharedShape::round_convex_hull(&points, given(entry.rounding, 1.0, 1e-3) * height))
                .flatten()
            {
                draft.hull = hull;
            }
            if let Some([min, max]) = entry.range.filter(|[min, max]| (*min + *max).is_finite()) {
                let (min, max) = (min.min(max), max.max(min));
                let main_axis = if part.is_arm() && part.side().is_some_and(|side| part != side.arm()[1]) {
                    Vec3::Z
                } else {
                    hinge(part)
                };
                draft.range = if is_humanoid {
                    Some(JointRange::new(part.axis(), main_axis, min, max))
                } else {
                    draft.range.map(|range| range.between(min, max))
                };
            }
        }
    }
}

impl PartProfile {
    pub(super) fn describe(draft: &Draft, bone: &str, height: f32, ignores: Vec<String>) -> Self {
        let hull = draft.hull.as_round_convex_polyhedron();
        Self {
            name: draft.name.clone(),
            bone: bone.to_owned(),
            hull: hull
                .iter()
                .flat_map(|hull| hull.inner_shape.points())
                .map(|point| *point / height)
                .collect(),
            rounding: hull.map_or(0.0, |hull| hull.border_radius / height),
            mass_share: draft.mass_share,
            hertz: draft.hertz,
            damping_ratio: draft.damping_ratio,
            max_torque: draft.max_torque,
            range: draft.range.map(|range| [range.min, range.max]),
            ignores,
        }
    }
}
