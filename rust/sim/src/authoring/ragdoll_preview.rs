//! One character on a floor, to be dragged about and pelted.

use super::dragged_arm::{ArmDrag, DraggedArm};
use super::{Clip, DT, EditedRagdoll, Ray, Scene};
use crate::body::ragdoll::{Mode, RagdollSettings};
use crate::core::math::{Pose, STANDARD_GRAVITY, Vec3, flat};
use crate::debug_draw::{DebugColour, DebugGeometry, Outlines};
use crate::physics::{BodyId, Layers, RigidState, SceneryGeometry, SceneryId, SceneryShape, ShapeDef};
use crate::rig::SkeletonPose;
use crate::{DebugSelection, Part, PartSet, Side};
use glam::{Affine3A, Mat3, Quat};
use std::sync::Arc;

const BODY: BodyId = BodyId(0);
const BALL: SceneryId = SceneryId(u64::MAX);

/// A ball is this share of the body's mass and of its height, and is thrown at this many m/s from this many heights away.
const BALL_MASS: f32 = 0.05;
const BALL_RADIUS: f32 = 0.06;
const BALL_SPEED: f32 = 9.0;
const THROW_DISTANCE: f32 = 1.2;

/// A drag pulls with the body's weight at this distance, as a share of its height, and with no more than this many weights.
const DRAG_STRETCH: f32 = 0.4;
const DRAG_WEIGHTS: f32 = 1.5;

/// A dragged arm pulls the body once the mouse is this many arm lengths from the shoulder, with at most this many weights.
const ARM_SLACK: f32 = 1.3;
const ARM_WEIGHTS: f32 = 0.1;

pub struct RagdollPreview {
    scene: Scene,
    dragged_arm: DraggedArm,
    /// The part that is dragged, where it was taken relative to its centre of mass, and where that is wanted.
    drag: Option<(Part, Vec3, Vec3)>,
    ball: Option<RigidState>,
    /// Seconds that have passed and are not yet simulated.
    owed: f32,
}

impl RagdollPreview {
    pub fn new(piece: &EditedRagdoll) -> Self {
        let mut scene = Scene::with_floor_at(piece.pose.root.pose.translation.with_y(piece.floor()));
        scene.add(&piece.blueprint, piece.pose.clone(), None);
        let dragged_arm = DraggedArm::default();
        scene.sim.character_mut(BODY).into_iter().for_each(|own| own.add_layer(dragged_arm.clone()));
        Self { scene, dragged_arm, drag: None, ball: None, owed: 0.0 }
    }

    /// Takes on the character as it is now. With `free` set, all is pinned but that part and what hangs from it.
    /// Without a clip it holds the piece's pose.
    pub fn update(
        &mut self,
        piece: &EditedRagdoll,
        settings: RagdollSettings,
        free: Option<Part>,
        clip: Option<Clip>,
    ) {
        let blueprint = &piece.blueprint;
        let fits = self.scene.sim.act_on_ragdoll(BODY, |ragdoll, world| ragdoll.refit(world, blueprint));
        if fits != Some(true) {
            *self = Self::new(piece);
        }
        let is_pinned = |part: &Part| {
            free.is_some_and(|free| {
                std::iter::successors(Some(*part), |&part| blueprint.parent(part)).all(|above| above != free)
            })
        };
        let pinned: PartSet = blueprint.parts().filter(is_pinned).collect();
        self.scene.ragdoll_mut(BODY).settings =
            RagdollSettings { can_sleep: false, pinned, layers: Layers::default(), ..settings };
        self.scene.sim.content = piece.content.clone();
        self.scene.actors[0].clip = Some(clip.unwrap_or_else(|| Arc::new(vec![piece.pose.local.clone()])));
    }

    /// Lets time pass. An editor that stalls does not make it catch up.
    pub fn advance(&mut self, seconds: f32) {
        self.owed = (self.owed + seconds).min(0.2);
        while self.owed >= DT {
            self.owed -= DT;
            self.pull();
            self.ball.iter().for_each(|ball| _ = self.scene.sim.world.set_scenery_state(BALL, ball, DT));
            self.scene.tick();
            let world = &self.scene.sim.world;
            if let Some((ball, body)) = self.ball.as_mut().zip(world.scenery_body(BALL)) {
                let body = &world.physics.bodies[body];
                (ball.pose, ball.velocity, ball.spin) =
                    (*body.position(), body.linvel(), body.angvel() * 0.98);
            }
        }
    }

    pub fn pose(&mut self) -> SkeletonPose {
        self.scene.drawn(BODY)
    }

    /// Takes hold of a part at a point.
    pub fn grab(&mut self, part: Part, point: Vec3) {
        let is_own = self.scene.ragdoll(BODY).blueprint().has(part);
        self.drag = is_own.then(|| (part, point - self.motion(part).0, point));
    }

