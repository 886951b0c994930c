//! Draws the player's plain body.

use crate::convert::{from_affine, vector3};
use embrace_sim::player::{Dummy, Outline, Proportions};
use glam::Affine3A;
use godot::classes::mesh::PrimitiveType;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{
    CylinderMesh, Mesh, MultiMesh, MultiMeshInstance3D, SphereMesh, StandardMaterial3D, SurfaceTool,
};
use godot::prelude::*;

const COLOUR: Color = Color::from_rgb(0.3, 0.5, 0.72);

pub struct DummyBody {
    /// It goes under the `PhysicsBody`, so that it follows an origin that moves later in the frame.
    pub root: Gd<Node3D>,
    /// The balls, the rods and the torso.
    batches: [Gd<MultiMesh>; 3],
    dummy: Dummy,
}

impl DummyBody {
    pub fn new() -> Self {
        let mut root = Node3D::new_alloc();
        root.set_name("DefaultBody");
        root.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        let mut material = StandardMaterial3D::new_gd();
        material.set_albedo(COLOUR);
        material.set_roughness(0.7);
        let batches = [Some(ball()), Some(rod()), torso()].map(|mesh| {
            let mut batch = MultiMesh::new_gd();
            batch.set_transform_format(TransformFormat::TRANSFORM_3D);
            batch.set_mesh(mesh.as_ref());
            let mut instance = MultiMeshInstance3D::new_alloc();
            instance.set_multimesh(&batch);
            instance.set_material_override(&material);
            root.add_child(&instance);
            batch
        });
        Self { root, batches, dummy: Dummy::default() }
    }

    pub fn draw(&mut self, outline: &Outline, proportions: &Proportions) {
        self.dummy.pose(outline, proportions);
        let to_local = crate::convert::affine(self.root.get_global_transform()).inverse();
        let (chest, size) = (outline.chest, glam::Vec3::splat(proportions.size));
        let torso = [Affine3A::from_scale_rotation_translation(size, chest.rotation, chest.translation)];
        for (batch, places) in self.batches.iter_mut().zip([&self.dummy.balls[..], &self.dummy.rods, &torso])
        {
            if batch.get_instance_count() != places.len() as i32 {
                batch.set_instance_count(places.len() as i32);
            }
            for (index, place) in places.iter().enumerate() {
                batch.set_instance_transform(index as i32, from_affine(to_local * *place));
            }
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
    for pair in Dummy::torso_rings().windows(2) {
        let (below, above) = (&pair[0], &pair[1]);
        for here in 0..below.len() {
            let next = (here + 1) % below.len();
            for corner in [below[here], below[next], above[here], below[next], above[next], above[here]] {
                surface.add_vertex(vector3(corner));
            }
        }
    }
    surface.generate_normals();
    surface.commit().map(Gd::upcast)
}
