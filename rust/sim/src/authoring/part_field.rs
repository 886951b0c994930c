//! The numbers of a part that a user can type, in the units in which they are shown.

use super::{EditedRagdoll, Handle, HandleSet};
use crate::Part;
use crate::body::ragdoll::PartProfile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartField {
    /// What that handle sets: a size or an offset in centimetres, or an angle in degrees.
    Handle(Handle),
    /// In kilograms.
    Mass,
    Strength,
    /// In hertz.
    Frequency,
    DampingRatio,
    /// In newton-metres.
    MaxTorque,
}

impl PartField {
    pub fn name(self) -> String {
        match self {
            Self::Handle(handle) => return handle.name(),
            Self::Mass => "mass",
            Self::Strength => "strength",
            Self::Frequency => "frequency",
            Self::DampingRatio => "damping ratio",
            Self::MaxTorque => "max torque",
        }
        .to_owned()
    }
}

impl EditedRagdoll {
    /// `None` for a field of the joint, on the part that has none.
    pub fn field(&self, part: Part, field: PartField) -> Option<f32> {
        let (draft, joint) = (&self.blueprint.part(part).draft, self.blueprint.parent(part));
        match field {
            PartField::Handle(handle) => self.handle_value(part, handle),
            PartField::Mass => Some(self.blueprint.mass(part)),
            PartField::Strength => joint.map(|_| self.entry(part).strength.unwrap_or(1.0)),
            PartField::Frequency => joint.map(|_| draft.hertz),
            PartField::DampingRatio => joint.map(|_| draft.damping_ratio),
            PartField::MaxTorque => joint.map(|_| draft.max_torque),
        }
    }

    /// The part's entry, with a field set as near to `value` as it can be. `is_mirrored` says that its twin gets the same.
    pub fn with_field(&self, part: Part, field: PartField, value: f32, is_mirrored: bool) -> PartProfile {
        let mut entry = self.entry(part);
        match field {
            PartField::Handle(handle) => {
                entry = self.spelt_out(part, handle);
                let ([least, most], _) = handle.scope(&entry);
                *handle.number(&mut entry) = (value / self.shown_per_unit(part, handle)).max(least).min(most);
            }
            PartField::Mass => {
                let parts: Vec<Part> =
                    [part].into_iter().chain(self.twin(part).filter(|_| is_mirrored)).collect();
                entry.mass_share = self.share_for(&parts, value);
            }
            PartField::Strength => entry.strength = Some(value).filter(|strength| *strength != 1.0),
            PartField::Frequency => entry.hertz = value,
            PartField::DampingRatio => entry.damping_ratio = value,
            PartField::MaxTorque => entry.max_torque = value,
        }
        entry
    }

    fn handle_value(&self, part: Part, handle: Handle) -> Option<f32> {
        let is_of_the_joint = matches!(handle.set, HandleSet::Limits | HandleSet::Frame);
        (!is_of_the_joint || self.blueprint.parent(part).is_some())
            .then(|| self.shown_number(part, handle, &self.spelt_out(part, handle)))
    }

    /// What `entry` says of a handle, in the field's unit.
    pub(super) fn shown_number(&self, part: Part, handle: Handle, entry: &PartProfile) -> f32 {
        *handle.number(&mut entry.clone()) * self.shown_per_unit(part, handle)
    }

    fn shown_per_unit(&self, part: Part, handle: Handle) -> f32 {
        const CENTIMETRES: f32 = 100.0;
        match handle.set {
            HandleSet::Size => CENTIMETRES * self.plain_bounds(part).extents()[handle.axis],
            HandleSet::Offset => CENTIMETRES,
            HandleSet::Rotation | HandleSet::Limits | HandleSet::Frame => 1f32.to_degrees(),
        }
    }
}
