//! Hands an order to the sim, with the level that the planner has to see.

use super::TouchInteraction;
use super::navigation::WalkTarget;
use crate::bridge::prop;
use crate::nodes::{ActiveRagdoll, PhysicsBody, ragdoll_of, zones};
use crate::stage::{PendingSignal, StageMembership, WorldSimulation};
use embrace_sim::core::math::Vec3;
use embrace_sim::interact::touch::{Order, Prop, Refusal, SURVEYED};
use embrace_sim::physics::{BodyId, BoundingVolume, Bounds, BoundsExt};
use embrace_sim::{Part, Side};
use godot::classes::Engine;
use godot::prelude::*;

/// The level is surveyed for no farther than this toward a goal, in metres.
const MAX_SURVEY: f32 = 15.0;

/// Starts an order, or emits its refusal.
pub fn give(
    this: &Gd<TouchInteraction>,
    name: &str,
    order: Result<Order, Refusal>,
    target: Option<Gd<Node>>,
) -> bool {
    let started = order.and_then(|order| {
        with_sim(this, order, target, |stage, id, order, target| stage.sim.start(id, order, target))
    });
    started.map_err(|refusal| PendingSignal::refused(this.instance_id(), name, &refusal).emit()).is_ok()
}

/// Likewise for a walk to a node.
pub fn give_walk(
    mut this: Gd<TouchInteraction>,
    name: &str,
    order: fn(Vec3) -> Order<'static>,
    target: Option<Gd<Node>>,
) -> bool {
    let walk_target = target.clone().and_then(|target| target.try_cast::<Node3D>().ok()).map(WalkTarget::new);
    let point = walk_target.as_ref().and_then(WalkTarget::position);
    let earlier = std::mem::replace(&mut this.bind_mut().walk_target, walk_target);
    let has_begun = give(&this, name, point.map(order).ok_or(Refusal::BadTarget), target);
    if !has_begun && this.is_instance_valid() {
        this.bind_mut().walk_target = earlier.map(WalkTarget::without_path);
    }
    has_begun
}

pub fn check(this: &Gd<TouchInteraction>, order: Order, target: Option<Gd<Node>>) -> Result<(), Refusal> {
    with_sim(this, order, target, |stage, id, order, target| stage.sim.check(id, order, target))
}

/// Likewise for an order that goes for a prop.
pub fn fetch(
    mut this: Gd<TouchInteraction>,
    name: &str,
    order: fn(Prop) -> Order<'static>,
    prop_or_name: &Variant,
) -> bool {
    // Only `take` is meant for what another character has.
    let found = find_prop(&this, prop_or_name).and_then(|found| {
        let is_anothers = name != "take" && prop::is_held(&found.0) && this.bind().held.is_none();
        if is_anothers { Err(Refusal::BadProp) } else { Ok(found) }
    });
    let node = found.as_ref().ok().map(|found| found.0.clone());
    let has_begun = give(&this, name, found.map(|found| order(found.1)), None);
    if has_begun {
        this.bind_mut().wanted = node;
    }
    has_begun
}

pub fn hold(mut this: Gd<TouchInteraction>, prop_or_name: &Variant) -> bool {
    let held = find_prop(&this, prop_or_name).and_then(|(node, prop)| {
        let mut ragdoll =
            ragdoll_of::<TouchInteraction>(&this.clone().upcast::<Node>()).map_err(|_| Refusal::NoBody)?;
        let mut ragdoll = ragdoll.bind_mut();
        let membership = ragdoll.join().ok_or(Refusal::NoBody)?;
        membership.stage_mut().sim.hold(membership.id, prop).map(|()| node)
    });
    match &held {
        Ok(node) => this.bind_mut().restore_held(Some(node.clone())),
        Err(refusal) => PendingSignal::refused(this.instance_id(), "hold", refusal).emit(),
    }
    held.is_ok()
}

fn find_prop(this: &Gd<TouchInteraction>, prop_or_name: &Variant) -> Result<(Gd<Node3D>, Prop), Refusal> {
    let own: Gd<Node3D> =
        Some(this.clone().upcast::<Node3D>()).filter(|own| own.is_inside_tree()).ok_or(Refusal::NoBody)?;
    let node = match prop_or_name.get_type() {
        VariantType::STRING | VariantType::STRING_NAME => {
            prop::find(&prop_or_name.stringify().to_string(), &own)?
        }
        _ => prop_or_name.try_to::<Gd<Node3D>>().map_err(|_| Refusal::BadProp)?,
    };
    let is_free = !node.is_ancestor_of(&own) && node != own;
    prop::describe(&node).filter(|_| is_free).map(|prop| (node, prop)).ok_or(Refusal::BadProp)
}

