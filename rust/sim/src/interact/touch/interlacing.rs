//! Keeps the arms of two characters who embrace out of each other's way.

use crate::body::BodySnapshot;
use crate::body::surface::BodySurface;
use crate::content::{ContactDef, Elbow, TouchDef};
use crate::core::math::{Pose, smoothstep};
use crate::{PartSet, Side};

/// Two whose shoulders differ in height by more than this many metres cannot each get an arm over the other's.
const SAME_HEIGHT: f32 = 0.06;

/// An elbow that goes over a shoulder as high as its own is raised by this many radians, and not at all for one that is this many metres lower.
const OVER_SWIVEL: f32 = 0.5;
const WELL_BELOW: f32 = 0.2;

fn shoulder_height(body: &BodySnapshot, side: Side) -> f32 {
    body.frame(side.arm()[0]).translation.y
}

/// The touch's contacts. The taller of two has both arms as the touch has its upper one, and the shorter as it has the lower one.
pub(super) fn contacts(def: &TouchDef, own: &BodySnapshot, partner: &BodySnapshot) -> Vec<ContactDef> {
    if def.interlaces() && partner.is_player {
        // A raised elbow would pass before their eyes.
        return def
            .contacts
            .iter()
            .map(|contact| ContactDef { elbow: Elbow::Down, ..contact.clone() })
            .collect();
    }
    let [left, right] = Side::BOTH.map(|side| shoulder_height(own, side) - shoulder_height(partner, side));
    let rise = left.midpoint(right);
    let elbow = if rise > 0.0 { Elbow::Out } else { Elbow::Down };
    let are_alike = def.interlaces() && rise.abs() > SAME_HEIGHT;
    let model = def.contacts.iter().find(|contact| are_alike && contact.elbow == elbow);
    def.contacts
        .iter()
        .map(|contact| ContactDef { hand: contact.hand, ..model.unwrap_or(contact).clone() })
        .collect()
}

/// The least swivel, in radians, of an elbow that goes over the partner's arm.
pub(super) fn least_swivel(side: Side, own: &BodySnapshot, partner: &BodySnapshot) -> f32 {
    OVER_SWIVEL
        * smoothstep(WELL_BELOW, 0.0, shoulder_height(own, side) - shoulder_height(partner, side.other()))
}

/// By how many metres in all an upper arm and a forearm with these `frames` are in the partner's.
pub(super) fn crossing(surface: &BodySurface, side: Side, frames: [Pose; 2], partner: &BodySnapshot) -> f32 {
    let (volume, arms) = (partner.volume(), PartSet::ARMS.without(PartSet::of(Side::BOTH.map(Side::hand))));
    let balls = side.arm().into_iter().zip(frames).flat_map(|(part, frame)| {
        surface.hull_proxy(part).balls.iter().map(move |(centre, radius)| (frame * *centre, *radius))
    });
    balls.map(|(centre, radius)| volume.overlap(arms, centre, radius)).sum()
}
