//! How a `MeshInstance3D` is drawn, for the meshes that Embrace draws in its place.

use super::overrides;
use godot::classes::{Material, MeshInstance3D, RenderingServer};
use godot::prelude::*;

/// All that `VisualInstance3D` and `GeometryInstance3D` have.
const SETTINGS: [&str; 18] = [
    "layers",
    "sorting_offset",
    "sorting_use_aabb_center",
    "material_override",
    "material_overlay",
    "transparency",
    "cast_shadow",
    "extra_cull_margin",
    "custom_aabb",
    "lod_bias",
    "ignore_occlusion_culling",
    "gi_mode",
    "gi_lightmap_texel_scale",
    "visibility_range_begin",
    "visibility_range_begin_margin",
    "visibility_range_end",
    "visibility_range_end_margin",
    "visibility_range_fade_mode",
];

#[derive(Clone, Default, PartialEq)]
pub struct Appearance {
    settings: Vec<Variant>,
    /// Each surface's own, or what overrides that.
    pub materials: Vec<Option<Gd<Material>>>,
    shader_parameters: Vec<(StringName, Variant)>,
    shapes: Vec<f32>,
}

impl Appearance {
    pub fn of(instance: &Gd<MeshInstance3D>) -> Self {
        let material = |surface: i32| {
            instance
                .get_surface_override_material(surface)
                .or_else(|| instance.get_mesh()?.surface_get_material(surface))
        };
        let setting = |name: &str| {
            if name == "layers" { overrides::original(instance, name) } else { instance.get(name) }
        };
        let mut appearance = Self {
            settings: SETTINGS.map(setting).into(),
            materials: (0..instance.get_surface_override_material_count()).map(material).collect(),
            shader_parameters: Vec::new(),
            shapes: (0..instance.get_blend_shape_count())
                .map(|shape| instance.get_blend_shape_value(shape))
                .collect(),
        };
        // Asking the renderer stalls it if it has a thread of its own, and only a custom shader can have any.
        let overriding = [instance.get_material_override(), instance.get_material_overlay()];
        let chain = |first: &Option<Gd<Material>>| {
            std::iter::successors(first.clone(), |material| material.get_next_pass())
        };
        if appearance
            .materials
            .iter()
            .chain(&overriding)
            .flat_map(chain)
            .any(|material| material.is_class("ShaderMaterial"))
        {
            let listed = RenderingServer::singleton()
                .instance_geometry_get_shader_parameter_list(instance.get_instance());
            let names = listed
                .iter_shared()
                .filter_map(|parameter| Some(StringName::from(&parameter.get("name")?.stringify())));
            appearance
                .shader_parameters
                .extend(names.map(|name| (name.clone(), instance.get_instance_shader_parameter(&name))));
        }
        appearance
    }

    /// With another value for one of the settings.
    pub fn with(mut self, name: &str, value: impl ToGodot) -> Self {
        let place = SETTINGS.iter().position(|own| *own == name);
        place.into_iter().for_each(|place| self.settings[place] = value.to_variant());
        self
    }

    /// Gives a copy that has had `earlier` whatever has changed since.
    pub fn apply(&self, earlier: &Self, copy: &mut Gd<MeshInstance3D>) {
        for (index, value) in changes(&self.settings, &earlier.settings) {
            copy.set(SETTINGS[index], value);
        }
        let (surfaces, shapes) = (copy.get_surface_override_material_count(), copy.get_blend_shape_count());
        for (surface, material) in
            changes(&self.materials, &earlier.materials).take_while(|change| change.0 < surfaces as usize)
        {
            copy.set_surface_override_material(surface as i32, material.as_ref());
        }
        for (_, (name, value)) in changes(&self.shader_parameters, &earlier.shader_parameters) {
            copy.set_instance_shader_parameter(name, value);
        }
        for (shape, value) in
            changes(&self.shapes, &earlier.shapes).take_while(|change| change.0 < shapes as usize)
        {
            copy.set_blend_shape_value(shape as i32, *value);
        }
    }
}

fn changes<'a, T: PartialEq>(now: &'a [T], earlier: &'a [T]) -> impl Iterator<Item = (usize, &'a T)> {
    now.iter().enumerate().filter(|(index, value)| earlier.get(*index) != Some(value))
}
