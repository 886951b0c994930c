//! The animation of a humanoid that nothing else animates: it stands with its arms down, breathes, sways and shifts its weight.
//!
//! It stands in for the host's clip, so it goes on at low LOD, and every layer sees it as the clip.

use super::step::SPAWN_TIME;
use super::write_back::RenderSkeleton;
use super::{Blueprint, Mode, Ragdoll};
use crate::animation::BodyPose;
use crate::animation::motion::{MotionModel, pelvis, time_unit};
use crate::core::math::{Pose, Similarity, Vec3, between, flat, move_toward, smoothstep};
use crate::rig::{Humanoid, SkeletonPose};
use crate::{Part, Side};
use fastrand::Rng;
use std::f32::consts::TAU;
use std::ops::Range;

/// It begins once the skeleton has been at rest for this many seconds, and fades in and out over these.
const DELAY: f32 = 0.25;
const FADING_IN: f32 = 0.6;
const FADING_OUT: f32 = 0.25;

/// A bone is at rest within this many radians and this share of its offset.
const AT_REST: f32 = 1e-3;

/// An adult at rest takes 12 to 18 breaths a minute. These are the seconds for one.
const BREATH_TIME: Range<f32> = 3.3..5.0;

/// With a breath the chest tips back by this many radians, and the shoulders rise by this many leg lengths.
const BREATH_PITCH: f32 = 0.014;
const BREATH_RISE: f32 = 0.004;

/// Shifts of weight are these multiples of the recorded ones, in size and in the time between them. Those people were asked to sway.
const SHIFT_SIZE: Range<f32> = 0.2..0.55;
const SHIFT_INTERVAL: Range<f32> = 1.0..2.5;

/// The seconds that a shift takes.
const SHIFT_TIME: f32 = 1.6;

/// A shoulder comes down by this many leg lengths as its arm does from level.
const SHOULDER_DROP: f32 = 0.025;

/// From the thumb to the little finger.
const RELAXED_CURLS: [f32; 5] = [0.1, 0.16, 0.22, 0.26, 0.3];

pub(super) struct IdleAnimation {
    random: Rng,
    /// From 0 to 1.
    weight: f32,
    at_rest_for: f32,
    /// The share of a breath and of a sway that has passed, and the seconds that the present ones take.
    cycles: [(f32, f32); 2],
    /// The pelvis goes from one place to the next, in leg lengths to the left.
    shift: [f32; 2],
    since_shift: f32,
    shift_interval: f32,
    pose: SkeletonPose,
}

impl IdleAnimation {
    pub fn new(seed: u32) -> Self {
        let mut random = Rng::with_seed(seed.into());
        Self {
            weight: 0.0,
            at_rest_for: 0.0,
            cycles: [(); 2].map(|()| (random.f32(), BREATH_TIME.end)),
            shift: [0.0; 2],
            since_shift: 0.0,
            shift_interval: SHIFT_TIME * (1.0 + 2.0 * random.f32()),
            pose: SkeletonPose::default(),
            random,
        }
    }

    pub fn is_playing(&self) -> bool {
        self.weight > 0.0
    }

    /// Whether the host has left the body at rest. It may turn the head, as a look-at modifier does.
    fn suits(blueprint: &Blueprint, host: &[Similarity]) -> bool {
        let Ok(humanoid) = &blueprint.humanoid else { return false };
        let mut bones =
            Part::ALL.into_iter().filter(|&part| part != Part::Head).map(|part| humanoid.bone(part));
        bones.all(|bone| is_at_rest(host[bone].pose, humanoid.rest().local[bone].pose))
    }

    /// For a body that has only just appeared, with no fade.
    fn start(&mut self, is_wanted: bool) {
        (self.weight, self.at_rest_for) = (f32::from(is_wanted), if is_wanted { DELAY } else { 0.0 });
    }

    /// A body that `is_busy` begins no shift of weight.
    fn advance(&mut self, leg_length: f32, is_wanted: bool, is_busy: bool, dt: f32) {
        self.at_rest_for = if is_wanted { self.at_rest_for + dt } else { 0.0 };
        let plays = self.at_rest_for >= DELAY;
        self.weight =
            move_toward(self.weight, f32::from(plays), dt / if plays { FADING_IN } else { FADING_OUT });
        if !self.is_playing() {
            return;
        }
        let (model, unit) = (&MotionModel::fitted().idle, time_unit(leg_length));
        let mut between = |range: Range<f32>| between(&mut self.random, range);
        let sway_time = model.sway_period * unit;
        for ((phase, seconds), range) in
            self.cycles.iter_mut().zip([BREATH_TIME, 0.7 * sway_time..1.3 * sway_time])
        {
            *phase += dt / *seconds;
            if *phase >= 1.0 {
                (*phase, *seconds) = (0.0, between(range));
            }
        }
        self.since_shift += dt;
        if is_busy {
            self.shift_interval = self.shift_interval.max(self.since_shift + SHIFT_TIME);
        } else if self.since_shift > self.shift_interval {
            let side = if self.shift[1] == 0.0 { between(-1.0..1.0) } else { -self.shift[1] };
            self.shift = [self.shift[1], (model.shift * between(SHIFT_SIZE)).copysign(side)];
            (self.since_shift, self.shift_interval) =
                (0.0, (model.shift_interval * unit * between(SHIFT_INTERVAL)).max(SHIFT_TIME));
        }
    }

