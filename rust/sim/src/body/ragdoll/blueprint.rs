//! The description of a ragdoll, apart from any live one. It is made in passes: find the parts, fit
//! their hulls, share the mass, size the motors, and filter the pairs that touch.

use super::body_shapes::BodyShape;
use super::colliding_pairs::AtRest;
use super::profile::{PartProfile, Profile, ProfileMismatch};
use super::{chain_parts, humanoid_parts};
use crate::animation::BodyPose;
use crate::body::surface::BodySurface;
use crate::content::Content;
use crate::core::math::{Pose, Quat, Similarity, Vec3};
use crate::core::time_slicing::{WorkBudget, complete};
use crate::physics::drive::{JointAngles, JointRange, Spring};
use crate::physics::{Bounds, BoundsExt};
use crate::rig::{
    Humanoid, RigError, Skeleton, SkeletonPose, Skin, check_size, mass_for_height, round_inertia,
};
use crate::{Part, PartSet};
use rapier3d::prelude::{Aabb, MassProperties, SharedShape};
use std::sync::Arc;

/// The person for whom torque caps are stated: 70 kg by 1.8 m.
const REFERENCE_SIZE: f32 = 70.0 * REFERENCE_HEIGHT;

/// Frequencies are stated for this height. A smaller body topples faster, so its springs are quicker.
pub(crate) const REFERENCE_HEIGHT: f32 = 1.8;

/// Jointed neighbours' masses are kept within this ratio, or the solver cannot hold them together.
pub const MAX_MASS_RATIO: f32 = 10.0;

/// What is known of a part before its mass and its motor are.
#[derive(Clone)]
pub(crate) struct PartDraft {
    pub name: String,
    pub bone: usize,
    /// From the part's frame to its bone's.
    pub to_bone: Quat,
    pub parent: Option<Part>,
    /// Whether the rig has a bone for it, and whether it shares one with its parent.
    pub is_real: bool,
    pub is_locked: bool,
    pub hull: SharedShape,
    pub mass_share: f32,
    pub hertz: f32,
    pub damping_ratio: f32,
    /// For the reference person.
    pub max_torque: f32,
    /// The least radius of gyration of the whole body that the motor is sized for, as a share of the height.
    pub bearing: f32,
    /// `None` takes the range from the content files.
    pub range: Option<JointRange>,
    pub overrides: PartOverrides,
}

/// What a profile says of a part that fitting has no value for.
#[derive(Clone, Default)]
pub(crate) struct PartOverrides {
    pub ignores: PartSet,
    pub collides: PartSet,
    pub strength: Option<f32>,
    pub ends: Option<[JointAngles; 2]>,
    pub joint_rotation: Option<JointAngles>,
    /// The box round the hull as it was before it was reshaped.
    pub plain_bounds: Option<Aabb>,
}

#[derive(Clone)]
pub(crate) struct PartPlan {
    pub draft: PartDraft,
    /// The box round its hull.
    pub bounds: Aabb,
    pub mass: MassProperties,
    pub collides_with: PartSet,
    /// The motor between this part and its parent.
    pub spring: Spring,
    pub max_torque: f32,
    pub load: SubtreeInertia,
}

/// A part and all that hangs from it, about the part's joint and stretched out.
#[derive(Clone, Copy, Default)]
pub(crate) struct SubtreeInertia {
    pub inertia: f32,
    /// The sum of each mass times its distance.
    pub moment: f32,
    /// The distance to the farthest mass.
    pub reach: f32,
}

/// A rig that is not humanoid has parts too. Their [`Part`] values are then only slots.
#[derive(Clone)]
pub struct Blueprint {
    /// The rig's skeleton, with any stand-in bones after its own.
    pub skeleton: Skeleton,
    pub skin: Arc<Skin>,
    /// `None` unless it is humanoid.
    pub surface: Option<Arc<BodySurface>>,
    /// Or why the rig is not treated as one.
    pub humanoid: Result<Humanoid, RigError>,
    /// The skeleton's world scale when it was fitted.
    pub scale: f32,
    pub total_mass: f32,
    /// In metres.
    pub height: f32,
    /// What the profile says that does not apply.
    pub mismatches: Vec<ProfileMismatch>,
    /// The parts' shares of the mass as they were fitted or given, before they were balanced.
    pub(crate) asked_shares: Vec<f32>,
    /// The parts whose bones the profile has named.
    pub assigned: PartSet,
    /// The parts' bones and all that are above them, parents first. No other bone moves a part.
    pub(crate) frame_bones: Vec<usize>,
    /// Radians from the body at which its arms hang clear of it.
    pub(super) arm_clearance: f32,
    pub(super) body_shapes: Vec<BodyShape>,
    pub(super) parts: Vec<PartPlan>,
}

