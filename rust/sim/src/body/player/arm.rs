//! The player's upper arm and forearm.
//!
//! As bodies, each chases its IK pose with a weak drive of its own, so the arm carries itself and a
//! free palm feels nothing of it. A slack rope ties each end to the torso and to the palm. The ropes
//! only tighten when something holds the arm back, and then it bends round that thing.

use super::Proportions;
use super::arm_estimate::ArmEstimate;
use super::tracker_drive::{STIFFEN_TIME, TrackerDrive};
use crate::core::math::{Pose, Vec3};
use crate::physics::drive::{Chase, ChaseBudget, ChaseTuning, Joint, JointSoftness, Spring, Tether};
use crate::physics::{BodyId, FrameMotion, PartDef, PartHandle, World};
use crate::{PartSet, Side};
use rapier3d::prelude::*;

const MASS: f32 = 0.2;
const INERTIA: f32 = 0.004;

/// Low, so that an arm slides round what it meets rather than snag on it.
const FRICTION: f32 = 0.08;

/// Each segment's force cap as a share of the hand's.
const FORCE_SHARE: f32 = 0.2;

/// The springs of a segment that something has pushed off its pose.
const YIELDING: [Spring; 2] =
    [Spring { stiffness: 80.0, damping: 10.0 }, Spring { stiffness: 1.0, damping: 0.2 }];

/// How far the shoulder and the wrist may part from where they should be, in metres.
const SHOULDER_SLACK: f32 = 0.05;
const WRIST_SLACK: f32 = 0.025;

/// A taut rope. It holds with the hand's full force against the level, and gently against people.
const ROPE: Spring = Spring { stiffness: 3000.0, damping: 20.0 };

/// An arm that is this far off its pose for this long, in metres and seconds, is snagged. It is put
/// back, and passes through what it is then inside.
const SNAG_DISTANCE: f32 = 0.25;
const SNAG_TIME: f32 = 0.3;

/// A segment's collider is rebuilt when its length is off by this share.
const LENGTH_TOLERANCE: f32 = 0.04;

pub(super) struct Arm {
    side: Side,
    /// The IK poses before and after the coming step.
    reach: [ArmEstimate; 2],
    /// The shoulder in the torso's space, and the wrist in the palm's.
    anchors: [Vec3; 2],
    radii: [f32; 2],
    bodies: Option<Bodies>,
}

struct Bodies {
    owner: BodyId,
    segments: [PartHandle; 2],
    chases: [Chase; 2],
    elbow: Joint,
    ropes: [Tether; 2],
    collider_lengths: [f32; 2],
    snagged_for: f32,
    /// 1 while something touches the arm, and 0 when it has long been free.
    yielding: f32,
}

impl Arm {
    pub fn new(side: Side, chest: Pose, palm: Pose, proportions: &Proportions) -> Self {
        let reach = [ArmEstimate::solve(side, chest, palm, None, proportions); 2];
        Self { side, reach, anchors: [Vec3::ZERO; 2], radii: [0.0; 2], bodies: None }
    }

    pub fn handles(&self) -> impl Iterator<Item = PartHandle> {
        self.bodies.iter().flat_map(|bodies| bodies.segments)
    }

    /// The upper arm's and the forearm's anatomical frames.
    pub fn poses(&self, world: &World) -> [Pose; 2] {
        self.bodies
            .as_ref()
            .map_or(self.reach[1].segments, |bodies| bodies.segments.map(|part| world.pose(part)))
    }

    /// How far the elbow has been pushed from where the IK wants it.
    pub fn deflection(&self, world: &World) -> Vec3 {
        self.poses(world)[1].translation - self.reach[1].segments[1].translation
    }

    /// Solves the pose for the end of the coming step.
    pub fn aim(
        &mut self,
        carry: &FrameMotion,
        chest: Pose,
        palm: Pose,
        elbow: Option<Vec3>,
        proportions: &Proportions,
    ) {
        let last =
            ArmEstimate { segments: self.reach[1].segments.map(|pose| carry.jumped(pose)), ..self.reach[1] };
        self.reach = [last, ArmEstimate::solve(self.side, chest, palm, elbow, proportions)];
        let shoulder = chest.inverse_transform_point(self.reach[1].segments[0].translation);
        self.anchors = [shoulder, proportions.hand_frame(Pose::IDENTITY, self.side).translation];
        self.radii = Proportions::ARM_RADII.map(|radius| radius * proportions.size);
    }

    pub fn add_bodies(&mut self, world: &mut World, owner: BodyId, [torso, palm]: [PartHandle; 2]) {
        let ArmEstimate { segments, lengths } = self.reach[0];
        let segments = [0, 1].map(|index| {
            world.add_part(PartDef {
                owner,
                part: self.side.arm()[index],
                pose: segments[index],
                shape: self.capsule(index, lengths[index]),
                mass: MassProperties::new(self.along(lengths[index] / 2.0), MASS, Vec3::splat(INERTIA)),
                friction: FRICTION,
                gravity_scale: 0.0,
                collides_with: PartSet::default(),
            })
        });
        let ropes = [[torso, segments[0]], [palm, segments[1]]]
            .map(|ends| Tether::new(world, ends.map(|end| end.body)));
        let elbow = Joint::new(world, segments[0], segments[1]);
        let chases = segments.map(|part| Chase::new(world, part));
        self.bodies = Some(Bodies {
            owner,
            segments,
            chases,
            elbow,
            ropes,
            collider_lengths: lengths,
            snagged_for: f32::MAX,
            yielding: 0.0,
        });
    }

