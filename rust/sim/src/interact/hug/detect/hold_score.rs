//! Measures how one body is holding another in a single tick.
//!
//! Real hugs are loose: a gap at the chest, one arm, a hand hooked over a shoulder. So no one thing decides.
//! The *score* is how far the arms go round, times how close the chests are, and a little more with contact.

use super::approach::{Approach, HandClearance};
use crate::body::BodySnapshot;
use crate::core::math::{Vec3, flat, smoothstep};
use crate::interact::hug::{HugSettings, Style};
use crate::physics::World;
use crate::{Part, Side};
use std::ops::Range;

/// A hand counts fully within the first distance of the upper body, and not beyond the second, in metres.
const NEAR: Range<f32> = 0.13..0.26;

/// An arm hangs within the first angle of straight down, and is raised beyond the second, in radians.
const RAISED: Range<f32> = 0.42..0.7;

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
    is_touching: bool,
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
    /// At which the held body has the holder.
    pub bearing: f32,
}

impl HoldScore {
    /// With `hugs_back`, the held body's arms press on the holder's by their own doing.
    pub fn measure(
        world: &World,
        held: &BodySnapshot,
        holder: &BodySnapshot,
        settings: &HugSettings,
        hugs_back: bool,
        clearances: &mut [HandClearance; 2],
        dt: f32,
    ) -> Self {
        /// In a full hug each arm's wrap, from 0 to 1, is above this.
        const FULL_WRAP: f32 = 3.0 * IDLE_ARM;
        let (mut arms, toward) = ([ArmScore::default(); 2], holder.toward(held));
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
        let gap =
            (held.gap(world, holder, settings.max_chest_gap.max(FAR) * holder.size) + leaving) / holder.size;
        let (mut shove, mut poke) = (0f32, 0f32);
        for side in Side::BOTH {
            let reach = Approach::new(held, holder, side, gap, &mut clearances[side as usize], dt);
            let wrap = reach.wrap * raised(holder, side);
            arms[side as usize].wrap = if wrap > 0.0 { wrap * near(world, held, holder, side) } else { 0.0 };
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
            bearing: held.bearing_of(holder),
        }
    }
}

/// The style for smoothed wraps and a bearing. It leans toward the one that it `was`.
pub(super) fn style(wraps: [f32; 2], bearing: f32, was: Option<Style>) -> Style {
    /// The current style is kept for this many radians past its boundary.
    const STYLE_HYSTERESIS: f32 = 0.2;
    let margin = |style: Style| if was == Some(style) { STYLE_HYSTERESIS } else { 0.0 };
    let is_one_armed = wraps[0].min(wraps[1]) < IDLE_ARM * if was == Some(Style::OneArm) { 2.0 } else { 1.0 };
    match bearing.abs() {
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
    let arm = body.palm_goals[side as usize] - body.frame(side.arm()[0]).translation;
    smoothstep(RAISED.start, RAISED.end, flat(arm).length().atan2(-arm.y))
}

/// From 0 for a hand that is far from the upper body to 1 for one that is on it.
fn near(world: &World, held: &BodySnapshot, holder: &BodySnapshot, side: Side) -> f32 {
    smoothstep(NEAR.end, NEAR.start, held.distance_to(world, holder.palm_goals[side as usize]) / holder.size)
}
