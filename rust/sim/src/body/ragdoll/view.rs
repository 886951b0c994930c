//! What control sees of its own ragdoll.

use super::{Blueprint, ControlTarget, Mode, Place, Ragdoll, State};
use crate::body::surface::Frames;
use crate::core::math::{Vec3, flat};
use crate::physics::{BodyId, PartHandle};
use crate::{Part, Side};
use std::sync::Arc;

/// A humanoid ragdoll before any layer has had its say. Plain data.
pub struct RagdollView {
    pub id: BodyId,
    pub blueprint: Arc<Blueprint>,
    pub state: State,
    /// The parts as the clip has them, with the feet where they stand.
    pub animated: Frames,
    /// Where the clip stands.
    pub place: Place,
    /// The level direction that the clip faces.
    pub facing: Vec3,
    /// It can step and change its posture.
    pub is_on_its_feet: bool,
    pub hangs_by: Option<Part>,
    handles: [PartHandle; Part::COUNT],
}

impl RagdollView {
    /// Whether its clip has it on its feet, and not seated or lying.
    pub fn is_clip_upright(&self) -> bool {
        let height = |part: Part| self.animated[part as usize].translation.y;
        let drop = |side: Side| height(side.leg()[0]) - height(side.foot());
        drop(Side::Left).max(drop(Side::Right)) > 0.7 * self.blueprint.leg_length()
    }

    pub(crate) fn handle(&self, part: Part) -> PartHandle {
        self.handles[part as usize]
    }
}

impl Ragdoll {
    /// Where the clip stands.
    pub fn place(&self) -> Place {
        self.blueprint.place(&self.blueprint.frames(&self.animation))
    }

    /// The level direction that the clip faces. A stance may have the hips at an angle to that.
    pub(crate) fn facing(&self) -> Vec3 {
        let ahead = |part: Part| self.unedited[part as usize].rotation * Vec3::Z;
        flat(self.animation.root.pose.rotation * (ahead(Part::Hips) + ahead(Part::Chest) + ahead(Part::Head)))
            .normalize_or(Vec3::Z)
    }

    /// True until the last step of a walk has settled.
    pub fn is_walking(&self) -> bool {
        self.balance.locomotion_goal.is_some()
    }

    /// The parts as the clip has them, with the feet where they stand.
    pub(crate) fn unedited(&self) -> Frames {
        self.unedited.map(|frame| self.animation.root.pose * frame)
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
            animated: self.unedited(),
            place: self.place(),
            facing: self.facing(),
            is_on_its_feet: self.is_on_its_feet(),
            hangs_by: self.hanging.as_ref().map(|hanging| hanging.0),
            handles: Part::ALL.map(|part| self.handle(part)),
        })
    }

    /// Lends the target to `control`, between `begin_tick` and `drive`.
    pub(crate) fn control(&mut self, control: impl FnOnce(&mut ControlTarget)) {
        self.target.locomotion = self.balance.locomotion_goal;
        control(&mut self.target);
        self.balance.locomotion_goal = self.target.locomotion;
        self.balance.is_held |= self.target.yields_to_hug;
        for (state, request) in self.motor_states.iter_mut().zip(&self.target.motors) {
            state.force += request.load;
        }
    }
}
