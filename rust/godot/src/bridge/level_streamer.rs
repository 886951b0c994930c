//! Chooses which of Godot's bodies the sim sees: those near a simulated body.

use super::attachments::Attachments;
use super::member_index::MemberIndex;
use super::mirror::{MirrorContext, MirroredBody, scenery_id};
use super::proxies::ProxyRegister;
use super::proxy_shapes::ProxyShapes;
use super::search::ColliderSearch;
use super::shapes::ShapeCache;
use crate::convert::{pose, vec3};
use embrace_sim::core::math::{Pose, Vec3};
use embrace_sim::physics::{BodyId, BoundingVolume, Bounds, BoundsExt, MirrorDetail, SceneryId, World};
use embrace_sim::soft::{handle_of, handled};
use godot::classes::physics_server_3d::AreaParameter;
use godot::classes::{Engine, PhysicsBody3D, PhysicsServer3D, RigidBody3D, SceneTree, World3D};
use godot::prelude::*;
use std::collections::BTreeMap;

/// Bodies are looked for this far beyond a simulated one, in metres: two ticks at 13 m/s and 90 Hz.
const SEARCH_MARGIN: f32 = 0.3;

/// And this far beyond a low-LOD one, whose searches are ticks apart: enough for a throw at 20 m/s.
const LOOKOUT_MARGIN: f32 = 1.8;

/// They are let go at this distance, which is beyond anything that the search can reach.
const KEEP_MARGIN: f32 = 3.6;

/// A dynamic body within this distance of an awake one is in play: it may be met by something that is held or pushed.
const PLAY_MARGIN: f32 = 2.5;

/// A body at rest that nothing is about to touch is updated once in this many ticks.
const RESTING_TICKS: usize = 16;

/// Ticks between clear-outs of what is no longer needed.
const SWEEP_TICKS: usize = 64;

pub struct LevelStreamer {
    pub attachments: Attachments,
    pub proxy_shapes: ProxyShapes,
    world: Gd<World3D>,
    space: Rid,
    search: ColliderSearch,
    cache: ShapeCache,
    proxies: ProxyRegister,
    mirrors: BTreeMap<Rid, MirroredBody>,
    /// Nodes that are not rigid bodies and hold a torso.
    anchors: Vec<InstanceId>,
    /// The nodes of bodies that have gone, and when, for the signals that follow.
    departed: Vec<(SceneryId, Option<InstanceId>, usize)>,
    /// Bodies that were found and are not mirrored.
    ignored: Vec<Rid>,
    stand_ins: MemberIndex,
    members_changed: bool,
    /// The regions that have been asked for in this tick, and those of them that want close attention.
    regions: Vec<Bounds>,
    attended: Vec<Bounds>,
    is_refreshed: bool,
    is_paused: bool,
    tick: usize,
}

impl LevelStreamer {
    pub fn new(world: Gd<World3D>) -> Self {
        let (cache, proxies, mirrors, anchors, departed, ignored, stand_ins, regions, attended) =
            Default::default();
        let (search, tick) = (ColliderSearch::new(), 0);
        Self {
            space: world.get_space(),
            world,
            search,
            cache,
            proxies,
            mirrors,
            anchors,
            departed,
            ignored,
            stand_ins,
            members_changed: false,
            regions,
            attended,
            is_refreshed: false,
            is_paused: false,
            attachments: Attachments::default(),
            proxy_shapes: ProxyShapes::default(),
            tick,
        }
    }

    pub fn add_member(&mut self, node: &Gd<Node3D>) {
        self.stand_ins.add_member(&node.clone().upcast());
        self.members_changed = true;
    }

    pub fn remove_member(&mut self, node: InstanceId) {
        self.stand_ins.remove_member(node);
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
        let anchor = || InstanceId::try_from_i64(handled(id)?.0 as i64);
        let departed = || self.departed.iter().find(|gone| gone.0 == id)?.1;
        self.mirrors.get(&Rid::new(id.0)).map_or_else(|| anchor().or_else(departed), |mirror| mirror.node)
    }

    /// What takes a pose near a moving floor from where Godot has it to where the sim still has it.
    pub fn floor_lag(&self, world: &World, near: Bounds) -> Pose {
        let lag = |floor: SceneryId| {
            Some(world.floor_lag(floor, pose(self.mirrors.get(&Rid::new(floor.0))?.place()?)?))
        };
        world.floor_near(near).and_then(lag).unwrap_or(Pose::IDENTITY)
    }

