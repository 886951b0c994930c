use crate::support::{direction, rotation};
use embrace_sim::core::math::Vec3;
use embrace_sim::fracture::*;
use fastrand::Rng;
use std::collections::HashMap;
use std::f32::consts::TAU;
use std::sync::Arc;

type Mesh = (Vec<Vec3>, Vec<[u32; 3]>);

/// An outline of radii and heights, turned about Y. The seam's and the poles' vertices are doubled.
fn lathe(outline: &[[f32; 2]], sides: u32) -> Mesh {
    let point = |[radius, y]: [f32; 2], side: u32| {
        let angle = TAU * side as f32 / sides as f32;
        Vec3::new(radius * angle.cos(), y, radius * angle.sin())
    };
    let points = outline.iter().flat_map(|&spot| (0..=sides).map(move |side| point(spot, side)));
    let firsts =
        (0..outline.len() as u32 - 1).flat_map(|row| (0..sides).map(move |side| row * (sides + 1) + side));
    let quad = |a: u32| [[a, a + sides + 1, a + 1], [a + 1, a + sides + 1, a + sides + 2]];
    (points.collect(), firsts.flat_map(quad).collect())
}

fn block() -> Mesh {
    lathe(&[[0.0, 0.0], [0.5, 0.0], [0.5, 0.6], [0.0, 0.6]], 4)
}

fn shapes(random: &mut Rng) -> Vec<Mesh> {
    let ring = (0..=10)
        .map(|step| TAU * step as f32 / 10.0)
        .map(|angle| [0.4 + 0.1 * angle.cos(), 0.1 * angle.sin()]);
    let vase = [
        [0.0, 0.0],
        [0.1, 0.0],
        [0.2, 0.2],
        [0.06, 0.4],
        [0.1, 0.5],
        [0.09, 0.5],
        [0.05, 0.4],
        [0.19, 0.2],
        [0.09, 0.01],
        [0.0, 0.01],
    ];
    let jagged =
        (0..=9).map(|row| [if row % 9 == 0 { 0.0 } else { 0.05 + 0.4 * random.f32() }, 0.1 * row as f32]);
    let (mut hollow, inner) = (block(), block());
    let first = hollow.0.len() as u32;
    hollow.0.extend(inner.0.iter().map(|point| *point * 0.3 + Vec3::Y * 0.2));
    hollow.1.extend(inner.1.iter().map(|&[a, b, c]| [a + first, c + first, b + first]));
    vec![
        block(),
        lathe(&ring.collect::<Vec<_>>(), 12),
        lathe(&vase, 14),
        lathe(&jagged.collect::<Vec<_>>(), 7),
        hollow,
    ]
}

fn volume(points: &[Vec3], triangles: impl Iterator<Item = [u32; 3]>) -> f64 {
    let of = |corners: [u32; 3]| {
        let [a, b, c] = corners.map(|corner| (points[corner as usize] - points[0]).as_dvec3());
        a.cross(b).dot(c) / 6.0
    };
    triangles.map(of).sum()
}

#[test]
fn chunks_of_any_closed_mesh_are_watertight_and_add_up_to_it() {
    let mut worst = 0.0f64;
    for seed in 0..24 {
        let mut random = Rng::with_seed(seed);
        for (mut points, mut triangles) in shapes(&mut random) {
            let (turn, scale) = (rotation(&mut random), 10f32.powf(random.f32() * 3.0 - 1.5));
            let shift = direction(&mut random) * scale;
            points
                .iter_mut()
                .filter(|_| seed % 3 > 0)
                .for_each(|point| *point = turn * *point * scale + shift);
            triangles.iter_mut().filter(|_| seed % 2 == 0).for_each(|corners| corners.reverse());
            let recipe = Recipe { cells: random.usize(2..40), inner_cells: random.usize(1..4), seed };
            let shards = shatter(&points, &triangles, recipe).unwrap();
            assert!(shards.len() >= recipe.cells, "{recipe:?} gave {}", shards.len());
            let (whole, mut sum) = (volume(&points, triangles.iter().copied()), 0.0);
            for shard in &shards {
                let mut uses: HashMap<[u32; 2], usize> = HashMap::new();
                for &([a, b, c], origin) in &shard.triangles {
                    [[a, b], [b, c], [c, a]].into_iter().for_each(|edge| *uses.entry(edge).or_default() += 1);
                    let [a, b, c] = [a, b, c].map(|corner| shard.positions[corner as usize].as_dvec3());
                    if let TriangleSource::Cut(normal) = origin {
                        let area = (b - a).cross(c - a).dot(normal.as_dvec3()) * whole.signum();
                        assert!(
                            area > -1e-5 * whole.abs().powf(2.0 / 3.0),
                            "{recipe:?}: a cut is folded over"
                        );
                    }
                }
                assert!(
                    uses.iter().all(|(&[a, b], &count)| count == 1 && uses.get(&[b, a]) == Some(&1)),
                    "{recipe:?}"
                );
                sum += volume(&shard.positions, shard.triangles.iter().map(|face| face.0));
            }
            worst = worst.max((sum / whole - 1.0).abs());
        }
    }
    println!("the volumes are off by {:.4}% at most", worst * 100.0);
    assert!(worst < 0.01);
}

