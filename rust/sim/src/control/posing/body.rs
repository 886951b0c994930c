//! A body's pose, worked out on its 16 parts alone, so that a planner can try many.

use crate::animation::ik::LegIk;
use crate::animation::{BodyPose, Frames, turn_subtree};
use crate::body::ragdoll::{Blueprint, FloorPose, heading};
use crate::content::Content;
use crate::core::math::{Pose, Quat, Vec3, flat, smoothstep};
use crate::physics::drive::WidenedRange;
use crate::{Part, PartSet, Side};
use std::cell::OnceCell;

/// The shares of a bend, a curl, a sway and a twist that the hips, the spine and the chest take.
pub(super) const BEND_SHARES: [f32; 3] = [0.6, 0.22, 0.18];
pub(super) const CURL_SHARES: [f32; 3] = [0.0, 0.45, 0.55];
pub(super) const SWAY_SHARES: [f32; 3] = [0.2, 0.42, 0.38];
const TWIST_SHARES: [f32; 3] = [0.4, 0.28, 0.32];

/// A little less than the joints allow, in radians: the hip, the knee, and the shin over a flat foot.
const MAX_HIP: f32 = 1.92;
const MAX_KNEE: f32 = 2.45;
const MAX_SHIN_TILT: f32 = 0.45;

/// Hips that sink by this share of the leg's length may near the end of their range.
const DEEP_DROP: f32 = 0.1;

/// Radians that hanging arms are held off the sides.
const ARMS_APART: f32 = 0.25;

/// Radians that the heels rise on tiptoe, and when kneeling.
const TIPTOE_PITCH: f32 = 0.42;
const KNEELING_PITCH: f32 = 1.4;

/// How the trunk departs from the clip. Angles are forward, to the left and turning left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Trunk {
    /// How far the hips sink. Below zero it rises on tiptoe.
    pub drop: f32,
    /// From 0, on its feet, through a squat, to 1, on its knees. Then `sit` takes it back onto its heels.
    pub kneel: f32,
    pub sit: f32,
    pub bend: f32,
    /// A further bend, of the back alone.
    pub curl: f32,
    pub sway: f32,
    pub twist: f32,
    /// The hips take as much of the bend as they can, over straight legs.
    pub hinges: bool,
    /// Moves the hips off their balance, in the place's space.
    pub shift: Vec3,
}

impl Trunk {
    pub fn scaled(self, weight: f32) -> Self {
        // The trunk waits for the knees to be down.
        let late = if self.kneel > 0.0 { weight * weight } else { weight };
        Self {
            drop: self.drop * weight,
            kneel: self.kneel * weight,
            bend: self.bend * late,
            curl: self.curl * late,
            sway: self.sway * late,
            twist: self.twist * late,
            shift: self.shift * weight,
            ..self
        }
    }

    /// The least time in which a body of ordinary size gets into it, in seconds.
    pub fn time(&self) -> f32 {
        (2.0 * self.kneel).max(0.5 + 1.8 * self.drop.abs()).max(0.4 + 0.8 * self.bend)
    }
}

#[derive(Clone)]
pub(crate) struct PlanningBody<'a> {
    pub blueprint: &'a Blueprint,
    /// As the clip has it.
    pub base: Frames,
    pub place: FloorPose,
    content: Option<&'a Content>,
    /// The rotations that the ranges give way to, and each range once it has been needed.
    joints: [Quat; Part::COUNT],
    ranges: [OnceCell<Option<WidenedRange>>; Part::COUNT],
    legs: OnceCell<[LegIk; 2]>,
}

fn pelvis(frames: &Frames) -> Vec3 {
    frames[Part::LeftUpperLeg as usize].translation.midpoint(frames[Part::RightUpperLeg as usize].translation)
}

impl<'a> PlanningBody<'a> {
    /// With no `content`, no joint is limited.
    pub fn new(blueprint: &'a Blueprint, base: Frames, content: Option<&'a Content>) -> Self {
        let joints = Part::ALL.map(|part| {
            base[part.parent().unwrap_or(part) as usize].rotation.inverse() * base[part as usize].rotation
        });
        Self {
            blueprint,
            base,
            place: blueprint.place(&base),
            content,
            joints,
            ranges: Default::default(),
            legs: OnceCell::new(),
        }
    }

    /// Whether the feet are side by side.
    pub fn is_square(&self) -> bool {
        let soles = Side::BOTH.map(|side| self.blueprint.sole(side, self.base[side.foot() as usize]).centre);
        let apart = self.place.rotation().inverse() * (soles[0] - soles[1]) / self.blueprint.leg_length();
        apart.z.abs() < 0.12 && apart.x < 0.38
    }

