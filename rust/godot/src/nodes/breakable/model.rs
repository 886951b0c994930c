//! The meshes under an `EmbraceBreakable`, and which of them make its chunks.

use super::EmbraceBreakable;
use crate::nodes::mounting::inverse;
use embrace_sim::fracture::{Flaw, MAX_CHUNKS, Recipe};
use godot::classes::{ArrayMesh, Mesh, MeshInstance3D};
use godot::prelude::*;

/// A chunk's mesh may have a number under this name: how many times as hard as the whole its bonds are.
const HARDNESS_META: &str = "hardness_scale";

pub(super) struct ChunkSource {
    pub instance: Gd<MeshInstance3D>,
    pub mesh: Gd<Mesh>,
    /// In the breakable's space.
    pub place: Transform3D,
    pub lineage: Vec<u32>,
    pub hardness: f32,
}

pub(super) struct Model {
    /// One mesh to fracture, or several that are chunks.
    pub sources: Vec<ChunkSource>,
    /// Every mesh, to be hidden once it breaks.
    pub instances: Vec<Gd<MeshInstance3D>>,
    pub recipe: Recipe,
}

/// What tells whether chunks were made from a model.
#[derive(Clone, Default, PartialEq)]
pub(super) struct ModelKey {
    /// Numbers that a bake is saved with. They are the same on every machine, to within rounding.
    pub signature: Vec<f32>,
    pub objects: Vec<InstanceId>,
}

impl EmbraceBreakable {
    pub(super) fn model(&self) -> Result<Model, String> {
        let (own, mut found): (Gd<Node3D>, _) = (self.to_gd().upcast(), Vec::new());
        collect(&own, Transform3D::IDENTITY, &[], &mut found);
        let instances: Vec<_> = found.iter().map(|source| source.instance.clone()).collect();
        if let Some(root) = self.get_chunk_source() {
            found.retain(|source| {
                source.instance.clone().upcast() == root || root.is_ancestor_of(&source.instance)
            });
        }
        // A mesh with meshes under it is the whole that those are the chunks of.
        let lineages: Vec<_> =
            found.iter().map(|source| source.lineage.clone()).skip(1).chain([Vec::new()]).collect();
        let leaves =
            found.into_iter().zip(lineages).filter(|(source, next)| !next.starts_with(&source.lineage));
        let sources: Vec<ChunkSource> = leaves.map(|leaf| leaf.0).collect();
        if let Some(flat) = sources.iter().find(|source| inverse(source.place).is_none()) {
            return Err(format!(
                "the transform of \"{}\" is flattened or not finite. Give it an ordinary one.",
                flat.instance.get_name()
            ));
        }
        let count = |count: i64, least: i64| count.clamp(least, MAX_CHUNKS as i64) as usize;
        let recipe = Recipe {
            cells: count(self.chunk_count, 2),
            inner_cells: count(self.nested_chunk_count, 1),
            seed: self.fracture_seed as u64,
        };
        match sources.len() {
            0 => Err("it has no mesh to break. Put a MeshInstance3D with a closed mesh under it, and under any chunk_source.".to_owned()),
            chunks if chunks > MAX_CHUNKS => Err(format!("it {}", Flaw::TooManyChunks { chunks })),
            _ => Ok(Model { sources, instances, recipe }),
        }
    }
}

fn collect(parent: &Gd<Node3D>, place: Transform3D, lineage: &[u32], found: &mut Vec<ChunkSource>) {
    let children = parent.get_children();
    let children = children.iter_shared().filter_map(|child| child.try_cast::<Node3D>().ok());
    for child in children.filter(|child| !child.is_class("PhysicsBody3D") && !child.is_queued_for_deletion())
    {
        // Numbered by the meshes before it, so that other nodes can come and go.
        let (place, lineage) = (place * child.get_transform(), [lineage, &[found.len() as u32]].concat());
        if let Some((instance, mesh)) = child
            .clone()
            .try_cast::<MeshInstance3D>()
            .ok()
            .and_then(|own| Some((own.clone(), own.get_mesh()?)))
        {
            let given = child
                .has_meta(HARDNESS_META)
                .then(|| child.get_meta(HARDNESS_META).try_to_relaxed::<f32>().ok());
            let hardness = given.flatten().filter(|given| *given > 0.0).map_or(1.0, |given| given.min(1e6));
            found.push(ChunkSource { instance, mesh, place, lineage: lineage.clone(), hardness });
        }
        collect(&child, place, &lineage, found);
    }
}

impl Model {
    pub fn key(&self) -> ModelKey {
        let Recipe { cells, inner_cells, seed } = self.recipe;
        let mut key = ModelKey::default();
        if self.sources.len() == 1 {
            key.signature.extend([cells, inner_cells].map(|count| count as f32));
            key.signature.extend(seed.to_le_bytes().map(f32::from));
        }
        for ChunkSource { mesh, place, lineage, hardness, .. } in &self.sources {
            let listed = mesh.clone().try_cast::<ArrayMesh>().ok();
            let lengths = listed
                .iter()
                .flat_map(|mesh| (0..mesh.get_surface_count()).map(|at| mesh.surface_get_array_len(at)));
            let (bounds, depth) = (mesh.get_aabb(), if self.sources.len() == 1 { 0 } else { lineage.len() });
            let corners = [bounds.position, bounds.end(), bounds.position + bounds.size * Vector3::RIGHT];
            key.signature.extend(corners.into_iter().flat_map(|corner| (*place * corner).to_array()));
            key.signature.extend([lengths.sum::<i32>() as f32, depth as f32, *hardness]);
            key.objects.push(mesh.instance_id());
        }
        key
    }
}

impl ModelKey {
    pub fn is_signed(&self, signature: &[f32]) -> bool {
        let is_near = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-4 + 1e-6 * a.abs();
        self.signature.len() == signature.len() && self.signature.iter().zip(signature).all(is_near)
    }
}
