//! Things that hold the player by the torso.

use crate::body::BodyEvent;
use crate::core::math::Vec3;
use crate::physics::drive::{Spring, Tether};
use crate::physics::{Owner, PartHandle, World};
use rapier3d::prelude::RigidBodyHandle;

/// All holds together pull with at most this share of the torso's own cap, so the player always wins.
const FORCE_SHARE: f32 = 0.6;

const SPRING: Spring = Spring { stiffness: 2000.0, damping: 60.0 };

/// The tension at which a pull is a tug, and the lower one under which it has eased, in newtons.
const TUG_FORCE: f32 = 20.0;
const EASED_FORCE: f32 = 8.0;

/// The shortest that a hold is, in metres. A rope of no length has no direction to pull in.
const MIN_LENGTH: f32 = 0.02;

/// A rope from the torso to its holder.
struct TorsoTether {
    by: Owner,
    tether: Tether,
    anchors: [Vec3; 2],
    length: f32,
    is_tugging: bool,
}

/// The body that a hold leads to, its anchors on the torso and on that, and its length.
pub(crate) type Lead = (RigidBodyHandle, [Vec3; 2], f32);

#[derive(Default)]
pub(super) struct Tugs(Vec<TorsoTether>);

impl Tugs {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Ties the torso's centre to the holder's origin, as far apart as they are now.
    pub fn attach(&mut self, world: &mut World, torso: PartHandle, by: Owner, body: RigidBodyHandle) {
        if self.0.iter().all(|hold| hold.by != by) {
            let tether = Tether::new(world, [torso.body, body]);
            let length = tether.span(world, [Vec3::ZERO; 2]).map_or(0.0, Vec3::length).max(MIN_LENGTH);
            self.0.push(TorsoTether { by, tether, anchors: [Vec3::ZERO; 2], length, is_tugging: false });
        }
    }

    /// Has an existing hold lead to another body, between other anchors. False if there is none.
    pub fn reroute(&mut self, world: &mut World, by: Owner, (body, anchors, length): Lead) -> bool {
        let Some(hold) = self.0.iter_mut().find(|hold| hold.by == by) else { return false };
        let [torso, holder] = hold.tether.bodies();
        if holder != body {
            std::mem::replace(&mut hold.tether, Tether::new(world, [torso, body])).remove(world);
        }
        (hold.anchors, hold.length) = (anchors, length.max(MIN_LENGTH));
        true
    }

    pub fn tension(&self, world: &World, by: Owner) -> f32 {
        self.0.iter().filter(|hold| hold.by == by).map(|hold| hold.tether.tension(world)).sum()
    }

    pub fn detach(
        &mut self,
        world: &mut World,
        is_meant: impl Fn(Owner) -> bool,
        events: &mut Vec<BodyEvent>,
    ) {
        for hold in self.0.extract_if(.., |hold| is_meant(hold.by)) {
            hold.tether.remove(world);
            events.push(BodyEvent::Detached { by: hold.by });
        }
    }

    /// Breaks the holds that are stretched by more than `break_distance`, and ties the rest for the coming step.
    pub fn drive(
        &mut self,
        world: &mut World,
        torso_max_force: f32,
        break_distance: f32,
        events: &mut Vec<BodyEvent>,
    ) {
        let is_broken = |hold: &&TorsoTether, world: &World| {
            hold.tether
                .span(world, hold.anchors)
                .is_none_or(|span| span.length() > hold.length + break_distance)
        };
        while let Some(broken) = self.0.iter().find(|hold| is_broken(hold, world)).map(|hold| hold.by) {
            self.detach(world, |by| by == broken, events);
        }
        for hold in &self.0 {
            hold.tether.tie(
                world,
                hold.anchors,
                hold.length,
                SPRING,
                FORCE_SHARE * torso_max_force / self.0.len() as f32,
            );
        }
    }

    pub fn sense(&mut self, world: &World, events: &mut Vec<BodyEvent>) {
        for hold in &mut self.0 {
            let (tension, was_tugging) = (hold.tether.tension(world), hold.is_tugging);
            hold.is_tugging = tension > if was_tugging { EASED_FORCE } else { TUG_FORCE };
            if let Some(span) =
                hold.tether.span(world, hold.anchors).filter(|_| hold.is_tugging && !was_tugging)
            {
                events.push(BodyEvent::Tugged { by: hold.by, force: span.normalize_or_zero() * tension });
            }
        }
    }
}
