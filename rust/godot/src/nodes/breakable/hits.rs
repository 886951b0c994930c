//! What an `EmbraceBreakable` does in each physics tick: it feels for hits, and ages its debris.

use super::EmbraceBreakable;
use super::piece::Piece;
use crate::bridge::scenery_id;
use crate::convert::vec3;
use crate::stage::{Member, Rank, existing_stage};
use embrace_sim::fracture::Hit;
use embrace_sim::world::{Owner, World};
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

/// Its meshes and settings are looked at once in this many ticks.
const SURVEY_TICKS: u32 = 30;

/// Once it has broken, its chunks follow its meshes' materials once in this many.
const REDRESSING_TICKS: u32 = 3;

/// A contact that closes more slowly than this, in m/s, is a body at rest.
const RESTING_SPEED: f32 = 0.3;

/// New debris cannot break for this many seconds, or the hit that made it would count again.
const GRACE: f32 = 0.08;

/// Debris shrinks away in this many seconds.
const FADING: f32 = 0.4;

/// The hardest hit of Godot's last step. Its engines' own impulses differ, so it is the one that would stop the contact.
fn knock(piece: &Piece) -> Option<Hit> {
    let (body, is_frozen) = (&piece.body, piece.body.is_freeze_enabled());
    let state = (is_frozen || !body.is_sleeping())
        .then(|| PhysicsServer3D::singleton().body_get_direct_state(body.get_rid()))??;
    let lightness =
        |body: &Gd<RigidBody3D>| if body.is_freeze_enabled() { 0.0 } else { body.get_mass().recip() };
    let hit = |contact: i32| {
        let normal = vec3(state.get_contact_local_normal(contact));
        let closing = state.get_contact_collider_velocity_at_position(contact)
            - state.get_contact_local_velocity_at_position(contact);
        let speed = Some(vec3(closing).dot(normal)).filter(|speed| *speed > RESTING_SPEED)?;
        let other = state.get_contact_collider_object(contact).and_then(|other| other.try_cast().ok());
        let impulse = normal * speed / (lightness(body) + other.as_ref().map_or(0.0, lightness));
        impulse.is_finite().then(|| Hit { point: vec3(state.get_contact_local_position(contact)), impulse })
    };
    (0..state.get_contact_count())
        .filter_map(hit)
        .max_by(|a, b| a.impulse.length().total_cmp(&b.impulse.length()))
}

/// What Embrace's bodies gave it in this tick beyond what they gave it in the last, so that leaning is no hit.
fn blow(piece: &mut Piece, world: &World, dt: f32) -> Option<Hit> {
    let own = Owner::Scenery(scenery_id(piece.body.get_rid()));
    let contacts = world.contacts().iter().filter(|contact| contact.on == own && contact.by.body().is_some());
    let impulse = contacts.clone().map(|contact| contact.normal_force * dt).sum::<f32>();
    let rise = impulse - std::mem::replace(&mut piece.pressed, impulse);
    let hardest = contacts.max_by(|a, b| a.normal_force.total_cmp(&b.normal_force)).filter(|_| rise > 0.0)?;
    Some(Hit { point: hardest.point, impulse: hardest.normal * rise })
}

impl EmbraceBreakable {
    fn feel(&mut self, mut hit_on: impl FnMut(&mut Piece) -> Option<Hit>) -> Option<()> {
        let pieces = self.made.as_mut()?.1.as_mut()?.pieces.iter_mut().enumerate();
        let able = pieces.filter(|(index, piece)| (*index == 0 || piece.age > GRACE) && piece.can_break());
        let hits: Vec<_> =
            able.filter_map(|(_, piece)| Some((piece.body.instance_id(), hit_on(piece)?))).collect();
        for (body, hit) in hits {
            let index =
                self.remains()?.pieces.iter().position(|piece| piece.body.instance_id_unchecked() == body);
            index.and_then(|index| self.strike(index, hit));
        }
        Some(())
    }

    fn age_debris(&mut self, lifetime: f32, dt: f32) -> Option<()> {
        let remains = self.made.as_mut()?.1.as_mut()?;
        for index in (1..remains.pieces.len()).rev() {
            let piece = &mut remains.pieces[index];
            piece.age += dt;
            let left = if lifetime > 0.0 { lifetime - piece.age } else { f32::INFINITY };
            if left <= 0.0 || !piece.body.is_instance_valid() {
                remains.remove(index);
            } else if left < FADING.min(lifetime) {
                remains.wardrobe.show(piece, (left / FADING.min(lifetime)).max(0.01));
            }
        }
        Some(())
    }
}

#[godot_dyn]
impl Member for EmbraceBreakable {
    fn rank(&self) -> Rank {
        Rank::Mover
    }

    fn gather(&mut self, dt: f32) {
        let (settings, verdict) = self.settings();
        if self.complaints[2].concerns(&verdict) {
            let node = self.node();
            self.complaints[2].check(&node, verdict);
        }
        if self.lookout_ticks == 0 {
            self.make();
        }
        if let Some((_, Some(remains))) =
            self.made.as_mut().filter(|_| self.lookout_ticks.is_multiple_of(REDRESSING_TICKS))
        {
            remains.redress(self.cut_material.clone());
        }
        self.lookout_ticks = (self.lookout_ticks + 1) % SURVEY_TICKS;
        self.age_debris(settings.lifetime, dt);
        self.feel(|piece| knock(piece));
    }

    fn publish(&mut self) {
        let Some(stage) = self.base().get_world_3d().and_then(|world| existing_stage(&world)) else { return };
        let dt = self.base().get_physics_process_delta_time() as f32;
        self.feel(|piece| blow(piece, &stage.borrow().sim.world, dt));
    }

    fn leave(&mut self) {}
}