fn with_sim(
    this: &Gd<TouchInteraction>,
    mut order: Order,
    target: Option<Gd<Node>>,
    act: impl FnOnce(&mut WorldSimulation, BodyId, Order, Option<BodyId>) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let target = target.and_then(|target| join(target, &order));
    let mut ragdoll =
        ragdoll_of::<TouchInteraction>(&this.clone().upcast::<Node>()).map_err(|_| Refusal::NoBody)?;
    let guidance = ragdoll.bind().read(|own, _| own.toucher.guidance.clone()).unwrap_or_default();
    let guidance = this.clone().bind_mut().guide(guidance, 0.0);
    let (debug, mut ragdoll) = (this.bind().debug_switches(), ragdoll.bind_mut());
    let membership = ragdoll.join().ok_or(Refusal::NoBody)?;
    let stage = &mut *membership.stage_mut();
    let character = stage.sim.character_mut(membership.id).ok_or(Refusal::NoBody)?;
    (character.toucher.debug, character.toucher.guidance) = (debug, guidance);
    let WorldSimulation { sim, level, .. } = stage;
    let here = sim
        .character(membership.id)
        .ok_or(Refusal::NoBody)?
        .ragdoll
        .part_pose(&sim.world, Part::Hips)
        .translation;
    let lag = level.floor_lag(&sim.world, Bounds::around(here, 0.0));
    match &mut order {
        Order::MoveTo(point) | Order::Follow(point) => *point = lag * *point,
        Order::PickUp(Prop { pose, .. }) | Order::Take(Prop { pose, .. }) | Order::PutDown(Some(pose)) => {
            *pose = lag * *pose
        }
        Order::Touch { .. } | Order::PutDown(None) | Order::Give | Order::TakeHand => {}
    }
    let goal = match &order {
        Order::MoveTo(point) | Order::Follow(point) => *point,
        Order::PickUp(Prop { pose, .. }) | Order::Take(Prop { pose, .. }) | Order::PutDown(Some(pose)) => {
            pose.translation
        }
        Order::Touch { .. } | Order::PutDown(None) | Order::Give | Order::TakeHand => here,
    };
    if Engine::singleton().is_in_physics_frame() || !crate::settings::is_physics_threaded() {
        let region = Bounds::around(here, SURVEYED)
            .merged(&Bounds::around(here.move_towards(goal, MAX_SURVEY), SURVEYED / 2.0));
        level.survey(&mut sim.world, region, 1.0 / Engine::singleton().get_physics_ticks_per_second() as f32);
    }
    act(stage, membership.id, order, target)
}

/// The body of a node, which joins the simulation now if it has not had its first tick.
fn join(node: Gd<Node>, order: &Order) -> Option<BodyId> {
    let inspect = |membership: &StageMembership| {
        warn_of_bare_zones(membership, order);
        membership.id
    };
    match node.try_cast::<ActiveRagdoll>() {
        Ok(mut ragdoll) => {
            ragdoll.bind().refresh_zones();
            ragdoll.bind_mut().join().map(inspect)
        }
        Err(node) => node.try_cast::<PhysicsBody>().ok()?.bind_mut().join().map(inspect),
    }
}

fn warn_of_bare_zones(membership: &StageMembership, order: &Order) -> Option<()> {
    let Order::Touch { name, .. } = order else { return None };
    let content = membership.stage().sim.content.clone();
    let (body, own) = membership.stage().sim.character(membership.id).and_then(|character| {
        Some((character.ragdoll.blueprint().surface.clone()?, character.ragdoll.zones.clone()))
    })?;
    for contact in &content.touches.get(name)?.contacts {
        let zone = own.get(&contact.zone).or(content.zones.get(&contact.zone));
        if zone.is_some_and(|zone| body.lacks_skin_for(zone, Side::Left)) {
            zones::warn_of_bare_bone(membership, &contact.zone);
        }
    }
    Some(())
}
