//! Chooses which of Godot's bodies the sim sees: those near a simulated body.

use super::mirror::{Mirror, scenery_id};
use super::proxies::ProxyRegister;
use super::search::Search;
use super::shapes::ShapeCache;
use crate::convert::{pose, vec3};
use crate::stage::body_id;
use embrace_sim::world::{BodyId, Bounds, SceneryId, World};
use godot::classes::physics_server_3d::AreaParameter;
use godot::classes::{PhysicsServer3D, RigidBody3D, World3D};
use godot::prelude::*;
use std::collections::BTreeMap;

/// Bodies are looked for this far beyond a simulated one, in metres: two ticks at 13 m/s and 90 Hz.
const SEARCH_MARGIN: f32 = 0.3;

/// They are let go at this distance, which is beyond anything that the search can reach.
const KEEP_MARGIN: f32 = 2.5;

/// Ticks between clear-outs of what is no longer needed.
const SWEEP_TICKS: usize = 64;

/// Marks the id of a plain node that holds a torso. No body's RID has this bit.
const ANCHOR: u64 = 1 << 63;

pub struct Level {
    world: Gd<World3D>,
    search: Search,
    cache: ShapeCache,
    proxies: ProxyRegister,
    mirrors: BTreeMap<Rid, Mirror>,
    /// Nodes that are not rigid bodies and hold a torso.
    anchors: Vec<InstanceId>,
    /// The nodes of bodies that have gone, and when, for the signals that follow.
    departed: Vec<(SceneryId, Option<InstanceId>, usize)>,
    /// Bodies that were found and are not mirrored.
    ignored: Vec<Rid>,
    members: Vec<Gd<Node3D>>,
    members_changed: bool,
    /// The regions that have been asked for in this tick.
    regions: Vec<Bounds>,
    is_refreshed: bool,
    tick: usize,
}

