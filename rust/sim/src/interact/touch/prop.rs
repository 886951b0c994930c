//! Where a prop is taken hold of.

use super::plan::{Aim, ContactGoal};
use super::{Refusal, TouchContext};
use crate::Part;
use crate::body::BodySnapshot;
use crate::body::ragdoll::RagdollView;
use crate::body::surface::SurfacePoint;
use crate::content::{ContactDef, Content, GripMark, SideChoice};
use crate::control::posing::{ArmSolver, PalmGoal};
use crate::core::math::{Pose, Vec3, arc, flat};
use crate::physics::{Bounds, SceneryId};
use crate::rig::FingerCurls;

/// A prop that is wider than this, in metres, is taken with both hands.
const TWO_HANDED_WIDTH: f32 = 0.3;

/// One that is lower than this share of its width is flat, and is taken from above.
const FLATNESS: f32 = 0.6;

/// What each hand lifts at most, as a share of the body's mass.
const LIFT: f32 = 0.12;

/// A prop as the host describes it.
#[derive(Clone, Debug)]
pub struct Prop {
    pub pose: Pose,
    /// In the prop's space, and in metres.
    pub bounds: Bounds,
    pub grips: Vec<GripMark>,
    pub mass: f32,
    /// It is a rigid body that nothing has frozen, so a player can hold it.
    pub is_loose: bool,
    /// Its colliders, its own first.
    pub pieces: Vec<SceneryId>,
}

#[derive(Clone)]
pub(super) enum PropAim {
    Marked(PalmGoal),
    Above(Vec3),
    /// Its centre and its level half-axes, the longer first. With both hands it is taken by the ends of that.
    Beside {
        centre: Vec3,
        axes: [Vec3; 2],
        with_both: bool,
    },
}

impl PropAim {
    pub fn centre(&self) -> Vec3 {
        match self {
            Self::Marked(goal) => goal.on.point,
            Self::Above(centre) | Self::Beside { centre, .. } => *centre,
        }
    }

    pub fn goal(&self, arm: &ArmSolver) -> Option<PalmGoal> {
        /// A prop's end can be held if the cosine between its normal and the arm's outward direction is above
        /// this.
        const MIN_END_ALIGNMENT: f32 = 0.8;
        /// A grip from the side is turned toward the shoulder by this tangent.
        const GRIP_SLANT: f32 = 0.3;
        let on = match *self {
            Self::Marked(goal) => return Some(goal),
            Self::Above(point) => SurfacePoint { point, normal: Vec3::Y },
            Self::Beside { centre, axes, with_both: true } => {
                let end = axes[0] * axes[0].dot(arm.outward()).signum();
                SurfacePoint {
                    point: centre + end,
                    normal: end
                        .try_normalize()
                        .filter(|normal| normal.dot(arm.outward()) > MIN_END_ALIGNMENT)?,
                }
            }
            Self::Beside { centre, axes, .. } => {
                let toward = flat(centre - arm.shoulder).try_normalize()?;
                let normal = (Vec3::Y.cross(toward) * arm.side.sign() - toward * GRIP_SLANT).normalize();
                SurfacePoint {
                    point: centre + normal * axes[0].dot(normal).hypot(axes[1].dot(normal)),
                    normal,
                }
            }
        };
        Some(PalmGoal { on, fingers: None })
    }
}

impl Prop {
    /// From its box at `pose` to a point, in metres.
    pub(crate) fn distance(&self, pose: Pose, point: Vec3) -> f32 {
        let local = pose.inverse_transform_point(point);
        local.distance(local.clamp(self.bounds.mins, self.bounds.maxs))
    }

    /// As it would stand on whatever is under it, upright unless it is held far from that.
    pub(super) fn set_down(self, context: &TouchContext, ragdoll: &RagdollView) -> Self {
        /// A prop whose top is within this cosine of straight up was meant to be upright.
        const NEARLY_UPRIGHT: f32 = 0.6;
        let up = self.pose.rotation * Vec3::Y;
        let rotation =
            if up.y > NEARLY_UPRIGHT { arc(up, Vec3::Y) * self.pose.rotation } else { self.pose.rotation };
        let (centre, floor) = (self.pose * self.bounds.center(), ragdoll.blueprint.lowest(&ragdoll.animated));
        let half_height = (rotation.inverse() * Vec3::Y).abs().dot(self.bounds.half_extents());
        let under = centre - Vec3::Y * self.bounds.half_extents().length();
        let ground = context
            .world
            .ground_under(ragdoll.handle(Part::Hips), under, under.y - floor)
            .map_or(floor, |ground| ground.point.y);
        Self {
            pose: Pose::from_parts(
                centre.with_y(ground + half_height) - rotation * self.bounds.center(),
                rotation,
            ),
            ..self
        }
    }