impl Blueprint {
    /// With no `total_mass`, that follows the height.
    pub fn new(
        skeleton: Skeleton,
        mesh: Arc<Skin>,
        scale: f32,
        total_mass: impl Into<Option<f32>>,
        profile: &Profile,
    ) -> Result<Self, RigError> {
        check_size(skeleton.bones().len(), mesh.vertex_count())?;
        let skin = &mesh.points()[..];
        let mut mismatches = Vec::new();
        let chosen = profile.chosen_bones(&skeleton, &mut mismatches);
        let humanoid = if profile.is_humanoid {
            Humanoid::fit(&skeleton, skin, &chosen)
        } else {
            Err(RigError::NotUpright)
        };
        let (skeleton, (mut drafts, height)) = match &humanoid {
            Ok(humanoid) => (humanoid.skeleton().clone(), humanoid_parts::draft(humanoid, skin, scale)),
            Err(RigError::NoLength(part)) => return Err(RigError::NoLength(*part)),
            Err(_) => (skeleton.clone(), chain_parts::draft(&skeleton, skin, scale)?),
        };
        let total_mass = total_mass.into().unwrap_or_else(|| mass_for_height(height));
        profile.override_drafts(&mut drafts, height, &mut mismatches);
        if matches!(humanoid, Err(RigError::Unmapped { .. })) {
            // Changes to a humanoid's parts apply again once its bones are assigned.
            mismatches.retain(
                |stray| !matches!(stray, ProfileMismatch::Part { part } if Part::from_name(part).is_some()),
            );
        }
        let asked_shares = drafts.iter().map(|draft| draft.mass_share).collect();
        balance_masses(&mut drafts);

        let at_rest = skeleton.rest_pose(Similarity { scale, ..Similarity::IDENTITY });
        let rest: Vec<Pose> = drafts.iter().map(|draft| frame(draft, &at_rest)).collect();
        let masses: Vec<MassProperties> = drafts
            .iter()
            .zip(Part::ALL)
            .map(|(draft, part)| {
                let is_link = if humanoid.is_ok() {
                    part.is_torso()
                } else {
                    drafts.iter().any(|other| other.parent == Some(part))
                };
                round_inertia(&draft.hull, draft.mass_share * total_mass, height, is_link)
            })
            .collect();
        let loads: Vec<SubtreeInertia> =
            (0..drafts.len()).map(|index| load(index, &drafts, &masses, &rest)).collect();
        let pairs =
            AtRest { drafts: drafts.iter().collect(), frames: &rest, height, is_humanoid: humanoid.is_ok() }
                .colliding_pairs();
        let surface = humanoid.as_ref().ok().map(|humanoid| {
            let hulls = Part::ALL.map(|part| drafts[part as usize].hull.clone());
            Arc::new(complete(BodySurface::new(
                humanoid,
                &mesh,
                hulls,
                scale,
                height,
                &mut WorkBudget::default(),
            )))
        });
        let plan = |(index, draft): (usize, PartDraft)| PartPlan {
            bounds: draft.hull.compute_local_aabb(),
            mass: masses[index],
            collides_with: pairs[index],
            spring: Spring::tuned(
                draft.hertz * (REFERENCE_HEIGHT / height).sqrt(),
                draft.damping_ratio,
                loads[index].inertia.max(total_mass * (draft.bearing * height).powi(2)),
            ),
            max_torque: draft.max_torque * total_mass * height / REFERENCE_SIZE,
            load: loads[index],
            draft,
        };
        let bears_a_part = |&bone: &usize| drafts.iter().any(|draft| skeleton.is_within(draft.bone, bone));
        let mut blueprint = Self {
            arm_clearance: 0.0,
            body_shapes: Vec::new(),
            frame_bones: skeleton.order().iter().copied().filter(bears_a_part).collect(),
            skeleton,
            skin: mesh,
            surface,
            humanoid,
            scale,
            total_mass,
            height,
            mismatches,
            asked_shares,
            assigned: Part::ALL.into_iter().filter(|&part| chosen[part as usize].is_some()).collect(),
            parts: drafts.into_iter().enumerate().map(plan).collect(),
        };
        blueprint.body_shapes = blueprint.find_body_shapes();
        blueprint.arm_clearance = blueprint.find_arm_clearance();
        Ok(blueprint)
    }

