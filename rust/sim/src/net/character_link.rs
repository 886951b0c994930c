//! The two ends of a shared character. The authority decides what it does, and each copy follows that through its motors.

use super::character_events::SharedEvent;
use super::character_packet::{self, CharacterPose, Quantised};
use super::foothold::FloorTransfer;
use super::jitter_buffer::{JitterBuffer, Sample};
use super::message::CharacterStatus;
use super::{Address, Fault, Foothold, Message, PropPath, SendClock, Status};
use crate::body::ragdoll::{SharedParts, SharedPose};
use crate::body::saved_state::SavedCarry;
use crate::interact::sharing::{Ongoing, Replica};
use crate::interact::touch::Prop;
use crate::physics::{BodyId, World};
use crate::{Character, Event};

/// A pose that no longer changes is sent this many times more, in case of loss, and then at this interval in seconds.
const REPEATS: u32 = 4;
const RESTING_INTERVAL: f32 = 2.0;

/// A root that moves faster than this, in m/s, has been teleported.
const JUMP_SPEED: f32 = 15.0;

/// A status has at most this many events. The rest wait for the next.
const MAX_EVENTS: usize = 12;

impl Sample for CharacterPose {
    fn has_jumped(&self, later: &Self, seconds: f32) -> bool {
        let travel = self.body.root.translation.distance(later.body.root.translation);
        Foothold::travel(self.foothold, later.foothold).unwrap_or(travel) > JUMP_SPEED * seconds
    }
}

#[derive(Default)]
pub struct CharacterSender {
    clock: SendClock,
    last: Option<Quantised>,
    repeats: u32,
    quiet_for: f32,
    ongoing: Ongoing,
    prop: Option<PropPath>,
}

impl CharacterSender {
    /// The pose and the status that are due after a tick. `prop` is what it holds, and `is_asked` says that a copy wants both.
    pub fn advance(
        &mut self,
        (character, world): (&mut Character, &World),
        prop: Option<PropPath>,
        is_asked: bool,
        address: impl Fn(BodyId) -> Address,
        dt: f32,
    ) -> [Option<Message>; 2] {
        self.repeats *= u32::from(!is_asked);
        self.quiet_for += dt;
        let pose = self.clock.advance(dt).then(|| self.pose(character, world)).flatten();
        let outbox = character.sharing.outbox.get_or_insert_default();
        let mut events: Vec<Event> = outbox.drain(..outbox.len().min(MAX_EVENTS)).collect();
        events.retain(|event| self.ongoing.admit(event));
        if outbox.is_empty() {
            self.ongoing.match_with(character, &mut events);
        }
        let share = |events: Vec<Event>| {
            events.into_iter().filter_map(|event| SharedEvent::new(event, &address)).collect::<Vec<_>>()
        };
        let (events, style) = (share(events), character.hug.as_ref().and_then(|hug| hug.detector.style()));
        let has_changed = !events.is_empty() || prop != self.prop || style != self.ongoing.style;
        (self.prop, self.ongoing.style) = (prop, style);
        let status = (has_changed || is_asked).then(|| CharacterStatus {
            events,
            ongoing: share(self.ongoing.starts()),
            style,
            prop: self.prop.clone().zip(character.toucher.save(character.ragdoll.root())),
        });
        [pose, status.map(|status| Message::status(&self.clock, Status::Character(status)))]
    }

    fn pose(&mut self, character: &Character, world: &World) -> Option<Message> {
        let ragdoll = &character.ragdoll;
        let shared = ragdoll.shared_pose(world);
        let foothold = Foothold::new(world, ragdoll.floor(), shared.root.translation);
        let pose = Quantised::new(&shared, character.mood(), ragdoll.blueprint().height);
        self.repeats = if self.last.replace(pose) == Some(pose) { self.repeats.saturating_add(1) } else { 0 };
        (self.repeats <= REPEATS || self.quiet_for > RESTING_INTERVAL).then(|| {
            self.quiet_for = 0.0;
            Message::Pose(pose.encode(self.clock.now(), self.repeats > 0, foothold))
        })
    }
}

#[derive(Default)]
pub struct CharacterReceiver {
    buffer: JitterBuffer<CharacterPose>,
    transfer: FloorTransfer,
    prop: Option<(PropPath, SavedCarry)>,
}

impl CharacterReceiver {
    pub fn push_pose(&mut self, packet: &[u8], character: &Character) -> Result<(), Fault> {
        let (stamp, pose) = character_packet::decode(packet, character.ragdoll.blueprint().height)?;
        self.buffer.push(stamp, pose);
        Ok(())
    }

    /// Gives whether it holds another prop now, or none.
    pub fn push_status(
        &mut self,
        status: CharacterStatus,
        character: &mut Character,
        body: impl Fn(Address) -> BodyId,
    ) -> bool {
        let resolve = |events: Vec<SharedEvent>| events.into_iter().filter_map(|event| event.resolve(&body));
        let Replica { ongoing, events, .. } = character.replica();
        events.extend(resolve(status.events).filter(|event| ongoing.admit(event)));
        ongoing.adopt(resolve(status.ongoing), events);
        ongoing.style = status.style;
        let is_new = self.prop_path() != status.prop.as_ref().map(|prop| prop.0.as_str());
        self.prop = status.prop;
        is_new
    }

    pub fn prop_path(&self) -> Option<&str> {
        self.prop.as_ref().map(|prop| prop.0.as_str())
    }

    /// Puts the prop of [`Self::prop_path`] into its hands as the authority has it, or else empties them.
    pub fn hold(&self, character: &mut Character, prop: Option<Prop>) {
        let carried = self.prop.as_ref().map(|prop| &prop.1).zip(prop);
        character.toucher.restore(carried, character.ragdoll.root(), &mut Vec::new());
    }

    /// Whether it has yet to hear of the character, or has stopped hearing in the middle of a motion.
    pub fn is_lost(&self) -> bool {
        self.buffer.newest().is_none_or(|newest| !newest.is_resting && self.buffer.is_silent())
    }

    /// Gives the copy its pose for the coming tick.
    pub fn advance(&mut self, character: &mut Character, world: &World, dt: f32) {
        let (is_lost, replica) = (self.is_lost(), character.replica());
        if is_lost {
            replica.ongoing.adopt([], &mut replica.events);
        }
        let Some(span) = self.buffer.advance(dt) else { return };
        let nearest = span.nearest();
        let parts = nearest.body.parts.map(|own| {
            let of = |pose: &CharacterPose| pose.body.parts.unwrap_or(own);
            SharedParts {
                hips: span.position(|pose| of(pose).hips),
                rotations: std::array::from_fn(|part| span.rotation(|pose| of(pose).rotations[part])),
                joints: [0, 1, 2].map(|joint| span.position(|pose| of(pose).joints[joint])),
                ..own
            }
        });
        let root = span.pose(|pose| pose.body.root);
        let to_floor = self.transfer.advance(Some(world), &span, |pose| pose.foothold, root.translation, dt);
        replica.pose = Some(SharedPose { root, parts, ..nearest.body }.moved(to_floor));
        (replica.floor, replica.mood) = (self.transfer.floor, nearest.mood);
        replica.is_lost = is_lost;
    }
}
