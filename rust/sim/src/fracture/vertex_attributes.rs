//! What a shard's vertices look like.

use crate::core::math::Vec3;

/// The shares of a triangle's corners that make up a point in it. They blend its normals, colours and so on.
pub fn blend_of(point: Vec3, corners: [Vec3; 3]) -> [f32; 3] {
    let [a, b, c] = corners.map(|corner| (corner - point).as_dvec3());
    let areas = [b.cross(c), c.cross(a), a.cross(b)].map(|area| area.length());
    let total: f64 = areas.iter().sum();
    if total > 0.0 { areas.map(|area| (area / total) as f32) } else { [1.0, 0.0, 0.0] }
}

/// The texture coordinates of a point on a cut, in metres, and the way that U runs.
pub fn cut_texture(point: Vec3, normal: Vec3) -> ([f32; 2], Vec3) {
    let u = Vec3::Y.cross(normal).normalize_or(Vec3::X);
    ([point.dot(u), point.dot(u.cross(normal))], u)
}

/// Four lengths that tell a surface from another in the same bounds: the root of its area, and its centroid.
pub fn imprint(positions: &[Vec3], triangles: &[[u32; 3]]) -> [f32; 4] {
    let (mut area, mut moment) = (0.0, glam::DVec3::ZERO);
    for corners in triangles {
        let [a, b, c] = corners.map(|at| positions.get(at as usize).copied().unwrap_or_default().as_dvec3());
        let own = (b - a).cross(c - a).length() / 2.0;
        (area, moment) = (area + own, moment + (a + b + c) * own / 3.0);
    }
    (moment / area.max(f64::MIN_POSITIVE)).extend(area.sqrt()).as_vec4().to_array()
}
