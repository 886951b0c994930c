use crate::bridge::debug_renderer::DebugRenderer;
use embrace_sim::DebugSelection;
use embrace_sim::debug_draw::{DebugGeometry, Outlines};
use godot::classes::MeshInstance3D;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

/// Draws the hulls, joint ranges, contacts and balance of every Embrace body in its world, while the game runs.
///
/// Add it anywhere in the scene. It costs nothing while it is hidden.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct EmbraceDebugView {
    /// Draws each part's hull.
    #[export]
    #[init(val = true)]
    show_shapes: bool,
    /// Draws each joint's range, with a marker that turns red past it.
    #[export]
    show_limits: bool,
    /// Draws each contact, with an arrow for its force.
    #[export]
    #[init(val = true)]
    show_contacts: bool,
    /// Draws the area that supports each character, and its capture point.
    #[export]
    #[init(val = true)]
    show_balance: bool,
    /// The length of a force's arrow.
    #[export(range = (0.0, 0.02, 0.0001, or_greater, suffix = "m/N"))]
    #[init(val = 0.002)]
    force_scale: f32,

    renderer: Option<(Gd<MeshInstance3D>, DebugRenderer)>,
    outlines: Outlines,
    base: Base<Node3D>,
}

impl EmbraceDebugView {
    fn draw(&mut self) -> Option<()> {
        let shown = DebugSelection {
            shapes: self.show_shapes,
            limits: self.show_limits,
            contacts: self.show_contacts,
            balance: self.show_balance,
            force_scale: self.force_scale,
        };
        let (mut sketch, world) = (DebugGeometry::default(), self.base().get_world_3d()?);
        if let Some(stage) = crate::stage::existing_stage(&world) {
            stage.borrow().sim.sketch(shown, &mut self.outlines, &mut sketch);
        }
        if self.renderer.as_ref().is_none_or(|renderer| !renderer.0.is_instance_valid()) {
            let mut instance = MeshInstance3D::new_alloc();
            instance.set_as_top_level(true);
            instance.set_cast_shadows_setting(ShadowCastingSetting::OFF);
            self.base_mut().add_child_ex(&instance).internal(InternalMode::BACK).done();
            self.renderer = Some((instance, DebugRenderer::default()));
        }
        self.renderer.as_mut().map(|(instance, painter)| instance.set_mesh(&painter.mesh(&sketch)))
    }
}

#[godot_api]
impl INode3D for EmbraceDebugView {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => self.base_mut().set_process_internal(true),
            Node3DNotification::INTERNAL_PROCESS if self.base().is_visible_in_tree() => _ = self.draw(),
            _ => {}
        }
    }
}
