//! What the player's body does before and after each step.

use super::Player;
use super::gait::FloorFrame;
use super::hand::OriginJump;
use crate::body::BodyEvent;
use crate::core::math::{Pose, normalized};
use crate::physics::drive::ChaseBudget;
use crate::physics::{FrameMotion, Owner, World};
use crate::{Part, Side};

/// The levers, in metres, that turn a force cap into a torque cap: 9 N·m for a wrist by default.
const WRIST_LEVER: f32 = 0.1;
const TORSO_LEVER: f32 = 0.3;

/// What has been let go of collides with the player again once it is this far clear, in metres.
const RELEASE_CLEARANCE: f32 = 0.02;

/// A jump that turns the origin is a snap turn if it moves the eyes by less than this many metres.
const SNAP_TURN_TRAVEL: f32 = 0.5;

fn budget(max_force: f32, lever: f32) -> ChaseBudget {
    ChaseBudget { max_force, max_torque: max_force * lever }
}

impl Player {
    pub(crate) fn drive(&mut self, world: &mut World, dt: f32) {
        self.ride_owners_floor(world);
        let carry = self.tracking.advance(
            &self.trackers,
            self.hands.each_ref().map(|hand| hand.held().is_some()),
            dt,
        );
        if self.remote.is_none() {
            self.board_floor(world);
        }
        self.hug_feedback.wraps.iter_mut().for_each(|wrap| wrap.palm = normalized(carry.whole() * wrap.palm));
        self.fit_touch_surface();
        // The level is still where it was before this tick's motion.
        let origin_height = self.tracking.origin.translation.y - self.rider.carry.motion.translation.y;
        let placed = self.rider.carry.motion.inverse() * carry.whole() * self.stance.chest;
        match &self.remote {
            Some(remote) => self.posture.adopt(remote.pose.footing),
            None => self.posture.advance(
                world,
                self.torso.handle,
                &self.tracking,
                (placed, origin_height),
                &self.proportions,
                dt,
            ),
        }
        self.stance.advance(&self.tracking, &self.posture, &self.proportions, dt);
        if self.is_simulated() {
            self.drive_parts(world, &carry, dt);
        } else {
            self.place_unsimulated(world, &carry, dt);
        }
        self.place_feet(world, &carry, origin_height, dt);
    }

    fn drive_parts(&mut self, world: &mut World, carry: &FrameMotion, dt: f32) {
        self.update_grips(world, carry, dt);
        if self.tracking.leap.is_some() {
            self.torso.recall();
        }
        if !self.tugs.is_empty() {
            self.torso.soften();
        }
        let eyes = self.tracking.head().translation;
        let chest = self.torso.drive(
            world,
            carry,
            self.stance.chest,
            eyes,
            budget(self.settings.torso_max_force, TORSO_LEVER),
            dt,
        );
        for side in Side::BOTH {
            self.drive_hand(world, carry, side, chest, dt);
        }
        self.tugs.drive(
            world,
            self.settings.torso_max_force,
            self.settings.tug_break_distance,
            &mut self.events,
        );
        self.filter_contacts(world);
    }

    fn place_feet(&mut self, world: &World, carry: &FrameMotion, origin_height: f32, dt: f32) {
        self.gait.advance(
            world,
            self.torso.handle,
            carry,
            FloorFrame { floor: origin_height + self.posture.floor, facing: self.stance.facing() },
            &self.proportions,
            dt,
        );
        let (chest, to_level) =
            (world.pose(self.torso.handle), self.rider.carry.motion.inverse() * self.tracking.origin);
        let resting = self.posture.feet(chest, self.stance.facing(), origin_height, &self.proportions);
        let feet = [0, 1].map(|side| {
            self.tracking.joints.feet[side].map(|foot| to_level * foot).or(resting.map(|feet| feet[side]))
        });
        self.gait.place_feet(feet, chest.translation, dt);
    }

    /// The origin carries the body. The floor only has to be known, so that what else is on it is taken to move along.
    fn board_floor(&mut self, world: &mut World) {
        let (chest, layers) = (world.pose(self.torso.handle).translation, self.settings.layers);
        let floor = self.rider.floor_under(world, layers, chest, 2.0 * self.proportions.eye_height());
        self.rider.board(world, floor, chest);
    }

    /// Follows a calibration, or a change of world scale or of the settings. It removes bodies, so it comes before the tick's snapshots.
    pub(crate) fn refit(&mut self, world: &mut World) {
        if !self.settings.physical_arms {
            self.hands.iter_mut().for_each(|hand| hand.arm.remove_bodies(world));
        }
        let wanted = self.settings.proportions.scaled(self.trackers.scale);
        if (wanted.size / self.proportions.size - 1.0).abs() > 1e-3 {
            world.set_shape(self.torso.handle, wanted.torso_shape());
            self.torso.recall();
            for hand in &mut self.hands {
                world.set_shape(hand.palm.handle, wanted.palm_shape());
                hand.arm.remove_bodies(world);
            }
            self.proportions.size = wanted.size;
        }
        self.proportions.arm_size = wanted.arm_size;
    }

