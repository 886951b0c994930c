//! Taut cloth stops what pushes against it.
//!
//! Cloth weighs nothing to a body for as long as it can give way. Where it is spanned between pins and its threads draw it
//! back into the body, it no longer can, and that spot becomes a support: a plane that the body is kept in front of by a tie. A support stays
//! where it was made. One that followed the solver's noise would shake the body off.

use super::Cloth;
use crate::core::math::Vec3;
use crate::physics::Owner;
use crate::soft::{ContactPlane, End, ObstacleKind, SoftContext, Ties, handle_of, rigid};
use glam::Vec3A;

/// The cloth is taut where it is drawn this many metres into a body. Less than that is the solver's own error.
const TAUT: f32 = 0.002;

/// A body has at most this many supports, which are at least this many metres apart.
const MOST_SUPPORTS: usize = 6;
const SPACING: f32 = 0.07;

/// A support ends once the body has left it by this many metres, or has not drawn the cloth taut for this many seconds.
const RANGE: f32 = 0.05;
const SLACK_TIME: f32 = 0.2;

/// A tie's other end is this many metres away, so that its direction hardly changes in a step.
const TIE_LENGTH: f32 = 1.0;

/// Friction grows with the slip up to this many m/s.
const FULL_SLIP: f32 = 0.1;

/// A particle that the last step drew into a part or a prop.
struct TautSpot {
    owner: Owner,
    particle: usize,
    /// Out of the body.
    normal: Vec3,
    depth: f32,
}

struct Support {
    owner: Owner,
    /// In the space of the owner's rigid body.
    on_body: Vec3,
    /// In the space of the cloth's anchor. The normal is out of the body.
    point: Vec3,
    normal: Vec3,
    slack_for: f32,
}

pub(super) struct Resistance {
    /// How deep each contact was before the threads were shortened.
    depths: Vec<f32>,
    spots: Vec<TautSpot>,
    supports: Vec<Support>,
    ties: Ties,
}

impl Default for Resistance {
    fn default() -> Self {
        Self { depths: Vec::new(), spots: Vec::new(), supports: Vec::new(), ties: Ties::blocking() }
    }
}

impl Resistance {
    pub fn is_at_work(&self) -> bool {
        !self.supports.is_empty()
    }
}

impl Cloth {
    /// Shortens each thread that is over `limit` times its length, and notes where that draws the cloth into a body.
    pub(super) fn limit_stretch(&mut self, limit: f32) {
        let Self { resistance: Resistance { depths, spots, .. }, obstacles, particles, pattern, .. } = self;
        let depth = |touch: &ContactPlane, at: &[Vec3A]| touch.depth(at[touch.point as usize], 1.0).max(0.0);
        let others = || {
            let others = obstacles.touches.iter().take_while(|touch| touch.source != ObstacleKind::Wearer);
            others.filter(|touch| pattern.is_spanned[touch.point as usize])
        };
        depths.clear();
        depths.extend(others().map(|touch| depth(touch, &particles.at)));
        pattern.constraints.limit_stretch(&mut particles.at, &mut particles.before, limit);
        spots.extend(others().zip(depths).filter_map(|(touch, before)| {
            let depth = Some(depth(touch, &particles.at) - *before).filter(|depth| *depth > TAUT)?;
            Some(TautSpot {
                owner: obstacles.owner_of(touch)?,
                particle: touch.point as usize,
                normal: touch.normal.into(),
                depth,
            })
        }));
    }

    /// Holds back, in the coming step, whatever the cloth is taut against.
    pub(super) fn resist(&mut self, context: &mut SoftContext, dt: f32) {
        self.update_supports(context, dt);
        let (own, mount, anchor) =
            (handle_of(self.id), self.mounts[self.pattern.anchor].on, rigid(&self.anchor()));
        let Resistance { supports, ties, .. } = &mut self.resistance;
        for support in supports {
            let Some(body) = context.body(support.owner).map(|body| &context.world.physics.bodies[body])
            else {
                continue;
            };
            let (at, normal) = (body.position() * support.on_body, anchor.rotation * support.normal);
            let floor = (self.rider.motion() * at - at) / dt;
            let slip = (body.velocity_at_point(at) - floor).reject_from_normalized(normal);
            let way =
                (normal + (slip / FULL_SLIP).clamp_length_max(1.0) * self.settings.soft.friction).normalize();
            let behind = End { on: mount, at: at - way * TIE_LENGTH, velocity: Vec3::ZERO };
            let ends = [self.rider.anchor(behind), End { on: Some(support.owner), at, velocity: Vec3::ZERO }];
            ties.pull(context, own, ends, TIE_LENGTH - (at - anchor * support.point).dot(normal), dt);
        }
        ties.finish(context, own);
    }

    fn update_supports(&mut self, context: &SoftContext, dt: f32) {
        let anchor = rigid(&self.anchor());
        let Resistance { spots, supports, .. } = &mut self.resistance;
        let pose_of = |owner: Owner| {
            let body = &context.world.physics.bodies[context.body(owner)?];
            body.is_dynamic().then(|| *body.position())
        };
        supports.retain_mut(|support| {
            let is_taut = spots.iter().any(|spot| spot.owner == support.owner);
            support.slack_for = if is_taut { 0.0 } else { support.slack_for + dt };
            let offset = pose_of(support.owner)
                .map(|pose| anchor.inverse_transform_point(pose * support.on_body) - support.point);
            // However far it is pressed in, it holds.
            let has_left = |offset: Vec3| {
                (offset - support.normal * offset.dot(support.normal).max(0.0)).length() > RANGE
            };
            support.slack_for < SLACK_TIME && !offset.is_none_or(has_left)
        });
        spots.sort_unstable_by(|a, b| b.depth.total_cmp(&a.depth));
        for spot in spots.drain(..) {
            let Some(pose) = pose_of(spot.owner) else { continue };
            let at = self.particles.position(spot.particle);
            let (on_body, mut own) = (
                pose.inverse_transform_point(at),
                supports.iter().filter(|support| support.owner == spot.owner),
            );
            if own.clone().count() < MOST_SUPPORTS
                && own.all(|support| support.on_body.distance(on_body) > SPACING)
            {
                let (point, normal) =
                    (anchor.inverse_transform_point(at), anchor.rotation.inverse() * spot.normal);
                supports.push(Support { owner: spot.owner, on_body, point, normal, slack_for: 0.0 });
            }
        }
    }

    pub(super) fn stop_resisting(&mut self, context: &mut SoftContext) {
        self.resistance.spots.clear();
        self.resistance.supports.clear();
        self.resistance.ties.finish(context, handle_of(self.id));
    }
}
