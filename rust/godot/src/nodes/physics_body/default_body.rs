//! Draws the player's plain body, and the ghost hands.

use crate::convert::vector3;
use embrace_sim::body::player::{DefaultMesh, DrawnPose, Proportions};
use glam::{Affine3A, Mat4};
use godot::classes::base_material_3d::{Flags, ShadingMode, Transparency};
use godot::classes::mesh::PrimitiveType;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{
    CylinderMesh, Mesh, MultiMesh, MultiMeshInstance3D, SphereMesh, StandardMaterial3D, SurfaceTool,
};
use godot::prelude::*;

const COLOUR: Color = Color::from_rgb(0.3, 0.5, 0.72);
const GHOST_COLOUR: Color = Color::from_rgba(0.8, 0.9, 1.0, 0.25);

pub struct DefaultBody {
    /// It goes under the `PhysicsBody`, so that it follows an origin that moves later in the frame.
    pub root: Gd<Node3D>,
    /// The balls, the rods and the torso.
    body: [Batch; 3],
    /// The ghost hands' balls and rods.
    ghosts: [Batch; 2],
    dummy: DefaultMesh,
}

impl DefaultBody {
    pub fn new() -> Self {
        let mut root = Node3D::new_alloc();
        root.set_name("DefaultBody");
        root.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        let (mut solid, mut faint) = (StandardMaterial3D::new_gd(), StandardMaterial3D::new_gd());
        solid.set_albedo(COLOUR);
        solid.set_roughness(0.7);
        faint.set_albedo(GHOST_COLOUR);
        faint.set_transparency(Transparency::ALPHA);
        faint.set_shading_mode(ShadingMode::UNSHADED);
        // The real hand is usually inside whatever holds the other back.
        faint.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        let mut batch = |(name, mesh): (&str, Option<Gd<Mesh>>), material: &Gd<StandardMaterial3D>| {
            let mut batch = MultiMesh::new_gd();
            batch.set_transform_format(TransformFormat::TRANSFORM_3D);
            batch.set_mesh(mesh.as_ref());
            let mut instance = MultiMeshInstance3D::new_alloc();
            instance.set_name(name);
            instance.set_multimesh(&batch);
            instance.set_material_override(material);
            root.add_child(&instance);
            Batch { mesh: batch, rows: PackedFloat32Array::new() }
        };
        let body = [("Balls", Some(ball())), ("Rods", Some(rod())), ("Torso", torso())]
            .map(|part| batch(part, &solid));
        let ghosts =
            [("GhostBalls", Some(ball())), ("GhostRods", Some(rod()))].map(|part| batch(part, &faint));
        Self { root, body, ghosts, dummy: DefaultMesh::default() }
    }

    pub fn draw(
        &mut self,
        outline: &DrawnPose,
        proportions: &Proportions,
        with_body: bool,
        with_ghosts: bool,
    ) {
        let to_local = crate::convert::affine(self.root.get_global_transform_interpolated()).inverse();
        let (chest, size) = (outline.chest, glam::Vec3::splat(proportions.size));
        let torso = [Affine3A::from_scale_rotation_translation(size, chest.rotation, chest.translation)];
        self.dummy.clear();
        if with_body {
            self.dummy.pose(outline, proportions);
        }
        fill(
            &mut self.body,
            [&self.dummy.balls, &self.dummy.rods, &torso[..usize::from(with_body)]],
            to_local,
        );
        self.dummy.clear();
        if with_ghosts {
            self.dummy.pose_ghosts(outline, proportions);
        }
        fill(&mut self.ghosts, [&self.dummy.balls, &self.dummy.rods], to_local);
    }
}

struct Batch {
    mesh: Gd<MultiMesh>,
    /// Twelve numbers for each instance.
    rows: PackedFloat32Array,
}

fn fill<const N: usize>(batches: &mut [Batch; N], places: [&[Affine3A]; N], to_local: Affine3A) {
    for (Batch { mesh, rows }, places) in batches.iter_mut().zip(places) {
        if rows.len() != 12 * places.len() {
            mesh.set_instance_count(places.len() as i32);
            rows.resize(12 * places.len());
        }
        if !places.is_empty() {
            for (row, place) in rows.as_mut_slice().chunks_exact_mut(12).zip(places) {
                row.copy_from_slice(&Mat4::from(to_local * *place).transpose().to_cols_array()[..12]);
            }
            mesh.set_buffer(rows);
        }
    }
}

fn ball() -> Gd<Mesh> {
    let mut mesh = SphereMesh::new_gd();
    mesh.set_radius(1.0);
    mesh.set_height(2.0);
    mesh.set_radial_segments(16);
    mesh.set_rings(8);
    mesh.upcast()
}

fn rod() -> Gd<Mesh> {
    let mut mesh = CylinderMesh::new_gd();
    mesh.set_top_radius(1.0);
    mesh.set_bottom_radius(1.0);
    mesh.set_height(1.0);
    mesh.set_radial_segments(16);
    mesh.set_rings(0);
    mesh.upcast()
}

fn torso() -> Option<Gd<Mesh>> {
    let mut surface = SurfaceTool::new_gd();
    surface.begin(PrimitiveType::TRIANGLES);
    DefaultMesh::torso_triangles().flatten().for_each(|corner| surface.add_vertex(vector3(corner)));
    surface.generate_normals();
    surface.commit().map(Gd::upcast)
}
