//! Who owns each collider, and which pairs collide.

use super::separating_axes::SeparatingAxes;
use super::{ForceCap, PREDICTION_DISTANCE, PosedShape};
use crate::{Part, PartSet};
use rapier3d::prelude::*;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// The host's name for a player or a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub u64);

/// The host's name for one of its own colliding objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SceneryId(pub u64);

/// What a collider belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Owner {
    Part(BodyId, Part),
    Scenery(SceneryId),
}

impl Owner {
    /// The part, if this is one of body `id`.
    pub fn part_of(self, id: BodyId) -> Option<Part> {
        match self {
            Owner::Part(body, part) if body == id => Some(part),
            _ => None,
        }
    }

    pub fn body(self) -> Option<BodyId> {
        match self {
            Owner::Part(body, _) => Some(body),
            Owner::Scenery(_) => None,
        }
    }

    pub(crate) fn of(collider: &Collider) -> Self {
        Tag::unpack(collider.user_data).owner
    }
}

/// Godot's collision layers. Contact is mutual, so two things collide if either sees the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers {
    pub layer: u32,
    pub mask: u32,
}

impl Default for Layers {
    fn default() -> Self {
        Self { layer: 1, mask: 1 }
    }
}

impl Layers {
    pub(crate) fn groups(self) -> InteractionGroups {
        InteractionGroups::new(
            Group::from_bits_retain(self.layer),
            Group::from_bits_retain(self.mask),
            InteractionTestMode::Or,
        )
    }
}

/// What a collider's `user_data` holds.
#[derive(Clone, Copy)]
pub(super) struct Tag {
    pub owner: Owner,
    pub collides_with: PartSet,
    pub is_sensor: bool,
}

impl Tag {
    const NO_PART: u8 = u8::MAX;

    pub fn pack(self) -> u128 {
        let (id, part) = match self.owner {
            Owner::Part(id, part) => (id.0, part as u8),
            Owner::Scenery(id) => (id.0, Self::NO_PART),
        };
        u128::from(id)
            | u128::from(part) << 64
            | u128::from(self.collides_with.0) << 72
            | u128::from(self.is_sensor) << 88
    }

    pub fn unpack(bits: u128) -> Self {
        let owner = match Part::ALL.get((bits >> 64) as u8 as usize) {
            Some(&part) => Owner::Part(BodyId(bits as u64), part),
            None => Owner::Scenery(SceneryId(bits as u64)),
        };
        Self { owner, collides_with: PartSet((bits >> 72) as u16), is_sensor: bits >> 88 != 0 }
    }
}

/// A pair that ignore each other until they are more than a margin apart.
struct IgnoredPair {
    pair: [ColliderHandle; 2],
    margin: f32,
    /// It has been asked for since the last step.
    is_renewed: bool,
}

/// The same for both orders of a pair.
fn sort_key(pair: [ColliderHandle; 2]) -> [(u32, u32); 2] {
    let [a, b] = pair.map(ColliderHandle::into_raw_parts);
    [a.min(b), a.max(b)]
}

#[derive(Default)]
pub(super) struct Filter {
    /// Sorted, since every pair of the narrow phase is looked up in it.
    passing: Vec<IgnoredPair>,
    /// Rapier only lends the filter to its narrow phase.
    pub separating_axes: Mutex<SeparatingAxes>,
    /// Scenery that is attached to a body or to what that holds, and so never meets either.
    pub worn: BTreeMap<SceneryId, BodyId>,
    pub held: Vec<(SceneryId, BodyId)>,
    /// Colliders that friction holds to a velocity of their own, and to a spin about the vertical.
    pub skates: Vec<(ColliderHandle, (Vector, f32))>,
    /// Pairs that only meet once they overlap by this much.
    pub penetrations: Vec<([ColliderHandle; 2], f32)>,
    pub force_caps: Vec<ForceCap>,
}

impl Filter {
    pub fn pass(&mut self, pair: [ColliderHandle; 2], margin: f32) {
        match self.find_passing(pair) {
            Ok(index) => self.passing[index].is_renewed = true,
            Err(index) => self.passing.insert(index, IgnoredPair { pair, margin, is_renewed: true }),
        }
    }

