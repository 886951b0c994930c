//! A convex shape as a few of its sections.

use super::{DebugColour, DebugGeometry};
use crate::core::math::{Pose, Quat, Vec3};
use crate::physics::PosedShape;
use rapier3d::prelude::SharedShape;
use std::f32::consts::TAU;
use std::sync::Arc;

/// The outlines of this many shapes are kept.
const KEPT: usize = 512;

/// Finding an outline takes a hundred rays, so each is found once.
#[derive(Default)]
pub struct Outlines(Vec<(SharedShape, Vec<[Vec3; 2]>)>);

impl Outlines {
    pub(crate) fn draw(&mut self, sketch: &mut DebugGeometry, solid: PosedShape, ink: DebugColour) {
        let known = self.0.iter().position(|known| Arc::ptr_eq(&known.0.0, &solid.shape.0));
        let index = known.unwrap_or_else(|| {
            self.0.drain(..self.0.len().saturating_sub(KEPT));
            self.0.push((solid.shape.clone(), sections(solid.shape)));
            self.0.len() - 1
        });
        sketch.lines.extend(self.0[index].1.iter().map(|line| (line.map(|end| solid.pose * end), ink)));
    }
}

/// Three across its longest side, and two along it.
fn sections(shape: &SharedShape) -> Vec<[Vec3; 2]> {
    const STEPS: usize = 24;
    let (solid, bounds) = (PosedShape { pose: Pose::IDENTITY, shape }, shape.compute_local_aabb());
    let (centre, half) = (shape.mass_properties(1.0).local_com, bounds.half_extents());
    let [long, first, second] = [0, 1, 2].map(|step| Vec3::AXES[(half.max_position() + step) % 3]);
    let across = [-0.55, 0.0, 0.55].map(|share| (centre + long * half * share, long));
    let ring = |(origin, normal): (Vec3, Vec3)| {
        let point = |step: usize| {
            let way = Quat::from_axis_angle(normal, TAU * step as f32 / STEPS as f32)
                * normal.any_orthonormal_vector();
            Some(solid.exit(origin, (way * half).try_normalize()?)?.0)
        };
        let points: Vec<Vec3> = (0..=STEPS).filter_map(point).collect();
        points.windows(2).map(|pair| [pair[0], pair[1]]).collect::<Vec<_>>()
    };
    across.into_iter().chain([(centre, first), (centre, second)]).flat_map(ring).collect()
}