    /// The same, once it has stepped so that they are.
    pub fn squared(&self) -> Self {
        let (mut squared, soles) = (self.clone(), self.blueprint.square_soles(&self.base));
        let feet = Side::BOTH.map(|side| {
            let foot = self.base[side.foot() as usize];
            self.blueprint.sole(side, foot).move_to(self.place.then(soles[side as usize])) * foot
        });
        let rise = self.blueprint.rise_over(&self.base, feet.map(|foot| foot.translation));
        squared.base = self.base.map(|frame| frame.append_translation(Vec3::Y * rise));
        Side::BOTH.into_iter().zip(feet).for_each(|(side, foot)| self.plant(&mut squared.base, side, foot));
        squared
    }

    /// The turn that brings down an arm which the rig's rest pose holds out, since it plays no clip.
    pub fn lowering(&self, side: Side) -> Vec3 {
        let (Some(surface), facing) = (&self.blueprint.surface, self.place.rotation()) else {
            return Vec3::ZERO;
        };
        let joint =
            |of: &dyn Fn(Part) -> Pose, part: Part| of(Part::Chest).rotation.inverse() * of(part).rotation;
        let at_rest = |part: Part| surface.humanoid.part_pose(surface.humanoid.rest(), part);
        let is_at_rest = side.arm().into_iter().all(|part| {
            joint(&at_rest, part).angle_between(joint(&|part| self.base[part as usize], part)) < 0.15
        });
        let along = facing.inverse() * self.base[side.arm()[0] as usize].rotation * side.hand().axis();
        let angle = (along.x * side.sign()).atan2(-along.y) - ARMS_APART;
        facing * Vec3::NEG_Z * side.sign() * if is_at_rest { angle.max(0.0) } else { 0.0 }
    }

    /// The same with such arms brought down.
    pub fn relaxed(mut self) -> Self {
        for side in Side::BOTH {
            let turn = self.lowering(side);
            turn_arm(&mut self.base, side, turn);
        }
        self
    }

    /// The turn that lets an arm hang straight down from a trunk that bends.
    pub fn hanging(&self, trunk: &Trunk) -> Vec3 {
        self.place.rotation() * Vec3::NEG_X * 0.8 * trunk.bend
    }

    pub fn tiptoe_height(&self) -> f32 {
        self.blueprint.part(Part::LeftFoot).bounds.maxs.z * TIPTOE_PITCH.sin()
    }

    /// Turns a part toward `rotation` as far as its joint allows. Gives the radians to spare, negative if it was stopped.
    pub fn allow(&self, part: Part, parent: Quat, rotation: Quat) -> (Quat, f32) {
        let range = self.ranges[part as usize].get_or_init(|| {
            Some(self.blueprint.range(part, self.content?)?.admitting(self.joints[part as usize]))
        });
        range.map_or((rotation, 1.0), |range| {
            let (joint, spare) = range.clamp(parent.inverse() * rotation);
            (parent * joint, spare)
        })
    }

    pub fn turn_head(&self, frames: &mut Frames, rotation: Quat) {
        frames[Part::Head as usize].rotation =
            self.allow(Part::Head, frames[Part::Chest as usize].rotation, rotation).0;
    }

    pub fn pose(&self, trunk: &Trunk) -> Frames {
        if *trunk == Trunk::default() {
            return self.base;
        }
        /// A hip keeps this many radians from the end of its range.
        const HIP_MARGIN: f32 = 0.04;
        /// The thighs follow the hips a little, so the back has to take this multiple of their excess.
        const RELIEF_FACTOR: f32 = 1.15;
        let posed = self.pose_sparing_hips(trunk, 0.0);
        let spare = |side: Side| {
            let (thigh, hips) = (side.leg()[0], posed[Part::Hips as usize].rotation);
            self.allow(thigh, hips, posed[thigh as usize].rotation).1
        };
        // A squat folds the hips further than its bend alone, the more so as the hips go back.
        let is_deep = trunk.drop > DEEP_DROP * self.blueprint.leg_length() || trunk.kneel > 0.0;
        let excess = if is_deep { HIP_MARGIN - spare(Side::Left).min(spare(Side::Right)) } else { 0.0 };
        if excess > 0.0 { self.pose_sparing_hips(trunk, excess * RELIEF_FACTOR) } else { posed }
    }

