//! A thing's chunks, ready to be made into bodies, and their stored form.

use super::model::{Model, ModelKey};
use super::{EmbraceBreakable, baking};
use crate::convert::{affine, vec3, vector3};
use crate::nodes::mounting::place_of;
use crate::report;
use crate::resources::EmbraceFracture;
use embrace_sim::debug_draw::DebugGeometry;
use embrace_sim::fracture::{Bond, Chunk, Structure};
use godot::classes::{ArrayMesh, ConvexPolygonShape3D, Engine};
use godot::meta::FromGodot;
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

/// Jolt rounds a hull off by its margin, in metres. The usual 4 cm would make pebbles of shards.
const MARGIN: f32 = 0.002;

thread_local! {
    /// The kits that are in use, so that a row of vases is cut up once.
    static KITS: RefCell<Vec<(ModelKey, Weak<ChunkAssets>)>> = const { RefCell::new(Vec::new()) };
}

/// How a chunk is drawn.
pub(super) struct ChunkAppearance {
    /// The mesh that it comes from.
    pub source: usize,
    /// Unless it is all of that: its own mesh, and which surface of the source each of that one's is, or -1.
    pub cut: Option<(Gd<ArrayMesh>, Vec<i32>)>,
}

pub(super) struct ChunkAssets {
    pub structure: Arc<Structure>,
    pub looks: Vec<ChunkAppearance>,
    /// Each is centred on its chunk's centre.
    pub shapes: Vec<Gd<ConvexPolygonShape3D>>,
}

impl ChunkAssets {
    pub fn new(structure: Structure, looks: Vec<ChunkAppearance>) -> Self {
        let shape = |chunk: &Chunk| {
            let mut shape = ConvexPolygonShape3D::new_gd();
            shape.set_margin(MARGIN);
            shape.set_points(&chunk.hull.iter().map(|corner| vector3(*corner - chunk.centre)).collect());
            shape
        };
        Self { shapes: structure.chunks().iter().map(shape).collect(), structure: Arc::new(structure), looks }
    }

    /// The layout of format 1.
    fn store(&self, key: &ModelKey) -> VarDictionary {
        let entry = |(chunk, look): (&Chunk, &ChunkAppearance)| {
            let mut entry = VarDictionary::new();
            entry.set("hull", &chunk.hull.iter().copied().map(vector3).collect::<PackedVector3Array>());
            entry.set("volume", chunk.volume);
            entry.set("centre", vector3(chunk.centre));
            entry.set(
                "lineage",
                &chunk.lineage.iter().map(|&number| number as i32).collect::<PackedInt32Array>(),
            );
            entry.set("source", look.source as i64);
            if let Some((mesh, surfaces)) = &look.cut {
                entry.set("mesh", mesh);
                entry.set("surfaces", &PackedInt32Array::from(&surfaces[..]));
            }
            entry.to_variant()
        };
        let (bonds, mut data) = (self.structure.bonds(), VarDictionary::new());
        data.set("signature", &PackedFloat32Array::from(&key.signature[..]));
        data.set("chunks", &self.structure.chunks().iter().zip(&self.looks).map(entry).collect::<VarArray>());
        data.set(
            "bonds",
            &bonds
                .iter()
                .flat_map(|bond| bond.chunks)
                .map(|chunk| chunk as i32)
                .collect::<PackedInt32Array>(),
        );
        data.set("hardnesses", &bonds.iter().map(|bond| bond.hardness).collect::<PackedFloat32Array>());
        data
    }