    /// Pulls what it holds toward a ray.
    pub fn drag_to(&mut self, ray: &Ray) {
        if let Some((.., goal)) = &mut self.drag {
            *goal = ray.origin + (*goal - ray.origin).project_onto(ray.dir);
        }
    }

    pub fn release(&mut self) {
        self.drag = None;
        self.dragged_arm.set(None);
    }

    /// Throws a ball that gets to where the ray passes `aim`. It takes the place of the last.
    pub fn throw(&mut self, ray: &Ray, aim: Vec3) {
        let blueprint = self.scene.ragdoll(BODY).blueprint().clone();
        let (radius, mass) = (BALL_RADIUS * blueprint.height, BALL_MASS * blueprint.total_mass);
        let (way, distance) = (ray.dir.normalize_or(Vec3::NEG_Z), THROW_DISTANCE * blueprint.height);
        let pose = Pose::from_translation(ray.origin + (aim - ray.origin).project_onto(way) - way * distance);
        let shape = SceneryGeometry::new(&ShapeDef::Sphere { radius }, Mat3::IDENTITY)
            .map(|geometry| SceneryShape { geometry, pose: Pose::IDENTITY });
        let world = &mut self.scene.sim.world;
        world.remove_scenery(BALL);
        world.set_scenery_shapes(BALL, pose, shape.as_slice());
        world.set_scenery_surface(BALL, Layers { layer: 1, mask: 1 }, 0.6);
        self.ball = Some(RigidState {
            pose,
            velocity: way * BALL_SPEED + Vec3::Y * STANDARD_GRAVITY * distance / BALL_SPEED / 2.0,
            spin: Vec3::ZERO,
            mass,
            local_centre: Vec3::ZERO,
            inverse_inertia: Mat3::IDENTITY / (0.4 * mass * radius * radius),
            gravity: Vec3::NEG_Y * STANDARD_GRAVITY,
            locked: [false; 3],
            is_anchored: false,
        });
    }

    /// The ball, the drag, the contacts and the balance.
    pub fn sketch(&self, sketch: &mut DebugGeometry) {
        let (blueprint, shown) = (
            self.scene.ragdoll(BODY).blueprint(),
            DebugSelection { contacts: true, balance: true, ..DebugSelection::default() },
        );
        let force_scale = 0.3 * blueprint.height / (blueprint.total_mass * STANDARD_GRAVITY);
        self.scene.sim.sketch(DebugSelection { force_scale, ..shown }, &mut Outlines::default(), sketch);
        if let Some(ball) = &self.ball {
            let size = Vec3::splat(BALL_RADIUS * blueprint.height);
            sketch.ball(
                Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, ball.pose.translation),
                DebugColour::Ghost,
            );
        }
        self.drag.iter().for_each(|&(part, offset, goal)| {
            sketch.arrow(self.motion(part).0 + offset, goal, DebugColour::Selected)
        });
    }

    /// A part's centre of mass, and the velocity of that.
    fn motion(&self, part: Part) -> (Vec3, Vec3) {
        let body = self.scene.sim.world.body(self.scene.ragdoll(BODY).handle(part));
        (body.center_of_mass(), body.linvel())
    }

    /// The arm that a part belongs to, on a humanoid whose motors are on.
    fn driven_arm(&self, part: Part) -> Option<Side> {
        let ragdoll = self.scene.ragdoll(BODY);
        let is_driven = ragdoll.blueprint().humanoid.is_ok() && ragdoll.settings.mode == Mode::Active;
        part.side().filter(|side| is_driven && side.arm().contains(&part))
    }

    fn pull(&mut self) {
        let Some((part, offset, goal)) = self.drag else { return };
        let (centre, velocity) = self.motion(part);
        let (mut way, mut weights) = (goal - offset - centre, DRAG_WEIGHTS);
        if let Some(side) = self.driven_arm(part) {
            // Pulling an arm would lead the character away. So the arm follows the mouse by itself, and only a goal
            // beyond its length, measured level, pulls.
            let [shoulder, elbow, wrist] = side.arm().map(|part| self.scene.part(BODY, part).translation);
            let (level, length) =
                (flat(goal - offset - shoulder), shoulder.distance(elbow) + elbow.distance(wrist));
            self.dragged_arm.set(Some(ArmDrag { side, way }));
            (way, weights) = (level - level.clamp_length_max(ARM_SLACK * length), ARM_WEIGHTS);
            if way == Vec3::ZERO {
                return;
            }
        }
        let blueprint = self.scene.ragdoll(BODY).blueprint();
        let weight = blueprint.total_mass * STANDARD_GRAVITY;
        // The force is held for a whole tick, so a light part can take only so much stiffness and damping.
        let damping = 0.5 * blueprint.mass(part) / DT;
        let stiffness = (weight / (DRAG_STRETCH * blueprint.height)).min(0.3 * damping / DT);
        let force = way * stiffness - velocity * damping.min(0.2 * stiffness);
        self.scene.ragdoll_mut(BODY).apply_force(part, force.clamp_length_max(weights * weight));
    }
}
