//! Measures how one body is holding another in a single tick.
//!
//! Real hugs are loose: a gap at the chest, one arm, a hand hooked over a shoulder. So no one thing decides.
//! The *score* is how far the arms go round, times how close the chests are, and a little more with contact.

use super::DetectionContext;
use super::approach::{Approach, HandClearance};
use crate::body::BodySnapshot;
use crate::core::math::{Vec3, flat, smoothstep};
use crate::interact::hug::Style;
use crate::{Part, Side};
use std::ops::Range;

/// The arms are wide open with the hands the first of these distances apart, and not at all within the second, in metres at size 1.
const SPREAD: Range<f32> = 1.1..0.95;

/// An arm hangs within the first angle of straight down, and is raised beyond the second, in radians.
const RAISED: Range<f32> = 0.42..0.7;

/// The shoulders' turn is only a guess, so one also counts whose hand is these many metres out from under the neck, at size 1.
const HELD_OUT: Range<f32> = 0.34..0.41;
const EYES_TO_NECK: f32 = 0.085;

/// So are two that reach down to someone short, once each hand has gone ahead and inward by these many metres in all, at size 1.
const REACHING: Range<f32> = 0.19..0.28;

/// A hanging hand is this many metres outside its shoulder, at size 1.
const HANGING_OUTWARD: f32 = 0.03;

/// The better arm's share of the wrap, and the share of the score that needs contact.
const BETTER_ARM: f32 = 0.78;
const CONTACT_SHARE: f32 = 0.1;

/// The share of the score that a shove with the other hand takes away.
const SHOVE_SHARE: f32 = 0.7;

/// Chests within this gap, in metres, are chest on chest.
const CHEST_ON_CHEST: f32 = 0.06;

/// Beyond this gap, and the greatest that a hug may have, nothing depends on how wide it is.
const FAR: f32 = 0.5;

/// A touch on an arm presses on the torso when it is within this distance of it, in metres.
const ARM_ON_TORSO: f32 = 0.2;

/// An arm that counts for less than this takes no part.
pub(super) const IDLE_ARM: f32 = 0.15;

/// Bearings within the first of these are in front, and beyond the second behind, in radians.
const FRONT: f32 = 0.95;
const BEHIND: f32 = 2.2;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ArmScore {
    /// From 0 to 1.
    pub wrap: f32,
    /// Out of the held body, where the hand touches it.
    pub normal: Option<Vec3>,
    pub is_touching: bool,
    /// The hand is on the body, or nearly so.
    pub is_near: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HoldScore {
    /// The holder's left and right.
    pub arms: [ArmScore; 2],
    /// From 0 to 1.
    pub score: f32,
    /// Both hands or forearms are on the torso, and chest is on chest.
    pub is_full: bool,
    pub pressure: f32,
    /// The share of the score that shoving has left.
    pub unshoved: f32,
    /// From the holder's eyes to the held chest, across the floor, in metres at size 1.
    pub separation: f32,
    /// At which the held body has the holder, from 0 in front to π behind.
    pub bearing: f32,
}

/// A body that may be holding another, as if it were moved by `offset`.
pub(super) struct Holder<'a> {
    pub body: &'a BodySnapshot,
    pub offset: Vec3,
    /// The level direction from its chest to the held one.
    pub toward: Vec3,
    pub held_chest: Vec3,
    /// By how many metres the gap between the chests counts as narrower.
    pub narrowing: f32,
}

impl<'a> Holder<'a> {
    /// Where it really is.
    pub fn new(body: &'a BodySnapshot, held: &BodySnapshot) -> Self {
        Self {
            body,
            offset: Vec3::ZERO,
            toward: body.toward(held),
            held_chest: held.trunk[1],
            narrowing: 0.0,
        }
    }

    pub fn palm_goal(&self, side: Side) -> Vec3 {
        self.body.palm_goals[side as usize] + self.offset
    }

    /// Only where it really is does anything hold a palm up.
    pub fn palm(&self, side: Side) -> Vec3 {
        if self.offset == Vec3::ZERO { self.body.palms[side as usize] } else { self.palm_goal(side) }
    }
}

