//! Makes an `EmbraceBreakable`'s chunks from its meshes.

use super::chunk_assets::{ChunkAppearance, ChunkAssets};
use super::model::{ChunkSource, Model, ModelKey};
use crate::bridge::surface::{Arrays, primitive_of};
use crate::convert::{affine, vector3};
use embrace_sim::core::math::Vec3;
use embrace_sim::fracture::{
    Chunk, Flaw, Shard, Structure, TriangleSource, blend_of, cut_texture, imprint, shatter,
};
use glam::{Mat3, Vec4};
use godot::classes::ArrayMesh;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::prelude::*;
use std::collections::BTreeMap;

/// What a vertex has besides its position: a normal, a tangent, a colour, and both its UVs in one.
type Traits = [Vec4; 4];

/// A mesh's surfaces as one, in the breakable's space. Its triangles run clockwise, as Godot's do.
#[derive(Default)]
struct Soup {
    positions: Vec<Vec3>,
    traits: Vec<Traits>,
    triangles: Vec<[u32; 3]>,
    /// Each triangle's.
    surfaces: Vec<i32>,
    has_colours: bool,
    has_second_uvs: bool,
}

pub(super) fn bake(model: &Model) -> Result<ChunkAssets, String> {
    let blame =
        |source: &ChunkSource, flaw: Flaw| format!("the mesh of \"{}\" {flaw}", source.instance.get_name());
    let (mut chunks, mut looks) = (Vec::new(), Vec::new());
    for (index, source) in model.sources.iter().enumerate() {
        let soup = Soup::new(source);
        if model.sources.len() > 1 {
            chunks.push(
                Chunk::new(&soup.positions, &soup.triangles, source.lineage.clone())
                    .map_err(|flaw| blame(source, flaw))?,
            );
            looks.push(ChunkAppearance { source: index, cut: None });
            continue;
        }
        for shard in
            shatter(&soup.positions, &soup.triangles, model.recipe).map_err(|flaw| blame(source, flaw))?
        {
            let triangles: Vec<[u32; 3]> = shard.triangles.iter().map(|face| face.0).collect();
            looks.push(ChunkAppearance { source: index, cut: Some(soup.mesh_of(&shard)) });
            chunks.push(
                Chunk::new(&shard.positions, &triangles, shard.lineage)
                    .map_err(|flaw| blame(source, flaw))?,
            );
        }
    }
    let structure = Structure::bonded(chunks, |chunk| model.sources[looks[chunk].source].hardness);
    Ok(ChunkAssets::new(structure.ok_or_else(|| blame(&model.sources[0], Flaw::Flat))?, looks))
}

impl Model {
    /// The key that a bake is saved with. It reads every vertex, which `key` does not.
    pub fn full_key(&self) -> ModelKey {
        let (mut key, soups) = (self.key(), self.sources.iter().map(Soup::new));
        key.signature.extend(soups.flat_map(|soup| imprint(&soup.positions, &soup.triangles)));
        key
    }
}

impl Soup {
    fn new(source: &ChunkSource) -> Self {
        let (place, mut soup) = (affine(source.place), Self::default());
        let (turn, side) = (Mat3::from(place.matrix3), place.matrix3.determinant().signum());
        for (surface, arrays) in (0..).zip(Arrays::all_of(&source.mesh)) {
            if primitive_of(&source.mesh, surface) != PrimitiveType::TRIANGLES {
                continue;
            }
            let triangles = arrays.triangles(soup.positions.len()).into_iter();
            soup.triangles.extend(triangles.map(|[a, b, c]| if side < 0.0 { [a, c, b] } else { [a, b, c] }));
            soup.surfaces.resize(soup.triangles.len(), surface);
            let (normals, tangents) =
                (arrays.vectors(ArrayType::NORMAL), arrays.get::<PackedFloat32Array>(ArrayType::TANGENT));
            let colours: PackedColorArray = arrays.get(ArrayType::COLOR);
            let uvs: [PackedVector2Array; 2] =
                [ArrayType::TEX_UV, ArrayType::TEX_UV2].map(|kind| arrays.get(kind));
            soup.has_colours |= !colours.is_empty();
            soup.has_second_uvs |= !uvs[1].is_empty();
            for (at, position) in arrays.vectors(ArrayType::VERTEX).into_iter().enumerate() {
                let tangent = tangents
                    .as_slice()
                    .get(4 * at..4 * at + 4)
                    .map_or(Vec4::new(1.0, 0.0, 0.0, 1.0), Vec4::from_slice);
                let (colour, [uv, uv2]) = (
                    colours.get(at).unwrap_or(Color::WHITE),
                    uvs.each_ref().map(|uvs| uvs.get(at).unwrap_or_default()),
                );
                soup.positions.push(place.transform_point3(position));
                soup.traits.push([
                    (turn.inverse().transpose() * normals.get(at).copied().unwrap_or(Vec3::Y))
                        .normalize_or_zero()
                        .extend(0.0),
                    (turn * tangent.truncate()).normalize_or_zero().extend(tangent.w * side),
                    Vec4::new(colour.r, colour.g, colour.b, colour.a),
                    Vec4::new(uv.x, uv.y, uv2.x, uv2.y),
                ]);
            }
        }
        soup
    }

