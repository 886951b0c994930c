//! The Embrace panel: a row of tools over its pages.

mod changes;
mod collisions;
mod details;
mod face;
mod key_row;
mod motion;
mod name_dialog;
mod parts;
mod ranges;
mod reactions;
mod timeline;
mod tools;
mod touch_files;
mod touch_form;
mod touches;
mod zones;

use super::state::{EditorState, Page};
use super::{command_queue, widgets};
use crate::report;
use embrace_sim::authoring::EditedRagdoll;
use godot::classes::{Control, Label, TabContainer, VBoxContainer};
use godot::prelude::*;

const PAGES: [Page; 8] = [
    Page::Parts,
    Page::Collisions,
    Page::Ranges,
    Page::Zones,
    Page::Touches,
    Page::Motion,
    Page::Face,
    Page::Reactions,
];

trait PanelPage {
    fn show(&mut self, editor_state: &EditorState, piece: &EditedRagdoll);

    /// For what changes in every frame.
    fn update_every_frame(&mut self, _editor_state: &EditorState) {}
}

pub struct Panel {
    pub root: Gd<Control>,
    message: Gd<Label>,
    tools: tools::Toolbar,
    tabs: Gd<TabContainer>,
    pages: [Box<dyn PanelPage>; PAGES.len()],
}

impl Panel {
    pub fn new() -> Self {
        let mut root = VBoxContainer::new_alloc();
        root.set_name("Embrace");
        root.set_custom_minimum_size(Vector2::new(0.0, widgets::scaled(325.0)));
        command_queue::on(&root, "theme_changed", EditorState::invalidate);
        let (tools, message) = (tools::Toolbar::new(&root), widgets::paragraph(&root, "Message"));
        let tabs = widgets::wide::<TabContainer>(&root, "Pages");
        let pages: [Box<dyn PanelPage>; PAGES.len()] = [
            Box::new(parts::PartsPage::new(&tabs)),
            Box::new(collisions::CollisionsPage::new(&tabs)),
            Box::new(ranges::RangesPage::new(&tabs)),
            Box::new(zones::ZonesPage::new(&tabs)),
            Box::new(touches::TouchesPage::new(&tabs)),
            Box::new(motion::MotionPage::new(&tabs)),
            Box::new(face::FacePage::new(&tabs)),
            Box::new(reactions::ReactionsPage::new(&tabs)),
        ];
        command_queue::on_value(&tabs, "tab_changed", |editor_state, tab: i32| {
            editor_state.page = PAGES.get(tab as usize).copied().unwrap_or_default()
        });
        Self { root: root.upcast(), message, tools, tabs, pages }
    }

    pub fn show(&mut self, editor_state: &mut EditorState) {
        if !self.root.is_visible_in_tree() {
            return;
        }
        self.pages[editor_state.page as usize].update_every_frame(editor_state);
        if !std::mem::take(&mut editor_state.is_panel_stale) {
            return;
        }
        let faults: Vec<String> =
            editor_state.faults.iter().map(|fault| report::sentence(fault.clone()).to_string()).collect();
        let (text, colour) = match editor_state.ragdoll {
            Some(_) => (faults.join("\n"), "warning_color"),
            None => ("Select an ActiveRagdoll. To add one, select a model and press Make huggable above the 3D view.".to_owned(), "font_color"),
        };
        self.message.set_text(&text);
        self.message.set_visible(!text.is_empty());
        self.message.add_theme_color_override("font_color", widgets::theme_colour(colour));
        self.tabs.set_visible(editor_state.piece.is_some());
        self.tools.show(editor_state);
        if let Some(piece) = &editor_state.piece {
            if self.tabs.get_current_tab() != editor_state.page as i32 {
                self.tabs.set_current_tab(editor_state.page as i32);
            }
            self.pages[editor_state.page as usize].show(editor_state, piece);
        }
    }
}