    /// Works out again which parts collide, after hulls have changed.
    pub(super) fn filter_pairs(&mut self) {
        let pairs = self.at_rest(&self.rest_frames()).colliding_pairs();
        for (plan, others) in self.parts.iter_mut().zip(pairs) {
            plan.collides_with = others;
        }
        self.arm_clearance = self.find_arm_clearance();
    }

    /// Every part, parents first.
    pub fn parts(&self) -> impl Iterator<Item = Part> + use<> {
        Part::ALL.into_iter().take(self.parts.len())
    }

    /// The parts that have a bone of their own, with their names and bones.
    pub fn named_parts(&self) -> impl Iterator<Item = (Part, &str, usize)> {
        self.parts()
            .zip(&self.parts)
            .filter(|(_, plan)| plan.draft.is_real)
            .map(|(part, plan)| (part, plan.draft.name.as_str(), plan.draft.bone))
    }

    pub fn find(&self, name: &str) -> Option<Part> {
        self.parts().find(|&part| self.name(part) == name)
    }

    pub fn name(&self, part: Part) -> &str {
        self.parts.get(part as usize).map_or("", |plan| &plan.draft.name)
    }

    /// Everything that was fitted, as a profile from which the same ragdoll can be made.
    pub fn profile(&self) -> Profile {
        let parts = self.named_parts().map(|(part, _, bone)| {
            let plan = self.part(part);
            let lists =
                [PartSet::ALL.without(plan.collides_with), plan.draft.overrides.collides].map(|set| {
                    let others = self.named_parts().filter(|other| other.0 != part && set.contains(other.0));
                    others.map(|other| other.1.to_owned()).collect()
                });
            PartProfile::describe(&plan.draft, &self.skeleton.bones()[bone].name, self.height, lists)
        });
        Profile { is_humanoid: self.humanoid.is_ok(), parts: parts.collect() }
    }

    /// Whether the same bones are joined in the same way, so that a live ragdoll can change to `other`.
    pub fn has_the_frame_of(&self, other: &Self) -> bool {
        let joint = |plan: &PartPlan| (plan.draft.bone, plan.draft.parent, plan.draft.to_bone);
        self.scale == other.scale
            && self.skeleton.bones().len() == other.skeleton.bones().len()
            && self.parts.iter().map(joint).eq(other.parts.iter().map(joint))
    }

    pub fn parent(&self, part: Part) -> Option<Part> {
        self.part(part).draft.parent
    }

    pub fn has(&self, part: Part) -> bool {
        (part as usize) < self.parts.len()
    }

    /// The parts at rest, with the skeleton at the origin.
    pub(crate) fn rest_frames(&self) -> [Pose; Part::COUNT] {
        self.frames(&self.skeleton.rest_pose(Similarity { scale: self.scale, ..Similarity::IDENTITY }))
    }

    /// In kilograms.
    pub fn mass(&self, part: Part) -> f32 {
        self.part(part).mass.mass()
    }

    pub fn collides(&self, part: Part, other: Part) -> bool {
        self.part(part).collides_with.contains(other)
    }

    /// Whether the pair would collide if the profile said nothing of it.
    pub(crate) fn is_apart_at_rest(&self, pair: [Part; 2]) -> bool {
        self.at_rest(&self.rest_frames()).are_apart(pair)
    }

    fn at_rest<'a>(&'a self, frames: &'a [Pose]) -> AtRest<'a> {
        let drafts = self.parts.iter().map(|plan| &plan.draft).collect();
        AtRest { drafts, frames, height: self.height, is_humanoid: self.humanoid.is_ok() }
    }

