//! A character's body as others see it.

use super::Ragdoll;
use crate::body::BodySnapshot;
use crate::physics::World;
use crate::rig::SkeletonPose;
use crate::{Part, Side};

impl Ragdoll {
    /// `None` unless it is humanoid.
    pub(crate) fn snapshot(&self, world: &World) -> Option<BodySnapshot> {
        let (root, is_on_its_feet) = (self.render.animation.root.pose, self.is_on_its_feet());
        let body = BodySnapshot::at_rest_in(&self.blueprint, root, self.frames(world), self.zones.clone())?;
        let goal = |part: Part| self.last_targets[part as usize] * self.blueprint.part(part).mass.local_com;
        Some(BodySnapshot {
            id: self.id,
            handles: Part::ALL.map(|part| Some(self.handle(part))),
            facing: self.facing(),
            palm_goals: Side::BOTH.map(|side| goal(side.hand())),
            is_stepping: is_on_its_feet && !self.target.balance.is_at_ease(),
            blueprint: is_on_its_feet.then(|| self.blueprint.clone()),
            ..body
        })
    }

    /// Likewise with its skin. `pose` is only for its memory.
    pub(crate) fn skinned_snapshot(&mut self, world: &World, mut pose: SkeletonPose) -> Option<BodySnapshot> {
        let body = self.snapshot(world)?;
        self.lod.activity_tracker.study();
        self.draw(1.0);
        pose.copy_from(&self.render.drawn);
        pose.refresh(&self.blueprint.skeleton);
        Some(BodySnapshot { skin_pose: Some(pose), ..body })
    }
}
