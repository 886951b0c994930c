//! Turns contacts and the game's blows into hits.

use super::{Group, Hit, Toughness};
use crate::core::math::Vec3;
use crate::physics::{Owner, SceneryId, World};
use glam::Affine3A;

/// A contact that closes more slowly than this, in m/s, is a body at rest.
const RESTING_SPEED: f32 = 0.3;

/// The speed at which a thing is set down, in m/s: a fall of 2 cm.
const GENTLE_SPEED: f32 = 0.6;

/// The game's blow speeds a piece up by at most this, in m/s.
const MAX_BLOW_SPEED: f32 = 200.0;

/// Below these, in N·s and metres, a squared length stays finite.
const MAX_IMPULSE: f32 = 1e9;
const MAX_DISTANCE: f32 = 1e6;

/// A contact of a piece in the host's engine.
pub struct HostContact {
    pub point: Vec3,
    /// Into the piece.
    pub normal: Vec3,
    /// Of the other body, relative to the piece.
    pub velocity: Vec3,
    /// The sum of the two bodies' inverse masses.
    pub inverse_mass: f32,
}

impl Hit {
    /// A blow of any finite size that the game gives.
    pub fn from_game(point: Vec3, impulse: Vec3) -> Self {
        Self { point, impulse: impulse.clamp(Vec3::splat(-MAX_IMPULSE), Vec3::splat(MAX_IMPULSE)) }
    }

    /// Engines report different impulses, so this is the one that would stop the hardest contact.
    pub fn from_contacts(contacts: impl Iterator<Item = HostContact>) -> Option<Self> {
        let hit = |contact: HostContact| {
            let speed = Some(contact.velocity.dot(contact.normal)).filter(|speed| *speed > RESTING_SPEED)?;
            let impulse = contact.normal * speed / contact.inverse_mass;
            impulse.is_finite().then_some(Self { point: contact.point, impulse })
        };
        contacts.filter_map(hit).max_by(|a, b| a.impulse.length().total_cmp(&b.impulse.length()))
    }

    /// What moves a free piece at `place`. The point is brought near it, since a blow from far off would only spin it.
    pub fn felt_by(self, group: &Group, place: Affine3A, mass: f32) -> Self {
        let (centre, reach) = (place.transform_point3(group.centre), 2.0 * group.volume.cbrt());
        let arm = (self.point - centre).clamp(Vec3::splat(-MAX_DISTANCE), Vec3::splat(MAX_DISTANCE));
        Self {
            point: centre + arm.clamp_length_max(reach),
            impulse: self.impulse.clamp_length_max(MAX_BLOW_SPEED * mass),
        }
    }

    /// A hit in world space, in the space of a piece at `place`.
    pub fn relative_to(self, place: Affine3A) -> Self {
        let inverse = place.inverse();
        Self { point: inverse.transform_point3(self.point), impulse: inverse.transform_vector3(self.impulse) }
    }
}

impl Toughness {
    /// Whether a free thing of this mass stays whole as it is set down.
    pub fn bears_setting_down(self, mass: f32) -> bool {
        self.hardness * self.threshold >= GENTLE_SPEED * mass
    }
}

/// Finds the blows of players and characters on one piece.
#[derive(Default)]
pub struct BlowSensor {
    last_impulse: f32,
}

impl BlowSensor {
    /// What they gave it in this tick beyond what they gave it in the last, so that leaning is no hit.
    pub fn sense(&mut self, world: &World, piece: SceneryId, dt: f32) -> Option<Hit> {
        let own = Owner::Scenery(piece);
        let contacts =
            world.contacts().iter().filter(|contact| contact.on == own && contact.by.body().is_some());
        let impulse = contacts.clone().map(|contact| contact.normal_force * dt).sum::<f32>();
        let rise = impulse - std::mem::replace(&mut self.last_impulse, impulse);
        let hardest =
            contacts.max_by(|a, b| a.normal_force.total_cmp(&b.normal_force)).filter(|_| rise > 0.0)?;
        Some(Hit { point: hardest.point, impulse: hardest.normal * rise })
    }
}