impl HoldScore {
    pub(super) fn measure(
        context: &DetectionContext,
        placed: &Holder,
        clearances: &mut [HandClearance; 2],
    ) -> Self {
        let (&DetectionContext { world, own: held, settings, hugs_back, dt, .. }, holder) =
            (context, placed.body);
        /// In a full hug each arm's wrap, from 0 to 1, is above this.
        const FULL_WRAP: f32 = 3.0 * IDLE_ARM;
        let (mut arms, toward) = ([ArmScore::default(); 2], placed.toward);
        // Summed as vectors for each part, so that a hand which is wedged under an arm does not count twice over.
        let mut forces = [Vec3::ZERO; Part::COUNT];
        for (part, contact) in world.contacts_of(held.id).filter(|(_, contact)| contact.is_touching()) {
            let Some((by, side)) =
                contact.by.part_of(holder.id).filter(|by| by.is_arm()).and_then(|by| Some((by, by.side()?)))
            else {
                continue;
            };
            let is_pinned = || {
                (!hugs_back || (by == side.hand() && part.next().is_some()))
                    && held.distance_to(world, contact.point) < ARM_ON_TORSO
            };
            if part.is_torso() || part == Part::Head || (part.is_arm() && is_pinned()) {
                let arm = &mut arms[side as usize];
                forces[by as usize] += contact.normal * contact.normal_force;
                arm.is_touching |= by != side.arm()[0];
                arm.normal = arm.normal.or((by == side.hand() && !part.is_arm()).then_some(-contact.normal));
            }
        }
        // A player who leans away has left, however hard the character holds on.
        let leaving = (holder.trunk[1] - holder.chest_goal).dot(toward).max(0.0);
        let gap = (held.gap(
            world,
            holder,
            settings.max_chest_gap.max(FAR) * holder.size + placed.narrowing.max(0.0),
        ) + leaving
            - placed.narrowing)
            .max(0.0)
            / holder.size;
        let closed = smoothstep(
            SPREAD.start,
            SPREAD.end,
            holder.palm_goals[0].distance(holder.palm_goals[1]) / holder.size,
        );
        let (mut shove, mut poke) = (0f32, 0f32);
        for side in Side::BOTH {
            let reach = Approach::new(held, placed, side, gap, &mut clearances[side as usize], dt);
            let (wrap, is_near) = clearances[side as usize]
                .hold(reach.wrap, || held.distance_to(world, placed.palm_goal(side)) / holder.size);
            (arms[side as usize].wrap, arms[side as usize].is_near) =
                (wrap * raised(holder, side) * closed, is_near);
            (shove, poke) = (shove.max(reach.shove), poke.max(reach.poke));
        }
        let [left, right] = arms.map(|arm| arm.wrap);
        let wrap = BETTER_ARM * left.max(right) + (1.0 - BETTER_ARM) * left.min(right);
        // In a close hug one hand may be caught in front. With the other arm idle, that hand is only poking.
        let shove = shove.max(poke * smoothstep(IDLE_ARM, 0.0, left.min(right)));
        let closeness = ((settings.max_chest_gap - gap)
            / (settings.max_chest_gap - CHEST_ON_CHEST).max(1e-3))
        .clamp(0.0, 1.0);
        let contact = if arms.iter().any(|arm| arm.is_touching) { 1.0 } else { 1.0 - CONTACT_SHARE };
        Self {
            arms,
            score: wrap * closeness * contact * (1.0 - SHOVE_SHARE * shove),
            is_full: gap <= CHEST_ON_CHEST && arms.iter().all(|arm| arm.is_touching && arm.wrap > FULL_WRAP),
            pressure: forces.iter().map(|force| force.length()).sum(),
            separation: flat(placed.held_chest - holder.eyes).length() / holder.size,
            unshoved: 1.0 - SHOVE_SHARE * shove,
            bearing: bearing(held, holder, toward),
        }
    }
}

/// In radians from the held body's front, to either side. Two who face each other hug from the front even if one has stepped aside.
fn bearing(held: &BodySnapshot, holder: &BodySnapshot, toward: Vec3) -> f32 {
    /// The share of the bearing that is taken from the way that the holder faces, where that is more frontal.
    const FACING_SHARE: f32 = 0.7;
    let [placed, facing] = [toward, holder.facing].map(|way| held.facing.angle_between(-way));
    placed + (facing - placed).min(0.0) * FACING_SHARE * f32::from(placed < BEHIND)
}

/// The style for smoothed wraps and a bearing. It leans toward the one that it `was`.
pub(super) fn style(wraps: [f32; 2], bearing: f32, was: Option<Style>) -> Style {
    /// The current style is kept for this many radians past its boundary.
    const STYLE_HYSTERESIS: f32 = 0.2;
    let margin = |style: Style| if was == Some(style) { STYLE_HYSTERESIS } else { 0.0 };
    let is_one_armed = wraps[0].min(wraps[1]) < IDLE_ARM * if was == Some(Style::OneArm) { 2.0 } else { 1.0 };
    match bearing {
        off if off > BEHIND - margin(Style::Behind) + margin(Style::Side) => Style::Behind,
        off if off > FRONT + margin(Style::Front) + margin(Style::OneArm) - margin(Style::Side) => {
            Style::Side
        }
        _ if is_one_armed => Style::OneArm,
        _ => Style::Front,
    }
}

/// From 0 for an arm that hangs to 1 for one that is lifted.
pub(crate) fn raised(body: &BodySnapshot, side: Side) -> f32 {
    let arm = |side: Side| {
        // A torso that is held up is not where its owner's shoulders are.
        let shoulder = body.frame(side.arm()[0]).translation + body.chest_goal - body.trunk[1];
        body.palm_goals[side as usize] - shoulder
    };
    let reach = |side: Side| {
        let inward = HANGING_OUTWARD - arm(side).dot(Vec3::Y.cross(body.facing)) * side.sign() / body.size;
        arm(side).dot(body.facing) / body.size + inward.max(0.0)
    };
    // A turn of the shoulders leaves one hanging hand ahead, and never both.
    let reaching = smoothstep(REACHING.start, REACHING.end, reach(Side::Left).min(reach(Side::Right)));
    let neck = body.eyes - body.facing * EYES_TO_NECK * body.size;
    let out = flat(body.palm_goals[side as usize] - neck).length() / body.size;
    smoothstep(RAISED.start, RAISED.end, flat(arm(side)).length().atan2(-arm(side).y))
        .max(smoothstep(HELD_OUT.start, HELD_OUT.end, out))
        .max(reaching)
}
