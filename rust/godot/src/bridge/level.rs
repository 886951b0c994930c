//! Chooses which of Godot's bodies the sim sees: those near a simulated body.

use super::mirror::{Mirror, scenery_id};
use super::search::Search;
use super::shapes::ShapeCache;
use crate::convert::vec3;
use crate::stage::body_id;
use embrace_sim::Simulation;
use embrace_sim::world::{BodyId, Bounds, SceneryId};
use godot::classes::physics_server_3d::AreaParameter;
use godot::classes::{PhysicsServer3D, World3D};
use godot::prelude::*;
use std::collections::BTreeMap;

/// Bodies are looked for this far beyond a simulated one, in metres: two ticks at 13 m/s and 90 Hz.
const SEARCH_MARGIN: f32 = 0.3;

/// They are let go at this distance, which is beyond anything that the search can reach.
const KEEP_MARGIN: f32 = 2.5;

/// Ticks between clear-outs of what is no longer needed.
const SWEEP_TICKS: usize = 64;

pub struct Level {
    world: Gd<World3D>,
    search: Search,
    cache: ShapeCache,
    mirrors: BTreeMap<Rid, Mirror>,
    /// The nodes of bodies that have gone, for the contacts that end after them.
    departed: Vec<(SceneryId, Option<InstanceId>, usize)>,
    /// Bodies that were found and are not mirrored.
    ignored: Vec<Rid>,
    members: Vec<Gd<Node3D>>,
    members_changed: bool,
    tick: usize,
}

impl Level {
    pub fn new(world: Gd<World3D>) -> Self {
        let (cache, mirrors, departed, ignored, members) = Default::default();
        Self {
            world,
            search: Search::new(),
            cache,
            mirrors,
            departed,
            ignored,
            members,
            members_changed: false,
            tick: 0,
        }
    }

    pub fn add_member(&mut self, node: &Gd<Node3D>) {
        self.members.push(node.clone());
        self.members_changed = true;
    }

    pub fn remove_member(&mut self, id: BodyId) {
        self.members.retain(|member| body_id(member.instance_id_unchecked()) != id);
        self.members_changed = true;
    }

    pub fn node_of(&self, id: SceneryId) -> Option<InstanceId> {
        let departed = || self.departed.iter().find(|gone| gone.0 == id)?.1;
        self.mirrors.get(&Rid::new(id.0)).map_or_else(departed, |mirror| mirror.node)
    }

    /// Brings the sim's gravity and scenery up to date for a step of `dt`.
    pub fn mirror(&mut self, sim: &mut Simulation, dt: f32) {
        let (mut server, space) = (PhysicsServer3D::singleton(), self.world.get_space());
        let strength: f32 =
            server.area_get_param(space, AreaParameter::GRAVITY).try_to_relaxed().unwrap_or_default();
        let down: Vector3 =
            server.area_get_param(space, AreaParameter::GRAVITY_VECTOR).try_to().unwrap_or_default();
        sim.world.set_gravity(vec3(down) * strength);

        self.tick += 1;
        let regions: Vec<Bounds> = sim.body_bounds().collect();
        let recheck = std::mem::take(&mut self.members_changed) || self.tick.is_multiple_of(SWEEP_TICKS);
        if recheck {
            self.sweep();
        }
        self.find_new(&regions);
        let Self { mirrors, cache, search, members, departed, tick, .. } = self;
        mirrors.retain(|&body, mirror| {
            let id = scenery_id(body);
            // This is the one call that is silent about a body that has been freed or taken out of its space.
            let state = server.body_get_direct_state(body).filter(|_| server.body_get_space(body) == space);
            let stays = !(recheck && stands_for_member(mirror, members))
                && state.is_some_and(|state| mirror.update(&state, sim, cache, dt).is_some())
                && regions
                    .iter()
                    .any(|region| sim.scenery.is_near(&sim.world, id, &region.grown(KEEP_MARGIN)));
            if !stays {
                sim.scenery.remove(&mut sim.world, id);
                search.forget(body);
                departed.push((id, mirror.node, *tick));
            }
            stays
        });
    }

    fn sweep(&mut self) {
        self.cache.sweep();
        self.departed.retain(|gone| self.tick - gone.2 < SWEEP_TICKS);
        self.ignored.drain(..).for_each(|body| self.search.forget(body));
    }

    fn find_new(&mut self, regions: &[Bounds]) {
        let Some(mut space) = self.world.get_direct_space_state() else { return };
        let mut found = Vec::new();
        for region in regions {
            self.search.run(&mut space, region.grown(SEARCH_MARGIN), self.tick, &mut found);
        }
        for (body, node) in found {
            let mirror = Mirror::new(body, node);
            if stands_for_member(&mirror, &self.members) {
                self.ignored.push(body);
            } else {
                self.mirrors.insert(body, mirror);
            }
        }
    }
}

/// Whether a body is only Godot's stand-in for someone whose parts are simulated: a walking capsule,
/// a physical bone or a hand's collider. It would keep everyone from touching those parts.
fn stands_for_member(mirror: &Mirror, members: &[Gd<Node3D>]) -> bool {
    let Some(node) = mirror.node::<Node>() else { return false };
    let is_walker = node.is_class("CharacterBody3D");
    let is_worn = node.is_class("PhysicalBone3D")
        || std::iter::successors(node.get_parent(), |above| above.get_parent())
            .any(|above| above.is_class("XRNode3D") || above.is_class("XRCamera3D"));
    node.is_class("SoftBody3D")
        || members.iter().any(|member| {
            let is_beside = || member.get_parent().is_some_and(|parent| parent.is_ancestor_of(&node));
            (is_walker && node.is_ancestor_of(member)) || ((is_walker || is_worn) && is_beside())
        })
}
