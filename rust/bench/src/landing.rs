//! Measures a touch that is being held against the skinned meshes, as they are drawn.

use embrace_sim::authoring::Scene;
use embrace_sim::body::surface::SurfacePoint;
use embrace_sim::content::{BoneName, ContactDef, Motion, PostureKind, TouchDef, ZoneDef};
use embrace_sim::core::math::Vec3;
use embrace_sim::physics::BodyId;
use embrace_sim::{Part, Side};
use rapier3d::parry::query::{PointQuery, Ray, RayCast};
use rapier3d::parry::shape::Triangle;

pub const TOUCHER: BodyId = BodyId(0);
pub const PARTNER: BodyId = BodyId(1);

/// The skin within this distance of a zone's point is at the zone, in metres. Its slope is measured over this radius.
const ZONE_RADIUS: f32 = 0.07;
const NORMAL_RADIUS: f32 = 0.02;

const MAX_DISTANCE: f32 = 0.01;
const MAX_ANGLE: f32 = 20.0;
const MIN_LIFT: f32 = 0.03;
const MIN_PATH: f32 = 0.05;

struct Sample {
    seconds: f32,
    distance: f32,
    degrees: f32,
    /// In the space of the touched part's zone.
    offset: Vec3,
}

/// One contact's samples.
pub struct Landing {
    def: ContactDef,
    own: (ZoneDef, Side),
    other: (ZoneDef, Side),
    triangles: Vec<[u32; 3]>,
    samples: Vec<Sample>,
}

/// The middle of the palm's skin.
fn palm() -> ZoneDef {
    let [bone, toward] =
        ["{s}Hand", "{s}MiddleProximal"].map(|name| Side::BOTH.map(|side| BoneName::new(name, side)));
    ZoneDef { bone, toward, along: 0.68, direction: Vec3::new(-1.0, -0.12, 0.0).normalize(), only: None }
}

fn locate(scene: &mut Scene, id: BodyId, (zone, side): &(ZoneDef, Side)) -> SurfacePoint {
    scene.sim.snapshot(id).and_then(|body| body.zone(zone, *side)).expect("a shipped zone")
}

