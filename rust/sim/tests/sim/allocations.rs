//! Counts what a tick allocates. Each test's thread has its own count.

use crate::support::{DT, person};
use embrace_sim::authoring::Scene;
use embrace_sim::body::player::{HandInput, Trackers};
use embrace_sim::body::ragdoll::Blueprint;
use embrace_sim::core::math::{Pose, Quat, Similarity, Vec3};
use embrace_sim::interact::hug::HugParticipant;
use embrace_sim::physics::BodyId;
use embrace_sim::{Part, Side, TickPhase};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Arc;

const PLAYER: BodyId = BodyId(100);

thread_local! {
    static COUNT: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call is passed on to the system's allocator as it is. `realloc` is built on these two.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The allocations of 200 ticks and their drawing, apart from Rapier's own, after some ticks that fill the buffers.
fn allocations(scene: &mut Scene, mut before_tick: impl FnMut(&mut Scene, f32)) -> usize {
    let (mut edits, mut total) = (Vec::with_capacity(64), 0);
    for tick in 0..700 {
        before_tick(scene, tick as f32 * DT);
        let (start, mut in_rapier) = (COUNT.get(), 0);
        scene.sim.step_observed(DT, |stage| match stage {
            TickPhase::Drive => in_rapier = COUNT.get(),
            TickPhase::Solve => in_rapier = COUNT.get() - in_rapier,
            TickPhase::Sense | TickPhase::Soft => {}
        });
        scene.sim.drain_events().for_each(drop);
        for index in 0..scene.actors.len() {
            scene.ragdoll_mut(BodyId(index as u64)).write_back(0.5, &mut edits);
        }
        total += if tick < 500 { 0 } else { COUNT.get() - start - in_rapier };
    }
    total
}

fn people(count: usize) -> Scene {
    let blueprint =
        Arc::new(Blueprint::new(person(), Arc::default(), 1.0, 70.0, &Default::default()).unwrap());
    let mut scene = Scene::with_floor();
    scene.sim.content = Arc::new(crate::content::shipped());
    for index in 0..count {
        let root = Similarity::new(Vec3::X * 4.0 * index as f32, Quat::IDENTITY, 1.0);
        let id = scene.add(&blueprint, blueprint.skeleton.rest_pose(root), None);
        let character = scene.sim.character_mut(id).unwrap();
        (character.hug, character.toucher.is_attended) = (Some(HugParticipant::default()), true);
        character.face_mut();
    }
    scene
}

/// A player whose hands go round the first character within two seconds.
fn hugger(time: f32) -> Trackers {
    let closing = (time / 2.0).min(1.0) * 2.4;
    let hand = |side: Side| {
        let reach = 0.45 - 0.13 * closing;
        let place =
            Vec3::new(-side.sign() * reach * (0.4 + closing).sin(), 1.15, reach * (0.4 + closing).cos());
        Some(HandInput::from_controller(Pose::from_translation(place), 0.0, 0.0))
    };
    let head = Pose::from_translation(Vec3::new(0.1, 1.6, 0.6 - 0.15 * closing));
    Trackers { head: Some(head), hands: Side::BOTH.map(hand), ..Trackers::default() }
}

#[test]
fn pushed_and_low_lod_characters_allocate_nothing() {
    let mut scene = people(3);
    let push = |scene: &mut Scene, time: f32| {
        scene.ragdoll_mut(BodyId(0)).apply_force(Part::Chest, Vec3::Z * 15.0 * time.cos())
    };
    assert_eq!(allocations(&mut scene, push), 0);
    assert_eq!([0, 1, 2].map(|id| scene.ragdoll(BodyId(id)).is_low_lod()), [false, true, true]);
}

#[test]
fn a_hug_allocates_nothing() {
    let mut scene = people(1);
    scene.sim.add_player(PLAYER, hugger(0.0));
    let hug = |scene: &mut Scene, time: f32| scene.sim.player_mut(PLAYER).unwrap().trackers = hugger(time);
    let count = allocations(&mut scene, hug);
    let character = scene.sim.character(BodyId(0)).unwrap();
    assert_eq!(character.toucher.current(), Some(("hug", Some(PLAYER))));
    assert_eq!(count, 0);
}

#[test]
fn a_cloth_and_a_rope_on_a_character_allocate_nothing() {
    use embrace_sim::physics::Owner;
    use embrace_sim::soft::{Mount, cloth, rope};
    let mut scene = people(1);
    let on = |part, z| Mount {
        on: Some(Owner::Part(BodyId(0), part)),
        local: glam::Affine3A::from_translation(Vec3::new(0.0, 0.1, z)),
    };
    let pattern = cloth::Pattern::new(&crate::cloth::sheet(12), crate::cloth::CUT).unwrap();
    let mut cape = cloth::Cloth::new(BodyId(7), Arc::new(pattern));
    cape.mount(0, on(Part::Chest, -0.15));
    (cape.settings.self_collision, cape.settings.soft.wind) = (true, Vec3::Z);
    let mut strap = rope::Rope::new(BodyId(8), rope::RestShape::Straight { length: 1.0 }, 16);
    (strap.root, strap.end) = (on(Part::Chest, 0.15), Some(on(Part::Hips, 0.15)));
    scene.sim.add_cloth(cape);
    scene.sim.add_rope(strap);
    assert_eq!(allocations(&mut scene, |_, _| {}), 0);
    assert!(scene.sim.cloth(BodyId(7)).unwrap().revision() > 600);
}
