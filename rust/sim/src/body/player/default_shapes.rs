//! The rigid shapes of the player's plain body, at size 1: the torso and the head.

use super::Proportions;
use super::default_mesh::Finish;
use crate::core::math::Vec3;
use glam::Vec2;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

/// Clockwise from outside.
pub type Triangle = ([Vec3; 3], Finish);

const SEGMENTS: usize = 24;

/// The triangles of a surface, of which `point` gives each corner by its row and its share of a turn.
fn bands(rows: usize, point: impl Fn(usize, f32) -> Vec3, finish: impl Fn(usize) -> Finish) -> Vec<Triangle> {
    let corner = |row: usize, segment: usize| point(row, (segment % SEGMENTS) as f32 / SEGMENTS as f32);
    let quad = |(row, segment): (usize, usize)| {
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(up, on)| corner(row + up, segment + on));
        [([a, b, c], finish(row)), ([b, d, c], finish(row))]
    };
    let all = (0..rows).flat_map(|row| (0..SEGMENTS).map(move |segment| (row, segment))).flat_map(quad);
    all.filter(|([a, b, c], _)| (b - a).cross(c - a).length() > 1e-9).collect()
}

/// In the chest's space. It is a sweater with a hem and a collar, over trousers.
pub fn torso() -> Vec<Triangle> {
    let [seat, hips, waist, chest, shoulders, collar] = Proportions::TORSO.map(Vec3::from);
    let grown = |ring: Vec3, by: f32| ring + Vec3::new(0.0, by, by);
    // Each ring's height, half width and half depth, and what lies above it.
    let rings = [
        (Vec3::X * (seat.x - 0.02), Finish::Trousers),
        (seat, Finish::Trousers),
        (hips, Finish::Trousers),
        (hips.lerp(waist, 0.15), Finish::Cuff),
        (grown(hips.lerp(waist, 0.16), 0.004), Finish::Cuff),
        (grown(hips.lerp(waist, 0.28), 0.002), Finish::Sweater),
        (waist, Finish::Sweater),
        (chest, Finish::Sweater),
        (grown(chest.lerp(shoulders, 0.6), 0.004), Finish::Sweater),
        (shoulders, Finish::Sweater),
        (collar, Finish::Cuff),
        (Vec3::new(collar.x + 0.01, 0.06, 0.058), Finish::Cuff),
        (Vec3::new(collar.x + 0.04, 0.057, 0.056), Finish::Cuff),
        (Vec3::X * (collar.x + 0.04), Finish::Cuff),
    ];
    let point = |row: usize, share: f32| {
        let (ring, way) = (rings[row].0, Vec2::from_angle(TAU * share));
        Vec3::new(way.x * ring.y, ring.x, way.y * ring.z)
    };
    bands(rings.len() - 1, point, |row| rings[row].1)
}

/// On the head, `lift` metres off its skin. The angles are to the side and up from straight ahead.
fn on_head(angles: Vec2, lift: f32) -> Vec3 {
    let ([centre, radii], level) = (Proportions::HEAD, angles.y.cos());
    centre + Vec3::new(angles.x.sin() * level, angles.y.sin(), -angles.x.cos() * level) * (radii + lift)
}

/// In the headset's space. Every triangle faces away from the eyes, so the player's own camera draws none.
pub fn head() -> Vec<Triangle> {
    const ROWS: usize = 14;
    let skin = |row: usize, share: f32| {
        on_head(Vec2::new(TAU * share, PI * row as f32 / ROWS as f32 - FRAC_PI_2), 0.0)
    };
    // The hair comes down to the brow, over the ears, and to the nape.
    let hair = |row: usize, share: f32| {
        let turn = TAU * share;
        let locks = 0.04 * (turn * SEGMENTS as f32 / 2.0).cos();
        let edge = 0.54 * turn.cos() + 0.1 * (2.0 * turn).cos() - 0.27 + 0.05 * turn.sin() + locks;
        let up = edge + (FRAC_PI_2 - edge) * row.saturating_sub(1) as f32 / (ROWS / 2 - 1) as f32;
        on_head(Vec2::new(turn, up), if row == 0 { 0.0 } else { 0.011 })
    };
    let patch = |lift: f32, finish: Finish, outline: &dyn Fn(Vec2) -> Vec2| {
        bands(
            2,
            |row, share| on_head(outline(Vec2::from_angle(TAU * share) * (1.0 - row as f32 / 2.0)), lift),
            |_| finish,
        )
    };
    let smile = |way: Vec2| Vec2::new(0.24 * way.x, -0.46 + 0.03 * way.y + 0.07 * way.x * way.x);
    let mut all = [
        bands(ROWS, skin, |_| Finish::Skin),
        bands(ROWS / 2, hair, |_| Finish::Hair),
        patch(0.001, Finish::Eye, &smile),
    ]
    .concat();
    for side in [-1.0, 1.0] {
        let marks = [
            (Finish::Eye, Vec2::new(0.4 * side, -0.02), Vec2::new(0.1, 0.1), 0.001),
            (Finish::Glint, Vec2::new(0.4 * side + 0.03, 0.015), Vec2::new(0.032, 0.025), 0.0015),
            (Finish::Cheek, Vec2::new(0.62 * side, -0.27), Vec2::new(0.16, 0.08), 0.001),
        ];
        marks.into_iter().for_each(|(finish, centre, size, lift)| {
            all.extend(patch(lift, finish, &|way| centre + way * size))
        });
    }
    all.into_iter().map(facing_away).collect()
}

fn facing_away(([a, b, c], finish): Triangle) -> Triangle {
    (if (b - a).cross(c - a).dot(a) > 0.0 { [a, c, b] } else { [a, b, c] }, finish)
}
