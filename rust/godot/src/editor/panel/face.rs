//! The page that maps a face's bones and shapes, and tries each.

use super::PanelPage;
use crate::bridge::face_shapes::shape_names;
use crate::editor::face::{CHANNELS, face_of};
use crate::editor::state::EditorState;
use crate::editor::{command_queue, widgets};
use crate::nodes::{FaceRig, meshes_of};
use embrace_sim::authoring::EditedRagdoll;
use embrace_sim::interact::face::FaceChannel;
use godot::classes::control::SizeFlags;
use godot::classes::{
    Button, GridContainer, HBoxContainer, HSlider, Label, MenuButton, OptionButton, TabContainer,
    VBoxContainer,
};
use godot::prelude::*;
use std::collections::BTreeSet;

const EYES: [(&str, &str); 2] = [("Left eye", "left_eye_bone"), ("Right eye", "right_eye_bone")];

/// Two channels stand side by side, each with its caption, its shapes, its reset button and its slider.
const COLUMNS: i32 = 8;

/// The channels row by row, so that the looks are all on the right.
const ORDER: [usize; CHANNELS.len()] = [0, 1, 5, 2, 6, 3, 7, 4];

struct ChannelRow {
    shapes: Gd<MenuButton>,
    reset: Gd<Button>,
    slider: Gd<HSlider>,
}

pub struct FacePage {
    eyes: [Gd<OptionButton>; 2],
    hint: Gd<Label>,
    grid: Gd<GridContainer>,
    /// Each with its channel's index.
    rows: Vec<(usize, ChannelRow)>,
}

impl ChannelRow {
    fn new(grid: &Gd<GridContainer>, channel: usize) -> Self {
        let (caption, property) = CHANNELS[channel];
        widgets::label(grid, caption);
        let mut shapes = widgets::checklist(
            grid,
            property,
            "Tick the blend shapes that show this.",
            move |editor_state, shape, is_ticked| {
                editor_state.map_shape(channel, shape, is_ticked);
            },
        );
        shapes.set_h_size_flags(SizeFlags::EXPAND_FILL);
        shapes.set_stretch_ratio(2.0);
        let reset =
            widgets::reset_button(grid, "", "Finds the shapes by their names again.", move |editor_state| {
                editor_state.set_face_property(property, &PackedStringArray::new().to_variant());
            });
        let mut slider = widgets::wide::<HSlider>(grid, &format!("Try {}", caption.to_lowercase()));
        slider.set_v_size_flags(SizeFlags::SHRINK_CENTER);
        slider.set_max(1.0);
        slider.set_step(0.01);
        slider.set_tooltip_text("Tries it on the face. Nothing of this is saved.");
        command_queue::on_value(&slider, "value_changed", move |editor_state, weight: f32| {
            editor_state.face.weights[channel] = weight
        });
        Self { shapes, reset, slider }
    }
}

impl FacePage {
    pub fn new(tabs: &Gd<TabContainer>) -> Self {
        let page = widgets::wide::<VBoxContainer>(tabs, "Face");
        let row = widgets::add::<HBoxContainer>(&page, "");
        let eyes = EYES.map(|(caption, property)| {
            widgets::label(&row, caption);
            widgets::choice(&row, property, "The bone that turns this eye.", move |editor_state, bone| {
                editor_state.set_face_property(property, &StringName::from(&bone).to_variant());
            })
        });
        let mut hint = widgets::wide::<Label>(&row, "FaceHint");
        hint.set_clip_text(true);
        let grid = widgets::form(&page, "", COLUMNS);
        let rows = ORDER.map(|channel| (channel, ChannelRow::new(&grid, channel))).into();
        Self { eyes, hint, grid, rows }
    }

    fn show_mapping(
        &mut self,
        editor_state: &EditorState,
        piece: &EditedRagdoll,
        rig: &FaceRig,
    ) -> Option<()> {
        let ragdoll = editor_state.ragdoll.as_ref()?;
        let (mapping, skeleton) = (face_of(ragdoll)?.bind().mapping(), ragdoll.bind().skeleton().ok()?);
        let bones = piece.blueprint.skeleton.bones();
        let mut found = rig.eye_bones().map(|bone| bones[bone].name.as_str());
        for (list, chosen) in self.eyes.iter_mut().zip(&mapping.eye_bones) {
            let guess = match found.next() {
                _ if !chosen.is_empty() => "(find by name)".to_owned(),
                found => format!("(found: {})", found.unwrap_or("none")),
            };
            widgets::offer(
                list,
                [(String::new(), guess)]
                    .into_iter()
                    .chain(widgets::plain(bones.iter().map(|bone| &bone.name))),
                chosen,
            );
        }
        let names: Vec<String> =
            meshes_of(&skeleton).iter().flat_map(shape_names).collect::<BTreeSet<_>>().into_iter().collect();
        let has_eye_bones = rig.eye_bones().next().is_some();
        for &mut (index, ref mut row) in &mut self.rows {
            let channel = FaceChannel::ALL[index];
            let if_none = if channel.is_look() && has_eye_bones { "The eye bones" } else { "None found" };
            widgets::offer_checklist(&mut row.shapes, &names, &rig.shapes_of(channel), if_none);
            row.shapes.set_disabled(names.is_empty());
            widgets::show_reset(&mut row.reset, !mapping.shapes[index].is_empty());
            row.slider.set_value_no_signal(editor_state.face.weights[index].into());
        }
        let plain = if names.is_empty() {
            "The model has no blend shapes."
        } else {
            "Press Focus to see the face, and drag a slider to try it."
        };
        let fault = mapping.check(&skeleton).err().map(|fault| crate::report::sentence(fault).to_string());
        widgets::show_verdict(&mut self.hint, fault.as_deref().unwrap_or(plain), fault.is_none());
        Some(())
    }
}

impl PanelPage for FacePage {
    fn show(&mut self, editor_state: &EditorState, piece: &EditedRagdoll) {
        let has_face = editor_state
            .face
            .rig
            .as_ref()
            .and_then(|rig| self.show_mapping(editor_state, piece, rig))
            .is_some();
        self.grid.set_visible(has_face);
        self.eyes.iter_mut().for_each(|list| list.set_disabled(!has_face));
        if !has_face {
            widgets::show_verdict(
                &mut self.hint,
                "This page needs a humanoid with an EmbraceFace. Select the model, and press Make huggable.",
                false,
            );
        }
    }
}
