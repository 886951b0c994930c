//! All that a cloth derives from its mesh, once.

use super::constraints::ClothConstraints;
use super::mesh_binding::MeshBinding;
use super::sim_mesh::{Field, SimMesh};
use super::source_mesh::{Binding, Flaw, MAX_LOOSE_VERTICES, SourceMesh};
use crate::core::math::Vec3;
use crate::core::weld::edges_of;
use glam::{Affine3A, Vec3A};
use std::collections::HashSet;

/// The range of [`Simplification::most_particles`].
pub const PARTICLES: [usize; 2] = [8, 4096];

/// How a mesh is made coarse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Simplification {
    pub most_particles: usize,
    /// Vertices this near each other, in metres, are one.
    pub weld_distance: f32,
}

pub struct Pattern {
    /// The particles at rest. The pinned ones come first, and the rest by their distance from those.
    pub(super) net: SimMesh,
    pub(super) pinned: usize,
    /// Each particle's nearest pin.
    pub(super) tethers: Field,
    /// Whether each particle is spanned between pins. Cloth that only hangs from them slides off whatever pushes it.
    pub(super) is_spanned: Vec<bool>,
    pub(super) freedoms: Vec<f32>,
    /// The particles that are neither pinned nor quite free.
    pub(super) limited: Vec<u32>,
    skin: Vec<(Vec3A, Binding)>,
    pub(super) anchor: usize,
    pub(super) frames: usize,
    /// Those frames in the rest pose.
    pub(super) rest: Vec<Affine3A>,
    pub(super) constraints: ClothConstraints,
    pub(super) mesh_binding: MeshBinding,
}

impl Pattern {
    pub fn new(fabric: &SourceMesh, cut: Simplification) -> Result<Self, Flaw> {
        let (posed, weld) = fabric.weld(cut.weld_distance)?;
        let mut spot_freedoms = vec![f32::INFINITY; weld.firsts.len()];
        for (&spot, freedom) in weld.spot_of.iter().zip(&fabric.freedoms) {
            spot_freedoms[spot as usize] = spot_freedoms[spot as usize].min(freedom.max(0.0));
        }
        let mut triangles: Vec<[u32; 3]> =
            fabric.triangles.iter().filter_map(|&corners| weld.triangle(corners)).collect();
        let has_area = |spots: &[u32; 3]| {
            let [a, b, c] = spots.map(|spot| posed[weld.firsts[spot as usize] as usize]);
            (b - a).cross(c - a).length() > 1e-5 * a.distance_squared(b)
        };
        if !triangles.iter().any(has_area) {
            return Err(Flaw::Empty);
        }
        // The pinned triangles that border on loose ones are kept too, for those to bend against.
        let is_loose = |spots: &[u32; 3]| spots.iter().any(|&spot| spot_freedoms[spot as usize] > 0.0);
        let sides = |spots: &[u32; 3]| edges_of(*spots).map(|[a, b]| [a.min(b), a.max(b)]);
        let borders: HashSet<[u32; 2]> =
            triangles.iter().filter(|spots| is_loose(spots)).flat_map(sides).collect();
        triangles.retain(|spots| sides(spots).iter().any(|side| borders.contains(side)));
        let mut spots: Vec<u32> = triangles.concat();
        spots.sort_unstable();
        spots.dedup();
        let point_of = |spot: u32| spots.binary_search(&spot).ok().map(|point| point as u32);
        let vertex_of = |point: u32| weld.firsts[spots[point as usize] as usize] as usize;
        let freedom_of = |point: u32| spot_freedoms[spots[point as usize] as usize];
        let loose: Vec<(u32, u32)> = (0..)
            .zip(&weld.spot_of)
            .filter_map(|(vertex, &spot)| {
                Some((vertex, point_of(spot).filter(|&point| freedom_of(point) > 0.0)?))
            })
            .collect();
        match loose.len() {
            0 => return Err(Flaw::AllPinned),
            vertices if vertices > MAX_LOOSE_VERTICES => return Err(Flaw::TooLoose { vertices }),
            _ => {}
        }
        triangles.iter_mut().flatten().for_each(|spot| *spot = point_of(*spot).unwrap_or_default());
        let fine = SimMesh::new(
            (0..spots.len() as u32).map(|point| posed[vertex_of(point)]).collect(),
            triangles,
            &[],
        );

        let most = cut.most_particles.clamp(PARTICLES[0], PARTICLES[1]);
        let is_pinned = |point: u32| freedom_of(point) == 0.0;
        let (cells, from_pins) = (
            fine.sample(most, is_pinned),
            fine.field((0..spots.len() as u32).filter(|&point| is_pinned(point))),
        );
        let mut kept: Vec<u32> =
            (0..spots.len() as u32).filter(|&point| cells[point as usize] == (point, 0.0)).collect();
        kept.sort_by(|&a, &b| from_pins[a as usize].1.total_cmp(&from_pins[b as usize].1));
        let mut particle_at = vec![0; spots.len()];
        (0..).zip(&kept).for_each(|(particle, &point)| particle_at[point as usize] = particle);
        let particle_of = |point: u32| particle_at[cells[point as usize].0 as usize];
        let net = fine.merged(&kept, particle_of);
        if cells.iter().any(|cell| cell.1.is_infinite()) || net.neighbours.iter().any(Vec::is_empty) {
            return Err(Flaw::TooManyPieces { most });
        }

        let pinned = kept.iter().filter(|&&point| is_pinned(point)).count();
        let freedoms: Vec<f32> = kept.iter().map(|&point| freedom_of(point)).collect();
        let tethers = net.field(0..pinned as u32);
        // A limit that the tether already keeps would only cost time.
        let is_limited = |particle: &u32| freedoms[*particle as usize] < 2.0 * tethers[*particle as usize].1;
        let skin: Vec<(Vec3A, Binding)> = kept
            .iter()
            .map(|&point| (fabric.positions[vertex_of(point)].into(), fabric.binding(vertex_of(point))))
            .collect();
        let loose =
            loose.into_iter().map(|(vertex, point)| (vertex, posed[vertex as usize], particle_of(point)));
        Ok(Self {
            limited: (pinned as u32..kept.len() as u32).filter(is_limited).collect(),
            anchor: heaviest_frame(&skin[..if pinned > 0 { pinned } else { skin.len() }], fabric.rest.len()),
            frames: fabric.rest.len(),
            rest: fabric.rest.clone(),
            constraints: ClothConstraints::new(&net, pinned),
            mesh_binding: MeshBinding::new(&net, loose),
            is_spanned: net.spanned(&tethers),
            net,
            pinned,
            tethers,
            freedoms,
            skin,
        })
    }

