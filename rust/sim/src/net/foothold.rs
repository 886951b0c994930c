//! Poses on a moving floor. A packet is late, and by then the floor has moved on. So the packet also says where on which
//! floor the body is, and the copy is put there on this peer's own floor.

use super::jitter_buffer::Span;
use super::{Fault, quantise};
use crate::core::math::{Pose, Quat, Vec3, normalized, yaw_of};
use crate::physics::{FloorName, SceneryId, World};
use serde::{Deserialize, Serialize};

/// A copy that steps onto or off a floor is out of place by the floor's travel in the delay. Up to this many metres of
/// that fade away, with this time constant in seconds.
const MAX_EASED: f32 = 1.0;
const EASING_TIME: f32 = 0.3;

/// Where a body's reference point, such as a player's head, is on a floor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Foothold {
    floor: FloorName,
    /// In the floor's space.
    point: [f32; 3],
    /// Of the floor, in the sender's world.
    yaw: f32,
}

fn heading(floor: Pose) -> f32 {
    yaw_of(floor.rotation * Vec3::Z)
}

impl Foothold {
    /// `None` on a floor that has never moved.
    pub fn new(world: &World, floor: Option<SceneryId>, point: Vec3) -> Option<Self> {
        let (name, pose) = world.named_floor(floor?)?;
        Some(Self { floor: name, point: pose.inverse_transform_point(point).into(), yaw: heading(pose) })
    }

    pub fn checked(self) -> Result<Self, Fault> {
        quantise::position(self.point)?;
        self.yaw.is_finite().then_some(self).ok_or(Fault::OutOfRange)
    }

    /// How far a body has moved over its floor between two samples. `None` unless both are on one floor.
    pub fn travel(from: Option<Self>, to: Option<Self>) -> Option<f32> {
        let (from, to) = from.zip(to).filter(|(from, to)| from.floor == to.floor)?;
        Some(Vec3::from(from.point).distance(to.point.into()))
    }
}

/// Brings a copy's poses from the sender's world to its floor in this one.
#[derive(Default)]
pub(super) struct FloorTransfer {
    pub floor: Option<SceneryId>,
    /// How far it moved the reference point in the last tick, and the part of that which is fading.
    displacement: Option<Vec3>,
    fading: Vec3,
}

impl FloorTransfer {
    /// The move for the coming tick, to where the floor is as that begins. `reference` is where the sender has that point.
    pub fn advance<T>(
        &mut self,
        world: Option<&World>,
        span: &Span<T>,
        foothold: impl Fn(&T) -> Option<Foothold>,
        reference: Vec3,
        dt: f32,
    ) -> Pose {
        let found = foothold(span.nearest()).and_then(|own| {
            let (id, floor) = world?.find_floor(own.floor)?;
            let of = |sample: &T| foothold(sample).filter(|other| other.floor == own.floor).unwrap_or(own);
            let sent_turn = span.rotation(|sample| Quat::from_rotation_y(of(sample).yaw));
            let turn = Quat::from_rotation_y(heading(floor)) * sent_turn.inverse();
            Some((id, floor * span.position(|sample| of(sample).point.into()), turn))
        });
        let (point, turn) = found.map_or((reference, Quat::IDENTITY), |(_, point, turn)| (point, turn));
        let floor = found.map(|found| found.0);
        if std::mem::replace(&mut self.floor, floor) != floor {
            let gap = self.displacement.map(|last| reference + last - point);
            self.fading = gap.filter(|gap| gap.length() < MAX_EASED).unwrap_or_default();
        }
        self.fading *= (-dt / EASING_TIME).exp();
        self.displacement = Some(point + self.fading - reference);
        normalized(Pose::from_parts(point + self.fading - turn * reference, turn))
    }
}
