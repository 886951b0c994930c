//! What an `EmbraceBreakable` does in each physics tick: it feels for hits, and ages its debris.

use super::EmbraceBreakable;
use super::kinematic_hits::KinematicSensor;
use super::piece::Piece;
use crate::bridge::scenery_id;
use crate::convert::vec3;
use crate::stage::{GatherOrder, Member, existing_stage};
use embrace_sim::fracture::{Hit, HostContact};
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

/// Its meshes and settings are looked at once in this many ticks.
const SURVEY_TICKS: u32 = 30;

/// Once it has broken, its chunks follow its meshes' materials once in this many.
const REDRESSING_TICKS: u32 = 3;

/// New debris cannot break for this many seconds, or the hit that made it would count again.
const GRACE: f32 = 0.08;

/// Debris shrinks away in this many seconds.
const FADING: f32 = 0.4;

/// The hardest hit of Godot's last step.
fn knock(piece: &Piece) -> Option<Hit> {
    let (body, is_frozen) = (&piece.body, piece.body.is_freeze_enabled());
    let state = (is_frozen || !body.is_sleeping())
        .then(|| PhysicsServer3D::singleton().body_get_direct_state(body.get_rid()))??;
    let inverse_mass =
        |body: &Gd<RigidBody3D>| if body.is_freeze_enabled() { 0.0 } else { body.get_mass().recip() };
    Hit::from_contacts((0..state.get_contact_count()).map(|contact| {
        let other = state.get_contact_collider_object(contact).and_then(|other| other.try_cast().ok());
        HostContact {
            point: vec3(state.get_contact_local_position(contact)),
            normal: vec3(state.get_contact_local_normal(contact)),
            velocity: vec3(
                state.get_contact_collider_velocity_at_position(contact)
                    - state.get_contact_local_velocity_at_position(contact),
            ),
            inverse_mass: inverse_mass(body) + other.as_ref().map_or(0.0, inverse_mass),
        }
    }))
}

impl EmbraceBreakable {
    fn feel(&mut self, mut hit_on: impl FnMut(&mut Piece) -> Option<Hit>) -> Option<()> {
        let pieces = self.made.as_mut()?.1.as_mut()?.pieces.iter_mut().enumerate();
        let able = pieces.filter(|(index, piece)| (*index == 0 || piece.age > GRACE) && piece.can_break());
        let hits: Vec<_> =
            able.filter_map(|(_, piece)| Some((piece.body.instance_id(), hit_on(piece)?))).collect();
        for (body, hit) in hits {
            let index = self
                .break_state()?
                .pieces
                .iter()
                .position(|piece| piece.body.instance_id_unchecked() == body);
            index.and_then(|index| self.strike(index, hit));
        }
        Some(())
    }

    fn feel_kinematic_bodies(&mut self, dt: f32) -> Option<()> {
        let state = self.made.as_mut()?.1.as_mut()?;
        let (mut body, structure) = (state.pieces[0].body.clone(), state.assets.structure.clone());
        let is_wanted = body.is_freeze_enabled() && state.pieces[0].can_break();
        let sensor = state.kinematic_sensor.take();
        let mut sensor = is_wanted.then(|| {
            // Scripts hear of new nodes at once, and may call this one.
            let _guard = self.base_mut();
            sensor.unwrap_or_else(|| KinematicSensor::new(&mut body, &structure))
        })?;
        let hit = sensor.sense(&body, dt);
        self.made.as_mut()?.1.as_mut()?.kinematic_sensor = Some(sensor);
        self.strike(0, hit?)
    }

    fn age_debris(&mut self, lifetime: f32, dt: f32) -> Option<()> {
        let state = self.made.as_mut()?.1.as_mut()?;
        for index in (1..state.pieces.len()).rev() {
            let piece = &mut state.pieces[index];
            piece.age += dt;
            let left = if lifetime > 0.0 { lifetime - piece.age } else { f32::INFINITY };
            if left <= 0.0 || !piece.body.is_instance_valid() {
                state.remove(index);
            } else if left < FADING.min(lifetime) {
                state.chunk_meshes.show(piece, (left / FADING.min(lifetime)).max(0.01));
            }
        }
        Some(())
    }
}

#[godot_dyn]
impl Member for EmbraceBreakable {
    fn rank(&self) -> GatherOrder {
        GatherOrder::Mover
    }

    fn gather(&mut self, dt: f32) {
        let (settings, verdict) = self.settings();
        if self.error_latches[2].concerns(&verdict) {
            let node = self.node();
            self.error_latches[2].check(&node, verdict);
        }
        let is_first = self.made.is_none();
        if self.lookout_ticks == 0 {
            self.make();
        }
        if let Some((_, Some(state))) =
            self.made.as_mut().filter(|_| self.lookout_ticks.is_multiple_of(REDRESSING_TICKS))
        {
            state.redress(self.cut_material.clone());
        }
        // Things that were made together look in different ticks from then on.
        let stagger = if is_first { self.base().get_rid().to_u64() as u32 % SURVEY_TICKS } else { 0 };
        self.lookout_ticks = (self.lookout_ticks + 1 + stagger) % SURVEY_TICKS;
        self.age_debris(settings.lifetime, dt);
        self.feel(|piece| knock(piece));
        self.feel_kinematic_bodies(dt);
    }

    fn publish(&mut self) {
        let Some(stage) = self.base().get_world_3d().and_then(|world| existing_stage(&world)) else { return };
        let dt = self.base().get_physics_process_delta_time() as f32;
        self.feel(|piece| piece.blows.sense(&stage.borrow().sim.world, scenery_id(piece.body.get_rid()), dt));
    }

    fn leave(&mut self) {}
}
