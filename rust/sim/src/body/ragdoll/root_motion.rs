//! Keeps a ragdoll and its root together. The game moves the root, a floor carries both, and steps and falls move the
//! root after the body.

use super::{Mode, Ragdoll};
use crate::body::ragdoll::{BalanceReset, State};
use crate::core::math::{Pose, Similarity, Vec3, flat, normalized};
use crate::physics::{
    Bounds, BoundsExt, Carrier, FrameMotion, Layers, Rider, SceneryId, World, motion_between,
};
use crate::{Part, PartSet};

/// A root that moves by this many metres in a tick, and not with its floor, has been teleported. Less may be its own
/// capsule being pushed out of a wall.
const TELEPORT_DISTANCE: f32 = 0.5;

/// The root follows a body that is down once that is this share of its height away across the floor.
const ROOT_SLACK: f32 = 0.03;

/// A body whose lowest point is within this share of its height of the ground lies on it.
const LYING_CLEARANCE: f32 = 0.08;

/// The floor is looked for this many heights below the body.
const FLOOR_DEPTH: f32 = 2.0;

/// And this many while it has a moving one, which it may have been thrown high above.
const MOVING_FLOOR_DEPTH: f32 = 50.0;

/// The level is mirrored as far ahead as the body gets in this many ticks.
const LOOK_AHEAD_TICKS: f32 = 3.0;

pub(super) struct RootMotion {
    /// Where the host has the skeleton, and whether the game moves that with its floor.
    pub host_root: Pose,
    is_root_on_floor: bool,
    pub rider: Rider,
    /// It has been put where the host shows its floor, and has yet to get that floor's velocity.
    is_new_on_floor: bool,
    /// Follows the root's motion over its floor.
    pub carrier: Carrier,
    /// Of that motion, at the hips.
    pub velocity: Vec3,
    /// That motion took the body along in the last tick.
    was_carried: bool,
    /// How far it has moved its own root, and the host has not yet.
    root_shift: Option<Pose>,
}

impl RootMotion {
    pub fn new(root: Pose) -> Self {
        Self {
            host_root: root,
            is_root_on_floor: false,
            rider: Rider::default(),
            is_new_on_floor: true,
            carrier: Carrier::new(root),
            velocity: Vec3::ZERO,
            was_carried: true,
            root_shift: None,
        }
    }

    /// Starts again from where the host has the root.
    pub fn restart(&mut self, is_carried: bool) {
        (self.carrier, self.root_shift) = (Carrier::new(self.host_root), None);
        (self.is_new_on_floor, self.was_carried) = (true, is_carried);
    }
}

impl Ragdoll {
    /// Says where the skeleton is. `is_on_floor` says that any motion of it includes that of the floor under it.
    pub fn set_root(&mut self, root: Similarity, is_on_floor: bool) {
        (self.root_motion.host_root, self.render.animation.root.scale) = (root.pose, root.scale);
        self.root_motion.is_root_on_floor = is_on_floor;
        if self.is_low_lod() {
            self.render.animation.root = root;
        }
    }

    /// Where the skeleton was when the last tick ended.
    pub(crate) fn root(&self) -> Pose {
        self.root_motion.carrier.frame()
    }

    /// How the host has to move the character, in the world, for its steps, its fall or its floor.
    pub fn take_root_shift(&mut self) -> Option<Pose> {
        self.root_motion.root_shift.take()
    }

    pub(crate) fn floor(&self) -> Option<SceneryId> {
        self.root_motion.rider.floor()
    }

    /// The floor that carries it, if that is moving.
    pub fn moving_floor(&self) -> Option<SceneryId> {
        self.root_motion.rider.floor().filter(|_| !self.root_motion.rider.carry.is_none())
    }

    /// The velocity of its floor at a point.
    pub fn floor_velocity(&self, point: Vec3) -> Vec3 {
        self.root_motion.rider.carry.velocity_at(point)
    }

    pub(crate) fn floor_carry(&self) -> &FrameMotion {
        &self.root_motion.rider.carry
    }

    /// Where the level has to be known in the coming tick.
    pub(crate) fn survey_bounds(&self, world: &World, dt: f32) -> Bounds {
        let (bounds, hips) = (self.bounds(world), self.part_pose(world, Part::Hips).translation);
        if self.is_low_lod() {
            return bounds;
        }
        let travel = (world.body(self.parts[0]).linvel() - self.floor_velocity(hips)) * LOOK_AHEAD_TICKS * dt;
        let shift =
            motion_between(self.root_motion.carrier.frame(), self.root_motion.host_root) * hips - hips;
        let is_teleported = shift.distance(self.floor_velocity(hips) * dt) > 4.0 * TELEPORT_DISTANCE;
        let shift = if is_teleported { shift } else { Vec3::ZERO };
        bounds.translated(shift).swept(travel)
    }

