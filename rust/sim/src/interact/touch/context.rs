//! What a touch sees in one tick.

use super::{DebugSwitches, Guidance};
use crate::body::BodySnapshot;
use crate::body::ragdoll::RagdollView;
use crate::content::Content;
use crate::control::LayerContext;
use crate::control::navigation::{FACING_DISTANCE, FloorPlan};
use crate::core::math::Vec3;
use crate::interact::personal_space::kept_distance;
use crate::physics::{BodyId, SceneryId, World};
use crate::{Part, PartSet};

static UNGUIDED: Guidance =
    Guidance { speed: None, target: None, path: Vec::new(), is_approach_external: false, has_arrived: false };

#[derive(Clone, Copy)]
pub(crate) struct TouchContext<'a> {
    pub world: &'a World,
    pub content: &'a Content,
    pub own: &'a BodySnapshot,
    pub partner: Option<&'a BodySnapshot>,
    /// Where each body of the world stands, or is about to.
    pub bystanders: &'a [(BodyId, Vec3)],
    pub debug: DebugSwitches,
    pub guidance: &'a Guidance,
    /// The partner's parts that the hands may sink into.
    pub entered: PartSet,
    pub dt: f32,
}

impl<'a> TouchContext<'a> {
    /// `None` unless the character has a snapshot of itself.
    pub fn new(context: &LayerContext<'a>, partner: Option<BodyId>) -> Option<Self> {
        Some(Self::between(
            context,
            context.snapshot(context.ragdoll.id)?,
            partner.and_then(|id| context.snapshot(id)),
        ))
    }

    pub fn between(
        context: &LayerContext<'a>,
        own: &'a BodySnapshot,
        partner: Option<&'a BodySnapshot>,
    ) -> Self {
        let LayerContext { world, content, bystanders, dt, .. } = *context;
        Self {
            world,
            content,
            own,
            partner,
            bystanders,
            debug: DebugSwitches::default(),
            guidance: &UNGUIDED,
            entered: PartSet::default(),
            dt,
        }
    }

    /// `ignored` are no obstacle.
    pub fn floor_plan(&self, ragdoll: &RagdollView, ignored: &'a [SceneryId]) -> FloorPlan<'a> {
        FloorPlan {
            world: self.world,
            probe: ragdoll.handle(Part::Hips),
            ignored,
            bystanders: self.bystanders,
            pair: [Some(self.own.id), self.partner.map(|partner| partner.id)],
            floor: ragdoll.blueprint.lowest(&ragdoll.animated),
            height: self.own.surface.height,
        }
    }

    /// From how far it faces what it walks up to, in metres.
    pub fn facing_distance(&self) -> f32 {
        /// A player's place is under their chest, which is up to this many metres behind their eyes.
        const BEHIND_EYES: f32 = 0.15;
        self.partner
            .map_or(0.0, |partner| kept_distance(self.own, partner) + BEHIND_EYES)
            .max(FACING_DISTANCE)
    }

    pub fn limits(&self) -> Option<&Content> {
        (!self.debug.ignores_limits).then_some(self.content)
    }
}
