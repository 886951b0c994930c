//! What balance knows about the body and the ground.

use crate::animation::BodyPose;
use crate::animation::motion::{Gait, pelvis};
use crate::body::ragdoll::{BalanceGains, Blueprint, FloorPose, RagdollSettings, RagdollView};
use crate::core::math::{Pose, Quat, STANDARD_GRAVITY, Vec3, flat};
use crate::physics::{BodyId, FrameMotion, GroundHit, PartHandle, World};
use crate::{Part, Side};
use once_cell::sync::Lazy;

/// The ground is looked for this many leg lengths above and below where it is expected.
const GROUND_RANGE: f32 = 0.5;

/// The body is down once its hips are this many leg lengths low, or tilted by this many radians.
const FALLEN_DROP: f32 = 0.4;
const FALLEN_TILT: f32 = 0.9;

pub(crate) struct BalanceContext<'a> {
    pub world: &'a World,
    pub id: BodyId,
    pub blueprint: &'a Blueprint,
    pub settings: &'a RagdollSettings,
    pub gains: &'a BalanceGains,
    /// How it walks forward.
    pub gait: &'a Gait,
    /// A part whose collision layers the ground is looked for with.
    pub probe: PartHandle,
    pub frames: [Pose; Part::COUNT],
    /// How its floor moves. Every velocity here is relative to that.
    pub floor: FrameMotion,
    /// Of the centre of mass.
    pub centre: Vec3,
    pub velocity: Vec3,
    /// The share of the body's weight that is on each foot.
    pub loads: [f32; 2],

    /// The arms that nothing else has a use for.
    pub free_arms: [bool; 2],
    /// It touches another body, which may hold it, or has someone's hand.
    pub is_in_company: bool,
    /// A touch has moved its trunk off the clip.
    pub is_posed: bool,
    /// It has only just appeared.
    pub is_settling: bool,
    pub dt: f32,
}

impl<'a> BalanceContext<'a> {
    /// What the world tells of a body that is left to itself.
    pub fn new(world: &'a World, ragdoll: &'a RagdollView) -> Self {
        let RagdollView { id, floor, is_settling, .. } = *ragdoll;
        let (blueprint, settings, parts) = (&*ragdoll.blueprint, &ragdoll.settings, &ragdoll.handles);
        let frames = Part::ALL.map(|part| world.pose(parts[part as usize]));
        let centre = blueprint.centre_of_mass(&frames);
        Self {
            world,
            id,
            blueprint,
            settings,
            gains: settings.gains,
            gait: ragdoll.gait(),
            probe: parts[0],
            floor,
            centre,
            velocity: world.momentum(parts) / blueprint.total_mass - floor.velocity_at(centre),
            frames,
            loads: Side::BOTH.map(|side| {
                world.contact_force(id, side.foot()).y / (blueprint.total_mass * STANDARD_GRAVITY)
            }),

            free_arms: [true; 2],
            is_in_company: ragdoll.leaders.iter().any(Option::is_some)
                || world.contacts_of(id).any(|(_, contact)| contact.by.body().is_some_and(|by| by != id)),
            is_posed: false,
            is_settling,
            dt: 0.0,
        }
    }

    pub fn frame(&self, part: Part) -> Pose {
        self.frames[part as usize]
    }

    /// From the hip to the ankle, in metres.
    pub fn leg_length(&self) -> f32 {
        self.blueprint.leg_length()
    }

    /// The "leg length" in which balance states its distances. Stubby legs count as longer than they are.
    pub fn leg_unit(&self) -> f32 {
        self.leg_length().max(0.3 * self.blueprint.height)
    }

    /// How far an ankle is above its sole.
    pub fn ankle_height(&self, side: Side) -> f32 {
        -self.blueprint.part(side.foot()).bounds.mins.y
    }

    pub fn gravity(&self) -> f32 {
        -self.world.physics.gravity.y
    }

    /// The rate at which the body topples, as an inverted pendulum, per second.
    pub fn topple_rate(&self) -> f32 {
        (self.gravity().max(0.1) / (0.55 * self.blueprint.height)).sqrt()
    }

