use crate::convert::{vec3, vector3};
use embrace_sim::ragdoll::PartProfile;
use godot::prelude::*;

/// One part in a `RagdollProfile`. Whatever is left at zero, or empty, is fitted.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct RagdollPart {
    /// Which part this is, such as `LeftHand`. On a rig that is not humanoid, its bone's name.
    #[export]
    pub part: StringName,
    /// The bone that it moves.
    #[export]
    bone: GString,
    /// Its share of the ragdoll's `total_mass`. The shares are scaled to sum to 1.
    #[export(range = (0.0, 1.0, 0.001))]
    mass_share: f32,
    /// The parts of the same body that it does not collide with. Jointed parts never do.
    #[export]
    ignores: PackedStringArray,

    /// Points whose convex hull it collides as, in the part's space and in units of the body's height.
    #[export_group(name = "Hull")]
    #[export]
    hull: PackedVector3Array,
    /// How far that hull is grown, in the same units.
    #[export(range = (0.0, 0.1, 0.0001))]
    rounding: f32,

    /// How fast the motor between this part and its parent springs back, on a body of 1.8 m.
    #[export_group(name = "Motor")]
    #[export(range = (0.0, 20.0, 0.1, suffix = "Hz"))]
    frequency: f32,
    /// At 1 it comes back as fast as it can without overshoot.
    #[export(range = (0.0, 4.0, 0.01))]
    damping_ratio: f32,
    /// The motor's cap on a body of 70 kg and 1.8 m. It scales with both.
    #[export(range = (0.0, 500.0, 1.0, or_greater, suffix = "N·m"))]
    max_torque: f32,

    /// Whether the two ends below replace the range of the `limits` files.
    #[export_group(name = "Range")]
    #[export]
    overrides_range: bool,
    /// The least twist, main swing and other swing, in degrees.
    #[export]
    range_min_degrees: Vector3,
    /// The greatest twist, main swing and other swing, in degrees.
    #[export]
    range_max_degrees: Vector3,
    base: Base<Resource>,
}

impl RagdollPart {
    pub fn read(&self) -> PartProfile {
        PartProfile {
            name: self.part.to_string(),
            bone: self.bone.to_string(),
            hull: self.hull.as_slice().iter().copied().map(vec3).collect(),
            rounding: self.rounding,
            mass_share: self.mass_share,
            hertz: self.frequency,
            damping_ratio: self.damping_ratio,
            max_torque: self.max_torque,
            range: self.overrides_range.then(|| {
                [self.range_min_degrees, self.range_max_degrees].map(|end| vec3(end).map(f32::to_radians))
            }),
            ignores: self.ignores.as_slice().iter().map(GString::to_string).collect(),
        }
    }

    pub fn describing(part: &PartProfile) -> Gd<Self> {
        let [min, max] = part.range.unwrap_or_default().map(|end| vector3(end.map(f32::to_degrees)));
        let mut resource = Gd::from_init_fn(|base| Self {
            part: part.name.as_str().into(),
            bone: part.bone.as_str().into(),
            mass_share: part.mass_share,
            ignores: part.ignores.iter().map(GString::from).collect(),
            hull: part.hull.iter().copied().map(vector3).collect(),
            rounding: part.rounding,
            frequency: part.hertz,
            damping_ratio: part.damping_ratio,
            max_torque: part.max_torque,
            overrides_range: part.range.is_some(),
            range_min_degrees: min,
            range_max_degrees: max,
            base,
        });
        resource.set_name(&part.name);
        resource
    }
}
