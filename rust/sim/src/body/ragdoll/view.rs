//! What control sees of its own ragdoll.

use super::balance_status::Interruptions;
use super::step::SETTLING_TIME;
use super::{Blueprint, ControlTarget, FloorPose, Mode, Priority, Ragdoll, RagdollSettings};
use crate::animation::Frames;
use crate::animation::motion::{Gait, MotionModel, time_unit};
use crate::body::ragdoll::{RopePull, State};
use crate::core::math::{Vec3, flat};
use crate::physics::{BodyId, FrameMotion, PartHandle, World};
use crate::{Part, PartSet, Side};
use std::sync::Arc;

/// A player who holds a character's hand or forearm.
#[derive(Clone, Copy)]
pub(crate) struct Leader {
    /// Where their real hand is, which the simulated one may lag.
    pub hand: Vec3,
    pub eyes: Vec3,
}

/// A humanoid ragdoll before any layer has had its say. Plain data.
pub struct RagdollView {
    pub id: BodyId,
    pub blueprint: Arc<Blueprint>,
    pub state: State,
    /// The parts as the clip had them in the last tick, with the feet where they stand.
    pub animated: Frames,
    /// Where the clip stands.
    pub place: FloorPose,
    /// The level direction that the clip faces.
    pub facing: Vec3,
    /// It can step and change its posture.
    pub is_on_its_feet: bool,
    pub hangs_by: Option<Part>,
    pub(crate) settings: RagdollSettings,
    gait: Option<Arc<Gait>>,
    /// Its motors are on, and nothing else holds it up.
    pub(crate) needs_balance: bool,
    /// It has only just appeared.
    pub(crate) is_settling: bool,
    pub(crate) interruptions: Interruptions,
    /// How its floor moves, and the velocity that the game gives its root over that.
    pub(crate) floor: FrameMotion,
    pub(crate) root_velocity: Vec3,
    /// The level force from everything but the ground.
    pub(crate) push: Vec3,
    /// What the game applies to each part.
    pub(crate) applied_forces: [Vec3; Part::COUNT],
    pub(crate) rope_pull: Option<RopePull>,
    /// Who has hold of each arm.
    pub(crate) leaders: [Option<Leader>; 2],
    pub(crate) handles: [PartHandle; Part::COUNT],
}

impl RagdollView {
    /// Whether its clip has it on its feet, and not seated or lying.
    pub fn is_clip_upright(&self) -> bool {
        let height = |part: Part| self.animated[part as usize].translation.y;
        let drop = |side: Side| height(side.leg()[0]) - height(side.foot());
        drop(Side::Left).max(drop(Side::Right)) > 0.7 * self.blueprint.leg_length()
    }

    /// Whether it stands, and so can step and crouch.
    pub(crate) fn stands(&self) -> bool {
        self.is_on_its_feet && self.is_clip_upright()
    }

    /// Whether it is neither down nor getting up.
    pub(crate) fn is_upright(&self) -> bool {
        !matches!(self.state, State::Fallen | State::GettingUp)
    }

    /// Whether the game moves its root across the floor. Steps of its own would then leave that behind.
    pub(crate) fn is_moved_by_game(&self) -> bool {
        /// In m/s.
        const LEAST_SPEED: f32 = 0.15;
        flat(self.root_velocity).length() > LEAST_SPEED
    }

    /// How it walks forward.
    pub(crate) fn gait(&self) -> &Gait {
        self.gait.as_deref().unwrap_or(&MotionModel::fitted().forward)
    }

    /// Of its walk, in m/s.
    pub(crate) fn usual_speed(&self) -> f32 {
        let leg = self.blueprint.leg_length();
        self.gait().usual_speed * leg / time_unit(leg)
    }

    /// People break into a run at about this Froude number.
    pub(crate) fn fastest_speed(&self) -> f32 {
        const RUNNING: f32 = 0.65;
        let leg = self.blueprint.leg_length();
        RUNNING * leg / time_unit(leg)
    }

    pub(crate) fn handle(&self, part: Part) -> PartHandle {
        self.handles[part as usize]
    }
}

impl Ragdoll {
    /// Where the clip stands.
    pub fn place(&self) -> FloorPose {
        self.blueprint.place(&self.clip.frames())
    }

    /// The level direction that the clip faces. A stance may have the hips at an angle to that.
    pub(crate) fn facing(&self) -> Vec3 {
        let ahead = |part: Part| self.target.base[part as usize].rotation * Vec3::Z;
        flat(
            self.render.animation.root.pose.rotation
                * (ahead(Part::Hips) + ahead(Part::Chest) + ahead(Part::Head)),
        )
        .normalize_or(Vec3::Z)
    }

    /// How it moves over its floor, by its own steps or by the game's doing.
    pub(crate) fn travel_velocity(&self, world: &World) -> Vec3 {
        let hips = world.body(self.handle(Part::Hips));
        let is_stepping = self.is_walking() && !self.is_low_lod();
        if is_stepping {
            hips.linvel() - self.floor_velocity(hips.translation())
        } else {
            self.root_motion.velocity
        }
    }

    /// The point that a reaction, a hug or a touch has asked it to look at.
    pub(crate) fn gaze_task(&self) -> Option<Vec3> {
        self.target.gaze.winner_above(Priority::Ambient).map(|request| request.point)
    }

    /// Whether it has the use of its neck.
    pub(crate) fn can_look(&self) -> bool {
        self.mode != Mode::Limp && matches!(self.state(), State::Standing | State::Staggering)
    }

    /// True until the last step of a walk has settled.
    pub fn is_walking(&self) -> bool {
        self.target.is_walking()
    }

    pub(super) fn needs_balance(&self) -> bool {
        self.mode == Mode::Active && self.hanging.is_none() && self.pinned == PartSet::default()
    }

    pub(super) fn is_on_its_feet(&self) -> bool {
        self.mode == Mode::Active
            && self.hanging.is_none()
            && matches!(self.state(), State::Standing | State::Staggering)
    }

    /// `None` unless it is humanoid.
    pub(crate) fn view(&self) -> Option<RagdollView> {
        self.blueprint.humanoid.is_ok().then(|| RagdollView {
            id: self.id,
            blueprint: self.blueprint.clone(),
            state: self.state(),
            animated: self.target.base.map(|frame| self.render.animation.root.pose * frame),
            place: self.place(),
            facing: self.facing(),
            is_on_its_feet: self.is_on_its_feet(),
            hangs_by: self.hanging.as_ref().map(|hanging| hanging.0),
            settings: self.settings,
            gait: self.gait.clone(),
            needs_balance: self.needs_balance(),
            is_settling: self.age <= SETTLING_TIME,
            interruptions: self.interruptions,
            floor: self.root_motion.rider.carry,
            root_velocity: self.root_motion.velocity,
            push: self.push_sensor.push,
            applied_forces: Part::ALL.map(|part| self.motor_states[part as usize].force),
            rope_pull: self.rope_pull,
            leaders: self.leaders,
            handles: Part::ALL.map(|part| self.handle(part)),
        })
    }

    /// For the layers to write, between `begin_tick` and `drive`.
    pub(crate) fn target_mut(&mut self) -> &mut ControlTarget {
        &mut self.target
    }
}