    /// How far a steady push at the chest moves the place where the body has to stand.
    pub fn lever_of(&self, push: Vec3) -> Vec3 {
        push * 0.73 * self.blueprint.height / (self.blueprint.total_mass * self.gravity().max(0.1))
    }

    /// The ground at a spot whose height is about right.
    pub fn ground(&self, spot: Vec3) -> Option<GroundHit> {
        let range = GROUND_RANGE * self.leg_unit();
        self.ground_under(spot + Vec3::Y * range, 2.0 * range).filter(|ground| ground.normal.y > 0.5)
    }

    fn ground_under(&self, from: Vec3, depth: f32) -> Option<GroundHit> {
        let ground = self.world.ground_under(self.probe, from, depth)?;
        Some(GroundHit { velocity: ground.velocity - self.floor.velocity_at(ground.point), ..ground })
    }

    pub fn ground_under_body(&self) -> Option<GroundHit> {
        self.ground_under(self.centre + Vec3::Y * 0.1 * self.blueprint.height, 0.8 * self.blueprint.height)
    }

    pub fn ground_under_feet(&self) -> Option<GroundHit> {
        Side::BOTH.into_iter().find_map(|side| self.ground(self.frame(side.foot()).translation))
    }

    pub fn sole_place(&self, side: Side, foot: Pose) -> FloorPose {
        self.blueprint.sole(side, foot)
    }

    /// The corners of a foot's sole.
    pub fn sole(&self, side: Side, foot: Pose) -> [Vec3; 4] {
        let bounds = self.blueprint.part(side.foot()).bounds;
        let (min, max) = (bounds.mins, bounds.maxs);
        [(min.x, min.z), (min.x, max.z), (max.x, min.z), (max.x, max.z)]
            .map(|(x, z)| foot * Vec3::new(x, min.y, z))
    }

    pub fn sole_centre(&self, side: Side, foot: Pose) -> Vec3 {
        self.sole(side, foot).into_iter().sum::<Vec3>() / 4.0
    }

    pub fn lowest_of_sole(&self, side: Side) -> f32 {
        self.sole(side, self.frame(side.foot())).into_iter().map(|corner| corner.y).fold(f32::MAX, f32::min)
    }

    /// How far a point is outside the area between the two soles, across the floor. Negative inside.
    pub fn outside_support(&self, point: Vec3) -> f32 {
        static DIRECTIONS: Lazy<[Vec3; 24]> = Lazy::new(|| {
            std::array::from_fn(|index| {
                Quat::from_rotation_y(std::f32::consts::TAU * index as f32 / 24.0) * Vec3::X
            })
        });
        let corners = Side::BOTH.map(|side| self.sole(side, self.frame(side.foot())));
        let beyond = |direction: &Vec3| {
            let past = corners.as_flattened().iter().map(|corner| flat(point - *corner).dot(*direction));
            past.fold(f32::MAX, f32::min)
        };
        DIRECTIONS.iter().map(beyond).fold(f32::MIN, f32::max)
    }

    /// Whether the hips are near the height and the attitude that `target` has for them.
    pub fn holds_up(&self, target: &BodyPose) -> bool {
        let wanted = target.frames();
        let tilt = (self.frame(Part::Hips).rotation * Vec3::Y)
            .angle_between(wanted[Part::Hips as usize].rotation * Vec3::Y);
        tilt < FALLEN_TILT && pelvis(&wanted).y - pelvis(&self.frames).y < FALLEN_DROP * self.leg_unit()
    }

    /// Whether it is still on its feet, wherever the root may be.
    pub fn is_upright(&self) -> bool {
        let feet = Side::BOTH.map(|side| self.frame(side.foot()).translation);
        let stands = |foot: Vec3| {
            self.ground(foot).is_some() && pelvis(&self.frames).y - foot.y > 0.7 * self.leg_length()
        };
        (self.frame(Part::Chest).rotation * Vec3::Y).y > 0.75 && feet.into_iter().any(stands)
    }
}