impl Landing {
    /// Of the hands, the sides and the zones that the contact may have taken, it measures the pair that is nearest.
    pub fn new(scene: &mut Scene, touch: &TouchDef, def: &ContactDef) -> Self {
        let zone = |name: &str| scene.sim.content.zones.get(name).expect("a shipped zone").clone();
        let own = if def.is_mouth { zone("lips") } else { palm() };
        let taken = if touch.interlaces() { &touch.contacts } else { std::slice::from_ref(def) };
        let others: Vec<ZoneDef> =
            taken.iter().map(|def| if def.meets { own.clone() } else { zone(&def.zone) }).collect();
        let others = others.iter().flat_map(|other| Side::BOTH.map(|side| (other.clone(), side)));
        let own = &own;
        let hands = Side::BOTH.into_iter().filter(|&side| def.hand.side().is_none_or(|named| named == side));
        let pairs = hands.flat_map(|hand| others.clone().map(move |other| ((own.clone(), hand), other)));
        let apart = pairs.map(|(own, other)| {
            (locate(scene, TOUCHER, &own).point.distance(locate(scene, PARTNER, &other).point), own, other)
        });
        let (_, own, other) = apart.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a hand");
        let (centre, pose, skin) = (
            locate(scene, PARTNER, &other).point,
            scene.drawn(PARTNER),
            &scene.ragdoll(PARTNER).blueprint().skin,
        );
        let positions: Vec<Vec3> =
            (0..skin.vertex_count() as u32).map(|vertex| skin.position(vertex, &pose)).collect();
        let is_near = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| positions[corner as usize]);
            a.distance(centre) < 0.3
                && Triangle::new(a, b, c).distance_to_local_point(centre, true) < ZONE_RADIUS
        };
        Self {
            def: def.clone(),
            own,
            other,
            triangles: skin.triangles().iter().copied().filter(is_near).collect(),
            samples: Vec::new(),
        }
    }

    pub fn sample(&mut self, scene: &mut Scene, seconds: f32) {
        let (own, zone) = (locate(scene, TOUCHER, &self.own), locate(scene, PARTNER, &self.other));
        let facing = scene.part(TOUCHER, self.own.1.hand()).rotation * Vec3::NEG_Y;
        let (pose, skin) = (scene.drawn(PARTNER), &scene.ragdoll(PARTNER).blueprint().skin);
        let triangles: Vec<[Vec3; 3]> =
            self.triangles.iter().map(|corners| corners.map(|corner| skin.position(corner, &pose))).collect();
        let nearest =
            |to: Vec3, [a, b, c]: [Vec3; 3]| Triangle::new(a, b, c).project_local_point(to, true).point;
        let points = triangles.iter().map(|triangle| nearest(own.point, *triangle));
        let point = points
            .min_by(|a, b| a.distance(own.point).total_cmp(&b.distance(own.point)))
            .unwrap_or(zone.point);
        // The surface's slope under the palm, from where eight rays come down on it.
        let (across, along) = zone.normal.any_orthonormal_pair();
        let rim: [Vec3; 8] = std::array::from_fn(|index| {
            let (sin, cos) = (index as f32 * std::f32::consts::FRAC_PI_4).sin_cos();
            let offset = across * cos + along * sin;
            let ray =
                Ray::new(point + offset * NORMAL_RADIUS + zone.normal * 2.0 * NORMAL_RADIUS, -zone.normal);
            let hits = triangles.iter().filter_map(|&[a, b, c]| {
                Triangle::new(a, b, c).cast_local_ray(&ray, 4.0 * NORMAL_RADIUS, false)
            });
            hits.reduce(f32::min).map_or(point, |time| ray.point_at(time))
        });
        let normal = (0..8)
            .map(|index| (rim[index] - point).cross(rim[(index + 1) % 8] - point))
            .sum::<Vec3>()
            .normalize_or(zone.normal);
        let normal = if self.def.meets {
            scene.part(PARTNER, self.other.1.hand()).rotation * Vec3::NEG_Y
        } else {
            normal
        };
        let distance =
            own.point.distance(if self.def.meets && self.def.is_mouth { zone.point } else { point })
                - self.def.gap;
        let degrees = if self.def.is_mouth { 0.0 } else { facing.angle_between(-normal).to_degrees() };
        self.samples.push(Sample { seconds, distance: distance.abs(), degrees, offset: point - zone.point });
    }

    /// What is wrong, if anything.
    pub fn verdict(&self) -> Result<(), String> {
        let beats = matches!(self.def.motion, Motion::Pat | Motion::Strike);
        let cycles = self.samples.last().map_or(0.0, |last| last.seconds / self.def.period);
        let mut judged: Vec<&Sample> = if beats { Vec::new() } else { self.samples.iter().collect() };
        for cycle in (0..=cycles as usize).filter(|_| beats) {
            let near = |middle: f32| {
                self.samples
                    .iter()
                    .filter(move |sample| (sample.seconds / self.def.period - middle).abs() < 0.25)
            };
            judged.extend(near(cycle as f32).min_by(|a, b| a.distance.total_cmp(&b.distance)));
            let lift = near(cycle as f32 + 0.5).map(|sample| sample.distance).fold(0.0, f32::max);
            if cycle as f32 + 0.75 < cycles && lift < MIN_LIFT {
                return Err(format!("lift of {:.1} cm", lift * 100.0));
            }
        }
        let worst = |of: fn(&Sample) -> f32| judged.iter().map(|sample| of(sample)).fold(0.0, f32::max);
        let (distance, degrees) = (worst(|sample| sample.distance), worst(|sample| sample.degrees));
        let spans =
            self.samples.iter().flat_map(|a| self.samples.iter().map(|b| a.offset.distance(b.offset)));
        match spans.fold(0.0, f32::max) {
            _ if distance > MAX_DISTANCE => Err(format!("distance of {:.1} cm", distance * 100.0)),
            _ if degrees > MAX_ANGLE => Err(format!("angle of {degrees:.0}°")),
            path if path < MIN_PATH && matches!(self.def.motion, Motion::Stroke | Motion::Rub) => {
                Err(format!("path of {:.1} cm", path * 100.0))
            }
            _ => Ok(()),
        }
    }
}

/// Judges a posture by the pelvis's height against the clip's, or by the angle of the spine.
pub fn judge_posture(scene: &Scene, touch: &TouchDef, standing: f32) -> Result<(), String> {
    let [hips, head] = [Part::Hips, Part::Head].map(|part| scene.part(TOUCHER, part).translation);
    let (share, degrees) = (hips.y / standing, (head - hips).angle_between(Vec3::Y).to_degrees());
    let is_in = match touch.posture {
        Some((PostureKind::Kneel, _)) => share < 0.65 && degrees < 35.0,
        Some((PostureKind::Crouch, _)) => share < 0.75,
        Some((PostureKind::Bend, _)) => degrees > 50.0 && share > 0.9,
        None => true,
    };
    if is_in { Ok(()) } else { Err(format!("posture at {share:.2} of its height and {degrees:.0}°")) }
}
