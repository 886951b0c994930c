//! A slack, springy rope whose tension is capped.

use super::Spring;
use crate::core::math::Vec3;
use crate::physics::World;
use crate::physics::solver::{ConstraintHandle, TetherConstraint, TetherPull};
use rapier3d::prelude::RigidBodyHandle;

pub(crate) struct Tether {
    constraint: ConstraintHandle,
}

impl Tether {
    pub fn new(world: &mut World, bodies: [RigidBodyHandle; 2]) -> Self {
        Self { constraint: world.constraints.tethers.insert(bodies, TetherConstraint::default()) }
    }

    pub fn bodies(&self) -> [RigidBodyHandle; 2] {
        self.constraint.bodies()
    }

    pub fn remove(self, world: &mut World) {
        world.constraints.tethers.remove(self.constraint);
    }

    /// How far apart the anchors are now, from the first to the second. `None` once either body is gone.
    pub fn span(&self, world: &World, anchors: [Vec3; 2]) -> Option<Vec3> {
        let at = |end: usize| Some(*world.physics.bodies.get(self.bodies()[end])?.position() * anchors[end]);
        Some(at(1)? - at(0)?)
    }

    /// The pull at the end of the last step, in newtons.
    pub fn tension(&self, world: &World) -> f32 {
        world.constraints.tethers.get(self.constraint).map_or(0.0, |tether| tether.tension)
    }

    /// Ties the `anchors`, each in its body's space, for the coming step.
    pub fn tie(&self, world: &mut World, anchors: [Vec3; 2], slack: f32, spring: Spring, max_force: f32) {
        // Stretch beyond what gives the cap is left out, so that the damper can still brake. Otherwise a snagged arm would
        // come free under the whole cap, and whip back at 40 m/s.
        let span = self.span(world, anchors).map(Vec3::length).filter(|span| *span > slack);
        let goal = span.map(|span| (slack.max(span - max_force / spring.stiffness), 0.0));
        self.pull(world, anchors, goal, spring, max_force);
    }

    /// Likewise for one who knows whether it is taut. `goal` is then the length to head for, and its rate.
    pub fn pull(
        &self,
        world: &mut World,
        anchors: [Vec3; 2],
        goal: Option<(f32, f32)>,
        spring: Spring,
        max_force: f32,
    ) {
        if let Some(tether) = world.constraints.tethers.get_mut(self.constraint) {
            tether.pull = goal.map(|(length, rate)| TetherPull { anchors, length, rate, spring, max_force });
            tether.tension = if goal.is_some() { tether.tension } else { 0.0 };
        }
    }
}
