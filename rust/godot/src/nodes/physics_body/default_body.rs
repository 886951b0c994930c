//! Draws the player's plain body, and the ghost hands.

use crate::convert::vector3;
use embrace_sim::body::player::{DefaultMesh, DrawnPose, Finish, Proportions, default_shapes};
use glam::{Affine3A, Mat4, Vec4};
use godot::builtin::ColorChannelOrder;
use godot::classes::base_material_3d::{Flags, ShadingMode, Transparency};
use godot::classes::mesh::PrimitiveType;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{
    CylinderMesh, Mesh, MultiMesh, MultiMeshInstance3D, SphereMesh, StandardMaterial3D, SurfaceTool,
};
use godot::prelude::*;

const GHOST_COLOUR: Color = Color::from_rgba(0.8, 0.9, 1.0, 0.25);

/// Twelve for its transform, and four for its colour.
const NUMBERS_AN_INSTANCE: usize = 16;

fn colour(finish: Finish) -> Color {
    let rgba = match finish {
        Finish::Skin => 0xe9cdb4ff,
        Finish::Sweater => 0x4d80b8ff,
        Finish::Cuff => 0x3c6696ff,
        Finish::Trousers => 0x3b4254ff,
        Finish::Shoe => 0xf0ece4ff,
        Finish::Hair => 0x5a4034ff,
        Finish::Eye => 0x33262bff,
        Finish::Glint => 0xffffffff,
        Finish::Cheek => 0xe8b4a0ff,
    };
    Color::from_u32_rgba(rgba, ColorChannelOrder::RGBA)
}

pub struct DefaultBody {
    /// It goes under the `PhysicsBody`, so that it follows an origin that moves later in the frame.
    pub root: Gd<Node3D>,
    /// The balls, the rods, the torso and the head.
    body: [Batch; 4],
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
        solid.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        solid.set_flag(Flags::SRGB_VERTEX_COLOR, true);
        solid.set_roughness(0.85);
        faint.set_albedo(GHOST_COLOUR);
        faint.set_transparency(Transparency::ALPHA);
        faint.set_shading_mode(ShadingMode::UNSHADED);
        // The real hand is usually inside whatever holds the other back.
        faint.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        let mut batch = |(name, mesh): (&str, Option<Gd<Mesh>>), material: &Gd<StandardMaterial3D>| {
            let mut batch = MultiMesh::new_gd();
            batch.set_transform_format(TransformFormat::TRANSFORM_3D);
            batch.set_use_colors(true);
            batch.set_mesh(mesh.as_ref());
            let mut instance = MultiMeshInstance3D::new_alloc();
            instance.set_name(name);
            instance.set_multimesh(&batch);
            instance.set_material_override(material);
            root.add_child(&instance);
            Batch { mesh: batch, rows: PackedFloat32Array::new() }
        };
        let body = [
            ("Balls", Some(ball())),
            ("Rods", Some(rod())),
            ("Torso", rigid(default_shapes::torso())),
            ("Head", rigid(default_shapes::head())),
        ]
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
        let size = glam::Vec3::splat(proportions.size);
        // These have their colours in their vertices, which white leaves as they are.
        let [torso, head] = [outline.chest, outline.head].map(|pose| {
            [(
                Affine3A::from_scale_rotation_translation(size, pose.rotation, pose.translation),
                Finish::Glint,
            )]
        });
        self.dummy.clear();
        if with_body {
            self.dummy.pose(outline, proportions);
        }
        fill(
            &mut self.body,
            [
                &self.dummy.balls,
                &self.dummy.rods,
                &torso[..usize::from(with_body)],
                &head[..usize::from(with_body)],
            ],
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
    rows: PackedFloat32Array,
}

fn fill<const N: usize>(batches: &mut [Batch; N], places: [&[(Affine3A, Finish)]; N], to_local: Affine3A) {
    for (Batch { mesh, rows }, places) in batches.iter_mut().zip(places) {
        if rows.len() != NUMBERS_AN_INSTANCE * places.len() {
            mesh.set_instance_count(places.len() as i32);
            rows.resize(NUMBERS_AN_INSTANCE * places.len());
        }
        if !places.is_empty() {
            for (row, &(place, finish)) in
                rows.as_mut_slice().chunks_exact_mut(NUMBERS_AN_INSTANCE).zip(places)
            {
                let (mut numbers, Color { r, g, b, a }) =
                    (Mat4::from(to_local * place).transpose(), colour(finish));
                numbers.w_axis = Vec4::new(r, g, b, a);
                row.copy_from_slice(&numbers.to_cols_array());
            }
            mesh.set_buffer(rows);
        }
    }
}

fn ball() -> Gd<Mesh> {
    let mut mesh = SphereMesh::new_gd();
    mesh.set_radius(1.0);
    mesh.set_height(2.0);
    mesh.set_radial_segments(12);
    mesh.set_rings(7);
    mesh.upcast()
}

fn rod() -> Gd<Mesh> {
    let mut mesh = CylinderMesh::new_gd();
    mesh.set_top_radius(1.0);
    mesh.set_bottom_radius(1.0);
    mesh.set_height(1.0);
    mesh.set_radial_segments(12);
    mesh.set_rings(0);
    mesh.upcast()
}

fn rigid(triangles: Vec<default_shapes::Triangle>) -> Option<Gd<Mesh>> {
    let mut surface = SurfaceTool::new_gd();
    surface.begin(PrimitiveType::TRIANGLES);
    for (corners, finish) in triangles {
        surface.set_color(colour(finish));
        corners.into_iter().for_each(|corner| surface.add_vertex(vector3(corner)));
    }
    surface.generate_normals();
    surface.commit().map(Gd::upcast)
}
