//! Turns the sim's sketches into meshes.

use crate::convert::vector3;
use embrace_sim::core::math::Vec3;
use embrace_sim::debug_draw::{DebugColour, DebugGeometry};
use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, Transparency};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, StandardMaterial3D};
use godot::prelude::*;

/// Solid faces are shaded as if lit from here, so that they need no light in the scene.
const LIGHT: Vec3 = Vec3::new(0.36, 0.8, 0.48);

const VEIL_OPACITY: f32 = 0.18;

pub fn colour(ink: DebugColour) -> Color {
    Color::from_u32_rgba(
        match ink {
            DebugColour::Shape => 0x2fb5e870,
            DebugColour::Selected => 0xffa51fff,
            DebugColour::Axis(0) => 0xf5455cff,
            DebugColour::Axis(1) => 0x6fc414ff,
            DebugColour::Axis(_) => 0x3d8bf5ff,
            DebugColour::Swing => 0x20c9b0ff,
            DebugColour::Within => 0xffffffff,
            DebugColour::Past | DebugColour::Contact => 0xff3b30ff,
            DebugColour::Zone => 0x3aa0ffff,
            DebugColour::OwnZone | DebugColour::Capture => 0xff4fd8ff,
            DebugColour::Support => 0x3ddc6aff,
            DebugColour::Ghost => 0xb9d4f0ff,
        },
        godot::builtin::ColorChannelOrder::RGBA,
    )
}

pub struct DebugRenderer {
    /// For lines and veils, which show through everything.
    overlay: Gd<StandardMaterial3D>,
    solid: Gd<StandardMaterial3D>,
}

impl Default for DebugRenderer {
    fn default() -> Self {
        let [mut overlay, solid] = [(); 2].map(|()| {
            let mut material = StandardMaterial3D::new_gd();
            material.set_shading_mode(ShadingMode::UNSHADED);
            material.set_cull_mode(CullMode::DISABLED);
            [Flags::ALBEDO_FROM_VERTEX_COLOR, Flags::SRGB_VERTEX_COLOR, Flags::DISABLE_FOG]
                .into_iter()
                .for_each(|flag| material.set_flag(flag, true));
            material
        });
        overlay.set_transparency(Transparency::ALPHA);
        overlay.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        Self { overlay, solid }
    }
}

impl DebugRenderer {
    pub fn mesh(&self, sketch: &DebugGeometry) -> Gd<ArrayMesh> {
        let mut mesh = ArrayMesh::new_gd();
        let shaded = |[a, b, c]: [Vec3; 3], ink: DebugColour| {
            colour(ink).darkened(f64::from(0.3 - 0.3 * (b - a).cross(c - a).normalize_or_zero().dot(LIGHT)))
        };
        add(&mut mesh, &sketch.faces, &self.solid, shaded);
        add(&mut mesh, &sketch.veils, &self.overlay, |_, ink| colour(ink).with_alpha(VEIL_OPACITY));
        add(&mut mesh, &sketch.lines, &self.overlay, |_, ink| colour(ink));
        mesh
    }
}

fn add<const N: usize>(
    mesh: &mut Gd<ArrayMesh>,
    marks: &[([Vec3; N], DebugColour)],
    material: &Gd<StandardMaterial3D>,
    paint: impl Fn([Vec3; N], DebugColour) -> Color,
) {
    let marks = marks.iter().filter(|mark| mark.0.iter().all(|point| point.is_finite()));
    let points: Vec<Vector3> = marks.clone().flat_map(|mark| mark.0.map(vector3)).collect();
    if points.is_empty() {
        return;
    }
    let colours: Vec<Color> = marks.flat_map(|&(corners, ink)| [paint(corners, ink); N]).collect();
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    arrays.set(ArrayType::VERTEX.ord() as usize, &PackedVector3Array::from(points).to_variant());
    arrays.set(ArrayType::COLOR.ord() as usize, &PackedColorArray::from(colours).to_variant());
    mesh.add_surface_from_arrays(
        if N == 2 { PrimitiveType::LINES } else { PrimitiveType::TRIANGLES },
        &arrays,
    );
    let surface = mesh.get_surface_count() - 1;
    mesh.surface_set_material(surface, material);
}