    /// The back takes `relief` radians of bend from the hips.
    fn pose_sparing_hips(&self, trunk: &Trunk, relief: f32) -> Frames {
        let (facing, leg) = (self.place.rotation(), self.blueprint.leg_length());
        let feet = Side::BOTH.map(|side| self.base[side.foot() as usize]);
        let mut hips = pelvis(&self.base) - Vec3::Y * trunk.drop.max(-self.tiptoe_height());
        let (mut bend, mut heels) =
            (trunk.bend, (-trunk.drop / self.tiptoe_height()).clamp(0.0, 1.0) * TIPTOE_PITCH);
        let knee = 2.0 * ((hips.y - feet[0].translation.y) / leg).clamp(0.0, 1.0).acos();
        let mut thigh = knee / 2.0 + if trunk.hinges { 0.0 } else { 0.1 };
        if trunk.kneel > 0.0 {
            let kneeling;
            (kneeling, thigh, heels) = self.kneel(trunk);
            hips = hips.lerp(kneeling, smoothstep(0.0, 0.25, trunk.kneel));
            bend += 0.2 * (std::f32::consts::PI * trunk.kneel).sin().max(0.0);
        }
        let at_hips = (bend * if trunk.hinges { 0.75 } else { BEND_SHARES[0] })
            .min((MAX_HIP - thigh).max(0.0))
            - relief;
        let frames = self.turned(trunk, bend, at_hips);

        // The hips go back as the trunk goes forward, so that the weight stays over the feet, or over the toes.
        let toes = facing * Vec3::Z * 0.4 * self.blueprint.part(Part::LeftFoot).bounds.maxs.z;
        let mut posed = frames;
        for pass in 0..if trunk.kneel > 0.0 { 1 } else { 3 } {
            if pass > 0 {
                let over = self.place.centre + toes * (heels / TIPTOE_PITCH).min(1.0) + facing * trunk.shift;
                hips += flat(over - self.blueprint.centre_of_mass(&posed)) * 1.15;
            }
            let lifted = Side::BOTH.map(|side| self.lift_heel(side, feet[side as usize], heels));
            let mut offset = hips - pelvis(&frames);
            for (side, foot) in Side::BOTH.into_iter().zip(lifted) {
                let hip = frames[side.leg()[0] as usize].translation + offset - foot.translation;
                let reach = self.base[side.leg()[0] as usize]
                    .translation
                    .distance(feet[side as usize].translation)
                    .max(0.99 * leg);
                offset.y -= (hip.y - (reach * reach - flat(hip).length_squared()).max(0.0).sqrt()).max(0.0);
            }
            posed = frames.map(|frame| frame.append_translation(offset));
            Side::BOTH.into_iter().zip(lifted).for_each(|(side, foot)| self.plant(&mut posed, side, foot));
            if trunk.drop > 0.0 {
                let tilt = |side: Side, of: &Frames| {
                    (of[side.leg()[1] as usize].rotation * Vec3::Y).dot(facing * Vec3::Z).asin()
                };
                let over =
                    Side::BOTH.map(|side| tilt(side, &posed) - tilt(side, &self.base).max(MAX_SHIN_TILT));
                heels = over[0].max(over[1]).max(0.0);
            }
        }
        posed
    }

    /// For a body that sits: the trunk turns about the pelvis, and the legs stay where they are.
    pub fn turn_trunk(&self, trunk: &Trunk) -> Frames {
        let mut frames = self.turned(trunk, trunk.bend, trunk.bend * BEND_SHARES[0]);
        PartSet::LEGS.iter().for_each(|part| frames[part as usize] = self.base[part as usize]);
        frames
    }

    /// With the trunk turned, and all else along with it. The hips take `at_hips` of the `bend`.
    fn turned(&self, trunk: &Trunk, bend: f32, at_hips: f32) -> Frames {
        let mut frames = self.base;
        let bends = [at_hips, (bend - at_hips) * 0.55, (bend - at_hips) * 0.45];
        for (index, part) in Part::TORSO.into_iter().enumerate() {
            let turn = Vec3::new(
                bends[index] + trunk.curl * CURL_SHARES[index],
                trunk.twist * TWIST_SHARES[index],
                -trunk.sway * SWAY_SHARES[index],
            );
            let own = frames[part as usize];
            let wanted = Quat::from_scaled_axis(self.place.rotation() * turn) * own.rotation;
            let (allowed, pivot) = match part.parent() {
                Some(parent) => {
                    (self.allow(part, frames[parent as usize].rotation, wanted).0, own.translation)
                }
                None => (wanted, pelvis(&frames)),
            };
            turn_subtree(&mut frames, part, allowed * own.rotation.inverse(), pivot);
        }
        frames
    }

