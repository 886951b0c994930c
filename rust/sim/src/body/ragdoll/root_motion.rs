//! Keeps a ragdoll and its root together. The game moves the root, a floor carries both, and steps and falls move the
//! root after the body.

use super::{Mode, Ragdoll, State};
use crate::core::math::{Pose, Similarity, Vec3, flat, normalized};
use crate::physics::{Bounds, BoundsExt, FrameMotion, Layers, SceneryId, World, motion_between};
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

impl Ragdoll {
    /// Says where the skeleton is. `is_on_floor` says that any motion of it includes that of the floor under it.
    pub fn set_root(&mut self, root: Similarity, is_on_floor: bool) {
        (self.host_root, self.animation.root.scale) = (root.pose, root.scale);
        self.is_root_on_floor = is_on_floor;
        if self.is_low_lod() {
            self.animation.root = root;
        }
    }

    /// Where the skeleton was when the last tick ended.
    pub(crate) fn root(&self) -> Pose {
        self.carrier.frame()
    }

    /// How the host has to move the character, in the world, for its steps, its fall or its floor.
    pub fn take_root_shift(&mut self) -> Option<Pose> {
        self.root_shift.take()
    }

    /// The floor that carries it, if that is moving.
    pub fn moving_floor(&self) -> Option<SceneryId> {
        self.rider.floor().filter(|_| !self.rider.carry.is_none())
    }

    /// The velocity of its floor at a point.
    pub fn floor_velocity(&self, point: Vec3) -> Vec3 {
        self.rider.carry.velocity_at(point)
    }

    pub(crate) fn floor_carry(&self) -> &FrameMotion {
        &self.rider.carry
    }

    /// Where the level has to be known in the coming tick.
    pub(crate) fn survey_bounds(&self, world: &World, dt: f32) -> Bounds {
        let (bounds, hips) = (self.bounds(world), self.part_pose(world, Part::Hips).translation);
        if self.is_low_lod() {
            return bounds;
        }
        let travel = (world.body(self.parts[0]).linvel() - self.floor_velocity(hips)) * LOOK_AHEAD_TICKS * dt;
        let shift = motion_between(self.carrier.frame(), self.host_root) * hips - hips;
        let is_teleported = shift.distance(self.floor_velocity(hips) * dt) > 4.0 * TELEPORT_DISTANCE;
        let shift = if is_teleported { shift } else { Vec3::ZERO };
        bounds.translated(shift).swept(travel)
    }

    /// Finds its floor, and passes that floor's motion on to the parts. Until the step is over, the animation's root is
    /// then where it was before that motion. Gives the floor's jump, if the body has gone along with one.
    pub(crate) fn board_floor(&mut self, world: &mut World, dt: f32) -> Option<Pose> {
        world.refresh_queries();
        let (last, hips) = (self.carrier.frame(), self.part_pose(world, Part::Hips).translation);
        let (at, observed) = (last.translation, motion_between(last, self.host_root));
        let miss = |floor: &FrameMotion| (floor.whole() * at).distance(self.host_root.translation);
        if miss(&self.rider.expected(world, at)) > TELEPORT_DISTANCE {
            self.rider.leave_if_teleported(world, at, dt);
        }
        let travel = at.distance(self.host_root.translation);
        let is_teleported = travel.min(miss(&self.rider.expected(world, at))) > TELEPORT_DISTANCE;
        let heights = if self.rider.carry.is_none() { FLOOR_DEPTH } else { MOVING_FLOOR_DEPTH };
        let (layers, depth) = (self.settings.layers, heights * self.blueprint.height);
        let floor = self.rider.floor_under(
            world,
            Layers { layer: 0, ..layers },
            if is_teleported { observed * hips } else { hips },
            depth,
        );
        let earlier = self.rider.carry;
        let switched_from =
            self.rider.board(world, floor, if is_teleported { self.host_root.translation } else { at });
        let carry = self.rider.carry;
        if carry.is_none() && earlier.is_none() {
            (self.animation.root.pose, self.is_new_on_floor) = (self.host_root, false);
            return None;
        }
        let is_new = std::mem::take(&mut self.is_new_on_floor);
        let is_with_floor = travel > 0.0 && miss(&carry) < 0.01 * travel + rounding_at(at);
        let is_carried_by_game =
            is_new || is_teleported || is_with_floor || (travel > 0.0 && self.is_root_on_floor);
        let mut jump = carry.jump;
        if is_new || is_teleported {
            // It arrives with the speed that it had over its last floor, and gets the new one's after the teleport.
            let leaving = FrameMotion::NONE.after(if is_new { &FrameMotion::NONE } else { &earlier });
            self.parts.iter().for_each(|part| leaving.apply(world, part.body, false));
            (self.rider.carry, jump) = (carry.without_jump().starting(), None);
        } else if let Some(earlier) = switched_from.filter(|earlier| is_carried_by_game || earlier.is_none())
        {
            // A root that only the earlier floor moved stops with no say in the body's speed.
            self.carrier.rebase(carry.motion.inverse() * earlier.motion);
        }
        if is_new {
            self.shift_parts(world, carry.motion.inverse());
        } else if let Some(jump) = jump {
            self.shift_parts(world, jump);
        }
        self.rider.carry.jump = None;
        if !is_carried_by_game {
            self.shift_root(carry.whole());
        }
        let root = normalized(carry.motion.inverse() * self.host_root);
        let is_at_rest = root.translation.distance(self.carrier.frame().translation) < rounding_at(at)
            && root.rotation.abs_diff_eq(self.carrier.frame().rotation, 1e-6);
        self.animation.root.pose =
            if is_at_rest || !is_carried_by_game { self.carrier.frame() } else { root };
        jump
    }

