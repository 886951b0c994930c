//! Characters on a floor, ticked in the order in which the Godot nodes do it.

use crate::body::ragdoll::{Blueprint, Ragdoll};
use crate::core::math::{Pose, Similarity, Vec3, normalized};
use crate::physics::{BodyId, SceneryGeometry, SceneryId, SceneryShape, ShapeDef};
use crate::rig::SkeletonPose;
use crate::{Event, Part, Simulation};
use std::sync::Arc;

pub const DT: f32 = 1.0 / 90.0;

/// Each bone's pose every [`DT`] seconds. It has at least one frame.
pub type Clip = Arc<Vec<Vec<Similarity>>>;

pub struct Actor {
    pub root: Similarity,
    pub clip: Option<Clip>,
    animation: SkeletonPose,
}

/// An actor's `BodyId` is its index.
pub struct Scene {
    pub sim: Simulation,
    /// The length of a tick, in seconds.
    pub dt: f32,
    pub actors: Vec<Actor>,
    /// What happened in the last tick.
    pub events: Vec<(BodyId, Event)>,
    ticks: usize,
    boxes: u64,
}

impl Default for Scene {
    fn default() -> Self {
        let (sim, actors, events) = Default::default();
        Self { sim, dt: DT, actors, events, ticks: 0, boxes: 0 }
    }
}

impl Scene {
    pub fn with_floor() -> Self {
        Self::with_floor_at(Vec3::ZERO)
    }

    pub fn with_floor_at(middle: Vec3) -> Self {
        let mut scene = Self::default();
        scene.add_floor(middle);
        scene
    }

    /// Gives its piece of scenery.
    pub fn add_floor(&mut self, middle: Vec3) -> SceneryId {
        self.add_box(Vec3::new(40.0, 1.0, 40.0), Pose::from_translation(middle + Vec3::NEG_Y * 0.5));
        SceneryId(self.boxes)
    }

    pub fn add_box(&mut self, size: Vec3, pose: Pose) {
        self.boxes += 1;
        let geometry =
            SceneryGeometry::new(&ShapeDef::Box { half_extents: size / 2.0 }, glam::Mat3::IDENTITY);
        let shapes = geometry.into_iter().map(|geometry| SceneryShape { geometry, pose: Pose::IDENTITY });
        self.sim.world.set_scenery_shapes(SceneryId(self.boxes), pose, &shapes.collect::<Vec<_>>());
    }

    /// Adds a character that plays `clip`, or else holds `animation`.
    pub fn add(
        &mut self,
        blueprint: &Arc<Blueprint>,
        mut animation: SkeletonPose,
        clip: Option<Clip>,
    ) -> BodyId {
        let id = BodyId(self.actors.len() as u64);
        if let Some(frame) = clip.as_ref().map(|clip| &clip[self.clip_frame() % clip.len()]) {
            animation.local[..frame.len()].copy_from_slice(frame);
            animation.refresh(&blueprint.skeleton);
        }
        self.sim.add_character(id, blueprint.clone(), animation.clone());
        self.actors.push(Actor { root: animation.root, clip, animation });
        id
    }

    pub fn ragdoll(&self, id: BodyId) -> &Ragdoll {
        &self.sim.character(id).expect("an actor").ragdoll
    }

    pub fn ragdoll_mut(&mut self, id: BodyId) -> &mut Ragdoll {
        &mut self.sim.character_mut(id).expect("an actor").ragdoll
    }

    pub fn part(&self, id: BodyId, part: Part) -> Pose {
        self.ragdoll(id).part_pose(&self.sim.world, part)
    }

    fn clip_frame(&self) -> usize {
        (self.ticks as f32 * (self.dt / DT)).round() as usize
    }

    pub fn tick(&mut self) {
        let clip_frame = self.clip_frame();
        for (index, actor) in self.actors.iter_mut().enumerate() {
            let ragdoll = &mut self.sim.character_mut(BodyId(index as u64)).expect("an actor").ragdoll;
            if let Some(frame) = actor.clip.as_ref().map(|clip| &clip[clip_frame % clip.len()]) {
                actor.animation.local[..frame.len()].copy_from_slice(frame);
                ragdoll.animation_mut()[..frame.len()].copy_from_slice(frame);
            }
            ragdoll.set_root(actor.root, false);
        }
        self.sim.step(self.dt);
        self.ticks += 1;
        self.events.clear();
        self.events.extend(self.sim.drain_events());
        for index in 0..self.actors.len() {
            if let Some(shift) = self.ragdoll_mut(BodyId(index as u64)).take_root_shift() {
                self.actors[index].root.pose = normalized(shift * self.actors[index].root.pose);
            }
        }
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / self.dt).round() as usize).for_each(|_| self.tick());
    }

    /// The clip's own pose.
    pub fn animated(&self, id: BodyId) -> SkeletonPose {
        let actor = &self.actors[id.0 as usize];
        let mut pose = actor.animation.clone();
        pose.root = actor.root;
        pose.refresh(&self.ragdoll(id).blueprint().skeleton);
        pose
    }

    /// The skeleton as Godot would draw it.
    pub fn drawn(&mut self, id: BodyId) -> SkeletonPose {
        let (mut pose, mut edits) = (self.animated(id), Vec::new());
        self.ragdoll_mut(id).write_back(1.0, &mut edits);
        for edit in edits {
            let bone = &mut pose.local[edit.bone].pose;
            *bone = Pose::from_parts(edit.position.unwrap_or(bone.translation), edit.rotation);
        }
        pose.refresh(&self.ragdoll(id).blueprint().skeleton);
        pose
    }
}
