//! One simulation for each `World3D`, made on first use and dropped with its last body.

pub mod monitors;
mod outbox;
mod registry;
mod signals;
mod tick;

use crate::bridge::{LevelStreamer, OwnerKind, background};
use embrace_sim::core::math::Vec3;
use embrace_sim::physics::{BodyId, Bounds, MirrorDetail, Owner};
use embrace_sim::{Character, Event, Simulation};
use godot::classes::World3D;
use godot::prelude::*;
pub use outbox::post;
pub use registry::{GatherOrder, Member, on_notification, registry_revision};
pub use signals::PendingSignal;
use std::cell::{Ref, RefCell, RefMut};
use std::rc::{Rc, Weak};

thread_local! {
    static STAGES: RefCell<Vec<(InstanceId, Weak<RefCell<WorldSimulation>>)>> = const { RefCell::new(Vec::new()) };
}

/// No user code may run while a stage is borrowed, since it could call any node.
pub struct WorldSimulation {
    pub sim: Simulation,
    pub level: LevelStreamer,
    /// The length of the coming tick, once a member that is not paused has asked for it.
    due: Option<f32>,
    /// Scratch space.
    regions: Vec<(Bounds, MirrorDetail)>,
}

/// The list is not borrowed between two of them.
fn stages() -> impl Iterator<Item = Rc<RefCell<WorldSimulation>>> {
    STAGES.with_borrow_mut(|stages| stages.retain(|(_, stage)| stage.strong_count() > 0));
    (0..).map_while(|index| STAGES.with_borrow(|stages| Some(stages.get(index)?.1.upgrade()))).flatten()
}

pub fn existing_stage(world: &Gd<World3D>) -> Option<Rc<RefCell<WorldSimulation>>> {
    let id = world.instance_id();
    STAGES
        .with_borrow(|stages| stages.iter().filter(|entry| entry.0 == id).find_map(|entry| entry.1.upgrade()))
}

fn stage_of(world: Gd<World3D>) -> Rc<RefCell<WorldSimulation>> {
    let id = world.instance_id();
    existing_stage(&world).unwrap_or_else(|| {
        let mut sim = Simulation::default();
        let [substeps, iterations] = crate::settings::solver();
        sim.world.set_solver(substeps, iterations);
        sim.content = crate::content::load();
        let stage = Rc::new(RefCell::new(WorldSimulation {
            sim,
            level: LevelStreamer::new(world),
            due: None,
            regions: Vec::new(),
        }));
        STAGES.with_borrow_mut(|stages| stages.push((id, Rc::downgrade(&stage))));
        stage
    })
}

/// Lets go of every value of Godot's that a thread-local holds.
pub fn shut_down() {
    registry::shut_down();
    outbox::shut_down();
    background::finish_all();
}

/// Gives every stage the content as it is now.
pub fn reload_content() {
    let content = crate::content::load();
    stages().for_each(|stage| stage.borrow_mut().sim.content = content.clone());
}

pub fn body_id(node: InstanceId) -> BodyId {
    BodyId(node.to_i64() as u64)
}

/// The node of a part's body or of a piece of scenery, if it has one.
pub fn owner_node(owner: Owner, level: &LevelStreamer) -> Option<InstanceId> {
    match owner {
        Owner::Part(id, _) => body_node(id).map(|node| node.instance_id()),
        Owner::Scenery(id) => level.node_of(id),
    }
}

/// The node of a body, if that has not been freed.
pub fn body_node(id: BodyId) -> Option<Gd<Node3D>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id.0 as i64)?).ok()
}

/// A node's place on its stage. Dropping it takes the node's body out of the simulation.
pub struct StageMembership {
    pub id: BodyId,
    stage: Rc<RefCell<WorldSimulation>>,
}

impl StageMembership {
    /// `None` for a node that is in no world.
    pub fn new(node: &Gd<Node3D>) -> Option<Self> {
        Self::bodiless(node).inspect(|membership| membership.stage_mut().level.add_member(node))
    }