    fn update_grips(&mut self, world: &mut World, carry: &FrameMotion, dt: f32) {
        let lift = self.settings.hand_max_force
            * if self.hands[0].held() == self.hands[1].held() { 2.0 } else { 1.0 };
        let eyes = self.tracking.head().translation;
        let jump = carry.jump.map_or(OriginJump::None, |jump| {
            let is_a_turn =
                jump.rotation.xyz().length() > 0.01 && (jump * eyes).distance(eyes) < SNAP_TURN_TRAVEL;
            if is_a_turn { OriginJump::Turn } else { OriginJump::Teleport }
        });
        for (hand, (track, input)) in
            self.hands.iter_mut().zip(self.tracking.hands.iter().zip(&self.trackers.hands))
        {
            let (side, events) = (hand.side as usize, &mut self.events);
            match &self.remote {
                Some(remote) => hand.follow_owner(world, remote.pose.held[side], remote.props[side], events),
                None => hand.follow_squeeze(
                    world,
                    input.as_ref().filter(|_| self.settings.grab_on_squeeze),
                    events,
                ),
            }
            if track.has_leapt {
                hand.release(world, &mut self.events);
            }
            if track.local.is_none() {
                hand.relax(dt);
            }
            hand.update_grip(world, jump, lift, &self.proportions, dt, &mut self.events);
            if hand.held().is_none() && (track.has_leapt || self.tracking.leap.is_some()) {
                hand.palm.recall();
            }
        }
        let is_shared = self.hands[0].held() == self.hands[1].held();
        for hand in &mut self.hands {
            let Some(grip) = &mut hand.grip else { continue };
            grip.settle(world, dt);
            if let Owner::Scenery(prop) = grip.held {
                world.note_held(prop, self.id);
            }
            hand.palm.load = Some(grip.load(world, world.pose(hand.palm.handle).translation, is_shared));
            if let Some(prop) = grip.loose_prop(world, lift) {
                world.carry_scenery(prop, carry, hand.felt_force > 0.0);
                hand.palm.is_blocked |= hand.felt_force > 0.0;
            } else {
                hand.palm.is_tied_down = true;
                self.rider.carry.without_jump().apply(world, hand.palm.handle.body, false);
            }
        }
    }

    /// `chest` is where the torso will be after the step.
    fn drive_hand(&mut self, world: &mut World, carry: &FrameMotion, side: Side, chest: Pose, dt: f32) {
        let (hand, max_force) = (&mut self.hands[side as usize], self.settings.hand_max_force);
        let target =
            self.tracking.hand(side).unwrap_or(self.proportions.resting_palm(self.stance.chest, side));
        let target = Pose::from_parts(hand.head_touch.stop(target.translation), target.rotation);
        let palm = hand.palm.drive(
            world,
            carry,
            target,
            self.tracking.head().translation,
            budget(max_force, WRIST_LEVER),
            dt,
        );
        hand.arm.aim(carry, chest, palm, self.tracking.elbow(side), &self.proportions);
        if self.settings.physical_arms && hand.arm.handles().next().is_none() {
            hand.arm.add_bodies(world, self.id, [self.torso.handle, hand.palm.handle]);
        }
        hand.arm.drive(world, carry, [&self.torso, &hand.palm], max_force, dt);
    }

    /// A held prop passes through all of the player but the other palm, and a held part through that arm.
    fn filter_contacts(&self, world: &mut World) {
        for (part, handle) in self.handles() {
            world.set_layers(handle, self.settings.layers);
            world.contact_rules.pass_through_new_props(handle);
            for hand in &self.hands {
                let Some(grip) = &hand.grip else { continue };
                let is_prop = grip.held.body().is_none();
                if part.side() == Some(hand.side) || (is_prop && part != hand.side.other().hand()) {
                    world.contact_rules.pass_through(handle, grip.body, RELEASE_CLEARANCE);
                }
            }
        }
    }

    pub(crate) fn sense(&mut self, world: &mut World, dt: f32, events: &mut Vec<BodyEvent>) {
        if !self.is_simulated() {
            return events.append(&mut self.events);
        }
        if self.handles().any(|(_, handle)| world.is_broken(handle)) {
            self.torso.recall();
            for hand in &mut self.hands {
                hand.release(world, &mut self.events);
                hand.palm.recall();
            }
            self.events.push(BodyEvent::Recovered);
        }
        self.torso.sense(world, self.id, &[Part::Chest], dt);
        for (hand, input) in self.hands.iter_mut().zip(&self.trackers.hands) {
            hand.sense(world, self.id, input.as_ref(), dt);
        }
        self.tugs.sense(world, &mut self.events);
        events.append(&mut self.events);
        self.contact_log.update(world, self.id, dt, events);
    }
}