    pub fn remove_bodies(&mut self, world: &mut World) {
        self.handles().for_each(|part| world.remove_part(part));
        self.bodies = None;
    }

    /// `ends` are the torso and the palm, already driven for this step.
    pub fn drive(
        &mut self,
        world: &mut World,
        carry: &FrameMotion,
        ends: [&TrackerDrive; 2],
        hand_max_force: f32,
        dt: f32,
    ) {
        let Some(mut bodies) = self.bodies.take() else { return };
        let is_blocked = world
            .contacts_of(bodies.owner)
            .any(|(part, contact)| self.side.arm()[..2].contains(&part) && contact.normal_force > 0.0);
        bodies.segments.iter().for_each(|part| carry.apply(world, part.body, is_blocked));
        self.fit_lengths(world, &mut bodies);
        let is_on_person = world
            .contacts_of(bodies.owner)
            .any(|(part, contact)| self.side.arm()[..2].contains(&part) && contact.by.body().is_some());
        let tension = hand_max_force * if is_on_person { FORCE_SHARE } else { 1.0 };
        for (index, end) in [Vec3::ZERO, self.along(self.reach[1].lengths[1])].into_iter().enumerate() {
            bodies.ropes[index].tie(
                world,
                [self.anchors[index], end],
                [SHOULDER_SLACK, WRIST_SLACK][index],
                ROPE,
                tension,
            );
        }

        let elbow_error =
            world.pose(bodies.segments[1]).translation.distance(self.reach[0].segments[1].translation);
        let holds_palm_back = is_blocked && !ends[1].is_pressing && ends[1].lag(world) > SNAG_DISTANCE;
        bodies.snagged_for = if elbow_error > SNAG_DISTANCE
            || holds_palm_back
            || (bodies.snagged_for > SNAG_TIME && !is_on_person)
        {
            bodies.snagged_for + dt
        } else {
            0.0
        };
        // An arm that came back just ahead of its torso would leap twice.
        let is_due = bodies.snagged_for > SNAG_TIME && !ends[0].may_soon_return();
        // One that is round a person stays there while its pose is inside them.
        let has_room = || {
            let places = self.reach[1].segments.map(|pose| carry.motion.inverse() * pose);
            bodies
                .segments
                .into_iter()
                .zip(places)
                .all(|(part, place)| world.is_in_the_clear(part, place, place.translation))
        };
        let is_due = is_due && (!is_on_person || holds_palm_back || has_room());
        let recall = is_due || ends.iter().any(|end| end.was_recalled);
        let max_force = FORCE_SHARE * hand_max_force;
        bodies.yielding = if is_blocked { 1.0 } else { (bodies.yielding - dt / STIFFEN_TIME).max(0.0) };
        let linear = Spring::rigid(MASS).blend(YIELDING[0], bodies.yielding);
        let angular = Spring::rigid(INERTIA).blend(YIELDING[1], bodies.yielding);
        let budget = ChaseBudget { max_force, max_torque: max_force * 0.1 };
        let tuning = ChaseTuning {
            budget,
            linear,
            angular,
            mass: MASS,
            inertia: INERTIA,
            max_speed: 1.5,
            max_spin: 10.0,
        };
        for (index, &part) in bodies.segments.iter().enumerate() {
            let [mut from, to] = self.reach.map(|reach| reach.segments[index]);
            if recall {
                from = carry.motion.inverse() * to;
                world.place(part, from);
                world.body_mut(part).set_linvel(carry.velocity_at(from.translation), true);
                bodies.snagged_for = 0.0;
            }
            if recall || carry.jump.is_some() {
                world.contact_rules.pass_through_overlaps(part);
            }
            bodies.chases[index].drive(world, [from, to], &tuning, dt);
        }
        self.bodies = Some(bodies);
    }

    /// Fits the elbow joint and the colliders to this tick's lengths.
    fn fit_lengths(&self, world: &mut World, bodies: &mut Bodies) {
        let lengths = self.reach[1].lengths;
        bodies.elbow.set_anchor(world, self.along(lengths[0]), JointSoftness::default());
        for (index, length) in lengths.into_iter().enumerate() {
            if (length / bodies.collider_lengths[index] - 1.0).abs() > LENGTH_TOLERANCE {
                bodies.collider_lengths[index] = length;
                world.set_shape(bodies.segments[index], self.capsule(index, length));
            }
        }
    }

    fn along(&self, length: f32) -> Vec3 {
        self.side.hand().axis() * length
    }

    /// It stops short of the shoulder and the wrist, so that the torso and the palm touch first there.
    fn capsule(&self, index: usize, length: f32) -> SharedShape {
        let radius = self.radii[index];
        let [start, end] = if index == 0 { [1.5 * radius, length] } else { [0.0, length - 2.0 * radius] };
        SharedShape::capsule(self.along(start), self.along(end), radius)
    }
}
