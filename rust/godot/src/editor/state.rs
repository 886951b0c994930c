//! What is being edited, and with which tool. The panel and the gizmo only show this.

use super::preview::{ChosenClip, PreviewState};
use super::touches::Touches;
use super::undo::UndoAction;
use super::{profile, zones};
use crate::nodes::{ActiveRagdoll, TouchZone};
use embrace_sim::Part;
use embrace_sim::authoring::{EditedRagdoll, Handle, HandleSet, Ray};
use embrace_sim::body::ragdoll::PartProfile;
use embrace_sim::body::surface::SurfacePoint;
use embrace_sim::content::Content;
use embrace_sim::debug_draw::{DebugGeometry, Outlines};
use godot::classes::{EditorInterface, Skeleton3D};
use godot::prelude::*;
use std::sync::Arc;

/// Seconds between looks at the content files.
const CONTENT_INTERVAL: f32 = 1.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Parts,
    Collisions,
    Ranges,
    Zones,
    Touches,
}

/// What the viewport shows, in world space.
#[derive(Default)]
pub struct View {
    pub sketch: DebugGeometry,
    pub handles: Vec<(Handle, embrace_sim::core::math::Vec3)>,
    pub zones: Vec<(String, SurfacePoint)>,
}

#[derive(Default)]
pub struct EditorState {
    /// The ragdoll that was last selected in this scene, and whether it or a child of it still is.
    pub ragdoll: Option<Gd<ActiveRagdoll>>,
    pub is_selected: bool,
    /// `None` while the ragdoll cannot be fitted.
    pub piece: Option<EditedRagdoll>,
    pub faults: Vec<String>,
    pub content: Arc<Content>,

    pub page: Page,
    pub part: Option<Part>,
    pub handle_set: HandleSet,
    pub mirrors: bool,
    pub zones: zones::Zones,
    /// What both kinds of preview play.
    pub clip: ChosenClip,
    pub trying: PreviewState,
    pub touches: Touches,
    /// The edit that a drag is making.
    pub drag: Option<UndoAction>,

    /// Whether the panel, and the view, are behind.
    pub is_panel_stale: bool,
    is_view_stale: bool,
    pub view: View,
    /// The piece as a preview has posed it.
    posed: Option<EditedRagdoll>,
    selection: Option<InstanceId>,
    content_age: f32,
    outlines: Outlines,
}

impl EditorState {
    pub fn new() -> Self {
        Self { mirrors: true, is_panel_stale: true, ..Self::default() }
    }

    pub fn invalidate(&mut self) {
        (self.is_panel_stale, self.is_view_stale) = (true, true);
    }

    /// The piece as the user sees it.
    pub fn shown(&self) -> Option<&EditedRagdoll> {
        self.posed.as_ref().or(self.piece.as_ref())
    }

    /// Follows the editor's selection, and lets go of a ragdoll that has left the scene.
    pub fn follow(&mut self, selected: Option<&Gd<Node>>) {
        if self
            .ragdoll
            .as_ref()
            .is_some_and(|ragdoll| !ragdoll.is_instance_valid() || !ragdoll.is_inside_tree())
        {
            self.take(None);
        }
        let id = selected.map(Gd::instance_id);
        if std::mem::replace(&mut self.selection, id) == id {
            return;
        }
        let mut lineage = std::iter::successors(selected.cloned(), |node| node.get_parent());
        let ragdoll = lineage.find_map(|node| node.try_cast::<ActiveRagdoll>().ok());
        self.is_selected = ragdoll.is_some();
        if ragdoll.is_some() && ragdoll != self.ragdoll {
            self.take(ragdoll);
        }
        if let Some(zone) = selected.and_then(|node| node.clone().try_cast::<TouchZone>().ok()) {
            (self.page, self.zones.selected) = (Page::Zones, Some(zone.get_name().to_string()));
        }
        self.invalidate();
    }

