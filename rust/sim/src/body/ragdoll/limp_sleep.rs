//! A slack body that has lain undisturbed for a while sleeps, as Godot's rigid bodies do. It stops creeping then.
//!
//! Each body only says that it would. The solver puts a heap to sleep once all in it would, and wakes it as a whole.

use super::Ragdoll;
use crate::physics::{Bounds, BoundsExt, World};

/// It would sleep once its centre of mass has been slower than this, in m/s, for this many seconds.
const SLOW: f32 = 0.3;
const DROWSY_TIME: f32 = 0.9;

/// No part may be faster than this then, in m/s. The allowance grows by as much again with each further second.
const CREEP: f32 = 0.15;

impl Ragdoll {
    pub(super) fn settle(&mut self, world: &mut World, is_slack: bool, dt: f32) {
        if !is_slack && self.lod.drowsy_for == 0.0 {
            return;
        }
        // A change of gravity wakes the whole world.
        let is_in_wake_region = world.wake_regions().iter().any(|(_, region)| *region == Bounds::ALL);
        let is_restored = std::mem::take(&mut self.lod.is_restored_asleep);
        let is_disturbed =
            self.is_pushed || (is_in_wake_region && !is_restored) || self.moving_floor().is_some();
        let lies = is_restored
            || world
                .contacts_of(self.id)
                .any(|(_, contact)| contact.is_touching() && contact.by.body() != Some(self.id));
        let is_slow = self.push_sensor.momentum.length() < SLOW * self.blueprint.total_mass;
        let was_woken = self.lod.lies_asleep && !self.lies_asleep(world);
        let is_drowsy = self.settings.can_sleep && is_slack && lies && is_slow && !is_disturbed && !was_woken;
        self.lod.drowsy_for = if is_drowsy { self.lod.drowsy_for + dt } else { 0.0 };
        let allowed = CREEP * (1.0 + self.lod.drowsy_for - DROWSY_TIME);
        let may_sleep = self.lod.drowsy_for > DROWSY_TIME
            && self.parts.iter().all(|&part| world.body(part).linvel().length() < allowed);
        self.parts.iter().for_each(|&part| world.set_may_sleep(part, may_sleep));
        self.lod.lies_asleep = may_sleep && self.lies_asleep(world);
    }

    fn lies_asleep(&self, world: &World) -> bool {
        self.parts.iter().all(|&part| world.body(part).is_sleeping())
    }

    /// For a body that has been put somewhere else. One that `was_asleep` goes on sleeping, if it has something to lie on.
    pub(super) fn restore_sleep(&mut self, world: &mut World, was_asleep: bool) {
        (self.lod.drowsy_for, self.lod.lies_asleep) = (if was_asleep { DROWSY_TIME } else { 0.0 }, false);
        self.lod.is_restored_asleep = was_asleep;
        self.parts.iter().for_each(|&part| world.set_may_sleep(part, false));
    }
}
