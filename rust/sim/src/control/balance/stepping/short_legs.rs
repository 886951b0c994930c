//! Stubby legs cannot step far enough up or down to catch the body, so on stairs and steep slopes they have the larger assist.

use crate::control::balance::BalanceContext;
use crate::core::math::{Vec3, flat};

/// Ground is steep if it rises or drops by this many leg lengths within one.
const STEEP: f32 = 0.25;

/// A push of this share of the weight is a shove, and so is a blow that sends the capture point off by this many leg lengths.
const SHOVE: f32 = 0.25;
const BLOW: f32 = 0.5;

pub(super) struct ShortLegs {
    /// Nothing helps against that.
    has_been_shoved: bool,
}

impl ShortLegs {
    pub fn new(context: &BalanceContext, is_upset: bool) -> Self {
        let reach = flat(context.velocity).length() / context.topple_rate();
        Self { has_been_shoved: is_upset && reach > BLOW * context.leg_unit() }
    }

    pub fn need_help(&mut self, context: &BalanceContext, push: Vec3) -> bool {
        self.has_been_shoved |= push.length() > SHOVE * context.blueprint.total_mass * context.gravity();
        let leg = context.leg_length();
        let is_steep = |under: Vec3| {
            [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
                .into_iter()
                .filter_map(|way| context.ground(under + way * leg))
                .any(|ground| (ground.point.y - under.y).abs() > STEEP * leg)
        };
        leg < context.leg_unit()
            && !self.has_been_shoved
            && context.ground_under_body().is_some_and(|ground| is_steep(ground.point))
    }
}
