//! Saves how a ragdoll lies, and puts one back like that.

use super::Ragdoll;
use super::step::SPAWN_TIME;
use crate::body::ragdoll::{BalanceReset, State};
use crate::body::saved_state::{SavedBody, SavedPart};
use crate::core::math::{Pose, Vec3};
use crate::physics::World;

impl Ragdoll {
    pub(crate) fn save(&self, world: &World) -> SavedBody {
        let to_root = self.root_motion.host_root.inverse();
        let part = |part| {
            let (pose, body) = (self.part_pose(world, part), world.body(self.handle(part)));
            let velocity = body.linvel() - self.floor_velocity(body.center_of_mass());
            SavedPart {
                name: self.blueprint.name(part).to_owned(),
                pose: (self.root_motion.carrier.frame().inverse() * pose).into(),
                velocity: (to_root.rotation * velocity).into(),
                spin: (to_root.rotation * body.angvel()).into(),
                strength: self.motor_states[part as usize].strength,
            }
        };
        SavedBody {
            is_down: matches!(self.state(), State::Fallen | State::GettingUp),
            scale: self.blueprint.scale,
            parts: self.blueprint.parts().map(part).collect(),
        }
    }

    /// Whether the saved parts are this body's.
    pub(crate) fn fits(&self, saved: &SavedBody) -> bool {
        self.blueprint
            .parts()
            .map(|part| self.blueprint.name(part))
            .eq(saved.parts.iter().map(|part| &part.name))
    }

    /// Round the root that the host has last given. A body that was on its feet starts from its animation.
    pub(crate) fn restore(&mut self, world: &mut World, saved: &SavedBody) {
        self.wake(world);
        self.lod.blend = Default::default();
        self.inertializer.cancel();
        let root = self.root_motion.host_root;
        self.render.animation.root.pose = root;
        self.read_clip();
        self.target.pose = self.clip;
        self.root_motion.restart(!saved.is_down);
        self.reset_balance(if saved.is_down { BalanceReset::Fallen } else { BalanceReset::Standing });
        self.age = if saved.is_down { 4.0 * SPAWN_TIME } else { 0.0 };
        let mut frames = self.clip.frames();
        for (index, part) in saved.parts.iter().enumerate() {
            let (pose, share) = (Pose::from(part.pose), f32::from(saved.is_down));
            if saved.is_down {
                frames[index] = root
                    * Pose::from_parts(pose.translation * self.blueprint.scale / saved.scale, pose.rotation);
            }
            world.place(self.parts[index], frames[index]);
            let body = world.body_mut(self.parts[index]);
            body.set_linvel(root.rotation * Vec3::from(part.velocity) * share, true);
            body.set_angvel(root.rotation * Vec3::from(part.spin) * share, true);
            self.motor_states[index].strength = part.strength;
        }
        self.restore_sleep(
            world,
            saved.is_down && saved.parts.iter().all(|part| Vec3::from(part.velocity) == Vec3::ZERO),
        );
        (self.render.history, self.last_targets) = ([frames.map(|frame| root.inverse() * frame); 2], frames);
    }
}
