//! A palm's hold on a prop or on a character's part.
//!
//! The palm is welded to what it holds. Its chase stays capped, so weight shows as sag and lag.

use super::default_mesh::{FINGER_RADIUS, finger_bones};
use super::tracker_drive::HeldLoad;
use crate::Side;
use crate::core::math::{Pose, STANDARD_GRAVITY, Vec3, lag_step};
use crate::physics::drive::WeldJoint;
use crate::physics::{Owner, PartHandle, SceneryId, World};
use crate::rig::{Finger, FingerCurls};
use rapier3d::prelude::*;

/// A palm grabs what is within this distance of its surface, in metres at size 1.
const REACH: f32 = 0.05;

/// The steps in which a finger is closed until it touches.
const CURL_STEPS: usize = 20;

/// What a character's part is taken to weigh, in kilograms. The whole character is behind it.
const PERSON_LOAD: HeldLoad = HeldLoad { mass: 4.0, inertia: 0.02, is_shared: true };

pub(super) struct Grip {
    pub held: Owner,
    pub body: RigidBodyHandle,
    joint: WeldJoint,
    /// How far each finger can curl before it meets the thing.
    pub curl_limits: FingerCurls,
    /// The palm's pose on the thing, where a marker sets that.
    pub marked: Option<Pose>,
}

fn is_free(world: &World, body: RigidBodyHandle) -> bool {
    world.physics.bodies.get(body).is_some_and(|body| body.is_dynamic() && body.is_enabled())
}

impl Grip {
    /// The `claimed` prop once that is free, or without one the nearest thing that it `may_take`.
    pub fn find(
        world: &World,
        palm: PartHandle,
        size: f32,
        claimed: Option<SceneryId>,
        may_take: impl Fn(Owner) -> bool,
    ) -> Option<(Owner, RigidBodyHandle)> {
        /// A claim holds within this many metres of the palm's middle, at size 1.
        const CLAIM_REACH: f32 = 0.3;
        let Some(prop) = claimed else { return world.nearest_movable(palm, REACH * size, may_take) };
        let is_near = |body| world.distance_to_body(body, world.pose(palm).translation) < CLAIM_REACH * size;
        Some((
            Owner::Scenery(prop),
            world.scenery_body(prop).filter(|&body| is_free(world, body) && is_near(body))?,
        ))
    }

    /// `wrist` is the hand's anatomical frame.
    pub fn new(
        world: &mut World,
        palm: PartHandle,
        side: Side,
        wrist: Pose,
        size: f32,
        (held, body): (Owner, RigidBodyHandle),
    ) -> Self {
        let joint = WeldJoint::new(world, palm, body);
        let curl_limits = Finger::ALL.map(|finger| {
            let is_clear = |curl: &f32| {
                let points = finger_bones(finger, side, *curl)
                    .into_iter()
                    .flat_map(|[from, to]| [from.midpoint(to), to]);
                points
                    .into_iter()
                    .all(|point| world.distance_to_body(body, wrist * (point * size)) > FINGER_RADIUS * size)
            };
            (0..=CURL_STEPS)
                .map(|step| step as f32 / CURL_STEPS as f32)
                .take_while(is_clear)
                .last()
                .unwrap_or(0.0)
        });
        Self { held, body, joint, curl_limits, marked: None }
    }

    /// Eases the thing round in the hand, until the palm is on its marker.
    pub fn settle(&mut self, world: &mut World, dt: f32) {
        /// In seconds.
        const LAG: f32 = 0.08;
        if let Some(marked) = self.marked {
            self.joint.place(world, self.joint.in_held.lerp(&marked, lag_step(LAG, dt)));
        }
    }

    pub fn release(self, world: &mut World) {
        self.joint.remove(world);
    }

    /// False once the thing is gone, or has been frozen.
    pub fn is_intact(&self, world: &World) -> bool {
        is_free(world, self.body)
    }

    /// The thing, if it goes wherever the player does: it is loose, and the hands on it can lift it.
    pub fn loose_prop(&self, world: &World, lift: f32) -> Option<SceneryId> {
        match self.held {
            Owner::Scenery(id)
                if world.is_loose(id)
                    && world.physics.bodies[self.body].mass() * STANDARD_GRAVITY <= lift =>
            {
                Some(id)
            }
            _ => None,
        }
    }

    /// This palm's share of the thing. `is_shared` says that the other palm holds it too.
    pub fn load(&self, world: &World, palm: Vec3, is_shared: bool) -> HeldLoad {
        let Owner::Scenery(_) = self.held else { return PERSON_LOAD };
        let body = &world.physics.bodies[self.body];
        let own = body.mass_properties().local_mprops.principal_inertia();
        // A locked axis has a huge inertia, which the wrist never has to move.
        let inertia = own.max_element().min(body.mass());
        let lever = (*body.position() * body.local_center_of_mass()).distance(palm);
        if is_shared {
            HeldLoad { mass: body.mass() / 2.0, inertia: inertia / 2.0, is_shared }
        } else {
            HeldLoad { mass: body.mass(), inertia: inertia + body.mass() * lever * lever, is_shared }
        }
    }
}
