//! What is being edited, and with which tool. The panel and the gizmo only show this.

use super::edited_content::EditedContent;
use super::face::FacePreview;
use super::playback::{MotionChoice, Playback, Subject};
use super::preview::{ChosenClip, PreviewState};
use super::ranges::Ranges;
use super::touches::Touches;
use super::undo::UndoAction;
use super::{profile, zones};
use crate::nodes::ActiveRagdoll;
use embrace_sim::Part;
use embrace_sim::authoring::{EditedRagdoll, Handle, HandleSet, PartField, PartOverride};
use embrace_sim::body::ragdoll::PartProfile;
use embrace_sim::body::surface::SurfacePoint;
use embrace_sim::content::Disposition;
use embrace_sim::debug_draw::{DebugGeometry, Outlines};
use embrace_sim::interact::face::FacePose;
use embrace_sim::rig::SkeletonPose;
use godot::classes::{EditorInterface, Skeleton3D};
use godot::prelude::*;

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
    Motion,
    Face,
    Reactions,
}

impl Page {
    /// Whether the viewport shows the hulls and their handles.
    pub fn shows_parts(self) -> bool {
        matches!(self, Self::Parts | Self::Collisions | Self::Ranges)
    }

    pub fn shows_zones(self) -> bool {
        matches!(self, Self::Zones | Self::Reactions)
    }

    /// Whether it leaves the pose to the simulation.
    pub fn can_simulate(self) -> bool {
        self.shows_parts() || self.shows_zones()
    }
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
    pub content: EditedContent,

    pub page: Page,
    pub part: Option<Part>,
    pub handle_set: HandleSet,
    pub mirrors: bool,
    pub zones: zones::Zones,
    /// What the character plays in every kind of preview.
    pub clip: ChosenClip,
    pub trying: PreviewState,
    pub touches: Touches,
    pub motion: MotionChoice,
    pub playback: Playback,
    pub ranges: Ranges,
    pub face: FacePreview,
    /// The temperament whose reactions are shown. `None` for the character's own.
    pub disposition: Option<Disposition>,
    /// The edit that a drag is making.
    pub drag: Option<UndoAction>,

