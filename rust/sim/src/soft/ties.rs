//! The load that taut cloth or rope carries, straight from one body to another.

use super::SoftContext;
use crate::Part;
use crate::body::ragdoll::RopePull;
use crate::core::math::Vec3;
use crate::physics::drive::{Spring, Tether};
use crate::physics::{BodyId, Owner, SceneryId};

/// A tie's spring swings through this many radians in a tick. At 90 Hz any weight stretches it by 5 mm.
const SWING: f32 = 0.5;

/// It is tuned for at least this many kilograms, since a light thing may have a whole body behind it.
const LEAST_MASS: f32 = 10.0;

/// It counts no more stretch than this, in metres, so that an end which is teleported flings nothing.
const MOST_STRETCH: f32 = 0.15;

/// A stretched tie goes slack once its ends close faster than its spring would have them, by this many m/s.
const REBOUND: f32 = 0.15;

#[derive(Clone, Copy)]
pub(crate) struct End {
    /// With `None` nothing gives way there.
    pub on: Option<Owner>,
    pub at: Vec3,
    /// Of an end that is on nothing.
    pub velocity: Vec3,
}

enum Tie {
    Spring(Tether),
    /// The player keeps a hold on the torso, with its own cap, signals and break distance.
    Torso(BodyId),
}

/// The ties of one thing. They are set anew, in the same order, before each step.
#[derive(Default)]
pub(crate) struct Ties {
    all: Vec<Option<Tie>>,
    used: usize,
    /// Whether a character walks after it. Otherwise it is only pulled.
    leads: bool,
    /// Whether it blocks a player's torso as a wall does. Otherwise it is a hold on that.
    blocks: bool,
}

impl Ties {
    pub fn leading() -> Self {
        Self { leads: true, ..Self::default() }
    }

    pub fn blocking() -> Self {
        Self { blocks: true, ..Self::default() }
    }

    /// Keeps two ends within `length` in the coming step. False if a player's torso has broken free.
    pub fn pull(
        &mut self,
        context: &mut SoftContext,
        own: SceneryId,
        mut ends: [End; 2],
        length: f32,
        dt: f32,
    ) -> bool {
        let body_of = |end: &End| end.on.and_then(|on| context.body(on)).unwrap_or(context.world.ground);
        let torso_of = |end: &End| match end.on {
            Some(Owner::Part(id, Part::Chest)) if !self.blocks && context.player(id).is_some() => Some(id),
            _ => None,
        };
        if torso_of(&ends[1]).is_some() {
            ends.reverse();
        }
        let (bodies, torso) = (ends.each_ref().map(body_of), torso_of(&ends[0]));
        if bodies[0] == bodies[1] {
            return true;
        }
        let local = |end: usize| {
            context.world.physics.bodies[bodies[end]].position().inverse_transform_point(ends[end].at)
        };
        let anchors = [0, 1].map(local);
        self.used += 1;
        self.all.resize_with(self.all.len().max(self.used), || None);
        let slot = &mut self.all[self.used - 1];
        let is_stale = |tie: &mut Tie| match tie {
            Tie::Spring(tether) => tether.bodies() != bodies || torso.is_some(),
            Tie::Torso(id) => Some(*id) != torso,
        };
        slot.take_if(is_stale).into_iter().for_each(|tie| tie.remove(context, own));
        if let Some(id) = torso {
            let is_new = slot.replace(Tie::Torso(id)).is_none();
            let lead = (bodies[1], anchors, length);
            return context.act(id, |player, world| player.leash(world, Owner::Scenery(own), is_new, lead))
                == Some(true);
        }
        let tie = slot.get_or_insert_with(|| Tie::Spring(Tether::new(context.world, bodies)));
        if let Tie::Spring(tether) = tie {
            tighten(context, tether, ends, anchors, length, self.leads, dt);
        }
        true
    }

    /// Drops those that have not been pulled since the last call.
    pub fn finish(&mut self, context: &mut SoftContext, own: SceneryId) {
        self.all.drain(self.used..).flatten().for_each(|tie| tie.remove(context, own));
        self.used = 0;
    }

    /// The largest pull in the last step, in newtons.
    pub fn tension(&self, context: &SoftContext, own: SceneryId) -> f32 {
        let of = |tie: &Tie| match tie {
            Tie::Spring(tether) => tether.tension(context.world),
            Tie::Torso(id) => {
                context.player(*id).map_or(0.0, |player| player.tension(context.world, Owner::Scenery(own)))
            }
        };
        self.all.iter().flatten().map(of).fold(0.0, f32::max)
    }
}

impl Tie {
    fn remove(self, context: &mut SoftContext, own: SceneryId) {
        match self {
            Tie::Spring(tether) => tether.remove(context.world),
            Tie::Torso(id) => {
                context.act(id, |player, world| player.detach(world, |by| by == Owner::Scenery(own)));
            }
        }
    }
}

fn tighten(
    context: &mut SoftContext,
    tether: &Tether,
    ends: [End; 2],
    anchors: [Vec3; 2],
    length: f32,
    leads: bool,
    dt: f32,
) {
    let (span, tension) = (ends[1].at - ends[0].at, tether.tension(context.world));
    let (way, stretch) = (span.normalize_or_zero(), span.length() - length);
    let mut max_force = f32::MAX;
    for (end, toward) in ends.iter().zip([way, -way]) {
        let Some(id) = end.on.and_then(Owner::body).filter(|_| leads) else { continue };
        let borne = context.act_on_ragdoll(id, |ragdoll, _| {
            ragdoll.feel_rope(RopePull { toward, length, stretch, tension })
        });
        max_force = max_force.min(borne.unwrap_or(f32::MAX));
    }
    let bodies = tether.bodies().map(|body| &context.world.physics.bodies[body]);
    let unseen = [0, 1].map(|end| if ends[end].on.is_none() { ends[end].velocity } else { Vec3::ZERO });
    let seen = [0, 1].map(|end| bodies[end].velocity_at_point(ends[end].at));
    let [unseen, seen] = [unseen, seen].map(|[first, second]| (second - first).dot(way));
    let mass = bodies.iter().filter(|body| body.is_dynamic()).map(|body| body.mass()).reduce(f32::min);
    let mass = mass.unwrap_or(0.0).max(LEAST_MASS);
    let spring = Spring::critical(mass * (SWING / dt).powi(2), mass);
    let rate = seen + unseen;
    let is_taut = stretch + rate.max(0.0) * dt > 0.0 && rate > -(REBOUND + stretch.max(0.0) * SWING / dt);
    let rest = span.length() - stretch.min(MOST_STRETCH);
    tether.pull(context.world, anchors, is_taut.then_some((rest, -unseen)), spring, max_force);
}