#[test]
fn a_seed_always_gives_the_same_chunks_and_another_gives_others() {
    let (points, triangles) = block();
    let with = |seed| {
        let shards = shatter(&points, &triangles, Recipe { cells: 9, inner_cells: 1, seed }).unwrap();
        shards.into_iter().flat_map(|shard| shard.positions).collect::<Vec<_>>()
    };
    assert_eq!(with(4), with(4));
    assert_ne!(with(4), with(5));
}

#[test]
fn each_kind_of_bad_mesh_is_named() {
    let flaw = |edit: fn(&mut Mesh)| {
        let mut mesh = block();
        edit(&mut mesh);
        shatter(&mesh.0, &mesh.1, Recipe { cells: 5, inner_cells: 1, seed: 0 }).err().unwrap()
    };
    assert_eq!(flaw(|mesh| mesh.1.clear()), Flaw::Empty);
    assert!(matches!(flaw(|mesh| _ = mesh.1.remove(9)), Flaw::Open { edges: 3, .. }));
    assert!(matches!(flaw(|mesh| mesh.1.push(mesh.1[9])), Flaw::NonManifold { edges: 3, .. }));
    assert!(matches!(flaw(|mesh| mesh.1[9].reverse()), Flaw::Flipped { edges: 3, .. }));
    assert!(matches!(flaw(|mesh| mesh.1 = mesh.1.repeat(3000)), Flaw::Oversized { .. }));
    assert_eq!(flaw(|mesh| mesh.0[7].x = f32::NAN), Flaw::Damaged);
    assert_eq!(flaw(|mesh| mesh.1[0][0] = 999), Flaw::Damaged);
    assert_eq!(flaw(|mesh| mesh.1 = vec![[5, 6, 7], [7, 6, 5]]), Flaw::Flat);
}

fn wreck(cells: usize, inner_cells: usize) -> (DamageState, Group) {
    let (points, triangles) = block();
    let chunk = |shard: Shard| {
        Chunk::new(
            &shard.positions,
            &shard.triangles.iter().map(|face| face.0).collect::<Vec<_>>(),
            shard.lineage,
        )
        .unwrap()
    };
    let shards = shatter(&points, &triangles, Recipe { cells, inner_cells, seed: 1 }).unwrap();
    let wreck = DamageState::new(Arc::new(
        Structure::bonded(shards.into_iter().map(chunk).collect(), |_| 1.0).unwrap(),
    ));
    let whole = wreck.group((0..wreck.structure().chunks().len()).collect());
    (wreck, whole)
}

const TOUGHNESS: Toughness = Toughness { hardness: 4.0, threshold: 2.0, spread: 0.1 };
const CORNER: Vec3 = Vec3::new(0.5, 0.6, 0.0);

#[test]
fn a_hit_under_the_threshold_breaks_nothing_and_harder_ones_reach_farther() {
    let mut last = (0, 0.0);
    for impulse in [7.9, 8.1, 20.0, 100.0] {
        let (mut wreck, whole) = wreck(50, 1);
        let broken = wreck.strike(&whole, Hit { point: CORNER, impulse: Vec3::NEG_X * impulse }, TOUGHNESS);
        let groups = wreck.split(&whole);
        let reach = groups
            .iter()
            .filter(|group| group.chunks.len() == 1)
            .map(|group| group.centre.distance(CORNER))
            .fold(0.0, f32::max);
        match impulse {
            7.9 => assert_eq!((broken, groups.len()), (0, 1)),
            8.1 => assert!(groups.len() == 2 && reach < 0.3, "{} groups, to {reach} m", groups.len()),
            _ => assert!(broken > last.0 && reach > last.1 && groups[0].chunks.len() > 5),
        }
        last = (broken, reach);
    }
}

#[test]
fn a_nested_chunk_comes_off_whole_and_breaks_again() {
    let (mut wreck, whole) = wreck(6, 4);
    let hit = Hit { point: CORNER, impulse: Vec3::X * 1e6 };
    wreck.strike(&whole, hit, TOUGHNESS);
    let groups = wreck.split(&whole);
    assert!(groups.len() == 6 && groups.iter().all(|group| group.chunks.len() == 4));
    wreck.strike(&groups[2], hit, TOUGHNESS);
    assert_eq!(groups.iter().map(|group| wreck.split(group).len()).collect::<Vec<_>>(), [1, 1, 4, 1, 1, 1]);
}
