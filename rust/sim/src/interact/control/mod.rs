//! The layers: behaviours that each add a share to a character's control target.

mod hug_posture;
mod hug_request;
pub(crate) mod reaction;

use crate::body::BodySnapshot;
use crate::body::ragdoll::{ControlTarget, RagdollView};
use crate::content::Content;
use crate::core::math::{Pose, Vec3};
use crate::interact::touch::{DebugSwitches, TouchContext};
use crate::physics::{BodyId, World};
pub(crate) use hug_posture::HugPosture;
pub(crate) use hug_request::{ArmPlacement, GesturePlayback, HugPhase, HugRequest};
pub(crate) use reaction::{ReactionLayer, ReactionRequest};

/// One behaviour of a humanoid character. It can change neither the ragdoll nor the world.
pub trait Layer: Send {
    /// Adds its share, on top of what the earlier layers have added.
    fn apply(&mut self, context: &LayerContext, control: &mut ControlTarget);

    /// A character may go to low LOD only while all of its layers are idle.
    fn is_idle(&self) -> bool;

    /// Takes what it remembers of the world along with the character's floor.
    fn shift(&mut self, _by: Pose) {}
}

/// What all characters see in one tick.
#[derive(Clone, Copy)]
pub(crate) struct TickContext<'a> {
    pub content: &'a Content,
    pub snapshots: &'a [BodySnapshot],
    /// Where each body of the world stands, or is about to.
    pub bystanders: &'a [(BodyId, Vec3)],
    pub dt: f32,
}

/// What one character's layers see in one tick.
#[derive(Clone, Copy)]
pub struct LayerContext<'a> {
    pub ragdoll: &'a RagdollView,
    pub content: &'a Content,
    pub dt: f32,
    pub(crate) world: &'a World,
    pub(crate) snapshots: &'a [BodySnapshot],
    pub(crate) bystanders: &'a [(BodyId, Vec3)],
    /// What someone who touches it asks, and what its own hug detector does.
    pub(crate) reaction: Option<&'a ReactionRequest>,
    pub(crate) hug: Option<HugRequest>,
    /// The arms that neither a prop nor a touch of its own needs.
    pub(crate) free_arms: [bool; 2],
    pub(crate) debug: DebugSwitches,
}

impl<'a> LayerContext<'a> {
    /// `None` unless that body has to do with a touch or a hug.
    pub fn snapshot(&self, id: BodyId) -> Option<&'a BodySnapshot> {
        self.snapshots.iter().find(|snapshot| snapshot.id == id)
    }

    pub(crate) fn touch_context(&self, partner: Option<BodyId>) -> Option<TouchContext<'a>> {
        let Self { world, content, bystanders, debug, dt, .. } = *self;
        let (own, partner) = (self.snapshot(self.ragdoll.id)?, partner.and_then(|id| self.snapshot(id)));
        Some(TouchContext {
            world,
            content,
            own,
            partner,
            bystanders,
            debug,
            entered: Default::default(),
            dt,
        })
    }
}
