//! A touch between two characters, played through once.

use super::{EditedRagdoll, PreviewCharacter, PreviewRecording, PreviewSetup, Scene};
use crate::body::ragdoll::FloorPose;
use crate::body::surface::SurfacePoint;
use crate::core::math::{Vec3, flat};
use crate::debug_draw::{DebugColour, DebugGeometry, Outlines};
use crate::interact::touch::{Obstacle, Obstruction, Order, Outcome, PlanSummary, Refusal};
use crate::physics::{BodyId, PosedShape, SceneryId};
use crate::{Event, Part};

const TOUCHER: BodyId = BodyId(0);
const PARTNER: BodyId = BodyId(1);

/// In seconds: how long any hold is kept at most, and how long it all is.
const LONGEST_HOLD: f32 = 4.0;
const LONGEST: f32 = 20.0;

pub struct TouchPreview {
    pub choice: Result<PlanSummary, Refusal>,
    /// When it landed.
    pub contact_time: Option<f32>,
    pub outcome: Option<Outcome>,
    /// The farthest that the partner's feet got from where they stood, in metres.
    pub partner_travel: f32,
    /// Of the toucher and the partner.
    pub recording: PreviewRecording,
    /// The chosen place and the way there, or what is in the way.
    pub sketch: DebugGeometry,
}

impl TouchPreview {
    /// It goes by the toucher's content.
    pub fn new(touch: &str, in_place: bool, characters: [&PreviewCharacter; 2], setup: PreviewSetup) -> Self {
        let mut scene = setup.build(&characters);
        let started = scene.sim.start(TOUCHER, Order::Touch { name: touch, in_place }, Some(PARTNER));
        let choice = started.and_then(|()| {
            scene.sim.character(TOUCHER).and_then(|own| own.toucher.choice()).ok_or(Refusal::NoBody)
        });
        let (mut sketch, toucher) = (DebugGeometry::default(), &characters[0].piece);
        match &choice {
            Ok(choice) => {
                sketch_place(choice.place, toucher.floor(), DebugColour::Support, &mut sketch);
                let route: Vec<Vec3> =
                    choice.route.iter().map(|corner| corner.with_y(toucher.floor())).collect();
                sketch.path(&route, DebugColour::Support);
            }
            Err(Refusal::NoRoom { obstruction, .. }) => {
                sketch_obstruction(obstruction, toucher, &scene, &mut sketch)
            }
            Err(Refusal::JointLimit { part, .. }) => sketch_hull(&scene, TOUCHER, *part, &mut sketch),
            Err(_) => {}
        }
        let recording = PreviewRecording::begin(&mut scene);
        let mut preview =
            Self { choice, contact_time: None, outcome: None, partner_travel: 0.0, recording, sketch };
        preview.play(&mut scene);
        preview
    }

    fn play(&mut self, scene: &mut Scene) {
        let feet = |scene: &Scene| {
            flat(
                scene
                    .part(PARTNER, Part::LeftFoot)
                    .translation
                    .midpoint(scene.part(PARTNER, Part::RightFoot).translation),
            )
        };
        let Some(start) = self.choice.is_ok().then(|| feet(scene)) else { return };
        while self.outcome.is_none() && self.recording.duration() < LONGEST {
            self.recording.tick(scene);
            self.partner_travel = self.partner_travel.max(feet(scene).distance(start));
            for (_, event) in scene.events.iter().filter(|event| event.0 == TOUCHER) {
                match event {
                    Event::TouchContactMade { .. } => self.contact_time = Some(self.recording.duration()),
                    Event::TouchFinished { outcome, .. } => self.outcome = Some(*outcome),
                    _ => {}
                }
            }
            if self.contact_time.is_some_and(|time| self.recording.duration() > time + LONGEST_HOLD) {
                scene.sim.character_mut(TOUCHER).into_iter().for_each(|own| own.toucher.stop());
            }
        }
    }

    /// The level's collider that the touch is refused for.
    pub fn obstacle(&self) -> Option<SceneryId> {
        match self.choice {
            Err(Refusal::NoRoom {
                obstruction: Obstruction { obstacle: Obstacle::Level(piece), .. },
                ..
            }) => piece,
            _ => None,
        }
    }
}

fn sketch_place(place: FloorPose, floor: f32, colour: DebugColour, sketch: &mut DebugGeometry) {
    let point = place.centre.with_y(floor);
    sketch.disc(SurfacePoint { point, normal: Vec3::Y }, 0.2, colour);
    sketch.arrow(point, point + place.rotation() * Vec3::Z * 0.35, colour);
}

fn sketch_hull(scene: &Scene, id: BodyId, part: Part, sketch: &mut DebugGeometry) {
    let shape = &scene.ragdoll(id).blueprint().part(part).draft.hull;
    Outlines::default().draw(sketch, PosedShape { pose: scene.part(id, part), shape }, DebugColour::Past);
}

/// The toucher's part where it would have to be, in orange, and what is in its way, in red.
fn sketch_obstruction(
    obstruction: &Obstruction,
    toucher: &EditedRagdoll,
    scene: &Scene,
    sketch: &mut DebugGeometry,
) {
    let Obstruction { part, pose, place, obstacle } = *obstruction;
    let (mut outlines, hull) = (Outlines::default(), |part: Part| &toucher.blueprint.part(part).draft.hull);
    sketch_place(place, toucher.floor(), DebugColour::Selected, sketch);
    outlines.draw(sketch, PosedShape { pose, shape: hull(part) }, DebugColour::Selected);
    match obstacle {
        Obstacle::Target(other) => sketch_hull(scene, PARTNER, other, sketch),
        Obstacle::Own(other) => {
            let pose = toucher.place().move_to(place) * scene.part(TOUCHER, other);
            outlines.draw(sketch, PosedShape { pose, shape: hull(other) }, DebugColour::Past);
        }
        Obstacle::Level(piece) => {
            let (world, bodies) = (&scene.sim.world, &scene.sim.world.physics.bodies);
            let colliders = piece
                .and_then(|piece| world.scenery_body(piece))
                .into_iter()
                .flat_map(|body| bodies[body].colliders());
            for collider in colliders.map(|&collider| &world.physics.colliders[collider]) {
                sketch.cuboid(*collider.position(), collider.shape().compute_local_aabb(), DebugColour::Past);
            }
        }
    }
}
