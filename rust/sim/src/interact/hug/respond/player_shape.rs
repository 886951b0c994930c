//! A player as the posture sees them: a few simple shapes, and how they move.

use crate::Part;
use crate::body::BodySnapshot;
use crate::core::math::{Pose, Vec3};
use crate::core::velocity_estimate::VelocityEstimate;
use crate::physics::BodyId;

/// A player's body where their trackers have it, which the simulated one may be kept from.
pub(super) struct PlayerShape {
    pub eyes: Vec3,
    /// Of the eyes, against the character.
    pub velocity: Vec3,
    pub skull: Vec3,
    pub torso: Pose,
    pub palms: [Vec3; 2],
    pub size: f32,
}

impl PlayerShape {
    /// At size 1, in metres: the torso is all that lies within a radius of an upright rectangle, and the head is a ball.
    const TORSO_CORE: [Vec3; 2] = [Vec3::new(-0.055, -0.3, 0.0), Vec3::new(0.055, 0.07, 0.0)];
    pub const TORSO_RADIUS: f32 = 0.105;
    pub const SKULL_RADIUS: f32 = 0.085;

    /// `carry` takes the snapshot to where the character's root is now.
    fn new(player: &BodySnapshot, carry: Pose, velocity: Vec3) -> Self {
        const EYES_TO_SKULL: f32 = 0.055;
        Self {
            eyes: carry * player.eyes,
            velocity,
            skull: carry * (player.eyes - player.line_of_sight * EYES_TO_SKULL * player.size),
            torso: carry * Pose::from_parts(player.chest_goal, player.frame(Part::Chest).rotation),
            palms: player.palm_goals.map(|palm| carry * palm),
            size: player.size,
        }
    }

    pub fn core_near(&self, point: Vec3) -> Vec3 {
        let [least, most] = Self::TORSO_CORE.map(|corner| corner * self.size);
        let core = self.torso * self.torso.inverse_transform_point(point).clamp(least, most);
        // The legs go on straight down from it.
        let hips = self.torso * (Vec3::Y * least.y);
        core.with_y(if point.y < hips.y { point.y } else { core.y })
    }
}

/// Follows a player's eyes from tick to tick.
#[derive(Default)]
pub(super) struct PlayerWatch(VelocityEstimate<BodyId>);

impl PlayerWatch {
    /// `root` is where the character's is now, which a vehicle may have moved since the snapshots.
    pub fn follow(&mut self, own: &BodySnapshot, player: &BodySnapshot, root: Pose, dt: f32) -> PlayerShape {
        let velocity = self.0.follow(Some((player.id, own.root.inverse_transform_point(player.eyes))), dt);
        PlayerShape::new(player, root * own.root.inverse(), root.rotation * velocity)
    }
}
