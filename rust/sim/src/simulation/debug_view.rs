//! What a running simulation shows of itself.

use super::Simulation;
use crate::body::surface::SurfacePoint;
use crate::control::SupportView;
use crate::core::math::Vec3;
use crate::debug_draw::{DebugColour, DebugGeometry, JointView, Outlines};
use crate::physics::{Owner, PosedShape};

#[derive(Clone, Copy, Debug, Default)]
pub struct DebugSelection {
    pub shapes: bool,
    pub limits: bool,
    pub contacts: bool,
    /// The support area and the capture point.
    pub balance: bool,
    /// The length of a force's arrow, in metres for each newton.
    pub force_scale: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct BodyCounts {
    pub players: usize,
    pub characters: usize,
    /// Those of them that are being solved.
    pub awake: usize,
    /// The pairs that touch.
    pub contacts: usize,
    /// The greatest force that any character's balance assist has, in newtons.
    pub assist_force: f32,
}

impl Simulation {
    pub fn census(&self) -> BodyCounts {
        let assists =
            self.characters.iter().map(|character| character.ragdoll.assist_force(&self.world).length());
        BodyCounts {
            players: self.players.len(),
            characters: self.characters.len(),
            awake: self.characters.iter().filter(|character| !character.ragdoll.is_sleeping()).count(),
            contacts: self.world.contacts().iter().filter(|contact| contact.is_touching()).count() / 2,
            assist_force: assists.fold(0.0, f32::max),
        }
    }

    pub fn sketch(&self, shown: DebugSelection, outlines: &mut Outlines, sketch: &mut DebugGeometry) {
        let world = &self.world;
        let players = self.players.iter().flat_map(|player| player.handles()).map(|(_, handle)| handle);
        let ragdolls = self.characters.iter().map(|character| &character.ragdoll);
        let parts = ragdolls.clone().flat_map(|ragdoll| {
            let solid = |part| PosedShape {
                pose: ragdoll.part_pose(world, part),
                shape: world.shape(ragdoll.handle(part)),
            };
            ragdoll.blueprint().parts().map(solid)
        });
        for solid in players.map(|handle| world.solid(handle)).chain(parts).filter(|_| shown.shapes) {
            outlines.draw(sketch, solid, DebugColour::Shape);
        }
        for ragdoll in ragdolls.clone().filter(|_| shown.limits) {
            let (blueprint, frames) = (ragdoll.blueprint(), ragdoll.frames(world));
            for joint in
                blueprint.parts().filter_map(|part| JointView::new(blueprint, &self.content, &frames, part))
            {
                JointView { radius: joint.radius / 2.0, ..joint }.draw(sketch);
            }
        }
        for contact in world.contacts().iter().filter(|contact| shown.contacts && contact.is_touching()) {
            if let Owner::Part(..) = contact.on {
                sketch.disc(
                    SurfacePoint { point: contact.point, normal: contact.normal },
                    0.01,
                    DebugColour::Contact,
                );
                sketch.arrow(
                    contact.point,
                    contact.point + (contact.force * shown.force_scale).clamp_length_max(2.0),
                    DebugColour::Contact,
                );
            }
        }
        for mut footing in ragdolls
            .filter(|ragdoll| shown.balance && !ragdoll.is_low_lod())
            .filter_map(|ragdoll| SupportView::of(world, &ragdoll.view()?))
        {
            footing.support.extend(footing.support.first().copied());
            footing
                .support
                .first()
                .into_iter()
                .for_each(|hub| sketch.fan(*hub, &footing.support, DebugColour::Support));
            sketch.disc(
                SurfacePoint { point: footing.capture_point, normal: Vec3::Y },
                0.03,
                DebugColour::Capture,
            );
            sketch.line(footing.centre_of_mass, footing.capture_point, DebugColour::Capture);
        }
    }
}
