//! The characters of one world, in the order in which they were added.

use crate::Character;
use crate::body::ragdoll::Ragdoll;
use crate::physics::BodyId;
use crate::soft::RagdollStore;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

#[derive(Default)]
pub(super) struct Characters {
    all: Vec<Character>,
    indices: BTreeMap<BodyId, usize>,
}

impl Characters {
    pub fn add(&mut self, character: Character) {
        self.indices.insert(character.ragdoll.id(), self.all.len());
        self.all.push(character);
    }

    pub fn remove(&mut self, id: BodyId) -> Option<Character> {
        let index = self.indices.remove(&id)?;
        self.indices.values_mut().filter(|later| **later > index).for_each(|later| *later -= 1);
        Some(self.all.remove(index))
    }

    pub fn find(&self, id: BodyId) -> Option<&Character> {
        self.all.get(*self.indices.get(&id)?)
    }

    pub fn find_mut(&mut self, id: BodyId) -> Option<&mut Character> {
        self.all.get_mut(*self.indices.get(&id)?)
    }
}

impl Deref for Characters {
    type Target = [Character];

    fn deref(&self) -> &[Character] {
        &self.all
    }
}

impl DerefMut for Characters {
    fn deref_mut(&mut self) -> &mut [Character] {
        &mut self.all
    }
}

impl RagdollStore for Characters {
    fn get(&self, id: BodyId) -> Option<&Ragdoll> {
        self.find(id).map(|character| &character.ragdoll)
    }

    fn get_mut(&mut self, id: BodyId) -> Option<&mut Ragdoll> {
        self.find_mut(id).map(|character| &mut character.ragdoll)
    }

    fn nth(&self, index: usize) -> Option<&Ragdoll> {
        self.all.get(index).map(|character| &character.ragdoll)
    }
}