    /// Finds its floor, and passes that floor's motion on to the parts. Until the step is over, the animation's root is
    /// then where it was before that motion. Gives the floor's jump, if the body has gone along with one.
    pub(crate) fn board_floor(&mut self, world: &mut World, dt: f32) -> Option<Pose> {
        world.refresh_queries();
        let (last, hips) = (self.root_motion.carrier.frame(), self.part_pose(world, Part::Hips).translation);
        let (at, observed) = (last.translation, motion_between(last, self.root_motion.host_root));
        let miss =
            |floor: &FrameMotion| (floor.whole() * at).distance(self.root_motion.host_root.translation);
        if miss(&self.root_motion.rider.expected(world, at)) > TELEPORT_DISTANCE {
            self.root_motion.rider.leave_if_teleported(world, at, dt);
        }
        let travel = at.distance(self.root_motion.host_root.translation);
        let is_teleported = travel.min(miss(&self.root_motion.rider.expected(world, at))) > TELEPORT_DISTANCE;
        let heights = if self.root_motion.rider.carry.is_none() { FLOOR_DEPTH } else { MOVING_FLOOR_DEPTH };
        let (layers, depth) = (self.settings.layers, heights * self.blueprint.height);
        let floor = self.root_motion.rider.floor_under(
            world,
            Layers { layer: 0, ..layers },
            if is_teleported { observed * hips } else { hips },
            depth,
        );
        let earlier = self.root_motion.rider.carry;
        let switched_from = self.root_motion.rider.board(
            world,
            floor,
            if is_teleported { self.root_motion.host_root.translation } else { at },
        );
        let carry = self.root_motion.rider.carry;
        if carry.is_none() && earlier.is_none() {
            (self.render.animation.root.pose, self.root_motion.is_new_on_floor) =
                (self.root_motion.host_root, false);
            return None;
        }
        let is_new = std::mem::take(&mut self.root_motion.is_new_on_floor);
        let is_with_floor = travel > 0.0 && miss(&carry) < 0.01 * travel + rounding_at(at);
        let is_carried_by_game =
            is_new || is_teleported || is_with_floor || (travel > 0.0 && self.root_motion.is_root_on_floor);
        let mut jump = carry.jump;
        if is_new || is_teleported {
            // It arrives with the speed that it had over its last floor, and gets the new one's after the teleport.
            let leaving = FrameMotion::NONE.after(if is_new { &FrameMotion::NONE } else { &earlier });
            self.parts.iter().for_each(|part| leaving.apply(world, part.body, false));
            (self.root_motion.rider.carry, jump) = (carry.without_jump().starting(), None);
        } else if let Some(earlier) = switched_from.filter(|earlier| is_carried_by_game || earlier.is_none())
        {
            // A root that only the earlier floor moved stops with no say in the body's speed.
            self.root_motion.carrier.rebase(carry.motion.inverse() * earlier.motion);
        }
        if is_new {
            self.shift_parts(world, carry.motion.inverse());
        } else if let Some(jump) = jump {
            self.shift_parts(world, jump);
        }
        self.root_motion.rider.carry.jump = None;
        if !is_carried_by_game {
            self.shift_root(carry.whole());
        }
        let root = normalized(carry.motion.inverse() * self.root_motion.host_root);
        let is_at_rest = root.translation.distance(self.root_motion.carrier.frame().translation)
            < rounding_at(at)
            && root.rotation.abs_diff_eq(self.root_motion.carrier.frame().rotation, 1e-6);
        self.render.animation.root.pose =
            if is_at_rest || !is_carried_by_game { self.root_motion.carrier.frame() } else { root };
        jump
    }

    /// Passes the root's own motion on to the parts, and then the floor's.
    pub(super) fn carry_parts(&mut self, world: &mut World, dt: f32) -> FrameMotion {
        let hips = self.part_pose(world, Part::Hips).translation;
        // A body that is off its feet, or finding them, is on its own: only a teleport takes it along.
        let is_carried =
            self.mode == Mode::Active && self.target.balance.is_at_ease() && self.hanging.is_none();
        let mut carry = self.root_motion.carrier.advance(self.render.animation.root.pose, hips, dt);
        if self.is_down() {
            carry.jump.take_if(|jump| {
                jump.rotation.xyz().length() < 1e-3 && (*jump * hips).distance(hips) < TELEPORT_DISTANCE
            });
        }
        self.root_motion.velocity = carry.velocity_at(hips);
        if carry.jump.is_some() {
            (self.target.locomotion, self.interruptions.has_skipped) = (Default::default(), true);
            if !self.target.balance.is_at_ease() && self.target.balance.state != State::Fallen {
                // One that was only walking has not fallen, and keeps its prop and its order.
                let state = self.target.balance.state;
                self.reset_balance(BalanceReset::Unknown);
                self.target.balance.state = state;
            }
        }
        let (carry, may_have_it) =
            match (std::mem::replace(&mut self.root_motion.was_carried, is_carried), is_carried) {
                (true, true) => (carry, false),
                (false, true) => (carry.starting(), true),
                (_, false) => (carry.only_jump(), false),
            };
        for (part, last_target) in self.parts.iter().zip(&mut self.last_targets) {
            carry.apply(world, part.body, may_have_it);
            self.root_motion.rider.carry.apply(world, part.body, false);
            *last_target = carry.jumped(*last_target);
        }
        if carry.jump.is_some() && self.is_down() && self.ground_that_it_lies_on(world).is_some() {
            // It has been put down somewhere, and the speed of its fall would smash it into that floor.
            for &part in &self.parts {
                let pose = world.pose(part);
                world.place(part, pose);
                world
                    .body_mut(part)
                    .set_linvel(self.root_motion.rider.carry.velocity_at(pose.translation), true);
            }
        }
        carry
    }

