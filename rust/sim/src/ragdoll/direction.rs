//! What a touch may ask of a ragdoll.

use super::{Blueprint, Errand, Mode, Place, Ragdoll, State};
use crate::anatomy::Frames;
use crate::math::{Vec3, flat};
use crate::rig::Posture;
use crate::{Part, Side};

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

    /// Sets out on a walk by its own steps, or with `None` gives one up.
    pub fn walk(&mut self, errand: Option<Errand>) {
        self.balance.errand = errand;
    }

    /// True until the last step of a walk has settled.
    pub fn is_walking(&self) -> bool {
        self.balance.errand.is_some()
    }

    /// Whether it can step and change its posture.
    pub(crate) fn is_on_its_feet(&self) -> bool {
        self.mode == Mode::Active
            && self.hanging.is_none()
            && matches!(self.state(), State::Standing | State::Staggering)
    }

    pub(crate) fn hangs_by(&self) -> Option<Part> {
        self.hanging.as_ref().map(|hanging| hanging.0)
    }

    /// Whether its clip has it on its feet, and not seated or lying.
    pub(crate) fn is_clip_upright(&self) -> bool {
        let frames = self.unedited();
        let drop = |side: Side| {
            frames[side.leg()[0] as usize].translation.y - frames[side.foot() as usize].translation.y
        };
        drop(Side::Left).max(drop(Side::Right)) > 0.7 * self.blueprint.leg_length()
    }

    /// The parts as the clip has them, with the feet where they stand.
    pub(crate) fn unedited(&self) -> Frames {
        self.unedited.map(|frame| self.animation.root.pose * frame)
    }

    /// For this tick it lets a hugger move it, and hardly leans against them.
    pub(crate) fn let_hold(&mut self) {
        self.balance.is_held = true;
    }

    /// For this tick, a part's motor also meets this share of the weight that hangs from it, so that it does not sag.
    pub(crate) fn brace(&mut self, part: Part, share: f32) {
        let muscle = &mut self.muscles[part as usize];
        muscle.bracing = muscle.bracing.max(share);
        self.is_posed |= part.is_torso() && share > 0.0;
    }

    /// For this tick, a joint's range gives way to its target.
    pub(crate) fn unlimit(&mut self, part: Part) {
        self.muscles[part as usize].is_unlimited = true;
    }

    /// The pose that the motors will aim for, to edit between `begin_tick` and `drive`.
    pub(crate) fn target(&mut self) -> Option<(Posture<'_>, &Blueprint)> {
        Some((
            Posture { humanoid: self.blueprint.humanoid.as_ref().ok()?, pose: &mut self.target },
            &self.blueprint,
        ))
    }

    /// Weakens a part's motor for this tick, to what holds its limb up and pushes with `force` at its end.
    pub(crate) fn limit_effort(&mut self, part: Part, force: f32) {
        let effort = &mut self.muscles[part as usize].effort;
        *effort = effort.min(force);
    }
}
