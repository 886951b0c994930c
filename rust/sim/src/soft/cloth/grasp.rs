//! A cloth in a player's hand. Once it is drawn taut it holds the hand back, and pulls on its wearer.

use super::Cloth;
use crate::core::math::Vec3;
use crate::soft::{End, ParticleGrab, SoftContext, handle_of};

/// It slips from a hand that is this many metres farther away than it reaches.
const SLIP: f32 = 0.3;

impl Cloth {
    pub(super) fn follow_hands(&mut self, context: &mut SoftContext, dt: f32) {
        self.holds.follow(context, handle_of(self.id), &self.particles, self.free(), dt);
        for hold in self.holds.0.iter_mut().filter(|hold| hold.reaches.is_empty()) {
            let field = self.pattern.net.field([hold.particle as u32].into_iter());
            hold.reaches = field.into_iter().map(|(_, distance)| distance).collect();
        }
        if let Some(leap) =
            self.holds.0.first().and_then(ParticleGrab::leap).filter(|_| self.pattern.pinned == 0)
        {
            self.carry(leap);
            self.holds.0.iter_mut().for_each(|hold| hold.path[0] = hold.path[1]);
        }
    }

    pub(crate) fn tie(&mut self, context: &mut SoftContext, dt: f32) {
        if self.is_suspended {
            return self.let_go(context);
        }
        let own = handle_of(self.id);
        let mut slipped = None;
        for (index, hold) in self.holds.0.iter().enumerate() {
            let hand = |hold: &ParticleGrab| {
                Some(End {
                    on: Some(hold.hand()),
                    at: context.frame(hold.hand())?.translation,
                    velocity: Vec3::ZERO,
                })
            };
            let Some(palm) = hand(hold) else { continue };
            let others = self.holds.0[..index]
                .iter()
                .filter_map(|other| Some((hand(other)?, other.reaches[hold.particle])));
            let stretch = |(end, length): &(End, f32)| end.at.distance(palm.at) - length;
            let tightest =
                self.restraints(hold, dt).chain(others).max_by(|a, b| stretch(a).total_cmp(&stretch(b)));
            match tightest.filter(|(_, length)| length.is_finite()) {
                Some(tightest) if stretch(&tightest) > SLIP => slipped = Some(hold.hand()),
                Some((end, length)) => {
                    _ = self.ties.pull(context, own, [self.rider.anchor(end), palm], length, dt)
                }
                None => {}
            }
        }
        self.ties.finish(context, own);
        self.resist(context, dt);
        let is_grabbable = self.settings.soft.is_grabbable;
        self.holds.release(context, |hold| !is_grabbable || Some(hold.hand()) == slipped);
    }

    /// The spots that a held particle has to stay near: its pin, and its place on the skin.
    fn restraints(&self, hold: &ParticleGrab, dt: f32) -> impl Iterator<Item = (End, f32)> {
        let (pin, distance) = self.pattern.tethers[hold.particle];
        let on_skin = self.pattern.limited.binary_search(&(hold.particle as u32)).is_ok();
        let spots = [
            distance.is_finite().then_some((pin as usize, distance)),
            on_skin.then(|| (hold.particle, self.pattern.freedoms[hold.particle])),
        ];
        spots.into_iter().flatten().map(move |(particle, length)| {
            let [from, to] = self.skinned[particle].map(Vec3::from);
            let on = self.mounts[self.pattern.anchor].on;
            (End { on, at: self.particles.origin + to, velocity: (to - from) / dt }, length)
        })
    }

    pub(crate) fn let_go(&mut self, context: &mut SoftContext) {
        // A hand may have grabbed it since the last step.
        self.holds.follow(context, handle_of(self.id), &self.particles, self.free(), 0.0);
        self.holds.release(context, |_| true);
        self.ties.finish(context, handle_of(self.id));
        self.stop_resisting(context);
    }
}