    /// Stops everything, and turns to another ragdoll.
    pub fn take(&mut self, ragdoll: Option<Gd<ActiveRagdoll>>) {
        self.end_drag(None);
        self.restore_poses();
        (self.ragdoll, self.piece, self.posed, self.part, self.selection) = (ragdoll, None, None, None, None);
        (self.zones, self.content_age) = (zones::Zones::default(), CONTENT_INTERVAL);
        (self.clip, self.trying) = Default::default();
        self.touches.start_over();
        self.faults.clear();
        self.invalidate();
    }

    /// Takes the previews' poses off at once, with whatever is attached to the bones. One that still runs is back in
    /// the next frame.
    pub fn restore_poses(&mut self) {
        self.ragdoll
            .iter()
            .chain(&self.touches.posed_partner.take())
            .for_each(|ragdoll| _ = show(ragdoll, None));
        self.is_view_stale = true;
    }

    pub fn refit(&mut self) {
        self.ragdoll.iter_mut().for_each(|ragdoll| ragdoll.bind_mut().refit());
    }

    /// Lets a frame's time pass. Returns whether the view has changed.
    pub fn advance(&mut self, seconds: f32) -> bool {
        self.content_age += seconds;
        if self.ragdoll.is_some() && self.content_age >= CONTENT_INTERVAL {
            self.reload_content();
        }
        self.survey();
        if self.page != Page::Touches {
            self.touches.stop();
        }
        let mut sketch = DebugGeometry::default();
        let was_posed = self.posed.take().is_some();
        if let (Some(ragdoll), Some(piece)) = (&self.ragdoll, &self.piece) {
            self.is_view_stale |= self.trying.is_running() || self.touches.is_playing;
            let pose = if self.page == Page::Touches {
                self.trying.stop();
                let is_new = self.touches.advance(ragdoll, piece, &mut self.clip, seconds);
                self.is_panel_stale |= is_new;
                self.is_view_stale |= is_new;
                self.touches.present(piece, self.is_view_stale.then_some(&mut sketch))
            } else {
                self.trying.advance(ragdoll, piece, self.part, &mut self.clip, seconds, &mut sketch)
            };
            self.posed = pose.map(|pose| EditedRagdoll { pose, ..piece.clone() });
        }
        if let Some(ragdoll) = self.ragdoll.as_ref().filter(|_| was_posed || self.posed.is_some()) {
            show(ragdoll, self.posed.as_ref());
        }
        let is_stale = std::mem::take(&mut self.is_view_stale);
        if is_stale {
            self.draw(sketch);
        }
        is_stale
    }

    pub fn reload_content(&mut self) {
        (self.content, self.content_age) = (crate::content::load(), 0.0);
    }

    /// Reads the ragdoll again. Anything may have changed it: the inspector, an undo or a reimport.
    pub fn survey(&mut self) {
        let Some(ragdoll) = &mut self.ragdoll else { return };
        let (last, piece) = (self.piece.take(), ragdoll.bind_mut().workpiece(&self.content));
        let is_same = match (&last, &piece) {
            (Some(last), Ok(piece)) => piece.is_made_like(last),
            (None, Err(fault)) => self.faults.first() == Some(fault),
            _ => false,
        };
        self.is_view_stale |=
            last.zip(piece.as_ref().ok()).is_some_and(|(last, piece)| !piece.stands_like(&last));
        self.piece = piece.ok();
        if !is_same {
            self.faults = ragdoll.bind().faults();
            ragdoll.update_configuration_warnings();
            ragdoll.get_children().iter_shared().for_each(|mut child| child.update_configuration_warnings());
            self.part.take_if(|part| self.piece.as_ref().is_none_or(|piece| !piece.blueprint.has(*part)));
            self.invalidate();
        }
    }

