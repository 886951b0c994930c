//! A part's hull, with two cheap stand-ins for planning: planes round it, and balls inside it.

use crate::core::math::{Vec3, sphere};
use rapier3d::prelude::SharedShape;

const PLANES: usize = 48;

pub struct HullProxy {
    pub shape: SharedShape,
    /// Of the ball round it.
    pub centre: Vec3,
    pub radius: f32,
    /// Of the box round it.
    half: Vec3,
    /// Their centres and radii.
    pub balls: Vec<(Vec3, f32)>,
    /// X, Y and Z of the planes' normals, and their offsets. Laid out so, the search through them is vectorised.
    planes: [[f32; PLANES]; 4],
}

impl HullProxy {
    pub fn new(shape: SharedShape) -> Self {
        let bounds = shape.compute_local_aabb();
        let (centre, half) = (bounds.center(), bounds.half_extents().max(Vec3::splat(1e-4)));
        let mut planes = [[0.0; PLANES]; 4];
        for (index, direction) in
            sphere(PLANES - 6).chain(Vec3::AXES).chain(Vec3::AXES.map(|axis| -axis)).enumerate()
        {
            let normal = (direction / half).normalize();
            let outermost = shape
                .as_support_map()
                .map_or(centre + half * normal.signum(), |map| map.local_support_point(normal));
            (0..4).for_each(|row| planes[row][index] = normal.extend(normal.dot(outermost))[row]);
        }
        let mut hull_proxy = Self { shape, centre, radius: half.length(), half, balls: Vec::new(), planes };
        let least = half.min_element();
        let [xs, ys, zs] = (half - least).to_array().map(|spare| {
            let count = (1.0 + 1.6 * spare / least).round().min(4.0) as usize;
            (0..count)
                .map(|index| {
                    spare * (2.0 * index as f32 + 1.0 - count as f32) / (count as f32 - 1.0).max(1.0)
                })
                .collect::<Vec<f32>>()
        });
        for (x, y, z) in xs
            .iter()
            .flat_map(|x| ys.iter().flat_map(|y| zs.iter().map(move |z| (*x, *y, *z))).collect::<Vec<_>>())
        {
            let point = centre + Vec3::new(x, y, z);
            hull_proxy.balls.push((point, (-hull_proxy.distance(point)).max(0.3 * least)));
        }
        hull_proxy
    }

    pub fn half_extents(&self) -> Vec3 {
        self.half
    }

    /// Half of its least width.
    pub fn thickness(&self) -> f32 {
        self.half.min_element()
    }

    /// The outward direction at a point. It is that of a rounded box, and so does not jump from facet to facet.
    pub fn smooth_normal(&self, point: Vec3) -> Vec3 {
        let (offset, core) = (point - self.centre, 0.7 * (self.half - self.thickness()));
        (offset - offset.clamp(-core, core)).normalize_or(Vec3::Z)
    }

    /// How far a ball is inside it. Zero or less if it is clear.
    pub fn overlap(&self, centre: Vec3, radius: f32) -> f32 {
        let is_near = ((centre - self.centre).abs() - self.half).max_element() < radius;
        if is_near { radius - self.distance(centre) } else { 0.0 }
    }

    /// Negative inside. Off an edge it is a little less than the true distance.
    pub fn distance(&self, point: Vec3) -> f32 {
        let [xs, ys, zs, offsets] = &self.planes;
        let mut lanes = [f32::MIN; 8];
        for index in 0..PLANES {
            let distance = xs[index] * point.x + ys[index] * point.y + zs[index] * point.z - offsets[index];
            lanes[index % 8] = if distance > lanes[index % 8] { distance } else { lanes[index % 8] };
        }
        lanes.into_iter().fold(f32::MIN, f32::max)
    }
}