    fn find_passing(&self, pair: [ColliderHandle; 2]) -> Result<usize, usize> {
        self.passing.binary_search_by_key(&sort_key(pair), |passing| sort_key(passing.pair))
    }

    pub fn pass_if_overlapping(
        &mut self,
        physics: &PhysicsWorld,
        own: ColliderHandle,
        others: impl Iterator<Item = ColliderHandle>,
    ) {
        for other in others.filter(|&other| are_within(physics, [own, other], 0.0)) {
            self.pass([own, other], 0.0);
        }
    }

    pub fn forget_separated(&mut self, physics: &PhysicsWorld) {
        self.passing.retain_mut(|passing| {
            std::mem::take(&mut passing.is_renewed) || are_within(physics, passing.pair, passing.margin)
        });
    }

    pub fn wearer(&self, owner: Owner) -> Option<BodyId> {
        let Owner::Scenery(id) = owner else { return None };
        self.worn.get(&id).copied()
    }

    /// Whether `piece` is worn by the body that `other` is a part of, or is held by.
    pub fn is_worn_by(&self, piece: Owner, other: Owner) -> bool {
        self.wearer(piece).is_some_and(|wearer| match other {
            Owner::Part(id, _) => id == wearer,
            Owner::Scenery(prop) => self.held.contains(&(prop, wearer)),
        })
    }

    pub fn allowed_penetration(&self, [a, b]: [ColliderHandle; 2]) -> f32 {
        let own = self.penetrations.iter().filter(|(pair, _)| *pair == [a, b] || *pair == [b, a]);
        own.map(|&(_, depth)| depth).reduce(f32::max).unwrap_or(0.0)
    }

    pub fn skating_velocity(&self, collider: ColliderHandle) -> Option<(Vector, f32)> {
        self.skates.iter().find(|skate| skate.0 == collider).map(|skate| skate.1)
    }

    pub fn is_passing(&self, a: ColliderHandle, b: ColliderHandle) -> bool {
        self.find_passing([a, b]).is_ok()
    }
}

fn are_within(physics: &PhysicsWorld, pair: [ColliderHandle; 2], margin: f32) -> bool {
    match pair.map(|handle| physics.colliders.get(handle)) {
        [Some(a), Some(b)] => solid_of(physics, a).is_within(margin, &solid_of(physics, b)),
        _ => false,
    }
}

/// A collider where its body is now. Its own position lags a teleport until the next step.
pub(super) fn solid_of<'a>(physics: &PhysicsWorld, collider: &'a Collider) -> PosedShape<'a> {
    let pose = match (collider.parent(), collider.position_wrt_parent()) {
        (Some(body), Some(offset)) => *physics.bodies[body].position() * *offset,
        _ => *collider.position(),
    };
    PosedShape { pose, shape: collider.shared_shape() }
}

impl PhysicsHooks for Filter {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2].map(|c| Tag::unpack(pair.colliders[c].user_data));
        let collides = match (a.owner, b.owner) {
            (Owner::Part(one, _), Owner::Part(other, part)) if one == other => a.collides_with.contains(part),
            (one, other) => !self.is_worn_by(one, other) && !self.is_worn_by(other, one),
        };
        let are_parts_apart = || {
            let handles = [pair.collider1, pair.collider2];
            let colliders = handles.map(|handle| &pair.colliders[handle]);
            let distance = PREDICTION_DISTANCE + colliders[0].contact_skin() + colliders[1].contact_skin();
            a.owner.body().and(b.owner.body()).is_some()
                && self
                    .separating_axes
                    .lock()
                    .is_ok_and(|mut axes| axes.are_apart(handles, colliders, distance))
        };
        (collides && !self.is_passing(pair.collider1, pair.collider2) && !are_parts_apart())
            .then(|| if a.is_sensor || b.is_sensor { SolverFlags::empty() } else { SolverFlags::default() })
    }
}