    /// For a node that has been moved in the tree.
    pub fn rejoin(&self, node: &Gd<Node3D>) {
        self.stage_mut().level.add_member(node);
    }

    /// Like `new`, for cloth or a rope, which no body of Godot's is a stand-in for.
    pub fn bodiless(node: &Gd<Node3D>) -> Option<Self> {
        Some(Self { id: body_id(node.instance_id()), stage: stage_of(node.get_world_3d()?) })
    }

    pub fn stage(&self) -> Ref<'_, WorldSimulation> {
        self.stage.borrow()
    }

    pub fn stage_mut(&self) -> RefMut<'_, WorldSimulation> {
        self.stage.borrow_mut()
    }

    pub fn handle(&self) -> BodyHandle {
        BodyHandle { id: self.id, stage: Rc::downgrade(&self.stage) }
    }

    /// Signals the end of all that its body has begun. A fall only ends if the body `is_leaving`.
    pub fn close_events(&self, is_leaving: bool) {
        let events = self.stage_mut().sim.close_events(self.id, is_leaving);
        signals::post_events(self.id, events, None, &self.stage());
    }

    /// Has the stage stepped at the end of this physics tick.
    pub fn request_step(&self, dt: f32) {
        self.stage_mut().due = Some(dt);
    }
}

impl Drop for StageMembership {
    fn drop(&mut self) {
        let mut stage = self.stage_mut();
        stage.sim.remove(self.id);
        stage.level.attachments.remove(self.id);
        stage.level.remove_member(InstanceId::from_i64(self.id.0 as i64));
    }
}

/// A way to a body for those who do not own it. Binding its node instead costs two system calls.
#[derive(Clone)]
pub struct BodyHandle {
    id: BodyId,
    stage: Weak<RefCell<WorldSimulation>>,
}

impl BodyHandle {
    /// `None` once the character has left.
    pub fn edit<T>(&self, edit: impl FnOnce(&mut Character) -> T) -> Option<T> {
        self.stage.upgrade()?.borrow_mut().sim.character_mut(self.id).map(edit)
    }

    /// `None` once the body, which may be a player's, has left.
    pub fn with_sim<T>(&self, act: impl FnOnce(&mut Simulation, BodyId) -> T) -> Option<T> {
        let stage = self.stage.upgrade()?;
        let sim = &mut stage.borrow_mut().sim;
        (sim.player(self.id).is_some() || sim.character(self.id).is_some()).then(|| act(sim, self.id))
    }

    /// Has `close` end what one of the body's behaviours has begun, and has that behaviour's node signal it.
    pub fn close_events(
        &self,
        emitter: InstanceId,
        close: impl FnOnce(&mut Simulation, BodyId, &mut Vec<Event>),
    ) {
        let mut events = Vec::new();
        self.with_sim(|sim, id| close(sim, id, &mut events));
        self.stage
            .upgrade()
            .inspect(|stage| signals::post_events(self.id, events, Some(emitter), &stage.borrow()));
    }

    /// Those of another body in the character's world.
    pub fn eyes_of(&self, body: BodyId) -> Option<Vec3> {
        self.stage.upgrade()?.borrow().sim.eyes(body)
    }

    /// Says which node the character holds.
    pub fn set_held(&self, prop: Option<InstanceId>) {
        self.stage
            .upgrade()
            .inspect(|stage| stage.borrow_mut().level.attachments.set(self.id, OwnerKind::Carried, prop));
    }

    fn is_low_lod(&self) -> bool {
        self.edit(|character| character.ragdoll.is_low_lod()) == Some(true)
    }

    /// Whether the character is at low LOD through the coming tick.
    fn skips_tick(&self) -> bool {
        self.edit(|character| character.ragdoll.is_look_due()) == Some(false)
    }

    fn request_step(&self, dt: f32) {
        self.stage.upgrade().inspect(|stage| stage.borrow_mut().due = Some(dt));
    }
}
