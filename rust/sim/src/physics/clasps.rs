//! Hands that hold another body's hand. A clasp lasts for one step, so none outlives whoever asked for it.

use super::drive::{Spring, Tether};
use super::{PartHandle, World};
use crate::core::math::Vec3;

const SPRING: Spring = Spring { stiffness: 2500.0, damping: 40.0 };

/// In metres. A tether of no length has no direction to pull in.
const SLACK: f32 = 0.004;

/// Draws a point of one part to a point of another.
#[derive(Clone, Copy)]
pub(crate) struct Clasp {
    pub parts: [PartHandle; 2],
    /// Each in its part's space.
    pub anchors: [Vec3; 2],
    pub max_force: f32,
}

#[derive(Default)]
pub(super) struct Clasps {
    pub requested: Vec<Clasp>,
    tethers: Vec<Tether>,
}

impl World {
    /// Whether the part was clasped in the last step.
    pub(crate) fn is_clasped(&self, part: PartHandle) -> bool {
        self.clasps.tethers.iter().any(|tether| tether.bodies().contains(&part.body))
    }

    /// With how many newtons it was pulled.
    pub(crate) fn clasp_force(&self, part: PartHandle) -> f32 {
        let tethers = self.clasps.tethers.iter().filter(|tether| tether.bodies().contains(&part.body));
        tethers.map(|tether| tether.tension(self)).sum()
    }

    pub(super) fn tie_clasps(&mut self) {
        let mut clasps = std::mem::take(&mut self.clasps);
        let bodies_of = |clasp: &Clasp| clasp.parts.map(|part| part.body);
        clasps
            .requested
            .retain(|clasp| bodies_of(clasp).iter().all(|&body| self.physics.bodies.contains(body)));
        let is_over =
            |tether: &mut Tether| clasps.requested.iter().all(|clasp| bodies_of(clasp) != tether.bodies());
        clasps.tethers.extract_if(.., is_over).for_each(|tether| tether.remove(self));
        for clasp in clasps.requested.drain(..) {
            let known = clasps.tethers.iter().position(|tether| tether.bodies() == bodies_of(&clasp));
            let index = known.unwrap_or_else(|| {
                clasps.tethers.push(Tether::new(self, bodies_of(&clasp)));
                clasps.tethers.len() - 1
            });
            clasps.tethers[index].tie(self, clasp.anchors, SLACK, SPRING, clasp.max_force);
        }
        self.clasps = clasps;
    }
}