    /// A shard's mesh, and which surface of the original each of its own is. The cut faces' is -1.
    fn mesh_of(&self, shard: &Shard) -> (Gd<ArrayMesh>, Vec<i32>) {
        let mut surfaces: BTreeMap<i32, Vec<(Vec3, Traits)>> = BTreeMap::new();
        for &(corners, origin) in &shard.triangles {
            let vertex = |corner: u32| {
                (shard.positions[corner as usize], self.traits_at(shard.positions[corner as usize], origin))
            };
            let surface = if let TriangleSource::Skin(triangle) = origin {
                self.surfaces[triangle as usize]
            } else {
                -1
            };
            surfaces.entry(surface).or_default().extend(corners.map(vertex));
        }
        let mut mesh = ArrayMesh::new_gd();
        surfaces.values().for_each(|corners| {
            mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &self.arrays_of(corners).0)
        });
        (mesh, surfaces.into_keys().collect())
    }

    fn traits_at(&self, point: Vec3, origin: TriangleSource) -> Traits {
        match origin {
            TriangleSource::Skin(triangle) => {
                let corners = self.triangles[triangle as usize].map(|corner| corner as usize);
                let shares = blend_of(point, corners.map(|corner| self.positions[corner]));
                [0, 1, 2, 3].map(|kind| {
                    corners
                        .into_iter()
                        .zip(shares)
                        .map(|(corner, share)| self.traits[corner][kind] * share)
                        .sum()
                })
            }
            TriangleSource::Cut(normal) => {
                let ([u, v], tangent) = cut_texture(point, normal);
                [normal.extend(0.0), tangent.extend(1.0), Vec4::ONE, Vec4::new(u, v, 0.0, 0.0)]
            }
        }
    }

    /// Corners that are alike become one vertex.
    fn arrays_of(&self, corners: &[(Vec3, Traits)]) -> Arrays {
        let (mut numbers, mut vertices) = (BTreeMap::new(), Vec::new());
        let mut number_of = |corner @ (position, traits): &(Vec3, Traits)| {
            let touch_surface = (
                position.to_array().map(f32::to_bits),
                traits.map(|four| (four * 4096.0).round().as_ivec4().to_array()),
            );
            *numbers.entry(touch_surface).or_insert_with(|| {
                vertices.push(*corner);
                vertices.len() as i32 - 1
            })
        };
        let mut arrays = Arrays::empty();
        arrays.set(
            ArrayType::INDEX,
            &corners.iter().map(&mut number_of).collect::<PackedInt32Array>().to_variant(),
        );
        let all = |kind: usize| vertices.iter().map(move |vertex| vertex.1[kind]);
        let unit = |four: Vec4| four.truncate().normalize_or(Vec3::Y);
        arrays.set(
            ArrayType::VERTEX,
            &vertices.iter().map(|vertex| vector3(vertex.0)).collect::<PackedVector3Array>().to_variant(),
        );
        arrays.set(
            ArrayType::NORMAL,
            &all(0).map(unit).map(vector3).collect::<PackedVector3Array>().to_variant(),
        );
        let tangents = all(1).flat_map(|four| unit(four).extend(four.w.signum()).to_array());
        arrays.set(ArrayType::TANGENT, &tangents.collect::<PackedFloat32Array>().to_variant());
        let uvs = |first: usize| {
            all(3)
                .map(|four| Vector2::new(four[first], four[first + 1]))
                .collect::<PackedVector2Array>()
                .to_variant()
        };
        arrays.set(ArrayType::TEX_UV, &uvs(0));
        if self.has_second_uvs {
            arrays.set(ArrayType::TEX_UV2, &uvs(2));
        }
        if self.has_colours {
            let colours = all(2).map(|four| Color::from_rgba(four.x, four.y, four.z, four.w));
            arrays.set(ArrayType::COLOR, &colours.collect::<PackedColorArray>().to_variant());
        }
        arrays
    }
}
