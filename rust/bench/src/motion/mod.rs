//! How a character moves by itself: walking, turning, catching a push and getting up.

pub mod approaches;
pub mod builds;
pub mod gain_search;
pub mod get_ups;
pub mod leading;
pub mod pushes;
pub mod recoveries;
pub mod walking;

use crate::Result;
use crate::rig::Rig;
use embrace_sim::Part;
use embrace_sim::animation::Frames;
use embrace_sim::authoring::Scene;
use embrace_sim::core::math::{Pose, Quat, Vec3};
use embrace_sim::physics::BodyId;
use std::path::Path;

pub const WALKER: BodyId = BodyId(0);

/// The humanoids that have knees.
const RIGS: [&str; 6] = ["main", "female", "mannequiny", "ours", "readyplayerme", "knight"];
const SCALES: [f32; 3] = [0.8, 1.0, 1.2];

/// Each of those at each scale, with the mass that it has by default.
pub fn load_rigs(folder: &Path) -> Result<Vec<Rig>> {
    let mut rigs = Vec::new();
    for name in RIGS {
        let rig = Rig::load(folder, name)?;
        for scale in SCALES {
            rigs.push(Rig {
                name: format!("{name} × {scale}"),
                ..rig.refitted(scale, None, &Default::default())?
            });
        }
    }
    Ok(rigs)
}

/// The knight's legs are a sixth of its height, so it is counted apart from the rigs that are shaped like people.
pub fn split_off_knights(rigs: &[Rig]) -> (&[Rig], &[Rig]) {
    rigs.split_at(rigs.len() - SCALES.len())
}

pub fn frames(scene: &Scene) -> Frames {
    Part::ALL.map(|part| scene.part(WALKER, part))
}

/// Each rises toward +Z, and passes through the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    Level,
    /// Of 17 by 28 cm.
    Stairs,
    /// Of 30°.
    Slope,
}

impl Ground {
    /// The rig after it has stood there for a second, facing `yaw`.
    pub fn stage(self, rig: &Rig, yaw: f32) -> Scene {
        let mut scene = if self == Self::Level { Scene::with_floor() } else { Scene::default() };
        if self == Self::Slope {
            let tilt = Quat::from_rotation_x(-30f32.to_radians());
            scene.add_box(Vec3::new(30.0, 1.0, 30.0), Pose::from_parts(tilt * Vec3::NEG_Y * 0.5, tilt));
        }
        for stair in (-20..20).filter(|_| self == Self::Stairs) {
            let centre = Vec3::new(0.0, 0.17, 0.28) * stair as f32 - Vec3::Y * 0.5;
            scene.add_box(Vec3::new(20.0, 1.0, 0.28), Pose::from_translation(centre));
        }
        rig.enter(&mut scene, Pose::from_rotation(Quat::from_rotation_y(yaw)));
        scene.ragdoll_mut(WALKER).settings.can_sleep = false;
        scene.run(1.0);
        scene
    }
}
