//! Draws an `EmbraceRope` that has no bones.

use super::EmbraceRope;
use super::ends::ResolvedEnd;
use crate::bridge::surface::{Arrays, VertexBuffer};
use crate::convert::{affine, vec3, vector3};
use crate::nodes::mounting::place_of;
use embrace_sim::core::math::Vec3;
use embrace_sim::debug_draw::DebugGeometry;
use embrace_sim::soft::rope::{Tube, sag};
use godot::classes::mesh::{ArrayFormat, ArrayType, PrimitiveType};
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{ArrayMesh, Engine, Material, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;

const HEMP: Color = Color::from_rgb(0.72, 0.58, 0.36);

/// The editor looks for a change once in this many frames.
const PREVIEW_FRAMES: u64 = 6;

pub(super) struct DrawnTube {
    instance: Gd<MeshInstance3D>,
    mesh: Gd<ArrayMesh>,
    buffer: VertexBuffer,
    tube: Tube,
    /// What it shows, and scratch space.
    shown: (Vec<Vec3>, f32),
    points: Vec<Vec3>,
}

impl DrawnTube {
    fn new(particles: usize, length: f32, radius: f32) -> Self {
        let (tube, mut arrays, mut mesh) = (Tube::new(particles), Arrays::empty(), ArrayMesh::new_gd());
        let spots: PackedVector2Array =
            tube.texture_coordinates(length, radius).map(Vector2::from_array).collect();
        let ups = PackedVector3Array::from(vec![Vector3::UP; spots.len()]).to_variant();
        [ArrayType::VERTEX, ArrayType::NORMAL].into_iter().for_each(|kind| arrays.set(kind, &ups));
        arrays.set(
            ArrayType::TANGENT,
            &PackedFloat32Array::from([1.0, 0.0, 0.0, 1.0].repeat(spots.len())).to_variant(),
        );
        arrays.set(ArrayType::TEX_UV, &spots.to_variant());
        arrays.set(
            ArrayType::INDEX,
            &tube
                .triangles()
                .flatten()
                .map(|corner| corner as i32)
                .collect::<PackedInt32Array>()
                .to_variant(),
        );
        mesh.add_surface_from_arrays_ex(PrimitiveType::TRIANGLES, &arrays.0)
            .flags(ArrayFormat::FLAG_USE_DYNAMIC_UPDATE)
            .done();
        let (mut hemp, mut instance) = (StandardMaterial3D::new_gd(), MeshInstance3D::new_alloc());
        hemp.set_albedo(HEMP);
        mesh.surface_set_material(0, &hemp);
        instance.set_mesh(&mesh);
        instance.set_as_top_level(true);
        instance.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        Self {
            buffer: VertexBuffer::of(&mesh, 0),
            instance,
            mesh,
            tube,
            shown: (Vec::new(), 0.0),
            points: Vec::new(),
        }
    }

    /// Draws it through its `points`, which are in the world.
    fn show(&mut self, radius: f32, material: &Option<Gd<Material>>) {
        if self.instance.get_material_override() != *material {
            self.instance.set_material_override(material.as_ref());
        }
        if (&self.points, radius) == (&self.shown.0, self.shown.1)
            || !self.points.iter().all(|point| point.is_finite())
        {
            return;
        }
        self.shown.0.clone_from(&self.points);
        self.shown.1 = radius;
        let (origin, mut index) = (self.points[0], 0);
        self.points.iter_mut().for_each(|point| *point -= origin);
        self.buffer.rewrite(&self.mesh, |writer| {
            self.tube.wrap(&self.points, radius, |[position, normal, tangent]| {
                writer.set(index, (position.into(), normal.into(), tangent.into(), false));
                index += 1;
            });
        });
        let room = self.points.iter().fold(Aabb::default(), |room, point| room.expand(vector3(*point)));
        self.instance.set_position(vector3(origin));
        self.instance.set_custom_aabb(room.grow(radius));
    }
}

impl Drop for DrawnTube {
    fn drop(&mut self) {
        if self.instance.is_instance_valid() {
            self.instance.hide();
            self.instance.queue_free();
        }
    }
}

impl EmbraceRope {
    /// The tube, made if need be. `None` if there is nothing to draw.
    fn take_tube(&mut self, has_points: bool) -> Option<DrawnTube> {
        let (tube, (length, links)) =
            (self.tube.take(), self.measures().ok().filter(|_| has_points && self.first_bone.is_empty())?);
        tube.filter(|tube| tube.instance.is_instance_valid() && tube.points.len() == links + 1).or_else(
            || {
                let tube = DrawnTube::new(links + 1, length, self.settings().0.radius);
                self.base_mut().add_child_ex(&tube.instance).internal(InternalMode::BACK).done();
                Some(tube)
            },
        )
    }

    pub(super) fn draw(&mut self) {
        let links = self.measures().map_or(0, |measures| measures.1);
        let Some(mut tube) = self.take_tube(self.read(|rope| rope.positions().len()) == Some(links + 1))
        else {
            return;
        };
        let share = Engine::singleton().get_physics_interpolation_fraction() as f32;
        tube.points.clear();
        // Without physics interpolation its floor is drawn where the last tick had it.
        let floor_lag =
            if self.base().get_tree().is_physics_interpolation_enabled() { 1.0 - share } else { 0.0 };
        self.read(|rope| {
            let points = rope.positions_at(if rope.is_sleeping() { 1.0 } else { share.clamp(0.0, 1.0) });
            tube.points.extend(points.map(|point| point - rope.floor_step() * floor_lag));
        });
        // A node is not always drawn where the last tick had it, and the rope's end goes where it is.
        let gap = |end: usize| {
            let strand = self.strand.as_ref().filter(|_| end == 1 || self.is_rooted())?;
            let tied = strand.ends[end]
                .as_ref()
                .filter(|tied| tied.is_alive() && matches!(strand.knots[end], Some(ResolvedEnd::Node(_))))?;
            Some(vec3(tied.drawn_place()) - tube.points[end * links])
        };
        let [first, last] = [0, 1].map(|end| gap(end).unwrap_or_default());
        tube.points
            .iter_mut()
            .enumerate()
            .for_each(|(index, point)| *point += first.lerp(last, index as f32 / links as f32));
        tube.show(self.settings().0.radius, &self.material);
        self.tube = Some(tube);
    }

    /// Shows in the editor how the tube will be laid out. A ragdoll that it is tied to may read it meanwhile.
    pub(super) fn preview(mut this: Gd<Self>) {
        let is_due = Engine::singleton().get_process_frames().is_multiple_of(PREVIEW_FRAMES);
        if is_due && this.is_instance_valid() && this.is_inside_tree() {
            let own = this.bind();
            let points = own.first_bone.is_empty().then(|| own.planned_points()).flatten();
            drop(own);
            this.bind_mut().show_plan(points);
        }
    }

    fn show_plan(&mut self, points: Option<Vec<Vec3>>) {
        let Some((mut tube, points)) = self.take_tube(points.is_some()).zip(points) else { return };
        if points != tube.shown.0 {
            self.base_mut().update_gizmos();
        }
        tube.points = points;
        tube.show(self.settings().0.radius, &self.material);
        self.tube = Some(tube);
    }

    fn planned_points(&self) -> Option<Vec<Vec3>> {
        let [start, end] = self.ends().map(|end| end?.planned_place());
        let Some(start) = start.map(affine) else {
            let chain = self.chain().ok()?;
            let parent = Some(chain.parent_bone())
                .filter(|bone| *bone >= 0)
                .map(|bone| chain.skeleton.get_bone_global_pose(bone));
            let root = affine(place_of(&chain.skeleton).ok()? * parent.unwrap_or_default());
            return Some(chain.points().into_iter().map(|point| root.transform_point3(point)).collect());
        };
        let ((length, links), from) = (self.measures().ok()?, Vec3::from(start.translation));
        let to = end
            .map_or(from - Vec3::from(start.y_axis).normalize_or(Vec3::Y) * length, |end| vec3(end.origin));
        Some(
            sag([from, to], length, Vec3::NEG_Y, (0..=links).map(|link| link as f32 / links as f32))
                .collect(),
        )
    }

    /// Its links, its thickness and its knots, in world space.
    pub fn sketch(&self) -> Option<DebugGeometry> {
        let end = self.ends()[1].as_ref().and_then(|end| end.planned_place()).map(|place| vec3(place.origin));
        let points = self.planned_points()?;
        Some(DebugGeometry::rope(
            &points,
            self.settings().0.radius,
            [self.is_rooted().then_some(points[0]), end],
        ))
    }
}