    fn draw(&mut self, sketch: DebugGeometry) {
        let mut view = View { sketch, ..View::default() };
        let piece = self.posed.as_ref().or(self.piece.as_ref().filter(|_| self.is_selected));
        match (piece, self.page) {
            (None, _) | (_, Page::Touches) => {}
            (Some(piece), Page::Zones) => {
                view.zones = piece.sketch_zones(self.zones.selected.as_deref(), &mut view.sketch)
            }
            (Some(piece), _) => {
                piece.sketch_parts(self.part, &mut self.outlines, &mut view.sketch);
                // Godot offers the handles of the selected node only.
                let part = self.part.filter(|_| self.selection == self.ragdoll.as_ref().map(Gd::instance_id));
                view.handles = part
                    .map(|part| piece.handles(part, self.handle_set, &mut view.sketch))
                    .unwrap_or_default();
            }
        }
        self.view = view;
    }

    /// Selects a part, and the ragdoll's node with it.
    pub fn select_part(&mut self, part: Part) {
        self.part = Some(part);
        self.ragdoll.iter().for_each(select);
    }

    /// Writes entries into the profile, as one step of the history.
    pub fn edit(&mut self, name: &str, entries: impl IntoIterator<Item = PartProfile>) {
        let (mut record, Some(ragdoll)) = (UndoAction::default(), &self.ragdoll) else { return };
        entries.into_iter().for_each(|entry| profile::write(ragdoll, &entry, &mut record));
        record.commit(name);
    }

    /// A part's changed entry, and its twin's too if edits are mirrored.
    pub fn with_twin(&self, part: Part, entry: PartProfile) -> Vec<PartProfile> {
        let twin =
            self.piece.as_ref().filter(|_| self.mirrors).and_then(|piece| piece.mirrored(part, &entry));
        [entry].into_iter().chain(twin).collect()
    }

    pub fn drag_handle(&mut self, index: usize, ray: &Ray) -> Option<()> {
        let (part, handle) = (self.part?, self.view.handles.get(index)?.0);
        // The posed copy has the entries of the last frame, and there may have been a drag since.
        let piece = EditedRagdoll { pose: self.shown()?.pose.clone(), ..self.piece.clone()? };
        for entry in self.with_twin(part, piece.dragged(part, handle, ray)) {
            profile::write(self.ragdoll.as_ref()?, &entry, self.drag.get_or_insert_default());
        }
        Some(())
    }

    /// Keeps the drag's edit under this name, or without one takes it back.
    pub fn end_drag(&mut self, name: Option<&str>) {
        match (self.drag.take(), name) {
            (Some(record), Some(name)) => record.commit(name),
            (Some(record), None) => record.cancel(),
            (None, _) => {}
        }
    }
}

/// Has a ragdoll show a piece's pose, or its own again.
pub fn show(ragdoll: &Gd<ActiveRagdoll>, posed: Option<&EditedRagdoll>) -> Option<()> {
    let mut ragdoll = ragdoll.is_instance_valid().then(|| ragdoll.clone())?;
    let skeleton = ragdoll.bind().skeleton().ok().filter(|skeleton| skeleton.is_inside_tree());
    let root =
        skeleton.as_ref().and_then(|skeleton| crate::convert::similarity(skeleton.get_global_transform()));
    ragdoll.bind_mut().show(posed.zip(root).map(|(piece, root)| piece.edits_for(root)).unwrap_or_default());
    let mut skeleton: Gd<Skeleton3D> =
        skeleton.filter(|skeleton| posed.is_none() && skeleton.get_bone_count() > 0)?;
    // A skeleton keeps what it last drew until a bone is set.
    let position = skeleton.get_bone_pose_position(0);
    skeleton.set_bone_pose_position(0, position);
    skeleton.notify(godot::classes::notify::Skeleton3DNotification::UPDATE_SKELETON);
    Some(())
}

pub fn select<T: Inherits<Node>>(node: &Gd<T>) {
    let node = node.clone().upcast::<Node>();
    if let Some(mut selection) =
        EditorInterface::singleton().get_selection().filter(|now| now.get_selected_nodes() != array![&node])
    {
        selection.clear();
        selection.add_node(&node);
    }
}
