//! A slack body that has lain undisturbed for a while sleeps, as Godot's rigid bodies do. It stops creeping then.

use super::Ragdoll;
use crate::physics::{BoundingVolume, Owner, World};

/// It sleeps once its centre of mass has been slower than this, in m/s, for this many seconds.
const SLOW: f32 = 0.3;
const DROWSY_TIME: f32 = 0.9;

/// No part may be faster than this then, in m/s. The allowance grows by as much again with each further second.
const CREEP: f32 = 0.15;

impl Ragdoll {
    pub(super) fn settle(&mut self, world: &mut World, is_slack: bool, dt: f32) {
        if !is_slack && self.lod.drowsy_for == 0.0 {
            return;
        }
        let is_pushed = self.is_pushed() || self.parts.iter().any(|&part| world.is_held(part));
        // A change of gravity wakes the whole world.
        let bounds = self.bounds(world);
        let is_in_wake_region = world
            .wake_regions()
            .iter()
            .any(|(wearer, wake_region)| wearer.is_none() && wake_region.contains(&bounds));
        let (mut lies, mut is_disturbed) = (
            false,
            is_pushed || is_in_wake_region || self.hanging.is_some() || self.moving_floor().is_some(),
        );
        for (_, contact) in world.contacts_of(self.id).filter(|(_, contact)| contact.is_touching()) {
            match contact.by {
                Owner::Scenery(piece) if !world.is_loose(piece) => lies = true,
                by => is_disturbed |= by.body() != Some(self.id),
            }
        }
        let is_slow = self.push_sensor.momentum.length() < SLOW * self.blueprint.total_mass;
        let is_drowsy = self.settings.can_sleep && is_slack && lies && is_slow && !is_disturbed;
        let was_asleep = self.lod.drowsy_for.is_infinite();
        if was_asleep && is_drowsy && self.parts.iter().all(|&part| world.body(part).is_sleeping()) {
            return;
        }
        self.lod.drowsy_for = if is_drowsy && !was_asleep { self.lod.drowsy_for + dt } else { 0.0 };
        let allowed = CREEP * (1.0 + self.lod.drowsy_for - DROWSY_TIME);
        if self.lod.drowsy_for > DROWSY_TIME
            && self.parts.iter().all(|&part| world.body(part).linvel().length() < allowed)
        {
            self.parts.iter().for_each(|&part| world.body_mut(part).sleep());
            self.lod.drowsy_for = f32::INFINITY;
        } else if was_asleep {
            self.parts.iter().for_each(|&part| world.body_mut(part).wake_up(true));
        }
    }
}