    /// Blends itself into the bones' `local` poses.
    fn apply(&mut self, blueprint: &Blueprint, local: &mut [Similarity]) {
        let Some(humanoid) = blueprint.humanoid.as_ref().ok().filter(|_| self.is_playing()) else { return };
        self.pose_skeleton(blueprint, humanoid);
        let weight = smoothstep(0.0, 1.0, self.weight);
        for ((own, idle), rest) in local.iter_mut().zip(&self.pose.local).zip(&humanoid.rest().local) {
            // What the host has done to the head, a finger or a collarbone is kept.
            let is_set = || self.at_rest_for > 0.0 && !is_at_rest(own.pose, rest.pose);
            if idle.pose != rest.pose && !is_set() {
                own.pose = if weight < 1.0 { own.pose.lerp(&idle.pose, weight) } else { idle.pose };
            }
        }
    }

    fn pose_skeleton(&mut self, blueprint: &Blueprint, humanoid: &Humanoid) {
        // The skeleton is turned and scaled so that the body stands upright, in metres, and faces +Z.
        let upright = humanoid.part_pose(humanoid.rest(), Part::Hips).rotation.inverse();
        self.pose.copy_from(humanoid.rest());
        self.pose.root = Similarity { pose: Pose::from_rotation(upright), scale: blueprint.scale };
        self.pose.refresh_bones(&blueprint.skeleton, &blueprint.frame_bones);
        let mut body = BodyPose::read(humanoid, &self.pose);
        self.pose_body(blueprint, &mut body);
        body.write(humanoid, &mut self.pose);
    }

    fn pose_body(&self, blueprint: &Blueprint, body: &mut BodyPose) {
        let (model, leg, rest) = (&MotionModel::fitted().idle, blueprint.leg_length(), body.frames());
        let shift =
            self.shift[0] + (self.shift[1] - self.shift[0]) * smoothstep(0.0, SHIFT_TIME, self.since_shift);
        let [breath, sway] = self.cycles.map(|(phase, _)| (TAU * phase).sin());
        let mut posture = blueprint.with_arms_clear(model.posture.plus(&model.per_shift, shift));
        for (part, sign) in [(Part::Chest, -1.0), (Part::Head, 1.0)] {
            posture.set_turn(part, posture.turn(part) + Vec3::X * sign * BREATH_PITCH * breath);
        }
        for side in Side::BOTH {
            let raised = 1.0 - (rest[side.arm()[0] as usize].rotation * Vec3::X).y.abs();
            let rise = (BREATH_RISE * breath - SHOULDER_DROP * raised) * leg;
            body.move_shoulder(side, body.position(side.arm()[0]) + Vec3::Y * rise);
            body.curl_fingers(side, RELAXED_CURLS, 1.0);
        }
        for part in Part::ALL.into_iter().filter(|part| !part.is_leg()) {
            body.set_joint_rotation(part, posture.rotation(part));
        }
        let offset = Vec3::new(shift, 0.0, std::f32::consts::SQRT_2 * model.sway * sway) * leg;
        body.move_hips(pelvis(&rest) + offset - pelvis(&body.frames()));
        let rise = |side: Side| {
            let [hip, knee, ankle] = side.leg().map(|part| rest[part as usize].translation);
            let span = (hip.distance(knee) + knee.distance(ankle))
                * (0.5 * model.posture.turn(side.leg()[1]).x).cos();
            let hip = body.position(side.leg()[0]);
            ankle.y + (span * span - flat(hip - ankle).length_squared()).max(0.0).sqrt() - hip.y
        };
        body.move_hips(Vec3::Y * rise(Side::Left).min(rise(Side::Right)));
        for side in Side::BOTH {
            body.plant(side, rest[side.foot() as usize], Vec3::Z);
        }
    }
}

fn is_at_rest(pose: Pose, rest: Pose) -> bool {
    2.0 * (pose.rotation * rest.rotation.inverse()).xyz().length() < AT_REST
        && pose.translation.distance(rest.translation) <= AT_REST * rest.translation.length()
}

impl Ragdoll {
    pub(super) fn advance_idle(&mut self, dt: f32) {
        let RenderSkeleton { host, idle, is_stale, .. } = &mut self.render;
        let is_wanted = self.settings.idles && IdleAnimation::suits(&self.blueprint, host);
        let was_playing = idle.is_playing();
        if self.age < SPAWN_TIME {
            idle.start(is_wanted && self.settings.mode != Mode::Limp);
            *is_stale = true;
        }
        let is_busy = !self.target.balance.is_at_ease()
            || self.target.free_arms() != [true; 2]
            || self.target.yields_to_hug;
        if self.settings.mode != Mode::Limp {
            idle.advance(self.blueprint.leg_length(), is_wanted, is_busy, dt);
            *is_stale |= was_playing || idle.is_playing();
        }
    }

    /// Makes the animation from the host's pose and the idle, if either has changed.
    pub(super) fn refresh_animation(&mut self) {
        let RenderSkeleton { host, idle, animation, is_stale, .. } = &mut self.render;
        if std::mem::take(is_stale) {
            animation.local.copy_from_slice(host);
            idle.apply(&self.blueprint, &mut animation.local);
        }
    }
}