    /// `None` if the data is damaged, or is not of this model.
    fn load(data: &VarDictionary, key: &ModelKey, sources: usize) -> Option<Self> {
        fn field<T: FromGodot>(data: &VarDictionary, name: &str) -> Option<T> {
            data.get(name)?.try_to_relaxed().ok()
        }
        let entry = |entry: Variant| {
            let entry: VarDictionary = entry.try_to().ok()?;
            let chunk = Chunk {
                hull: field::<PackedVector3Array>(&entry, "hull")?
                    .as_slice()
                    .iter()
                    .copied()
                    .map(vec3)
                    .collect(),
                volume: field(&entry, "volume")?,
                centre: vec3(field(&entry, "centre")?),
                lineage: field::<PackedInt32Array>(&entry, "lineage")?
                    .as_slice()
                    .iter()
                    .map(|&number| number as u32)
                    .collect(),
            };
            let cut = field::<Gd<ArrayMesh>>(&entry, "mesh")
                .zip(field::<PackedInt32Array>(&entry, "surfaces").map(|all| all.to_vec()));
            let source =
                usize::try_from(field::<i64>(&entry, "source")?).ok().filter(|source| *source < sources)?;
            let is_whole = cut
                .as_ref()
                .map_or(sources > 1, |(mesh, surfaces)| mesh.get_surface_count() as usize == surfaces.len());
            is_whole.then_some((chunk, ChunkAppearance { source, cut }))
        };
        key.is_signed(field::<PackedFloat32Array>(data, "signature")?.as_slice()).then_some(())?;
        let (chunks, looks) =
            field::<VarArray>(data, "chunks")?.iter_shared().map(entry).collect::<Option<_>>()?;
        let (pairs, hardnesses) =
            (field::<PackedInt32Array>(data, "bonds")?, field::<PackedFloat32Array>(data, "hardnesses")?);
        let bond = |(pair, &hardness): (&[i32; 2], &f32)| Bond {
            chunks: pair.map(|chunk| chunk as usize),
            hardness,
        };
        (pairs.len() == 2 * hardnesses.len()).then_some(())?;
        Some(Self::new(
            Structure::new(
                chunks,
                pairs.as_slice().as_chunks().0.iter().zip(hardnesses.as_slice()).map(bond).collect(),
            )?,
            looks,
        ))
    }
}

fn cached<E>(key: ModelKey, make: impl FnOnce() -> Result<ChunkAssets, E>) -> Result<Rc<ChunkAssets>, E> {
    if let Some(assets) = KITS.with_borrow(|kits| {
        kits.iter().filter(|assets| assets.0 == key).find_map(|assets| assets.1.upgrade())
    }) {
        return Ok(assets);
    }
    let assets = Rc::new(make()?);
    KITS.with_borrow_mut(|kits| {
        kits.retain(|assets| assets.1.strong_count() > 0);
        kits.push((key, Rc::downgrade(&assets)));
    });
    Ok(assets)
}

/// In the editor a mesh is changed in place. A game asks too often to read every vertex.
fn live_key(model: &Model) -> ModelKey {
    if Engine::singleton().is_editor_hint() { model.full_key() } else { model.key() }
}

impl EmbraceBreakable {
    /// The model's key, with the bake that is to go with it.
    pub(super) fn key_of(&self, model: &Model) -> ModelKey {
        let mut key = live_key(model);
        key.objects.extend(self.fracture.as_ref().map(Gd::instance_id));
        key
    }

    /// Its chunks, and why they had to be made afresh although it has a bake.
    pub(super) fn assets(&self, model: &Model) -> Result<(Rc<ChunkAssets>, Result<(), String>), String> {
        const STALE: &str = "its fracture is damaged, or was baked from other meshes or settings, so its chunks are made when the game runs. Bake it again.";
        let load = |data: VarDictionary| {
            ChunkAssets::load(&data, &model.full_key(), model.sources.len()).ok_or(STALE.to_owned())
        };
        let (assets, staleness) = match self
            .fracture
            .as_ref()
            .map(|baked| cached(self.key_of(model), || baked.bind().data().and_then(load)))
        {
            Some(Ok(assets)) => (assets, Ok(())),
            unusable => (cached(live_key(model), || baking::bake(model))?, unusable.transpose().map(drop)),
        };
        self.last_kit.set(Some(assets.clone()));
        Ok((assets, staleness))
    }

    /// A new bake. What keeps it from being made is reported.
    pub fn baked(&self) -> Option<Gd<EmbraceFracture>> {
        let stored = self.model().and_then(|model| Ok(baking::bake(&model)?.store(&model.full_key())));
        stored.map(EmbraceFracture::holding).map_err(|fault| report::error(&self.node(), &fault)).ok()
    }

    /// Its chunks and bonds, in world space.
    pub fn sketch(&self) -> Option<DebugGeometry> {
        let (assets, _) = self.model().and_then(|model| self.assets(&model)).ok()?;
        Some(DebugGeometry::chunks(&assets.structure, affine(place_of(&self.base()).ok()?)))
    }
}