    /// What each hand aims at, and how its fingers close there.
    pub(super) fn contact_goals(
        &self,
        content: &Content,
        own: &BodySnapshot,
        mass: f32,
    ) -> Result<Vec<(ContactGoal, FingerCurls)>, Refusal> {
        /// A palm keeps this many metres off the prop.
        const GRIP_GAP: f32 = 0.003;
        let contact_goal = |aim: PropAim, hand: SideChoice, gap: f32| ContactGoal {
            def: ContactDef { zone: "prop".into(), hand, gap, ..ContactDef::default() },
            aim: Aim::Prop(aim),
        };
        let marked = |mark: &GripMark| {
            let on = SurfacePoint { point: mark.position, normal: -mark.normal };
            let (goal, grip) =
                (PalmGoal { on, fingers: Some(mark.fingers) }.moved(self.pose), content.grip_of(mark));
            (
                contact_goal(
                    PropAim::Marked(goal),
                    mark.hand.map_or(SideChoice::Near, SideChoice::from),
                    grip.gap,
                ),
                grip.curls(),
            )
        };
        let distance = |mark: &&GripMark| {
            (self.pose * mark.position)
                .distance(own.frame(mark.hand.map_or(Part::Chest, |side| side.arm()[0])).translation)
        };
        let main = self
            .grips
            .iter()
            .filter(|mark| !mark.supports())
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let support = self.grips.iter().find(|mark| {
            mark.supports() && (mark.hand.is_none() || mark.hand != main.and_then(|main| main.hand))
        });
        let mut contact_goals: Vec<_> = main.into_iter().chain(support).map(marked).collect();
        if contact_goals.is_empty() {
            let (aim, curl) = self.unmarked(self.mass > LIFT * mass);
            let hands: &[SideChoice] = if matches!(aim, PropAim::Beside { with_both: true, .. }) {
                &[SideChoice::Left, SideChoice::Right]
            } else {
                &[SideChoice::Near]
            };
            contact_goals =
                hands.iter().map(|&hand| (contact_goal(aim.clone(), hand, GRIP_GAP), [curl; 5])).collect();
        }
        let by_kg = self.mass - LIFT * mass * contact_goals.len() as f32;
        if by_kg > 0.0 { Err(Refusal::TooHeavy { by_kg }) } else { Ok(contact_goals) }
    }

    /// The grip that suits its shape, and the fingers' curl.
    fn unmarked(&self, is_heavy: bool) -> (PropAim, f32) {
        /// The fingers curl by these shares of a full curl, on top of a prop and in a grip with both hands.
        const TOP_CURL: f32 = 0.3;
        const TWO_HANDED_CURL: f32 = 0.05;
        /// In one hand the curl starts from the first share, loses the second for each metre of the prop's
        /// half width, and is at least the third.
        const MAX_CURL: f32 = 0.75;
        const CURL_PER_METRE: f32 = 7.0;
        const MIN_CURL: f32 = 0.1;
        /// A grip from the side is raised toward this many metres above the prop's base.
        const GRIP_HEIGHT: f32 = 0.06;
        /// The grip may be raised by this many metres even on a prop whose half height is less.
        const MIN_RAISE_LIMIT: f32 = 0.02;
        let (half, centre) = (self.bounds.half_extents(), self.pose * self.bounds.center());
        let mut axes = Vec3::AXES.map(|axis| (self.pose.rotation * axis, half.dot(axis)));
        axes.sort_by(|a, b| a.0.y.abs().total_cmp(&b.0.y.abs()));
        let height: f32 = axes.iter().map(|(axis, half)| axis.y.abs() * half).sum();
        let mut level = [axes[0], axes[1]].map(|(axis, half)| flat(axis) * half);
        level.sort_by(|a, b| b.length().total_cmp(&a.length()));
        let [long, short] = level.map(Vec3::length);
        let with_both = 2.0 * long > TWO_HANDED_WIDTH || is_heavy;
        if height < FLATNESS * long && !with_both {
            return (PropAim::Above(centre + Vec3::Y * height), TOP_CURL);
        }
        // The hand keeps clear of what the prop stands on.
        let centre = centre + Vec3::Y * (GRIP_HEIGHT - height).clamp(0.0, height.max(MIN_RAISE_LIMIT));
        (
            PropAim::Beside { centre, axes: level, with_both },
            if with_both { TWO_HANDED_CURL } else { (MAX_CURL - CURL_PER_METRE * short).max(MIN_CURL) },
        )
    }
}
