//! Keeps a ragdoll as it is while its node is paused or disabled, and the rest of the world goes on.

use super::Ragdoll;
use crate::core::math::Vec3;
use crate::physics::World;
use rapier3d::prelude::RigidBodyType;

/// Whether something takes part in the ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Activity {
    #[default]
    Running,
    /// It stands still, and others can touch it.
    Paused,
    /// It is out of the world.
    Disabled,
}

/// What the parts were before they were stopped.
pub(super) struct Suspension {
    activity: Activity,
    parts: Vec<(RigidBodyType, Vec3, Vec3)>,
}

impl Ragdoll {
    pub fn is_suspended(&self) -> bool {
        self.activity != Activity::Running
    }

    /// Stops or restarts the parts, as `activity` says. A world that is paused as a whole never gets here.
    pub(crate) fn follow_activity(&mut self, world: &mut World) {
        if let Some(suspension) = self.suspension.take_if(|suspension| suspension.activity != self.activity) {
            for (&part, (kind, velocity, spin)) in self.parts.iter().zip(suspension.parts) {
                let body = world.body_mut(part);
                body.set_enabled(true);
                body.set_body_type(kind, true);
                body.set_linvel(velocity, true);
                body.set_angvel(spin, true);
            }
        }
        if !self.is_suspended() || self.suspension.is_some() || self.is_low_lod() {
            return;
        }
        let stop = |&part| {
            let body = world.body_mut(part);
            let before = (body.body_type(), body.linvel(), body.angvel());
            match self.activity {
                Activity::Disabled => body.set_enabled(false),
                _ => body.set_body_type(RigidBodyType::Fixed, true),
            }
            before
        };
        self.suspension =
            Some(Suspension { activity: self.activity, parts: self.parts.iter().map(stop).collect() });
    }
}
