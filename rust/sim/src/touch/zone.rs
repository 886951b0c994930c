//! Finds a zone on a body.

use crate::Side;
use crate::content::ZoneDef;
use crate::math::{Quat, Vec3};
use crate::world::{Figure, Solid, World};
use std::f32::consts::FRAC_PI_2;

/// A zone's ray on one body, as that body stands now.
pub(super) struct ZoneRay<'a> {
    pub origin: Vec3,
    pub direction: Vec3,
    /// The direction in which the zone's part runs.
    pub axis: Vec3,
    solid: Solid<'a>,
}

impl<'a> ZoneRay<'a> {
    pub fn new(zone: &ZoneDef, side: Side, world: &'a World, figure: &Figure) -> Option<Self> {
        let part = zone.part[side as usize];
        let frame = figure.frame(part);
        // The direction is stated with the arms down, and anatomical space has them out.
        let to_t_pose = Quat::from_rotation_z(if part.is_arm() { FRAC_PI_2 * side.sign() } else { 0.0 });
        Some(Self {
            origin: frame.translation.lerp(figure.frame(zone.toward[side as usize]).translation, zone.along),
            direction: frame.rotation * to_t_pose * (zone.direction * Vec3::new(side.sign(), 1.0, 1.0)),
            axis: frame.rotation * part.axis(),
            solid: figure.solid(world, part)?,
        })
    }

    /// The surface and its normal, along the ray turned by `turn` about the part's axis.
    pub fn surface(&self, turn: f32) -> (Vec3, Vec3) {
        let direction = Quat::from_axis_angle(self.axis, turn) * self.direction;
        let (point, normal) = self.solid.exit(self.origin, direction).unwrap_or((self.origin, direction));
        // A hull has facets. Leaning on the ray keeps a hand from rocking as it crosses them.
        (point, (normal + direction).normalize_or(direction))
    }
}
