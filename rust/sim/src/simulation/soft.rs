//! The cloths and ropes of a simulation.

use super::{MirrorDetail, Simulation};
use crate::physics::{BodyId, Bounds};
use crate::soft::SoftContext;
use crate::soft::cloth::Cloth;
use crate::soft::rope::Rope;

#[derive(Default)]
pub(super) struct SoftBodies {
    cloths: Vec<Cloth>,
    ropes: Vec<Rope>,
}

impl SoftBodies {
    pub fn is_empty(&self) -> bool {
        self.cloths.is_empty() && self.ropes.is_empty()
    }

    pub fn bounds(&self) -> impl Iterator<Item = (Bounds, MirrorDetail)> {
        self.cloths.iter().filter_map(Cloth::region).chain(self.ropes.iter().filter_map(Rope::region))
    }
}

impl Simulation {
    /// Adds it, in place of anything that has its id.
    pub fn add_cloth(&mut self, cloth: Cloth) {
        self.remove(cloth.id());
        self.soft.cloths.push(cloth);
    }

    /// Likewise, and it goes on from where the cloth of that id is. That must be of the same mesh.
    pub fn replace_cloth(&mut self, mut cloth: Cloth) {
        let id = cloth.id();
        self.soft
            .cloths
            .extract_if(.., |earlier| earlier.id() == id)
            .for_each(|earlier| cloth.continue_from(earlier));
        self.soft.cloths.push(cloth);
    }

    /// Adds it, in place of anything that has its id.
    pub fn add_rope(&mut self, rope: Rope) {
        self.remove(rope.id());
        self.soft.ropes.push(rope);
    }

    pub fn cloth(&self, id: BodyId) -> Option<&Cloth> {
        self.soft.cloths.iter().find(|cloth| cloth.id() == id)
    }

    pub fn cloth_mut(&mut self, id: BodyId) -> Option<&mut Cloth> {
        self.soft.cloths.iter_mut().find(|cloth| cloth.id() == id)
    }

    pub fn rope(&self, id: BodyId) -> Option<&Rope> {
        self.soft.ropes.iter().find(|rope| rope.id() == id)
    }

    pub fn rope_mut(&mut self, id: BodyId) -> Option<&mut Rope> {
        self.soft.ropes.iter_mut().find(|rope| rope.id() == id)
    }

    fn cast(&mut self) -> (&mut SoftBodies, SoftContext<'_>) {
        let Self { soft, world, players, characters, .. } = self;
        (soft, SoftContext { world, players, ragdolls: characters })
    }

    pub(super) fn remove_soft(&mut self, id: BodyId) {
        let (things, mut cast) = self.cast();
        things.cloths.extract_if(.., |cloth| cloth.id() == id).for_each(|mut cloth| cloth.let_go(&mut cast));
        things.ropes.extract_if(.., |rope| rope.id() == id).for_each(|mut rope| rope.let_go(&mut cast));
    }

    /// Keeps the parts up to date of each character that wears something, and wakes those that may be pulled.
    pub(super) fn wake_tied(&mut self) {
        let (things, mut cast) = self.cast();
        for (id, is_held) in things.cloths.iter().flat_map(Cloth::bodies) {
            cast.act_on_ragdoll(
                id,
                |ragdoll, world| if is_held { ragdoll.wake(world) } else { ragdoll.follow() },
            );
        }
        for (id, is_tied) in things.ropes.iter().flat_map(Rope::bodies) {
            cast.act_on_ragdoll(id, |ragdoll, world| {
                ragdoll.watch();
                if is_tied {
                    ragdoll.wake(world);
                }
            });
        }
    }

    pub(super) fn tie_soft(&mut self, dt: f32) {
        let (things, mut cast) = self.cast();
        things.cloths.iter_mut().for_each(|cloth| cloth.tie(&mut cast, dt));
        things.ropes.iter_mut().for_each(|rope| rope.tie(&mut cast, dt));
    }

    pub(super) fn step_soft(&mut self, dt: f32) {
        let (things, mut cast) = self.cast();
        things.cloths.iter_mut().for_each(|cloth| cloth.step(&mut cast, dt));
        things.ropes.iter_mut().for_each(|rope| rope.step(&mut cast, dt));
    }
}