    /// Whether the panel, and the view, are behind.
    pub is_panel_stale: bool,
    is_view_stale: bool,
    pub view: View,
    /// The piece as a preview has posed it.
    posed: Option<EditedRagdoll>,
    selection: Option<InstanceId>,
    /// The ragdoll node's transform when the view was drawn, which its gizmo is relative to.
    node_place: Transform3D,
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
        let zone = selected.filter(|node| node.is_class("TouchZone")).map(|zone| zone.get_name().to_string());
        if std::mem::replace(&mut self.selection, id) == id {
            // The zone may have been renamed.
            self.zones.selected = zone.filter(|_| self.page == Page::Zones).or(self.zones.selected.take());
            return;
        }
        let mut lineage = std::iter::successors(selected.cloned(), |node| node.get_parent());
        let ragdoll = lineage.find_map(|node| node.try_cast::<ActiveRagdoll>().ok());
        self.is_selected = ragdoll.is_some();
        if ragdoll.is_some() && ragdoll != self.ragdoll {
            self.take(ragdoll);
        }
        if zone.is_some() {
            (self.page, self.zones.selected) = (Page::Zones, zone);
        }
        self.invalidate();
    }

    /// Stops everything, and turns to another ragdoll.
    pub fn take(&mut self, ragdoll: Option<Gd<ActiveRagdoll>>) {
        self.end_drag(None);
        self.restore_poses();
        (self.ragdoll, self.piece, self.posed, self.part, self.selection) = (ragdoll, None, None, None, None);
        (self.zones, self.content_age) = (zones::Zones::default(), CONTENT_INTERVAL);
        (self.trying, self.ranges, self.face, self.disposition, self.touches.choice.partner) =
            Default::default();
        self.clip = self.ragdoll.as_ref().map(ChosenClip::autoplayed).unwrap_or_default();
        self.playback.stop();
        self.faults.clear();
        self.invalidate();
    }

    /// Takes the previews' poses off at once, with whatever is attached to the bones. One that still runs is back in
    /// the next frame.
    pub fn restore_poses(&mut self) {
        self.face.rig = None;
        self.ragdoll
            .iter()
            .chain(&self.playback.posed_partner.take())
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
            self.content_age = 0.0;
            self.content.reload();
        }
        self.survey();
        let mut sketch = DebugGeometry::default();
        let was_posed = self.posed.take().is_some();
        if let Some((ragdoll, piece)) = self.ragdoll.clone().zip(self.piece.clone()) {
            self.is_panel_stale |= self.page == Page::Ranges && self.ranges.measure(&ragdoll, &piece);
            let place = ragdoll.get_global_transform();
            self.is_view_stale |= std::mem::replace(&mut self.node_place, place) != place;
            let pose = self.advance_preview(&ragdoll, &piece, seconds, &mut sketch);
            self.posed = pose.map(|pose| EditedRagdoll { pose, ..piece });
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

    /// Runs the page's preview and stops the others. Gives the pose to show.
    fn advance_preview(
        &mut self,
        ragdoll: &Gd<ActiveRagdoll>,
        piece: &EditedRagdoll,
        seconds: f32,
        sketch: &mut DebugGeometry,
    ) -> Option<SkeletonPose> {
        self.is_view_stale |= self.trying.is_running() || self.playback.is_playing;
        let is_in_the_scene = |id: &mut InstanceId| {
            Gd::<Node>::try_from_instance_id(*id).is_ok_and(|node| node.is_inside_tree())
        };
        self.touches.choice.partner.take_if(|id| !is_in_the_scene(id));
        let subject = match self.page {
            Page::Touches => Some(Subject::Touch(self.touches.choice.clone())),
            Page::Motion => Some(Subject::Motion(self.motion)),
            _ => None,
        };
        match subject {
            Some(subject) => {
                self.is_panel_stale |= self.playback.advance(subject, piece, &self.clip, seconds)
            }
            None => self.playback.stop(),
        }
        if self.page.can_simulate() {
            self.face.rig = None;
            return self.trying.advance(ragdoll, piece, self.part, &mut self.clip, seconds, sketch);
        }
        self.trying.stop();
        self.playback.present(self.is_view_stale.then_some(sketch));
        let (mut pose, face) = match self.page {
            Page::Face => (piece.pose.clone(), Some(FacePose::with_weights(self.face.weights))),
            // After a reimport the skeleton may have other bones, until the next recording.
            _ => Some(self.playback.frame()?.characters[0].clone())
                .filter(|own| own.0.local.len() == piece.pose.local.len())?,
        };
        self.face.show(ragdoll, piece, &face.unwrap_or_default(), &mut pose);
        Some(pose)
    }

    /// Records the page's preview, if it is time to.
    pub fn record_preview(&mut self) {
        let ragdoll = crate::nodes::if_alive(&self.ragdoll).filter(|ragdoll| ragdoll.is_inside_tree());
        if ragdoll.and_then(|ragdoll| self.playback.record(&ragdoll, &mut self.clip)).is_some() {
            self.invalidate();
        }
    }

    /// Reads the ragdoll again. Anything may have changed it: the inspector, an undo or a reimport.
    pub fn survey(&mut self) {
        let Some(ragdoll) = &mut self.ragdoll else { return };
        self.content.follow_drafts();
        let (last, piece) = (self.piece.take(), ragdoll.bind_mut().workpiece(&self.content.content));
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
            self.touches.keep_within(&self.content.touch_names());
            self.invalidate();
        }
    }

    fn draw(&mut self, sketch: DebugGeometry) {
        let mut view = View { sketch, ..View::default() };
        let piece = self.posed.as_ref().or(self.piece.as_ref().filter(|_| self.is_selected));
        match (piece, self.page) {
            (Some(piece), page) if page.shows_zones() => {
                view.zones = piece.sketch_zones(self.zones.selected.as_deref(), &mut view.sketch)
            }
            (Some(piece), page) if page.shows_parts() => {
                piece.sketch_parts(self.part, &mut self.outlines, &mut view.sketch);
                // Godot offers the handles of the selected node only.
                let part = self.part.filter(|_| self.selection == self.ragdoll.as_ref().map(Gd::instance_id));
                view.handles = part
                    .map(|part| piece.handles(part, self.handle_set, &mut view.sketch))
                    .unwrap_or_default();
            }
            _ => {}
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

    /// Sets one of a part's numbers, as one step of the history.
    pub fn set_field(&mut self, part: Part, field: PartField, value: f32) -> Option<()> {
        let piece = self.piece.as_ref().filter(|piece| piece.blueprint.has(part))?;
        let name = format!("Set {} {}", piece.blueprint.name(part), field.name());
        self.edit(&name, self.with_twin(part, piece.with_field(part, field, value, self.mirrors)));
        Some(())
    }

    /// Leaves one thing about a part to be fitted again, and about its twin too if edits are mirrored.
    pub fn reset(&mut self, name: &str, aspect: PartOverride) -> Option<()> {
        let piece = self.piece.as_ref()?;
        // The two sides have different bones, so the choice of one is never mirrored.
        let twin = piece
            .blueprint
            .find(name)
            .and_then(|part| piece.twin(part))
            .filter(|_| self.mirrors && aspect != PartOverride::Bone);
        let entries: Vec<_> =
            [piece.entry_named(name)].into_iter().chain(twin.map(|twin| piece.entry(twin))).collect();
        self.edit(
            &format!("Reset {name} {}", aspect.name()),
            entries.iter().map(|entry| aspect.reset(entry)),
        );
        Some(())
    }

    /// Writes what a drag has made of a part's entry.
    pub fn drag_to(&mut self, part: Part, entry: PartProfile) -> Option<()> {
        for entry in self.with_twin(part, entry) {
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
