//! The toolbar's tools for cloth and breakable things: a brush for a cloth's pins, and the Bake button.

use super::one_click::selected;
use super::undo::UndoAction;
use super::{command_queue, mouse, widgets};
use crate::nodes::{EmbraceBreakable, EmbraceCloth};
use godot::classes::{
    Button, Camera3D, HBoxContainer, InputEvent, InputEventMouse, InputEventMouseButton, SpinBox,
};
use godot::global::MouseButton;
use godot::prelude::*;

const PAINT: &str = "vertex_freedom";

pub struct Brush {
    pub bar: Gd<HBoxContainer>,
    for_cloth: Gd<HBoxContainer>,
    paint: Gd<Button>,
    freedom: Gd<SpinBox>,
    radius: Gd<SpinBox>,
    bake: Gd<Button>,
    /// Set while the button is down.
    stroke: Option<UndoAction>,
    /// The node whose gizmo shows that it is selected.
    shown: Option<Gd<Node3D>>,
}

fn selected_as<T: Inherits<Node>>() -> Option<Gd<T>> {
    selected()?.try_cast().ok()
}

impl Brush {
    pub fn new() -> Self {
        let bar = HBoxContainer::new_alloc();
        let for_cloth = widgets::add::<HBoxContainer>(&bar, "");
        let mut paint =
            widgets::button(&for_cloth, "Paint", "Drag over the mesh to set how free its vertices are.");
        paint.set_toggle_mode(true);
        let number = |name: &str, range: [f32; 3], value: f64, help: &str| {
            widgets::label(&for_cloth, name);
            let mut spin = widgets::number(&for_cloth, name, range, |_, _| {});
            spin.set_value(value);
            spin.set_tooltip_text(help);
            spin
        };
        let freedom = number("Freedom", [0.0, 1.0, 0.01], 0.0, "A share of max_distance. 0 pins.");
        let radius = number("Radius", [0.01, 2.0, 0.01], 0.1, "The brush's, in metres.");
        let clear = widgets::button(&for_cloth, "Clear paint", "Lets the pins property decide again.");
        let bake = widgets::button(&bar, "Bake chunks", "Cuts it up now, so that the game need not.");
        command_queue::on(&clear, "pressed", |_| {
            let none = PackedFloat32Array::new().to_variant();
            selected_as::<EmbraceCloth>()
                .iter()
                .for_each(|cloth| set(cloth, PAINT, &none, "Clear cloth paint"));
        });
        command_queue::on(&bake, "pressed", |_| {
            let baked =
                selected_as::<EmbraceBreakable>().and_then(|node| Some((node.clone(), node.bind().baked()?)));
            baked.iter().for_each(|(node, baked)| set(node, "fracture", &baked.to_variant(), "Bake chunks"));
        });
        [&paint, &clear, &bake]
            .into_iter()
            .for_each(|button| button.clone().set_theme_type_variation("FlatButton"));
        Self { bar, for_cloth, paint, freedom, radius, bake, stroke: None, shown: None }
    }

    pub fn show(&mut self) {
        let (is_cloth, is_breakable) =
            (selected_as::<EmbraceCloth>().is_some(), selected_as::<EmbraceBreakable>().is_some());
        self.for_cloth.set_visible(is_cloth);
        self.bake.set_visible(is_breakable);
        self.bar.set_visible(is_cloth || is_breakable);
        let now = selected_as::<Node3D>().filter(|node| super::gizmo::is_sketched(node));
        if now.as_ref().map(Gd::instance_id) != self.shown.as_ref().map(Gd::instance_id_unchecked) {
            self.paint.set_pressed(false);
            for mut node in std::mem::replace(&mut self.shown, now.clone())
                .into_iter()
                .chain(now)
                .filter(Gd::is_instance_valid)
            {
                node.update_gizmos();
                node.update_configuration_warnings();
            }
        }
    }

    /// Returns whether the event is used up.
    pub fn handle(&mut self, camera: &Gd<Camera3D>, event: &Gd<InputEvent>) -> bool {
        let cloth = selected_as::<EmbraceCloth>().filter(|_| self.paint.is_pressed());
        let Some((cloth, event)) = cloth.zip(event.clone().try_cast::<InputEventMouse>().ok()) else {
            return false;
        };
        let button = event
            .clone()
            .try_cast::<InputEventMouseButton>()
            .ok()
            .filter(|button| button.get_button_index() == MouseButton::LEFT);
        match button.map(|button| button.is_pressed()) {
            // With Alt, the left button moves the camera.
            Some(true) if !event.is_alt_pressed() => self.stroke = Some(UndoAction::default()),
            Some(false) => return self.stroke.take().map(|stroke| stroke.commit("Paint cloth")).is_some(),
            _ => {}
        }
        let Some(stroke) = &mut self.stroke else { return false };
        let ray = mouse::ray(camera, event.get_position());
        let dabbed =
            cloth.bind().dabbed(&ray, self.radius.get_value() as f32, self.freedom.get_value() as f32);
        dabbed.into_iter().for_each(|shares| stroke.set(&cloth, PAINT, &shares.to_variant()));
        true
    }
}

fn set<T: Inherits<Object>>(node: &Gd<T>, property: &str, value: &Variant, name: &str) {
    let mut record = UndoAction::default();
    record.set(node, property, value);
    record.commit(name);
}