impl Level {
    pub fn new(world: Gd<World3D>) -> Self {
        let (cache, proxies, mirrors, anchors, departed, ignored, members, regions) = Default::default();
        let (search, tick) = (Search::new(), 0);
        Self {
            world,
            search,
            cache,
            proxies,
            mirrors,
            anchors,
            departed,
            ignored,
            members,
            members_changed: false,
            regions,
            is_refreshed: false,
            tick,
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

    pub fn add_proxy(&mut self, proxy: Rid, layer: u32) {
        self.search.exclude(proxy);
        self.proxies.add(proxy, layer);
    }

    pub fn remove_proxy(&mut self, proxy: Rid) {
        self.search.forget(proxy);
        self.proxies.remove(proxy);
    }

    pub fn node_of(&self, id: SceneryId) -> Option<InstanceId> {
        let anchor = || self.anchors.iter().copied().find(|&node| anchor_id(node) == id);
        let departed = || self.departed.iter().find(|gone| gone.0 == id)?.1;
        self.mirrors.get(&Rid::new(id.0)).map_or_else(|| anchor().or_else(departed), |mirror| mirror.node)
    }

    /// The mirrored bodies that are `root` or lie under it.
    pub fn bodies_under(&self, root: &Gd<Node>) -> impl Iterator<Item = SceneryId> {
        let is_under = move |node: Gd<Node>| node == *root || root.is_ancestor_of(&node);
        self.mirrors
            .iter()
            .filter(move |(_, mirror)| mirror.node().is_some_and(is_under))
            .map(|(body, _)| scenery_id(*body))
    }

    /// Brings the sim's gravity and its scenery within `region` up to date, for a step of `dt`.
    pub fn mirror(&mut self, world: &mut World, region: Bounds, dt: f32) {
        self.refresh(world, dt);
        self.regions.push(region.grown(KEEP_MARGIN));
        self.survey(world, region.grown(SEARCH_MARGIN), dt);
    }

    /// Adds what is in `region`, until it is found to be far from every body.
    pub fn survey(&mut self, world: &mut World, region: Bounds, dt: f32) {
        let Some(mut space) = self.world.get_direct_space_state() else { return };
        for (body, node) in self.search.run(&mut space, region, self.tick) {
            self.adopt(body, node, world, dt);
        }
    }

    /// Puts any node into the sim, however far away it is, for as long as something is tied to it.
    pub fn include(&mut self, node: &Gd<Node3D>, world: &mut World, dt: f32) -> Option<SceneryId> {
        self.refresh(world, dt);
        if let Ok(body) = node.clone().try_cast::<RigidBody3D>().map(|node| node.get_rid()) {
            if self.search.exclude(body) {
                self.adopt(body, Some(node.instance_id()), world, dt);
            }
            return Some(scenery_id(body));
        }
        if !self.anchors.contains(&node.instance_id()) {
            world.set_scenery_shapes(anchor_id(node.instance_id()), pose(node.get_global_transform())?, &[]);
            self.anchors.push(node.instance_id());
        }
        Some(anchor_id(node.instance_id()))
    }

    /// After the step: gives Godot's bodies what ours gave their twins, and lets go of what is far away.
    pub fn publish(&mut self, world: &mut World) {
        self.mirrors.values().for_each(|mirror| mirror.react(world));
        let regions = std::mem::take(&mut self.regions);
        self.drop_mirrors_unless(world, |id, _, world, _| {
            world.is_scenery_tied(id) || regions.iter().any(|region| world.is_scenery_near(id, region))
        });
        self.is_refreshed = false;
    }

    /// Updates all that is mirrored already. It does so once in a tick.
    fn refresh(&mut self, world: &mut World, dt: f32) {
        if std::mem::replace(&mut self.is_refreshed, true) {
            return;
        }
        let (server, space) = (PhysicsServer3D::singleton(), self.world.get_space());
        let strength: f32 =
            server.area_get_param(space, AreaParameter::GRAVITY).try_to_relaxed().unwrap_or_default();
        let down: Vector3 =
            server.area_get_param(space, AreaParameter::GRAVITY_VECTOR).try_to().unwrap_or_default();
        world.set_gravity(vec3(down) * strength);

        self.tick += 1;
        let recheck = std::mem::take(&mut self.members_changed) || self.tick.is_multiple_of(SWEEP_TICKS);
        if recheck {
            self.cache.sweep();
            self.departed.retain(|gone| self.tick - gone.2 < SWEEP_TICKS);
            self.proxies
                .forget_unless(|body| self.mirrors.contains_key(&body) || self.ignored.contains(&body));
            self.ignored.drain(..).for_each(|body| self.search.forget(body));
        }
        let members = if recheck { self.members.clone() } else { Vec::new() };
        self.drop_mirrors_unless(world, |_, mirror, world, cache| {
            !stands_for_member(mirror, &members) && mirror.update(space, world, cache, dt).is_some()
        });
        self.mirrors.iter().for_each(|(body, mirror)| self.proxies.spare(*body, mirror.mask));
        self.move_anchors(world, dt);
    }

    fn adopt(&mut self, body: Rid, node: Option<InstanceId>, world: &mut World, dt: f32) {
        let mut mirror = Mirror::new(body, node);
        if !stands_for_member(&mirror, &self.members)
            && mirror.update(self.world.get_space(), world, &mut self.cache, dt).is_some()
        {
            self.proxies.spare(body, mirror.mask);
            self.mirrors.insert(body, mirror);
            return;
        }
        if mirror.node::<Node>().is_some_and(|node| node.is_class("PhysicsBody3D")) {
            self.proxies.spare(body, PhysicsServer3D::singleton().body_get_collision_mask(body));
        }
        self.ignored.push(body);
    }

    fn drop_mirrors_unless(
        &mut self,
        world: &mut World,
        mut stays: impl FnMut(SceneryId, &mut Mirror, &mut World, &mut ShapeCache) -> bool,
    ) {
        self.mirrors.retain(|&body, mirror| {
            let stays = stays(scenery_id(body), mirror, world, &mut self.cache);
            if !stays {
                world.remove_scenery(scenery_id(body));
                self.search.forget(body);
                self.departed.push((scenery_id(body), mirror.node, self.tick));
            }
            stays
        });
    }

    fn move_anchors(&mut self, world: &mut World, dt: f32) {
        self.anchors.retain(|&anchor| {
            let (id, node) = (anchor_id(anchor), Gd::<Node3D>::try_from_instance_id(anchor).ok());
            let place = node
                .filter(|node| node.is_inside_tree() && world.is_scenery_tied(id))
                .and_then(|node| pose(node.get_global_transform()));
            match place {
                Some(place) => world.move_scenery(id, place, dt),
                None => {
                    world.remove_scenery(id);
                    self.departed.push((id, Some(anchor), self.tick));
                }
            }
            place.is_some()
        });
    }
}

fn anchor_id(node: InstanceId) -> SceneryId {
    SceneryId(ANCHOR | node.to_i64() as u64)
}

/// Whether a body is only Godot's stand-in for someone whose parts are simulated: a walking capsule,
/// a physical bone or a hand's collider. It would keep everyone from touching those parts.
fn stands_for_member(mirror: &Mirror, members: &[Gd<Node3D>]) -> bool {
    let Some(node) = mirror.node::<Node>().filter(|_| !members.is_empty()) else { return false };
    let is_walker = node.is_class("CharacterBody3D");
    let is_tracked = |above: Gd<Node>| above.is_class("XRNode3D") || above.is_class("XRCamera3D");
    let is_worn = node.is_class("PhysicalBone3D")
        || std::iter::successors(node.get_parent(), |above| above.get_parent()).any(is_tracked);
    node.is_class("EmbracePart")
        || members.iter().any(|member| {
            let is_beside = || member.get_parent().is_some_and(|parent| parent.is_ancestor_of(&node));
            (is_walker && node.is_ancestor_of(member)) || ((is_walker || is_worn) && is_beside())
        })
}