    /// Where the pelvis is, how far the thighs point forward, and how far the heels have risen.
    fn kneel(&self, trunk: &Trunk) -> (Vec3, f32, f32) {
        let at = |part: Part| self.base[part as usize].translation;
        let [upper, lower] = [Part::LeftUpperLeg, Part::LeftLowerLeg]
            .map(|part| at(part).distance(at(part.next().unwrap_or(part))));
        let ankle = |heels: f32| {
            let [left, right] =
                Side::BOTH.map(|side| self.lift_heel(side, self.base[side.foot() as usize], heels));
            left.translation.midpoint(right.translation)
        };
        let floor = ankle(0.0).y + self.blueprint.part(Part::LeftFoot).bounds.mins.y;
        let kneecap = 0.9
            * self
                .blueprint
                .part(Part::LeftLowerLeg)
                .bounds
                .maxs
                .z
                .max(self.blueprint.part(Part::LeftUpperLeg).bounds.maxs.z * 0.7);
        let down = ((floor + kneecap - ankle(KNEELING_PITCH).y) / lower).clamp(-0.6, 0.5).acos();
        let (squat, rock) = (smoothstep(0.0, 0.55, trunk.kneel), smoothstep(0.45, 0.9, trunk.kneel));
        let shin = 0.95 * squat + (down - 0.95) * rock;
        let last = down + 0.08 + trunk.sit * (MAX_KNEE - down - 0.08);
        let knee =
            2.15 * squat + (MAX_KNEE - 2.15) * rock + (last - MAX_KNEE) * smoothstep(0.7, 1.0, trunk.kneel);
        let heels = (shin - MAX_SHIN_TILT).clamp(0.0, KNEELING_PITCH);
        let bone = |angle: f32| self.place.rotation() * Vec3::new(0.0, angle.cos(), angle.sin());
        (ankle(heels) + bone(shin) * lower + bone(shin - knee) * upper, knee - shin, heels)
    }

    fn lift_heel(&self, side: Side, foot: Pose, pitch: f32) -> Pose {
        let bounds = self.blueprint.part(side.foot()).bounds;
        let toes = foot * Vec3::new(bounds.center().x, bounds.mins.y, 0.95 * bounds.maxs.z);
        let turn = Quat::from_axis_angle(foot.rotation * Vec3::X, pitch);
        Pose::from_parts(toes - turn * toes, turn) * foot
    }

    fn plant(&self, frames: &mut Frames, side: Side, foot: Pose) {
        let legs =
            self.legs.get_or_init(|| Side::BOTH.map(|side| LegIk::new(&self.base, side, PartSet::default())));
        legs[side as usize].plant(frames, foot, knee_pole(foot, frames[Part::Hips as usize]));
    }

    /// Gives a pose the trunk, the head and the feet of `frames`. The knees turn to their own way by `weight`.
    pub fn write(&self, frames: &Frames, target: &mut BodyPose, weight: f32) {
        if frames[..Part::Head as usize] != self.base[..Part::Head as usize] {
            let poles = Side::BOTH.map(|side| target.pole(side.leg()));
            Part::TORSO
                .into_iter()
                .for_each(|part| target.set_rotation(part, frames[part as usize].rotation));
            target.move_hips(frames[Part::Hips as usize].translation - target.position(Part::Hips));
            for (side, pole) in Side::BOTH.into_iter().zip(poles) {
                let foot = frames[side.foot() as usize];
                target.plant(side, foot, pole.lerp(knee_pole(foot, frames[Part::Hips as usize]), weight));
            }
        }
        target.set_rotation(Part::Head, frames[Part::Head as usize].rotation);
    }
}

fn knee_pole(foot: Pose, hips: Pose) -> Vec3 {
    [foot, hips].map(|part| Quat::from_rotation_y(heading(part.rotation)) * Vec3::Z).into_iter().sum::<Vec3>()
        / 2.0
}

pub(crate) fn turn_arm(frames: &mut Frames, side: Side, turn: Vec3) {
    let upper = side.arm()[0];
    turn_subtree(frames, upper, Quat::from_scaled_axis(turn), frames[upper as usize].translation);
}

/// Tilts the head to its left. In an embrace it turns that way too, to pass the other's.
pub(crate) fn tilt_head(body: &PlanningBody, frames: &mut Frames, tilt: f32, passes: bool) {
    let turn = Quat::from_rotation_y(if passes { 1.5 * tilt } else { 0.0 }) * Quat::from_rotation_z(-tilt);
    body.turn_head(frames, frames[Part::Head as usize].rotation * turn);
}

/// How strong a start is, from 0 to 1, this many seconds after what caused it.
pub(crate) fn startle(seconds: f32) -> f32 {
    /// It is strongest after this many seconds.
    const PEAK: f32 = 0.2;
    (seconds / PEAK * (1.0 - seconds / PEAK).exp()).powi(2)
}
