//! Reads the mesh that an `EmbraceCloth` is under.

use super::EmbraceCloth;
use crate::bridge::skeleton::read_binds;
use crate::bridge::surface::{Arrays, primitive_of};
use crate::convert::affine;
use crate::nodes::mounting::place_of;
use crate::nodes::{child_of_type, parent_of_type};
use crate::report::ValueChecker;
use embrace_sim::authoring::Ray;
use embrace_sim::debug_draw::DebugGeometry;
use embrace_sim::soft::cloth::{Binding, Flaw, MAX_VERTICES, Pattern, Simplification, SourceMesh};
use glam::Affine3A;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{Mesh, MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use std::hash::Hasher;

/// All that a pattern depends on, but for what a mesh holds.
#[derive(PartialEq)]
pub struct PatternKey {
    /// The parent, its mesh, its skin and its skeleton.
    objects: [Option<InstanceId>; 4],
    numbers: [i64; 6],
}

impl PatternKey {
    pub fn is_of_the_mesh_of(&self, other: &Self) -> bool {
        self.objects == other.objects
    }

    /// Of what says which vertices are loose.
    pub fn hash_pins(&self, hasher: &mut impl Hasher) {
        self.numbers[..2].iter().for_each(|number| hasher.write_i64(*number));
    }
}

/// A skeleton, with each frame's bone and the transform from the mesh's space to that bone's.
type Skin = (Gd<Skeleton3D>, Vec<(i32, Transform3D)>);

pub struct ClothSource {
    pub instance: Gd<MeshInstance3D>,
    pub mesh: Gd<Mesh>,
    pub surfaces: Vec<Arrays>,
    pub skin: Option<Skin>,
    pub fabric: SourceMesh,
}

fn skeleton_of(instance: &Gd<MeshInstance3D>) -> Option<Gd<Skeleton3D>> {
    let path = Some(instance.get_skeleton_path()).filter(|path| !path.is_empty())?;
    instance.get_node_or_null(&path)?.try_cast().ok()
}

impl EmbraceCloth {
    pub fn key(&self) -> PatternKey {
        let instance = parent_of_type::<MeshInstance3D>(&self.base()).ok();
        let of = |find: fn(&Gd<MeshInstance3D>) -> Option<InstanceId>| instance.as_ref().and_then(find);
        let volume = instance
            .as_ref()
            .and_then(|instance| place_of(instance).ok())
            .map(|place| place.basis.determinant());
        // A step is 2% of its size.
        let size = volume.map_or(i64::MIN, |volume| (volume.abs().ln() / 0.06).round() as i64);
        let [most, weld] =
            self.measures(&mut ValueChecker::default()).map(|measure| measure.to_bits().into());
        PatternKey {
            objects: [
                of(|instance| Some(instance.instance_id())),
                of(|instance| Some(instance.get_mesh()?.instance_id())),
                of(|instance| Some(instance.get_skin()?.instance_id())),
                of(|instance| Some(skeleton_of(instance)?.instance_id())),
            ],
            numbers: [self.pins.into(), self.paint.into(), self.max_vertices, most, weld, size],
        }
    }

    pub(super) fn source(&self) -> Result<ClothSource, String> {
        let instance: Gd<MeshInstance3D> = parent_of_type(&self.base())?;
        let first = child_of_type::<Self>(&instance.clone().upcast());
        if first.is_some_and(|first| first.instance_id() != self.base().instance_id()) {
            return Err("its MeshInstance3D already has an EmbraceCloth. Remove this one.".to_owned());
        }
        let (mesh, place) = (instance.get_mesh().ok_or(Flaw::Empty.to_string())?, place_of(&instance)?);
        let (surfaces, mut fabric) = (Arrays::all_of(&mesh), SourceMesh::default());
        let is_skinned =
            surfaces.iter().any(|arrays| !arrays.get::<PackedInt32Array>(ArrayType::BONES).is_empty());
        let skin = skeleton_of(&instance).filter(|_| is_skinned).map(|skeleton| {
            let bind = |bind: Option<(usize, Transform3D)>| {
                bind.map_or((-1, Transform3D::IDENTITY), |(bone, pose)| (bone as i32, pose))
            };
            let binds: Vec<_> = read_binds(&skeleton, &instance).into_iter().map(bind).collect();
            (skeleton, binds)
        });
        // Where it stands plays no part, and far from the origin that would only cost precision.
        let turn = Transform3D::new(place.basis, Vector3::ZERO);
        fabric.rest = frames(&skin, turn, |skeleton, bone| skeleton.get_bone_global_rest(bone));
        let mut reds = Vec::new();
        for (surface, arrays) in (0..).zip(&surfaces) {
            if primitive_of(&mesh, surface) == PrimitiveType::TRIANGLES {
                fabric.triangles.extend(arrays.triangles(fabric.positions.len()));
            }
            fabric.positions.extend(arrays.vectors(ArrayType::VERTEX));
            reds.extend(
                arrays
                    .get::<PackedColorArray>(ArrayType::COLOR)
                    .as_slice()
                    .iter()
                    .map(|colour| Some(colour.r)),
            );
            reds.resize(fabric.positions.len(), None);
            if skin.is_some() {
                fabric.bindings.extend(bindings(arrays));
                fabric.bindings.resize(fabric.positions.len(), heaviest(&[], &[]));
            }
        }
        match fabric.positions.len() {
            0 => Err(Flaw::Empty.to_string()),
            vertices if vertices > MAX_VERTICES => Err(Flaw::Oversized { vertices }.to_string()),
            _ => Ok(()),
        }?;
        fabric.freedoms = self.freedoms(&fabric, &reds)?;
        Ok(ClothSource { instance, mesh, surfaces, skin, fabric })
    }

    fn freedoms(&self, fabric: &SourceMesh, reds: &[Option<f32>]) -> Result<Vec<f32>, String> {
        let ([most, _], count) = (self.measures(&mut ValueChecker::default()), reds.len());
        let metres = |share: f32| if share > 0.002 { most * share.min(1.0) } else { 0.0 };
        let varies = || reds.iter().any(|red| (red.unwrap_or(0.0) - reds[0].unwrap_or(0.0)).abs() > 0.01);
        match (self.vertex_freedom.len(), self.pins) {
            (0, Self::PINS_VERTEX_COLOR) if reds.iter().all(Option::is_none) => Err(
                "its pins are to come from vertex colours, and the mesh has none. Paint it, or change pins."
                    .to_owned(),
            ),
            (0, Self::PINS_NONE) => Ok(vec![f32::INFINITY; count]),
            (0, pins) if pins == Self::PINS_VERTEX_COLOR || (pins != Self::PINS_TOP_EDGE && varies()) => {
                Ok(reds.iter().map(|red| red.map_or(0.0, metres)).collect())
            }
            (0, _) => Ok(fabric.hung_by_its_top()),
            (painted, _) if painted == count => {
                Ok(self.vertex_freedom.as_slice().iter().copied().map(metres).collect())
            }
            (painted, _) => Err(format!(
                "its vertex_freedom has {painted} values, and the mesh has {count} vertices. Clear the paint, and paint it again."
            )),
        }
    }

    pub(super) fn cut(&self, source: &ClothSource) -> Result<Pattern, String> {
        let [_, weld_distance] = self.measures(&mut ValueChecker::default());
        let cut = Simplification { most_particles: self.max_vertices.max(0) as usize, weld_distance };
        Pattern::new(&source.fabric, cut).map_err(|flaw| flaw.to_string())
    }

    /// Whether each of the mesh's vertices is loose, and so no part of its wearer's shape.
    pub fn loose_vertices(&self) -> Vec<bool> {
        self.source()
            .iter()
            .flat_map(|source| &source.fabric.freedoms)
            .map(|freedom| *freedom > 0.0)
            .collect()
    }

    /// Its pins and its simulated net, in world space.
    pub fn sketch(&self) -> Option<DebugGeometry> {
        let source = self.source().ok()?;
        let [most, _] = self.measures(&mut ValueChecker::default());
        Some(source.fabric.sketch(self.cut(&source).ok().as_ref(), &source.frames_now()?, most))
    }

    /// `vertex_freedom` after a dab of the editor's brush. `None` if the ray misses the mesh.
    pub fn dabbed(&self, ray: &Ray, radius: f32, share: f32) -> Option<PackedFloat32Array> {
        let (source, [most, _]) = (self.source().ok()?, self.measures(&mut ValueChecker::default()));
        let mut shares: Vec<f32> = match self.vertex_freedom.is_empty() {
            true => {
                source.fabric.freedoms.iter().map(|freedom| (freedom / most.max(1e-6)).min(1.0)).collect()
            }
            false => self.vertex_freedom.to_vec(),
        };
        source
            .fabric
            .under_brush(&source.frames_now()?, ray, radius)?
            .into_iter()
            .for_each(|vertex| shares[vertex] = share);
        Some(shares.into())
    }
}

impl ClothSource {
    fn frames_now(&self) -> Option<Vec<Affine3A>> {
        Some(frames(&self.skin, place_of(&self.instance).ok()?, |skeleton, bone| {
            skeleton.get_bone_global_pose(bone)
        }))
    }
}

fn frames(
    skin: &Option<Skin>,
    place: Transform3D,
    pose_of: fn(&Gd<Skeleton3D>, i32) -> Transform3D,
) -> Vec<Affine3A> {
    let Some((skeleton, binds)) = skin else { return vec![affine(place)] };
    let frame = |&(bone, bind): &(i32, Transform3D)| match (0..skeleton.get_bone_count()).contains(&bone) {
        true => affine(place * pose_of(skeleton, bone) * bind),
        false => affine(place),
    };
    binds.iter().map(frame).collect()
}

fn bindings(arrays: &Arrays) -> Vec<Binding> {
    let (bones, weights): (PackedInt32Array, PackedFloat32Array) =
        (arrays.get(ArrayType::BONES), arrays.get(ArrayType::WEIGHTS));
    let stride = (weights.len() / arrays.get::<PackedVector3Array>(ArrayType::VERTEX).len().max(1)).max(1);
    bones
        .as_slice()
        .chunks(stride)
        .zip(weights.as_slice().chunks(stride))
        .map(|(bones, weights)| heaviest(bones, weights))
        .collect()
}

/// The four heaviest, with weights that sum to 1.
fn heaviest(bones: &[i32], weights: &[f32]) -> Binding {
    let mut all: Vec<(u16, f32)> = bones
        .iter()
        .zip(weights)
        .filter(|bond| *bond.1 > 0.0)
        .map(|(bone, weight)| (*bone as u16, *weight))
        .collect();
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    all.extend(all.is_empty().then_some((0, 1.0)));
    let total: f32 = all.iter().take(4).map(|bond| bond.1).sum();
    [0, 1, 2, 3].map(|at| all.get(at).map_or((0, 0.0), |&(bone, weight)| (bone, weight / total)))
}