    /// Passes the root's own motion on to the parts, and then the floor's.
    pub(super) fn carry_parts(&mut self, world: &mut World, dt: f32) -> FrameMotion {
        let hips = self.part_pose(world, Part::Hips).translation;
        // A body that is off its feet, or finding them, is on its own: only a teleport takes it along.
        let is_carried = self.mode == Mode::Active && self.balance.is_at_ease() && self.hanging.is_none();
        let mut carry = self.carrier.advance(self.animation.root.pose, hips, dt);
        if self.is_down() {
            carry.jump.take_if(|jump| {
                jump.rotation.xyz().length() < 1e-3 && (*jump * hips).distance(hips) < TELEPORT_DISTANCE
            });
        }
        let (carry, may_have_it) = self.balance.follow(carry, hips, is_carried);
        for (part, last_target) in self.parts.iter().zip(&mut self.last_targets) {
            carry.apply(world, part.body, may_have_it);
            self.rider.carry.apply(world, part.body, false);
            *last_target = carry.jumped(*last_target);
        }
        if carry.jump.is_some() && self.is_down() && self.ground_that_it_lies_on(world).is_some() {
            // It has been put down somewhere, and the speed of its fall would smash it into that floor.
            for &part in &self.parts {
                let pose = world.pose(part);
                world.place(part, pose);
                world.body_mut(part).set_linvel(self.rider.carry.velocity_at(pose.translation), true);
            }
        }
        carry
    }

    /// After the step: takes all that it remembers of the world along with its floor.
    pub(crate) fn follow_floor(&mut self) {
        if self.rider.carry.motion != Pose::IDENTITY {
            self.shift_memory(self.rider.carry.motion);
            self.carrier.place(self.host_root);
            self.animation.root.pose = self.host_root;
        }
    }

    fn shift_parts(&mut self, world: &mut World, by: Pose) {
        let jump = FrameMotion::NONE.then_jump(by);
        self.parts.iter().for_each(|part| jump.apply(world, part.body, false));
        self.shift_memory(by);
    }

    fn shift_memory(&mut self, by: Pose) {
        for pose in [&mut self.animation, &mut self.target.pose] {
            pose.root.pose = normalized(by * pose.root.pose);
            pose.refresh(&self.blueprint.skeleton);
        }
        self.last_targets = self.last_targets.map(|target| normalized(by * target));
        self.carrier.displace(by);
        self.balance.shift(by);
    }

    /// Asks the host to move the root.
    fn shift_root(&mut self, by: Pose) {
        self.host_root = normalized(by * self.host_root);
        self.root_shift = Some(by * self.root_shift.unwrap_or(Pose::IDENTITY));
    }

    /// Takes the root to where the target now has it. The parts stay where they are.
    pub(super) fn adopt_target_root(&mut self) {
        let (from, to) = (self.animation.root.pose, self.target.pose.root.pose);
        if from == to {
            return;
        }
        let local = from.inverse() * to;
        self.blend.follow_root(local);
        self.history.iter_mut().flatten().for_each(|frame| *frame = local.inverse() * *frame);
        self.animation.root = self.target.pose.root;
        self.carrier.place(to);
        self.shift_root(motion_between(self.host_root, normalized(self.rider.carry.motion * to)));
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
        let (root, height, frames) = (self.target.pose.root.pose, self.blueprint.height, self.frames(world));
        let standing = self.blueprint.rest_frames().map(|frame| root * frame);
        let aside = flat(self.blueprint.centre_of_mass(&frames) - self.blueprint.centre_of_mass(&standing));
        // Most rigs have their root on the ground. The others keep it as high above their soles as it is.
        let soles = Some(self.blueprint.lowest(&standing))
            .filter(|soles| (soles - root.translation.y).abs() > LYING_CLEARANCE * height);
        let floor = self.ground_that_it_lies_on(world).unwrap_or_else(|| self.blueprint.lowest(&frames));
        let rise = floor - soles.unwrap_or(root.translation.y);
        if aside.length() > ROOT_SLACK * height || rise.abs() > 0.1 * ROOT_SLACK * height {
            self.target.pose.root.pose = root.append_translation(aside.with_y(rise));
            self.target.pose.refresh(&self.blueprint.skeleton);
        }
    }
}

/// What single precision loses of a position this far out, with room to spare.
fn rounding_at(point: Vec3) -> f32 {
    1e-5 + 4.0 * f32::EPSILON * point.length()
}
