//! Puts a player's palm where a prop says that it is held.

use super::{Player, Proportions};
use crate::Side;
use crate::content::{Content, GripMark};
use crate::core::math::{Pose, Vec3, align};
use crate::physics::World;

impl Player {
    /// Takes the nearest of `marks` that suits a hand which has just grabbed their prop.
    pub fn hold_by(&mut self, world: &World, side: Side, marks: &[GripMark], content: &Content) {
        let is_second = self.held(side) == self.held(side.other());
        let (hand, proportions) = (&mut self.hands[side as usize], &self.proportions);
        let Some((body, grip)) =
            hand.grip.as_mut().and_then(|grip| Some((world.physics.bodies.get(grip.body)?, grip)))
        else {
            return;
        };
        let palm = body.position().inverse_transform_point(world.pose(hand.palm.handle).translation);
        let suits = marks
            .iter()
            .filter(|mark| mark.hand.is_none_or(|named| named == side) && mark.supports() == is_second);
        let Some(mark) = suits.min_by(|a, b| a.position.distance(palm).total_cmp(&b.position.distance(palm)))
        else {
            return;
        };
        let (kind, in_grip) = (content.grip_of(mark), proportions.hand_frame(Pose::IDENTITY, side).rotation);
        let rotation =
            align([Vec3::NEG_Y, side.hand().axis()], [mark.normal, mark.fingers]) * in_grip.inverse();
        grip.marked = Some(Pose::from_parts(
            mark.position - mark.normal * (kind.gap + Proportions::PALM.x * proportions.size),
            rotation,
        ));
        grip.curl_limits = kind.curls();
    }
}
