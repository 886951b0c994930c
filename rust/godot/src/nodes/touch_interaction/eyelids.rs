//! Closes a character's eyes through its blend shapes.

use crate::bridge::overrides;
use embrace_sim::content::fold;
use embrace_sim::core::math::move_toward;
use godot::classes::{ArrayMesh, MeshInstance3D};
use godot::prelude::*;

/// In seconds.
const CLOSING_TIME: f32 = 0.2;

struct Eyelid {
    mesh: Gd<MeshInstance3D>,
    shape: i32,
    property: String,
    /// Its value with the eyes open.
    open: f32,
}

#[derive(Default)]
pub struct Eyelids {
    shapes: Vec<Eyelid>,
    closure: f32,
}

/// Of a mesh's shapes, those in `listed`, or else one for both eyes, or else one for each.
fn find(names: &[String], listed: &PackedStringArray) -> Vec<i32> {
    const BOTH: [&str; 6] = ["blink", "eyesclosed", "eyeclosed", "eyeclose", "eyesclose", "closeeyes"];
    let matching = |is: &dyn Fn(&str) -> bool| {
        (0..).zip(names).filter(|(_, name)| is(name)).map(|(index, _)| index).collect::<Vec<i32>>()
    };
    if !listed.is_empty() {
        return matching(&|name| listed.as_slice().iter().any(|own| fold(&own.to_string()) == name));
    }
    let both = matching(&|name| BOTH.iter().any(|word| name.ends_with(word)));
    if both.is_empty() {
        matching(&|name| BOTH.iter().any(|word| name.contains(word)))
    } else {
        both[..1].to_vec()
    }
}

impl Eyelids {
    pub fn follow(
        &mut self,
        meshes: impl FnOnce() -> Vec<Gd<MeshInstance3D>>,
        listed: &PackedStringArray,
        are_closed: bool,
        dt: f32,
    ) {
        if are_closed && self.closure == 0.0 {
            self.shapes = meshes().into_iter().flat_map(|mesh| shapes_of(mesh, listed)).collect();
        }
        if are_closed || self.closure > 0.0 {
            self.show(move_toward(self.closure, f32::from(are_closed), dt / CLOSING_TIME));
        }
    }

    pub fn are_open(&self) -> bool {
        self.closure == 0.0
    }

    pub fn open(&mut self) {
        self.show(0.0);
    }

    fn show(&mut self, closure: f32) {
        self.closure = closure;
        let is_there =
            |lid: &&mut Eyelid| lid.mesh.is_instance_valid() && lid.shape < lid.mesh.get_blend_shape_count();
        for Eyelid { mesh, shape, property, open } in self.shapes.iter_mut().filter(is_there) {
            if closure > 0.0 {
                overrides::remember(mesh, property);
            } else {
                overrides::forget(mesh, property);
            }
            mesh.set_blend_shape_value(*shape, *open + (1.0 - *open) * closure);
        }
        self.shapes.retain(|_| closure > 0.0);
    }
}

fn shapes_of(instance: Gd<MeshInstance3D>, listed: &PackedStringArray) -> Vec<Eyelid> {
    let Some(mesh) = instance.get_mesh().and_then(|mesh| mesh.try_cast::<ArrayMesh>().ok()) else {
        return Vec::new();
    };
    let names: Vec<String> = (0..mesh.get_blend_shape_count())
        .map(|shape| fold(&mesh.get_blend_shape_name(shape).to_string()))
        .collect();
    let describe = |shape: i32| Eyelid {
        mesh: instance.clone(),
        shape,
        property: format!("blend_shapes/{}", mesh.get_blend_shape_name(shape)),
        open: instance.get_blend_shape_value(shape),
    };
    find(&names, listed).into_iter().map(describe).collect()
}
