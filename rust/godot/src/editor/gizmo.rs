//! Draws the editor state's view on its ragdoll, a ghost hand on each `GripMarker` and the workings of a selected cloth, rope
//! or breakable. It also passes on the drags of handles.

use super::state::EditorState;
use super::{command_queue, mouse};
use crate::bridge::debug_renderer::DebugRenderer;
use crate::convert::vector3;
use crate::nodes::{ActiveRagdoll, EmbraceBreakable, EmbraceCloth, EmbraceRope, GripMarker};
use embrace_sim::debug_draw::DebugGeometry;
use godot::classes::{
    ArrayMesh, Camera3D, EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin,
};
use godot::prelude::*;

const HANDLES: &str = "handles";

/// The classes that have a gizmo. The last three draw their own while they are selected.
pub const CLASSES: [&str; 5] =
    ["ActiveRagdoll", "GripMarker", "EmbraceCloth", "EmbraceRope", "EmbraceBreakable"];

pub fn is_sketched(node: &Node3D) -> bool {
    CLASSES[2..].iter().any(|class| node.is_class(*class))
}

fn sketch_of(node: &Gd<Node3D>) -> Option<DebugGeometry> {
    super::one_click::selected().filter(|selected| selected.instance_id() == node.instance_id())?;
    let cloth = || node.clone().try_cast::<EmbraceCloth>().ok()?.bind().sketch();
    let rope = || node.clone().try_cast::<EmbraceRope>().ok()?.bind().sketch();
    cloth().or_else(rope).or_else(|| node.clone().try_cast::<EmbraceBreakable>().ok()?.bind().sketch())
}

struct Drawing {
    node: Gd<ActiveRagdoll>,
    mesh: Gd<ArrayMesh>,
    /// Each one's name, reading and place.
    handles: Vec<(String, String, Vector3)>,
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorNode3DGizmoPlugin)]
pub struct EmbraceGizmos {
    drawing: Option<Drawing>,
    painter: DebugRenderer,
    base: Base<EditorNode3DGizmoPlugin>,
}

impl EmbraceGizmos {
    pub fn create() -> Gd<Self> {
        let mut gizmos = Self::new_gd();
        gizmos.create_handle_material(HANDLES);
        gizmos
    }

    pub fn show(&mut self, editor_state: &EditorState) {
        let handles = editor_state.shown().zip(editor_state.part).into_iter().flat_map(|(piece, part)| {
            editor_state.view.handles.iter().map(move |&(handle, at)| {
                (
                    format!("{} {}", piece.blueprint.name(part), handle.name()),
                    piece.reading(part, handle),
                    vector3(at),
                )
            })
        });
        let drawing = (editor_state.ragdoll.clone()).map(|node| Drawing {
            node,
            mesh: self.painter.mesh(&editor_state.view.sketch),
            handles: handles.collect(),
        });
        let last = std::mem::replace(&mut self.drawing, drawing);
        for drawing in last.iter().chain(&self.drawing).filter(|drawing| drawing.node.is_instance_valid()) {
            drawing.node.clone().update_gizmos();
        }
    }

    /// Where a handle is, in world space.
    pub fn place_of(&self, name: &str) -> Option<Vector3> {
        self.drawing.as_ref()?.handles.iter().find(|handle| handle.0 == name).map(|handle| handle.2)
    }

    fn handle(&self, index: i32) -> Option<&(String, String, Vector3)> {
        self.drawing.as_ref()?.handles.get(index as usize)
    }

    fn draw(&mut self, gizmo: &mut Gd<EditorNode3DGizmo>) -> Option<()> {
        let node = gizmo.get_node_3d().filter(|node| node.is_inside_tree())?;
        let place = node.get_global_transform();
        let to_local =
            (place.is_finite() && place.basis.determinant() != 0.0).then(|| place.affine_inverse())?;
        if let Ok(marker) = node.clone().try_cast::<GripMarker>() {
            let sketch = DebugGeometry::grip(&marker.bind().read(place).ok()?, &crate::content::load());
            let mesh = self.painter.mesh(&sketch);
            gizmo.add_mesh_ex(&mesh).transform(to_local).done();
            let edges = sketch.faces.iter().step_by(4).flat_map(|face| [face.0[0], face.0[1]]);
            gizmo.add_collision_segments(&edges.map(|point| to_local * vector3(point)).collect());
            return Some(());
        }
        if is_sketched(&node) {
            gizmo.add_mesh_ex(&self.painter.mesh(&sketch_of(&node)?)).transform(to_local).done();
            return Some(());
        }
        let material = self.base_mut().get_material(HANDLES)?;
        let drawing = self
            .drawing
            .as_ref()
            .filter(|drawing| drawing.node.instance_id_unchecked() == node.instance_id())?;
        gizmo.add_mesh_ex(&drawing.mesh).transform(to_local).done();
        if !drawing.handles.is_empty() {
            let places = drawing.handles.iter().map(|handle| to_local * handle.2).collect();
            gizmo.add_handles(&places, &material, &PackedInt32Array::new());
        }
        Some(())
    }
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for EmbraceGizmos {
    fn get_gizmo_name(&self) -> GString {
        "Embrace".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| CLASSES.iter().any(|class| node.is_class(*class)))
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        if let Some(mut gizmo) = gizmo {
            gizmo.clear();
            self.draw(&mut gizmo);
        }
    }

    fn get_handle_name(
        &self,
        _gizmo: Option<Gd<EditorNode3DGizmo>>,
        index: i32,
        _secondary: bool,
    ) -> GString {
        self.handle(index).map(|handle| GString::from(&handle.0)).unwrap_or_default()
    }

    fn get_handle_value(
        &self,
        _gizmo: Option<Gd<EditorNode3DGizmo>>,
        index: i32,
        _secondary: bool,
    ) -> Variant {
        self.handle(index).map(|handle| handle.1.to_variant()).unwrap_or_default()
    }

    fn set_handle(
        &mut self,
        _gizmo: Option<Gd<EditorNode3DGizmo>>,
        index: i32,
        _secondary: bool,
        camera: Option<Gd<Camera3D>>,
        point: Vector2,
    ) {
        if let Some(ray) = camera.map(|camera| mouse::ray(&camera, point)) {
            command_queue::post(move |editor_state| _ = editor_state.drag_handle(index as usize, &ray));
        }
    }

    fn commit_handle(
        &mut self,
        _gizmo: Option<Gd<EditorNode3DGizmo>>,
        index: i32,
        _secondary: bool,
        _restore: Variant,
        cancel: bool,
    ) {
        let name = self.handle(index).filter(|_| !cancel).map(|handle| format!("Set {}", handle.0));
        command_queue::post(move |editor_state| editor_state.end_drag(name.as_deref()));
    }
}
