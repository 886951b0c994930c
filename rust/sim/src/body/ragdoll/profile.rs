//! What a user may say about a ragdoll's parts. Whatever is left out is fitted.

use super::blueprint::{PartDraft, REFERENCE_HEIGHT};
use crate::core::math::{Quat, Vec3, sphere};
use crate::physics::RoundedHull;
use crate::physics::drive::JointAngles;
use crate::rig::{PartBones, Skeleton};
use crate::{Part, PartSet};
use glam::EulerRot;
use rapier3d::prelude::SharedShape;
use std::fmt;
use std::ops::Range;

/// A hull is scaled by no less and no more than this.
pub const HULL_SCALES: Range<f32> = 0.05..10.0;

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
    pub reshaping: Reshaping,
    pub mass_share: f32,
    /// Scales the motor.
    pub strength: Option<f32>,
    pub hertz: f32,
    pub damping_ratio: f32,
    /// For a body of 70 kg and 1.8 m. It scales with both.
    pub max_torque: f32,
    /// The least and the greatest angles, in place of those of the content files.
    pub range: Option<[JointAngles; 2]>,
    /// See [`JointRange::turned`](crate::physics::drive::JointRange::turned).
    pub joint_rotation: JointAngles,
    /// The parts that it does not collide with, and those that it does although they touch it at rest.
    pub ignores: Vec<String>,
    pub collides: Vec<String>,
}

/// Changes to a hull, about its middle. They still apply once it has been fitted to another mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reshaping {
    /// In the part's space, and in metres on a body of 1.8 m.
    pub offset: Vec3,
    pub scale: Vec3,
    /// Euler angles, in Godot's order.
    pub rotation: Vec3,
}

/// Something in a profile that the skeleton has no place for. Its `Display` text is what the user reads.
#[derive(Clone, Debug, PartialEq)]
pub enum ProfileMismatch {
    Bone { part: String, bone: String },
    Part { part: String },
    Pair { part: String, other: String },
}

impl fmt::Display for ProfileMismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bone { part, bone } => write!(
                f,
                "its profile gives {part} the bone \"{bone}\", which the skeleton lacks, so that bone is guessed. \
                 Correct or clear the name."
            ),
            Self::Part { part } => write!(
                f,
                "its profile changes \"{part}\", which is not a part of this rig, so those changes do not apply. \
                 Correct that entry's part, or remove the entry."
            ),
            Self::Pair { part, other } => write!(
                f,
                "its profile says whether {part} collides with \"{other}\", which is not a part of this rig. \
                 Correct or remove that name."
            ),
        }
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self { is_humanoid: true, parts: Vec::new() }
    }
}

impl Default for Reshaping {
    fn default() -> Self {
        Self { offset: Vec3::ZERO, scale: Vec3::ONE, rotation: Vec3::ZERO }
    }
}

impl Reshaping {
    pub fn turn(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.rotation.y, self.rotation.x, self.rotation.z)
    }

    /// `None` if it changes nothing, or leaves no solid.
    fn apply(&self, draft: &PartDraft, height: f32) -> Option<SharedShape> {
        /// For a hull that is no polyhedron.
        const SAMPLES: usize = 48;
        if *self == Self::default() || !(self.offset + self.scale + self.rotation).is_finite() {
            return None;
        }
        let (points, rounding) = match RoundedHull::of(&draft.hull) {
            Some(hull) => (hull.corners().to_vec(), hull.radius),
            None => {
                let hull = draft.hull.as_support_map()?;
                (sphere(SAMPLES).map(|way| hull.local_support_point(way)).collect(), 1e-3 * height)
            }
        };
        let (bounds, scale) = (
            draft.hull.compute_local_aabb(),
            self.scale.map(|axis| axis.clamp(HULL_SCALES.start, HULL_SCALES.end)),
        );
        // The points take up what the rounding does not, so that the whole hull grows by `scale`.
        let (half, border) = (bounds.half_extents(), rounding * scale.min_element().min(1.0));
        let stretch = (half * scale - border) / (half - rounding).max(Vec3::splat(1e-5));
        let centre =
            bounds.center() + self.offset.clamp_length_max(REFERENCE_HEIGHT) * height / REFERENCE_HEIGHT;
        let moved: Vec<Vec3> = points
            .iter()
            .map(|point| centre + self.turn() * ((*point - bounds.center()) * stretch))
            .collect();
        RoundedHull::around(&moved, border)
    }
}

