//! Where a rope is held, by its ends' mounts and by hands, and the load between those places.

use super::Rope;
use crate::core::math::Vec3;
use crate::soft::{End, Mount, ParticleGrab, SoftContext, handle_of, within};
use glam::Vec3A;

/// It slips from a hand that is this many metres farther away than it reaches.
const SLIP: f32 = 0.75;

/// A particle that is held, and where before and after the step.
#[derive(Clone, Copy)]
pub(super) struct Pin {
    pub particle: usize,
    pub path: [Vec3A; 2],
}

impl Rope {
    pub(super) fn mounts(&self) -> [Option<Mount>; 2] {
        let start = self.is_rooted.then(|| Mount {
            local: self.root.local * glam::Affine3A::from_translation(self.first_joint()),
            ..self.root
        });
        [start.filter(|_| !self.is_torn[0]), self.end.filter(|_| !self.is_torn[1])]
    }

    fn first_joint(&self) -> Vec3 {
        match &self.form {
            super::RestShape::Straight { .. } => Vec3::ZERO,
            super::RestShape::Posed(joints) => joints.first().copied().unwrap_or_default(),
        }
    }

    /// The particles that a hand can take.
    pub(super) fn free(&self) -> std::ops::Range<usize> {
        let [start, end] = self.tips.map(|tip| usize::from(tip.is_some()));
        start..self.along.len() - end
    }

    /// Lists the pins in their order along the rope.
    pub(super) fn find_pins(&mut self) {
        let tips = self
            .tips
            .iter()
            .zip([0, self.along.len() - 1])
            .filter_map(|(tip, particle)| Some((particle, (*tip)?)));
        let hands = self.holds.0.iter().map(|hold| (hold.particle, hold.path));
        self.pins.clear();
        self.pins.extend(
            tips.chain(hands)
                .map(|(particle, path)| Pin { particle, path: path.map(|at| self.particles.local(at)) }),
        );
        self.pins.sort_by_key(|pin| pin.particle);
        self.pins.dedup_by_key(|pin| pin.particle);
        self.links.is_pinned.fill(false);
        self.pins.iter().for_each(|pin| self.links.is_pinned[pin.particle] = true);
        // Between pins that are too far apart, each link has its share of the stretch.
        for pair in self.pins.windows(2) {
            let [from, to] = [pair[0].particle, pair[1].particle];
            let stretch = pair[0].path[1].distance(pair[1].path[1]) / (self.along[to] - self.along[from]);
            self.links.lengths[from..to].iter_mut().for_each(|length| *length *= stretch.max(1.0));
        }
    }

    /// Moves the pins on to a `share` of the tick, and keeps each particle in reach of the pin on either side.
    pub(super) fn keep_within_reach(&mut self, share: f32) {
        let (at, along) = (&mut self.particles.at, &self.along);
        self.pins.iter().for_each(|pin| at[pin.particle] = pin.path[0].lerp(pin.path[1], share));
        let (Some(first), Some(last)) = (self.pins.first(), self.pins.last()) else { return };
        for (pin, beyond) in
            [(first.particle, 0..first.particle), (last.particle, last.particle + 1..at.len())]
        {
            beyond
                .for_each(|index| at[index] = within(at[index], at[pin], (along[index] - along[pin]).abs()));
        }
        for pair in self.pins.windows(2) {
            let [from, to] = [pair[0].particle, pair[1].particle];
            for index in from + 1..to {
                at[index] = within_both(
                    at[index],
                    [at[from], at[to]],
                    [along[index] - along[from], along[to] - along[index]],
                );
            }
        }
    }

    pub(crate) fn tie(&mut self, context: &mut SoftContext, dt: f32) {
        if self.is_suspended {
            return self.let_go(context);
        }
        let (own, mounts) = (handle_of(self.id), self.mounts());
        let tip = |context: &SoftContext, end: usize| {
            let (mount, [_, last]) = (mounts[end]?, self.tips[end]?);
            let at = Vec3::from(context.place(&mount)?.translation);
            let at = if mount.on.is_none() { at - self.rider.lead(context, at) } else { at };
            Some(self.rider.anchor(End {
                on: mount.on,
                at,
                velocity: ((at - last) / dt).clamp_length_max(10.0),
            }))
        };
        let hand = |context: &SoftContext, hold: &ParticleGrab| {
            Some(End {
                on: Some(hold.hand()),
                at: context.frame(hold.hand())?.translation,
                velocity: Vec3::ZERO,
            })
        };
        let (mut last, mut slipped): (Option<(usize, End)>, _) = (None, None);
        for pin in &self.pins {
            let hold = self.holds.0.iter().find(|hold| hold.particle == pin.particle);
            let found =
                hold.map_or_else(|| tip(context, usize::from(pin.particle > 0)), |hold| hand(context, hold));
            let Some(end) = found else { continue };
            let Some((from, start)) = last.replace((pin.particle, end)) else { continue };
            let length = self.along[pin.particle] - self.along[from];
            let hands = [end.on, start.on].into_iter().flatten().find(|&on| self.holds.has(on));
            if hands.is_some() && start.at.distance(end.at) > length + SLIP {
                slipped = hands;
            } else if !self.ties.pull(context, own, [start, end], length, dt) {
                let is_start = from == 0
                    && start.on.and_then(|on| context.player(on.body()?)).is_some()
                    && !start.on.is_some_and(|on| self.holds.has(on));
                self.is_torn[usize::from(!is_start)] = true;
            }
        }
        self.ties.finish(context, own);
        let is_grabbable = self.settings.soft.is_grabbable;
        self.holds.release(context, |hold| !is_grabbable || Some(hold.hand()) == slipped);
    }

    pub(crate) fn let_go(&mut self, context: &mut SoftContext) {
        self.slip_from_hands(context);
        self.ties.finish(context, handle_of(self.id));
    }

    pub(super) fn slip_from_hands(&mut self, context: &mut SoftContext) {
        // A hand may have grabbed it since the last step.
        self.holds.follow(context, handle_of(self.id), &self.particles, 0..self.along.len(), 0.0);
        self.holds.release(context, |_| true);
    }
}

/// `point`, brought into two balls. If they do not meet, it goes between them in proportion.
fn within_both(point: Vec3A, centres: [Vec3A; 2], reaches: [f32; 2]) -> Vec3A {
    let span = centres[0].distance(centres[1]);
    if span >= reaches[0] + reaches[1] {
        return centres[0].lerp(centres[1], reaches[0] / (reaches[0] + reaches[1]));
    }
    for (own, other) in [(0, 1), (1, 0)] {
        let nearest = within(point, centres[own], reaches[own]);
        if nearest.distance(centres[other]) <= reaches[other] {
            return nearest;
        }
    }
    // The nearest point is then on the circle where the two spheres meet.
    let axis = (centres[1] - centres[0]).normalize_or_zero();
    let depth = (span * span + reaches[0] * reaches[0] - reaches[1] * reaches[1]) / (2.0 * span.max(1e-6));
    let (middle, radius) =
        (centres[0] + axis * depth, (reaches[0] * reaches[0] - depth * depth).max(0.0).sqrt());
    within(point - axis * (point - middle).dot(axis), middle, radius)
}
