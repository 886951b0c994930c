//! Covers a camera's view. It is a mesh and no post-process, so it works on every renderer and in stereo.

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::node::InternalMode;
use godot::classes::{Camera3D, Material, MeshInstance3D, QuadMesh, Shader, ShaderMaterial};
use godot::prelude::*;

/// The quad is put straight onto the screen. A camera that is somewhere else, such as a mirror's, does not draw it.
const SHADER: &str = "shader_type spatial;
render_mode unshaded, depth_test_disabled, depth_draw_never, cull_disabled, fog_disabled;
uniform vec4 color : source_color;
void vertex() {
	bool is_own = distance(CAMERA_POSITION_WORLD, NODE_POSITION_WORLD) < 0.1;
	POSITION = is_own ? vec4(VERTEX.xy, 0.5, 1.0) : vec4(0.0, 0.0, 0.5, 1.0);
}
void fragment() {
	ALBEDO = color.rgb;
	ALPHA = color.a;
}";

/// It is shown, fully clear, for this many frames at first, so that its shader is not compiled in the middle of play.
const WARM_UP_FRAMES: u32 = 3;

pub struct ViewMask {
    camera: InstanceId,
    quad: Gd<MeshInstance3D>,
    material: Gd<ShaderMaterial>,
    shown: Option<Color>,
    frames: u32,
}

impl ViewMask {
    pub fn new(camera: &Gd<Camera3D>) -> Self {
        let (mut shader, mut material, mut mesh) =
            (Shader::new_gd(), ShaderMaterial::new_gd(), QuadMesh::new_gd());
        shader.set_code(SHADER);
        material.set_shader(&shader);
        material.set_render_priority(Material::RENDER_PRIORITY_MAX);
        mesh.set_size(Vector2::splat(2.0));
        let mut quad = MeshInstance3D::new_alloc();
        quad.set_mesh(&mesh);
        quad.set_material_override(&material);
        quad.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        quad.set_extra_cull_margin(1.0);
        quad.set_ignore_occlusion_culling(true);
        quad.set_layer_mask(camera.get_cull_mask());
        camera.clone().add_child_ex(&quad).internal(InternalMode::BACK).done();
        Self { camera: camera.instance_id(), quad, material, shown: None, frames: 0 }
    }

    pub fn covers(&self, camera: &Gd<Camera3D>) -> bool {
        self.camera == camera.instance_id() && self.quad.is_instance_valid()
    }

    pub fn show(&mut self, color: Color) {
        self.frames = self.frames.saturating_add(1);
        if self.quad.is_instance_valid()
            && (self.shown.replace(color) != Some(color) || self.frames == WARM_UP_FRAMES)
        {
            self.material.set_shader_parameter("color", &color.to_variant());
            self.quad.set_visible(color.a > 0.0 || self.frames < WARM_UP_FRAMES);
        }
    }
}

impl Drop for ViewMask {
    fn drop(&mut self) {
        if self.quad.is_instance_valid() {
            self.quad.queue_free();
        }
    }
}