    /// After the step: takes all that it remembers of the world along with its floor.
    pub(crate) fn follow_floor(&mut self) {
        if self.root_motion.rider.carry.motion != Pose::IDENTITY {
            self.shift_memory(self.root_motion.rider.carry.motion);
            self.root_motion.carrier.place(self.root_motion.host_root);
            self.render.animation.root.pose = self.root_motion.host_root;
        }
    }

    fn shift_parts(&mut self, world: &mut World, by: Pose) {
        let jump = FrameMotion::NONE.then_jump(by);
        self.parts.iter().for_each(|part| jump.apply(world, part.body, false));
        self.shift_memory(by);
    }

    fn shift_memory(&mut self, by: Pose) {
        self.render.animation.root.pose = normalized(by * self.render.animation.root.pose);
        self.clip.move_root(by);
        self.target.pose.move_root(by);
        self.last_targets = self.last_targets.map(|target| normalized(by * target));
        self.root_motion.carrier.displace(by);
        self.target.locomotion.iter_mut().for_each(|request| request.goal = request.goal.moved(by));
    }

    /// Asks the host to move the root.
    fn shift_root(&mut self, by: Pose) {
        self.root_motion.host_root = normalized(by * self.root_motion.host_root);
        self.root_motion.root_shift = Some(by * self.root_motion.root_shift.unwrap_or(Pose::IDENTITY));
    }

    /// Takes the root to where the target now has it. The parts stay where they are.
    pub(super) fn adopt_target_root(&mut self) {
        let (from, to) = (self.render.animation.root.pose, self.target.pose.root());
        if from == to {
            return;
        }
        let local = from.inverse() * to;
        self.inertializer.follow_root(local);
        self.render.history.iter_mut().flatten().for_each(|frame| *frame = local.inverse() * *frame);
        self.render.animation.root.pose = to;
        self.root_motion.carrier.place(to);
        self.shift_root(motion_between(
            self.root_motion.host_root,
            normalized(self.root_motion.rider.carry.motion * to),
        ));
    }

    /// Whether it is limp or has fallen, and nothing holds it up.
    pub(super) fn is_down(&self) -> bool {
        self.state() == State::Fallen && self.hanging.is_none() && self.pinned == PartSet::default()
    }

    /// The height of the ground, if the body lies on it.
    fn ground_that_it_lies_on(&self, world: &World) -> Option<f32> {
        let frames = self.frames(world);
        let (centre, lowest) = (self.blueprint.centre_of_mass(&frames), self.blueprint.lowest(&frames));
        let clearance = LYING_CLEARANCE * self.blueprint.height;
        let ground = world.ground_under(self.parts[0], centre, centre.y - lowest + clearance)?;
        (ground.point.y < lowest + clearance).then_some(ground.point.y)
    }

    /// Moves the target's root to where it would be if the body stood up where it lies.
    pub(super) fn bring_root_to_body(&mut self, world: &World) {
        let (root, height, frames) = (self.target.pose.root(), self.blueprint.height, self.frames(world));
        let standing = self.blueprint.rest_frames().map(|frame| root * frame);
        let aside = flat(self.blueprint.centre_of_mass(&frames) - self.blueprint.centre_of_mass(&standing));
        // Most rigs have their root on the ground. The others keep it as high above their soles as it is.
        let soles = Some(self.blueprint.lowest(&standing))
            .filter(|soles| (soles - root.translation.y).abs() > LYING_CLEARANCE * height);
        let floor = self.ground_that_it_lies_on(world).unwrap_or_else(|| self.blueprint.lowest(&frames));
        let rise = floor - soles.unwrap_or(root.translation.y);
        // It trails by the slack, and so follows a creeping body without steps.
        let aside = aside - aside.clamp_length_max(ROOT_SLACK * height);
        if aside.length() > rounding_at(root.translation) || rise.abs() > 0.1 * ROOT_SLACK * height {
            self.target.pose.move_root(Pose::from_translation(aside.with_y(rise)));
        }
    }
}

/// What single precision loses of a position this far out, with room to spare.
fn rounding_at(point: Vec3) -> f32 {
    1e-5 + 4.0 * f32::EPSILON * point.length()
}