    /// Whether a body only stands in for someone whose parts are simulated.
    pub fn is_stand_in(&self, body: &Gd<Node>) -> bool {
        self.stand_ins.include(body)
    }

    /// The stand-ins that have been met, and are within `reach` of a point.
    pub fn stand_ins_near(&self, point: Vec3, reach: f32) -> Vec<Rid> {
        let is_near = |body: &Gd<PhysicsBody3D>| {
            body.is_inside_tree() && vec3(body.get_global_position()).distance(point) < reach
        };
        self.stand_ins.met().filter(is_near).map(|body| body.get_rid()).collect()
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
    pub fn mirror(&mut self, world: &mut World, region: Bounds, attention: MirrorDetail, dt: f32) {
        self.refresh(world, dt);
        // The region is where the last step left it, and Godot has its floor up to two ticks further on.
        let centre = region.center();
        let region = region.swept(2.0 * (world.floor_motion_near(region) * centre - centre));
        self.regions.push(region.grown(KEEP_MARGIN));
        match attention {
            MirrorDetail::Idle => {}
            MirrorDetail::Lookout => {
                self.find_bodies(world, region.grown(LOOKOUT_MARGIN), dt);
                world.cover_with_patches(region.grown(SEARCH_MARGIN));
            }
            MirrorDetail::Close => {
                let [near, in_play] = [SEARCH_MARGIN, PLAY_MARGIN].map(|margin| region.grown(margin));
                self.attended.push(in_play);
                self.update_mirrors(world, dt, |mirror, world| {
                    let is_in_reach =
                        mirror.bounds.intersects(if mirror.is_dynamic() { &in_play } else { &near });
                    (is_in_reach && !mirror.has_resting_twin(world)).then_some(true)
                });
                self.survey(world, near, dt);
            }
        }
    }

    /// Adds what is in `region`, until it is found to be far from every body.
    pub fn survey(&mut self, world: &mut World, region: Bounds, dt: f32) {
        self.find_bodies(world, region, dt);
        world.cover_with_patches(region);
    }

    fn find_bodies(&mut self, world: &mut World, region: Bounds, dt: f32) {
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
        self.mirrors.values().for_each(|mirror| mirror.react(world, self.is_paused));
        self.name_floors(world);
        let (mut regions, tick) = (std::mem::take(&mut self.regions), self.tick);
        self.drop_mirrors_unless(world, |id, mirror, world, _| {
            mirror.updated != tick
                || regions.iter().any(|region| region.intersects(&mirror.bounds))
                || world.is_scenery_tied(id)
                || world.is_ridden(id)
        });
        regions.clear();
        self.regions = regions;
        self.is_refreshed = false;
        self.proxy_shapes.refine_one();
    }

    /// A floor that has begun to move is known to all peers by its path.
    fn name_floors(&self, world: &mut World) {
        for floor in world.unnamed_floors() {
            let path =
                self.mirrors.get(&Rid::new(floor.0)).and_then(MirroredBody::node).and_then(shared_path);
            path.into_iter().for_each(|path| world.name_floor(floor, &path.to_string()));
        }
    }

    /// Updates all that is mirrored already. It does so once in a tick.
    fn refresh(&mut self, world: &mut World, dt: f32) {
        if std::mem::replace(&mut self.is_refreshed, true) {
            return;
        }
        let (server, space) = (PhysicsServer3D::singleton(), self.space);
        let strength: f32 =
            server.area_get_param(space, AreaParameter::GRAVITY).try_to_relaxed().unwrap_or_default();
        let down: Vector3 =
            server.area_get_param(space, AreaParameter::GRAVITY_VECTOR).try_to().unwrap_or_default();
        world.set_gravity(vec3(down) * strength);

        let tree = Engine::singleton().get_main_loop().and_then(|main| main.try_cast::<SceneTree>().ok());
        self.is_paused = tree.is_some_and(|tree| tree.is_paused());
        self.tick += 1;
        if self.members_changed || self.tick.is_multiple_of(SWEEP_TICKS) {
            self.cache.sweep();
            self.proxy_shapes.sweep();
            self.departed.retain(|gone| self.tick - gone.2 < SWEEP_TICKS);
            self.proxies
                .forget_unless(|body| self.mirrors.contains_key(&body) || self.ignored.contains(&body));
            self.ignored.drain(..).for_each(|body| self.search.forget(body));
        }
        // A body that is given to a hand has just moved.
        let since = if std::mem::take(&mut self.members_changed) { 0 } else { self.tick - 1 };
        if since == 0 || self.tick.is_multiple_of(SWEEP_TICKS) {
            let stand_ins = std::mem::take(&mut self.stand_ins);
            self.drop_mirrors_unless(world, |_, mirror, _, _| {
                mirror.updated < since || !is_stand_in(mirror, &stand_ins)
            });
            self.stand_ins = stand_ins;
        }
        // Those that are in play have to be known before the regions are, so the last tick's stand for them.
        let (mut attended, tick) = (std::mem::take(&mut self.attended), self.tick);
        self.update_mirrors(world, dt, |mirror, world| {
            let is_in_play =
                mirror.is_dynamic() && attended.iter().any(|region| region.intersects(&mirror.bounds));
            let is_due = (tick + mirror.stagger).is_multiple_of(RESTING_TICKS);
            (is_due || (is_in_play && !mirror.has_resting_twin(world)) || !mirror.rests())
                .then_some(is_in_play)
        });
        attended.clear();
        self.attended = attended;
        self.move_anchors(world, dt);
    }

    fn adopt(&mut self, body: Rid, node: Option<InstanceId>, world: &mut World, dt: f32) {
        let mut mirror = MirroredBody::new(body, node);
        let surroundings = MirrorContext {
            space: self.space,
            attachments: &self.attachments,
            is_paused: self.is_paused,
            dt,
        };
        let is_intangible = mirror.node::<Node>().is_some_and(|node| node.has_meta(super::INTANGIBLE_META));
        if is_stand_in(&mirror, &self.stand_ins) {
            self.stand_ins.meet(node);
        } else if !is_intangible && mirror.update(surroundings, world, &mut self.cache, true).is_some() {
            // What turns up beside a rider is taken to be on its floor, until its own moves are known.
            let lag = self.floor_lag(world, mirror.bounds);
            if let Some(place) =
                mirror.place().and_then(pose).filter(|_| lag != Pose::IDENTITY && !mirror.is_dynamic())
            {
                world.place_scenery(scenery_id(body), lag * place);
                world.move_scenery(scenery_id(body), place, dt);
                mirror.expect_motion();
            }
            (mirror.updated, mirror.stagger) = (self.tick, self.mirrors.len());
            self.proxies.spare(body, mirror.mask);
            self.mirrors.insert(body, mirror);
            return;
        }
        if mirror.node::<Node>().is_some_and(|node| node.is_class("PhysicsBody3D")) {
            self.proxies.spare(body, PhysicsServer3D::singleton().body_get_collision_mask(body));
        }
        self.ignored.push(body);
    }

    /// Updates each mirror that has not been in this tick, and for which `is_in_play` has an answer.
    fn update_mirrors(
        &mut self,
        world: &mut World,
        dt: f32,
        is_in_play: impl Fn(&MirroredBody, &World) -> Option<bool>,
    ) {
        let (tick, mut proxies, attachments) =
            (self.tick, std::mem::take(&mut self.proxies), std::mem::take(&mut self.attachments));
        let surroundings =
            MirrorContext { space: self.space, attachments: &attachments, is_paused: self.is_paused, dt };
        self.drop_mirrors_unless(world, |id, mirror, world, cache| {
            let Some(is_in_play) = (mirror.updated != tick).then(|| is_in_play(mirror, world)).flatten()
            else {
                return true;
            };
            mirror.updated = tick;
            mirror
                .update(surroundings, world, cache, is_in_play)
                .inspect(|()| proxies.spare(Rid::new(id.0), mirror.mask))
                .is_some()
        });
        (self.proxies, self.attachments) = (proxies, attachments);
    }

    fn drop_mirrors_unless(
        &mut self,
        world: &mut World,
        mut stays: impl FnMut(SceneryId, &mut MirroredBody, &mut World, &mut ShapeCache) -> bool,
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
                None => world.remove_scenery(id),
            }
            place.is_some()
        });
    }
}

fn anchor_id(node: InstanceId) -> SceneryId {
    handle_of(BodyId(node.to_i64() as u64))
}

fn is_stand_in(mirror: &MirroredBody, stand_ins: &MemberIndex) -> bool {
    mirror.node().is_some_and(|node| stand_ins.include(&node))
}

/// A node's path from the root that its `SceneMultiplayer` shares with other peers.
fn shared_path(node: Gd<Node>) -> Option<NodePath> {
    let api = node
        .is_inside_tree()
        .then(|| node.get_multiplayer())??
        .try_cast::<godot::classes::SceneMultiplayer>();
    let root = api.ok().and_then(|api| node.get_node_or_null(&api.get_root_path()));
    Some(root.map_or_else(|| node.get_path(), |root| root.get_path_to(&node)))
}
