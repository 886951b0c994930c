//! Draws the editor state's view on its ragdoll, a ghost hand on each `GripMarker` and the workings of a selected cloth, rope
//! or breakable. It also passes on the drags of handles.

use super::state::EditorState;
use super::widgets::scaled;
use super::{command_queue, mouse};
use crate::bridge::debug_renderer::{self, DebugRenderer};
use crate::convert::vector3;
use crate::nodes::{ActiveRagdoll, EmbraceBreakable, EmbraceCloth, EmbraceRope, GripMarker};
use embrace_sim::Part;
use embrace_sim::authoring::{EditedRagdoll, Handle, Ray};
use embrace_sim::debug_draw::{DebugColour, DebugGeometry};
use godot::classes::{
    ArrayMesh, Camera3D, EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin, Image,
    ImageTexture,
};
use godot::prelude::*;
use std::cell::RefCell;

/// The shape of each axis's handles, as SVG on a square of 18 pixels. They have the axis's colour too.
const HANDLE_SHAPES: [&str; 3] = [
    r#"circle cx="9" cy="9" r="6.5""#,
    r#"rect x="3" y="3" width="12" height="12""#,
    r#"path d="M9 1 17 9 9 17 1 9z""#,
];

fn handle_material(axis: usize) -> String {
    format!("handles_{axis}")
}

fn handle_texture(axis: usize) -> Option<Gd<ImageTexture>> {
    let (shape, fill) =
        (HANDLE_SHAPES[axis], debug_renderer::colour(DebugColour::Axis(axis)).to_html_without_alpha());
    let svg = format!(
        r##"<svg width="18" height="18"><{shape} fill="#{fill}" stroke="#fff" stroke-width="1.5"/></svg>"##
    );
    let mut image = Image::new_gd();
    image.load_svg_from_string_ex(&svg).scale(scaled(1.0)).done();
    ImageTexture::create_from_image(&image)
}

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
    handles: Vec<(Handle, Vector3)>,
    /// The part that has the handles. A drag keeps its entry up to date, since Godot asks for the reading at once.
    edited: Option<(EditedRagdoll, Part)>,
}

impl Drawing {
    fn handle(&self, index: i32) -> Option<(&EditedRagdoll, Part, Handle)> {
        let (piece, part) = self.edited.as_ref()?;
        Some((piece, *part, self.handles.get(index as usize)?.0))
    }

    fn handle_name(&self, index: i32) -> Option<String> {
        self.handle(index)
            .map(|(piece, part, handle)| format!("{} {}", piece.blueprint.name(part), handle.name()))
    }
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorNode3DGizmoPlugin)]
pub struct EmbraceGizmos {
    drawing: Option<Drawing>,
    painter: DebugRenderer,
    /// What Godot was last given as the value of a handle.
    reading: RefCell<String>,
    base: Base<EditorNode3DGizmoPlugin>,
}

impl EmbraceGizmos {
    pub fn create() -> Gd<Self> {
        let mut gizmos = Self::new_gd();
        for axis in 0..HANDLE_SHAPES.len() {
            gizmos
                .create_handle_material_ex(&handle_material(axis))
                .texture(handle_texture(axis).as_ref())
                .done();
        }
        gizmos
    }

    pub fn show(&mut self, editor_state: &EditorState) {
        let drawing = (editor_state.ragdoll.clone()).map(|node| Drawing {
            node,
            mesh: self.painter.mesh(&editor_state.view.sketch),
            handles: editor_state.view.handles.iter().map(|&(handle, at)| (handle, vector3(at))).collect(),
            edited: editor_state.shown().cloned().zip(editor_state.part),
        });
        let last = std::mem::replace(&mut self.drawing, drawing);
        for drawing in last.iter().chain(&self.drawing).filter(|drawing| drawing.node.is_instance_valid()) {
            drawing.node.clone().update_gizmos();
        }
    }

    /// Where a handle is, in world space.
    pub fn place_of(&self, name: &str) -> Option<Vector3> {
        let drawing = self.drawing.as_ref()?;
        (0..)
            .zip(&drawing.handles)
            .find(|(index, _)| drawing.handle_name(*index).is_some_and(|own| own == name))
            .map(|found| found.1.1)
    }

    pub fn last_reading(&self) -> String {
        self.reading.borrow().clone()
    }

    fn drag(&mut self, index: i32, ray: &Ray) -> Option<()> {
        let drawing = self.drawing.as_mut()?;
        let (part, entry) =
            drawing.handle(index).map(|(piece, part, handle)| (part, piece.dragged(part, handle, ray)))?;
        drawing.edited.as_mut()?.0.entries.push(entry.clone());
        command_queue::post(move |editor_state| _ = editor_state.drag_to(part, entry));
        Some(())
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
        let materials = [0, 1, 2].map(|axis| self.base_mut().get_material(&handle_material(axis)));
        let drawing = self
            .drawing
            .as_ref()
            .filter(|drawing| drawing.node.instance_id_unchecked() == node.instance_id())?;
        gizmo.add_mesh_ex(&drawing.mesh).transform(to_local).done();
        for (axis, material) in materials.into_iter().enumerate() {
            let own = (0..).zip(&drawing.handles).filter(|(_, handle)| handle.0.axis == axis);
            let (ids, places): (Vec<i32>, Vec<Vector3>) =
                own.map(|(id, handle)| (id, to_local * handle.1)).unzip();
            if !ids.is_empty() {
                gizmo.add_handles(&places.into(), &material?, &ids.into());
            }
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
        (&self.drawing.as_ref().and_then(|drawing| drawing.handle_name(index)).unwrap_or_default()).into()
    }

    fn get_handle_value(
        &self,
        _gizmo: Option<Gd<EditorNode3DGizmo>>,
        index: i32,
        _secondary: bool,
    ) -> Variant {
        let handle = self.drawing.as_ref().and_then(|drawing| drawing.handle(index));
        self.reading
            .replace(handle.map(|(piece, part, handle)| piece.reading(part, handle)).unwrap_or_default());
        self.reading.borrow().to_variant()
    }

    fn set_handle(
        &mut self,
        _gizmo: Option<Gd<EditorNode3DGizmo>>,
        index: i32,
        _secondary: bool,
        camera: Option<Gd<Camera3D>>,
        point: Vector2,
    ) {
        camera.and_then(|camera| self.drag(index, &mouse::ray(&camera, point)));
    }

    fn commit_handle(
        &mut self,
        _gizmo: Option<Gd<EditorNode3DGizmo>>,
        index: i32,
        _secondary: bool,
        _restore: Variant,
        cancel: bool,
    ) {
        let name = self
            .drawing
            .as_ref()
            .and_then(|drawing| drawing.handle_name(index))
            .filter(|_| !cancel)
            .map(|name| format!("Set {name}"));
        command_queue::post(move |editor_state| editor_state.end_drag(name.as_deref()));
    }
}
