//! Players' hands on cloth or a rope.

use super::{Particles, SoftContext};
use crate::Side;
use crate::core::math::{Pose, Vec3, lag_step};
use crate::physics::{BodyId, BoundingVolume, Bounds, BoundsExt, Owner, SceneryId};
use glam::Vec3A;

/// A palm grabs a particle within this distance of its middle, in metres at size 1.
const REACH: f32 = 0.1;

/// How long what is grabbed takes to come into the palm, in seconds.
const GATHERING_LAG: f32 = 0.05;

/// A hand that moves by more than this in one tick, in metres, was teleported.
const LEAP: f32 = 0.3;

pub(crate) struct ParticleGrab {
    pub player: BodyId,
    pub side: Side,
    pub particle: usize,
    /// Where the palm has the particle, before and after the last step.
    pub path: [Vec3; 2],
    pub palm: Pose,
    /// For whoever has the hold: the way that a rope runs through the palm, and how far each particle of a cloth is.
    pub direction: Option<Vec3>,
    pub reaches: Vec<f32>,
    /// From the palm's middle to the particle, in its space.
    offset: Vec3,
}

impl ParticleGrab {
    pub fn hand(&self) -> Owner {
        Owner::Part(self.player, self.side.hand())
    }

    pub fn leap(&self) -> Option<Pose> {
        Self::leap_of(self.path)
    }

    /// The move along a tick's path, if it is a teleport.
    pub fn leap_of([from, to]: [Vec3; 2]) -> Option<Pose> {
        (from.distance(to) > LEAP).then(|| Pose::from_translation(to - from))
    }
}

#[derive(Default)]
pub(crate) struct ParticleGrabs(pub Vec<ParticleGrab>);

impl ParticleGrabs {
    /// Takes where the hands were along with the floor.
    pub fn shift(&mut self, by: Pose) {
        self.0.iter_mut().for_each(|hold| hold.path[1] = by * hold.path[1]);
    }

    /// Whether `owner` is a hand that holds it.
    pub fn has(&self, owner: Owner) -> bool {
        self.0.iter().any(|hold| hold.hand() == owner)
    }

    /// Follows the hands that hold `own`. A new one gets the nearest particle among `free`.
    pub fn follow(
        &mut self,
        context: &SoftContext,
        own: SceneryId,
        particles: &Particles,
        free: Free,
        dt: f32,
    ) {
        let holds = |id: BodyId, side: Side| {
            context.player(id).is_some_and(|player| player.held(side) == Some(Owner::Scenery(own)))
        };
        self.0.retain(|hold| holds(hold.player, hold.side));
        for (player, side) in
            context.players.iter().flat_map(|player| Side::BOTH.map(|side| (player.id(), side)))
        {
            let hand = Owner::Part(player, side.hand());
            let Some(palm) = context.frame(hand).filter(|_| holds(player, side)) else { continue };
            if let Some(hold) = self.0.iter_mut().find(|hold| hold.hand() == hand) {
                hold.offset *= 1.0 - lag_step(GATHERING_LAG, dt);
                (hold.path, hold.palm) = ([hold.path[1], palm * hold.offset], palm);
            } else if let Some((particle, _)) = self.nearest(particles, free.clone(), palm.translation) {
                let at = particles.position(particle);
                let (offset, reaches) = (palm.inverse_transform_point(at), Vec::new());
                self.0.push(ParticleGrab {
                    player,
                    side,
                    particle,
                    path: [at; 2],
                    palm,
                    direction: None,
                    reaches,
                    offset,
                });
            }
        }
    }

    /// Tells each hand that is not `spared` whether it could grab `own`, which lies in `bounds`.
    pub fn offer(
        &self,
        context: &mut SoftContext,
        own: SceneryId,
        bounds: Bounds,
        particles: &Particles,
        free: Free,
        is_spared: impl Fn(Owner) -> bool,
    ) {
        for player in context.players.iter_mut() {
            let reach = REACH * player.proportions().size;
            for side in Side::BOTH {
                let Some(palm) = player.part_pose(context.world, side.hand()) else { continue };
                if bounds.intersects(&Bounds::around(palm.translation, reach))
                    && !is_spared(Owner::Part(player.id(), side.hand()))
                    && let Some((_, distance)) = self.nearest(particles, free.clone(), palm.translation)
                    && distance < reach
                {
                    player.offer(side, own, distance);
                }
            }
        }
    }

    /// Makes each hand that `slips` let go.
    pub fn release(&mut self, context: &mut SoftContext, slips: impl Fn(&ParticleGrab) -> bool) {
        for hold in self.0.extract_if(.., |hold| slips(hold)) {
            context.act(hold.player, |player, world| player.release(world, hold.side));
        }
    }

    fn nearest(&self, particles: &Particles, free: Free, point: Vec3) -> Option<(usize, f32)> {
        let point: Vec3A = particles.local(point);
        let unheld = free.filter(|&index| self.0.iter().all(|hold| hold.particle != index));
        let nearest = unheld
            .map(|index| (index, particles.at[index].distance_squared(point)))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.map(|(index, squared)| (index, squared.sqrt()))
    }
}

/// The particles that a hand can take.
type Free = std::ops::Range<usize>;
