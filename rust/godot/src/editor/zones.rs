//! Places, moves, imports and exports a ragdoll's `TouchZone`s.

use super::state::{EditorState, select};
use super::undo::UndoAction;
use crate::content;
use crate::nodes::{ActiveRagdoll, TouchZone};
use embrace_sim::authoring::Ray;
use embrace_sim::content::{ZoneEntry, fold};
use godot::prelude::*;

#[derive(Default)]
pub struct Zones {
    pub selected: Option<String>,
    /// Whether the next click on the skin places a new one.
    pub is_placing: bool,
}

fn find(ragdoll: &Gd<ActiveRagdoll>, name: &str) -> Option<Gd<TouchZone>> {
    TouchZone::all_of(ragdoll).into_iter().rfind(|zone| fold(&zone.get_name().to_string()) == fold(name))
}

fn write(zone: &Gd<TouchZone>, entry: &ZoneEntry, record: &mut UndoAction) {
    TouchZone::properties(entry).iter().for_each(|(property, value)| record.set(zone, property, value));
}

fn add(ragdoll: &Gd<ActiveRagdoll>, name: &str, entry: &ZoneEntry, record: &mut UndoAction) -> Gd<TouchZone> {
    let mut zone = TouchZone::new_alloc();
    zone.set_name(name);
    write(&zone, entry, &mut UndoAction::default());
    record.add(ragdoll, &zone);
    zone
}

impl EditorState {
    /// The selected zone's node, unless it is one from a file.
    pub fn zone_node(&self) -> Option<Gd<TouchZone>> {
        find(self.ragdoll.as_ref()?, self.zones.selected.as_ref()?)
    }

    /// The selected zone's name as touches spell it.
    pub fn selected_zone(&self) -> Option<String> {
        self.zone_names()
            .into_iter()
            .find(|name| self.zones.selected.as_ref().is_some_and(|selected| fold(selected) == fold(name)))
    }

    /// The character's own zones, and then those of the content files.
    pub fn zone_names(&self) -> Vec<String> {
        let Some(piece) = &self.piece else { return Vec::new() };
        let mut shared: Vec<&str> = piece
            .content
            .zones
            .iter()
            .map(|zone| zone.0)
            .filter(|name| piece.zones.get(name).is_none())
            .collect();
        shared.sort_unstable();
        let own = piece.zones.iter().map(|zone| GString::from(zone.0).to_snake_case().to_string());
        own.chain(shared.into_iter().map(str::to_owned)).collect()
    }

    pub fn rename_zone(&mut self, name: String) -> Option<()> {
        let (mut record, zone) = (UndoAction::default(), self.zone_node()?);
        let name = Some(GString::from(name.trim()).validate_node_name().to_pascal_case())
            .filter(|name| !name.is_empty())?;
        record.set(&zone, "name", &StringName::from(&name).to_variant());
        record.commit("Rename touch zone");
        self.zones.selected = Some(zone.get_name().to_string());
        Some(())
    }

    pub fn select_zone(&mut self, name: String) {
        self.zones.selected = Some(name);
        match self.zone_node() {
            Some(zone) => select(&zone),
            None => self.ragdoll.iter().for_each(select),
        }
    }

    /// `None` if the ray misses the skin.
    pub fn place_zone(&mut self, ray: &Ray) -> Option<()> {
        let entry = self.shown()?.snapshot()?.zone_under(ray)?;
        self.add_zone("Zone", &ZoneEntry { only: entry.only.filter(|_| !self.mirrors), ..entry })
    }

    fn add_zone(&mut self, name: &str, entry: &ZoneEntry) -> Option<()> {
        let mut record = UndoAction::default();
        let zone = add(self.ragdoll.as_ref()?, name, entry, &mut record);
        record.commit("Add touch zone");
        self.zones.is_placing = false;
        self.select_zone(zone.get_name().to_string());
        Some(())
    }

    /// Moves the selected zone. One from a file gets a node, which replaces it on this character.
    pub fn drag_zone(&mut self, ray: &Ray) -> Option<()> {
        let (body, name) = (self.shown()?.snapshot()?, self.zones.selected.clone()?);
        let (entry, is_sided) =
            (body.zone_under(ray)?, body.zone_named(&name, &self.content.content).ok()?.only.is_some());
        let entry = ZoneEntry { only: entry.only.filter(|_| is_sided || !self.mirrors), ..entry };
        match self.zone_node() {
            Some(zone) => write(&zone, &entry, self.drag.get_or_insert_default()),
            None => self.add_zone(&name, &entry)?,
        }
        Some(())
    }

    /// Gives the other side the selected zone too.
    pub fn mirror_zone(&mut self) {
        let (mut record, Some(zone)) = (UndoAction::default(), self.zone_node()) else { return };
        let entry = ZoneEntry { only: None, ..zone.bind().read() };
        write(&zone, &entry, &mut record);
        record.commit("Mirror touch zone");
    }

    /// A zone that has a node already is changed, and each other gets one.
    pub fn import_zones(&mut self, path: GString) {
        let (mut record, Some(ragdoll)) = (UndoAction::default(), &self.ragdoll) else { return };
        let (zones, problems) = ZoneEntry::load(&path.to_string(), content::read_file(&path).as_slice());
        content::report(&problems);
        for (name, entry) in zones {
            match find(ragdoll, &name) {
                Some(zone) => write(&zone, &entry, &mut record),
                None => _ = add(ragdoll, &name, &entry, &mut record),
            }
        }
        record.commit("Import touch zones");
    }

    pub fn export_zones(&mut self, path: GString) {
        let nodes = self.ragdoll.iter().flat_map(|ragdoll| TouchZone::all_of(ragdoll));
        let zones: Vec<_> = nodes.map(|zone| (zone.get_name().to_string(), zone.bind().read())).collect();
        super::files::save_content(&path.to_string(), &ZoneEntry::file(&zones));
        self.content.reload();
    }
}