    /// The range of the joint above a part: the content's, with the profile's changes. A locked joint has none.
    pub fn range(&self, part: Part, content: &Content) -> Option<JointRange> {
        let (range, overrides) = (self.plain_range(part, content)?, &self.part(part).draft.overrides);
        let range = overrides.ends.map_or(range, |[min, max]| range.between(min, max));
        Some(overrides.joint_rotation.map_or(range, |angles| range.turned(angles)))
    }

    /// Without those changes.
    pub(crate) fn plain_range(&self, part: Part, content: &Content) -> Option<JointRange> {
        let draft = &self.part(part).draft;
        let by_bone = || {
            let limits = content.ranges.of_bone(&self.skeleton.bones()[draft.bone].name)?;
            Some(limits.along(part.axis()))
        };
        draft
            .range
            .or_else(by_bone)
            .or(content.range(part).copied())
            .filter(|_| !draft.is_locked && draft.parent.is_some())
    }

    pub(crate) fn part(&self, part: Part) -> &PartPlan {
        &self.parts[part as usize]
    }

    /// Only the parts' bones and those above them need be up to date in `pose`.
    pub(crate) fn body_pose(&self, pose: &SkeletonPose) -> BodyPose {
        match &self.humanoid {
            Ok(humanoid) => BodyPose::read(humanoid, pose),
            Err(_) => BodyPose::new(pose.root.pose, self.frames(pose)),
        }
    }

    /// Each part's frame in `pose`. Unused slots are at the origin.
    pub(crate) fn frames(&self, pose: &SkeletonPose) -> [Pose; Part::COUNT] {
        Part::ALL
            .map(|part| self.parts.get(part as usize).map_or(Pose::IDENTITY, |plan| frame(&plan.draft, pose)))
    }

    pub(crate) fn centre_of_mass(&self, frames: &[Pose; Part::COUNT]) -> Vec3 {
        self.parts
            .iter()
            .zip(frames)
            .map(|(plan, frame)| *frame * plan.mass.local_com * plan.mass.mass())
            .sum::<Vec3>()
            / self.total_mass
    }

    /// A box round the parts.
    pub(crate) fn bounds(&self, frames: &[Pose; Part::COUNT]) -> Bounds {
        let boxes = self.parts.iter().zip(frames).map(|(plan, frame)| plan.bounds.transform_by(frame));
        Bounds::around_all(boxes)
    }

    /// The height of the body's lowest point.
    pub(crate) fn lowest(&self, frames: &[Pose; Part::COUNT]) -> f32 {
        self.parts
            .iter()
            .zip(frames)
            .map(|(plan, frame)| plan.draft.hull.compute_aabb(frame).mins.y)
            .fold(f32::MAX, f32::min)
    }
}

fn frame(draft: &PartDraft, pose: &SkeletonPose) -> Pose {
    let bone = pose.global(draft.bone).pose;
    Pose::from_parts(bone.translation, (bone.rotation * draft.to_bone.inverse()).normalize())
}

/// Raises any part that is too light for a neighbour, and makes the shares sum to one.
fn balance_masses(drafts: &mut [PartDraft]) {
    for _ in 0..drafts.len() {
        for child in 0..drafts.len() {
            let Some(parent) = drafts[child].parent.map(|parent| parent as usize) else { continue };
            let least = drafts[child].mass_share.max(drafts[parent].mass_share) / MAX_MASS_RATIO;
            [child, parent]
                .into_iter()
                .for_each(|index| drafts[index].mass_share = drafts[index].mass_share.max(least));
        }
    }
    let sum: f32 = drafts.iter().map(|draft| draft.mass_share).sum();
    drafts.iter_mut().for_each(|draft| draft.mass_share /= sum);
}

fn load(index: usize, drafts: &[PartDraft], masses: &[MassProperties], rest: &[Pose]) -> SubtreeInertia {
    let hangs = |other: &usize| {
        std::iter::successors(Some(*other), |&at| drafts[at].parent.map(|parent| parent as usize))
            .any(|above| above == index)
    };
    (0..drafts.len()).filter(hangs).fold(SubtreeInertia::default(), |load, other| {
        let mass = &masses[other];
        let arm = (rest[other] * mass.local_com).distance(rest[index].translation);
        SubtreeInertia {
            inertia: load.inertia + mass.principal_inertia().x + mass.mass() * arm * arm,
            moment: load.moment + mass.mass() * arm,
            reach: load.reach.max(arm),
        }
    })
}