    /// The frame that the pins follow most. The drawn vertices are given relative to it.
    pub fn anchor(&self) -> usize {
        self.anchor
    }

    /// The mesh's vertices that the cloth moves, in the order in which it gives them.
    pub fn loose_vertices(&self) -> impl ExactSizeIterator<Item = u32> + Clone {
        self.mesh_binding.vertices()
    }

    /// The frames that any particle follows.
    pub fn used_frames(&self) -> Vec<usize> {
        let all = self.skin.iter().flat_map(|(_, binding)| binding).filter(|bond| bond.1 > 0.0);
        let mut used: Vec<usize> = all.map(|bond| bond.0 as usize).chain([self.anchor]).collect();
        used.sort_unstable();
        used.dedup();
        used
    }

    pub fn particle_count(&self) -> usize {
        self.skin.len()
    }

    pub fn pinned_count(&self) -> usize {
        self.pinned
    }

    /// The pairs of particles that are joined.
    pub fn edges(&self) -> impl Iterator<Item = [usize; 2]> {
        self.net.wings.keys().map(|edge| edge.map(|particle| particle as usize))
    }

    /// Where the skin has a particle, while the frames are `frames`.
    pub fn skinned(&self, particle: usize, frames: &[Affine3A]) -> Vec3 {
        let (position, binding) = &self.skin[particle];
        let used = binding.iter().filter(|bond| bond.1 > 0.0);
        used.map(|&(frame, weight)| frames[frame as usize].transform_point3a(*position) * weight)
            .sum::<Vec3A>()
            .into()
    }
}

fn heaviest_frame(skin: &[(Vec3A, Binding)], frames: usize) -> usize {
    let mut weights = vec![0.0; frames];
    skin.iter()
        .flat_map(|(_, binding)| binding)
        .for_each(|&(frame, weight)| weights[frame as usize] += weight);
    (0..frames).max_by(|&a, &b| f32::total_cmp(&weights[a], &weights[b])).unwrap_or(0)
}
