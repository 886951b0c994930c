//! What a layer is, and what it sees.

use crate::body::BodySnapshot;
use crate::body::ragdoll::{ControlTarget, RagdollView};
use crate::content::Content;
use crate::core::math::{Pose, Vec3};
use crate::physics::{BodyId, World};

/// One behaviour of a humanoid character. It can change neither the ragdoll nor the world.
pub trait Layer: Send {
    /// Reserves the arms that it needs, before any layer is applied.
    fn reserve(&self, _control: &mut ControlTarget) {}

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
    pub world: &'a World,
    pub content: &'a Content,
    pub snapshots: &'a [BodySnapshot],
    /// Each body that was awake after the last step, without its skin. The players are last.
    pub bodies: &'a [BodySnapshot],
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
    /// Radians by which its gaze had turned its head to the left in the last tick.
    pub gaze_yaw: f32,
    pub(crate) world: &'a World,
    pub(crate) snapshots: &'a [BodySnapshot],
    pub(crate) bodies: &'a [BodySnapshot],
    pub(crate) bystanders: &'a [(BodyId, Vec3)],
}

impl<'a> LayerContext<'a> {
    /// `None` unless that body has to do with a touch or a hug.
    pub fn snapshot(&self, id: BodyId) -> Option<&'a BodySnapshot> {
        self.snapshots.iter().find(|snapshot| snapshot.id == id)
    }

    /// As it was after the last step, without its skin. `None` unless it was awake.
    pub(crate) fn body(&self, id: BodyId) -> Option<&'a BodySnapshot> {
        self.bodies.iter().find(|body| body.id == id)
    }

    pub(crate) fn players(&self) -> impl Iterator<Item = &'a BodySnapshot> + use<'a> {
        self.bodies.iter().rev().take_while(|body| body.is_player)
    }
}