impl Profile {
    pub(super) fn chosen_bones(
        &self,
        skeleton: &Skeleton,
        mismatches: &mut Vec<ProfileMismatch>,
    ) -> PartBones {
        let mut chosen = [None; Part::COUNT];
        for entry in self.parts.iter().filter(|entry| self.is_humanoid && !entry.bone.is_empty()) {
            match (Part::from_name(&entry.name), skeleton.find(&entry.bone)) {
                (Some(part), Some(bone)) => chosen[part as usize] = Some(bone),
                (Some(_), None) => mismatches
                    .push(ProfileMismatch::Bone { part: entry.name.clone(), bone: entry.bone.clone() }),
                (None, _) => {}
            }
        }
        chosen
    }

    pub(super) fn override_drafts(
        &self,
        drafts: &mut [PartDraft],
        height: f32,
        mismatches: &mut Vec<ProfileMismatch>,
    ) {
        let names: Vec<String> = drafts.iter().map(|draft| draft.name.clone()).collect();
        let find = |name: &String| names.iter().position(|own| own == name).map(|index| Part::ALL[index]);
        for entry in &self.parts {
            let Some(part) = find(&entry.name) else {
                // A bone may be assigned while the rig still lacks the others that would make it humanoid.
                let bone =
                    if Part::from_name(&entry.name).is_some() { entry.bone.clone() } else { String::new() };
                if *entry != (PartProfile { bone, ..PartProfile::named(&entry.name) }) {
                    mismatches.push(ProfileMismatch::Part { part: entry.name.clone() });
                }
                continue;
            };
            let unknown = entry.ignores.iter().chain(&entry.collides).filter(|other| find(other).is_none());
            mismatches.extend(
                unknown.map(|other| ProfileMismatch::Pair { part: entry.name.clone(), other: other.clone() }),
            );
            let [ignores, collides] = [&entry.ignores, &entry.collides]
                .map(|list| list.iter().filter_map(find).collect::<PartSet>());
            let draft = &mut drafts[part as usize];
            (draft.overrides.ignores, draft.overrides.collides) = (ignores, collides);
            entry.override_draft(draft, height);
        }
    }
}

impl PartProfile {
    /// An entry that leaves everything to be fitted.
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub(super) fn override_draft(&self, draft: &mut PartDraft, height: f32) {
        let given = |value: f32, most: f32, fitted: f32| if value > 0.0 { value.min(most) } else { fitted };
        draft.mass_share = given(self.mass_share, 1e3, draft.mass_share);
        draft.hertz = given(self.hertz, 100.0, draft.hertz);
        draft.damping_ratio = given(self.damping_ratio, 100.0, draft.damping_ratio);
        draft.max_torque = given(self.max_torque, 1e5, draft.max_torque);
        let points: Vec<Vec3> =
            self.hull.iter().filter(|point| point.length() < 10.0).map(|point| *point * height).collect();
        if let Some(hull) = (points.len() > 3)
            .then(|| RoundedHull::around(&points, given(self.rounding, 1.0, 1e-3) * height))
            .flatten()
        {
            draft.hull = hull;
        }
        if let Some(hull) = self.reshaping.apply(draft, height) {
            draft.overrides.plain_bounds = Some(draft.hull.compute_local_aabb());
            draft.hull = hull;
        }
        let ends = self.range.filter(|[min, max]| (*min + *max).is_finite());
        draft.overrides.ends = ends.map(|[min, max]| [min.min(max), max.max(min)]);
        draft.overrides.joint_rotation =
            Some(self.joint_rotation).filter(|turn| turn.is_finite() && *turn != Vec3::ZERO);
        draft.overrides.strength =
            self.strength.filter(|strength| *strength >= 0.0).map(|strength| strength.min(10.0));
    }

    pub(super) fn describe(
        draft: &PartDraft,
        bone: &str,
        height: f32,
        [ignores, collides]: [Vec<String>; 2],
    ) -> Self {
        let hull = RoundedHull::of(&draft.hull);
        Self {
            name: draft.name.clone(),
            bone: bone.to_owned(),
            hull: hull.iter().flat_map(|hull| hull.corners()).map(|point| *point / height).collect(),
            rounding: hull.map_or(0.0, |hull| hull.radius / height),
            reshaping: Reshaping::default(),
            mass_share: draft.mass_share,
            strength: draft.overrides.strength,
            hertz: draft.hertz,
            damping_ratio: draft.damping_ratio,
            max_torque: draft.max_torque,
            range: draft.overrides.ends.or(draft.range.map(|range| [range.min, range.max])),
            joint_rotation: draft.overrides.joint_rotation.unwrap_or_default(),
            ignores,
            collides,
        }
    }
}
