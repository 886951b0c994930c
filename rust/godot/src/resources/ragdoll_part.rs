use super::watched::Watched;
use crate::convert::{vec3, vector3};
use crate::nodes::{bone_names, suggest};
use embrace_sim::Part;
use embrace_sim::body::ragdoll::{PartProfile, Reshaping};
use embrace_sim::core::math::Vec3;
use godot::classes::IResource;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

/// One part in a `RagdollProfile`. Whatever is left at its default is fitted.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct RagdollPart {
    /// Which part this is, such as `LeftHand`. On a rig that is not humanoid, its bone's name.
    #[export]
    pub part: Watched<StringName>,
    /// The bone that it moves.
    #[export]
    bone: Watched<GString>,
    /// Its share of the ragdoll's `total_mass`. The shares are scaled to sum to 1.
    #[export(range = (0.0, 1.0, 0.001))]
    mass_share: Watched<f32>,
    /// The parts of the same body that it does not collide with. Jointed parts never do.
    #[export]
    ignores: Watched<PackedStringArray>,
    /// The parts that it collides with although they touch it at rest.
    #[export]
    collides: Watched<PackedStringArray>,

    /// Points whose convex hull it collides as, in the part's space and in units of the body's height.
    #[export_group(name = "Hull")]
    #[export]
    hull: Watched<PackedVector3Array>,
    /// How far that hull is grown, in the same units.
    #[export(range = (0.0, 0.1, 0.0001))]
    rounding: Watched<f32>,
    /// Scales the hull about its middle, whether that is fitted or given above.
    #[export(range = (0.05, 10.0, 0.01))]
    #[init(val = Watched(Vector3::ONE))]
    hull_scale: Watched<Vector3>,
    /// Moves the hull, in the part's space and on a body of 1.8 m.
    #[export(range = (-1.0, 1.0, 0.001, suffix = "m"))]
    hull_offset: Watched<Vector3>,
    /// Turns the hull about its middle.
    #[export(range = (-180.0, 180.0, 0.1, degrees))]
    hull_rotation_degrees: Watched<Vector3>,

    /// Scales the motor between this part and its parent, on top of the ragdoll's `strength`.
    #[export_group(name = "Motor")]
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[init(val = Watched(1.0))]
    strength: Watched<f32>,
    /// How fast the motor springs back, on a body of 1.8 m.
    #[export(range = (0.0, 20.0, 0.1, suffix = "Hz"))]
    frequency: Watched<f32>,
    /// At 1 it comes back as fast as it can without overshoot.
    #[export(range = (0.0, 4.0, 0.01))]
    damping_ratio: Watched<f32>,
    /// The motor's cap on a body of 70 kg and 1.8 m. It scales with both.
    #[export(range = (0.0, 500.0, 1.0, or_greater, suffix = "N·m"))]
    max_torque: Watched<f32>,

    /// Whether the two ends below replace the range of the `limits` files.
    #[export_group(name = "Range")]
    #[export]
    overrides_range: Watched<bool>,
    /// The least twist, main swing and other swing, in degrees.
    #[export(range = (-180.0, 180.0, 0.1, degrees))]
    range_min_degrees: Watched<Vector3>,
    /// The greatest twist, main swing and other swing, in degrees.
    #[export(range = (-180.0, 180.0, 0.1, degrees))]
    range_max_degrees: Watched<Vector3>,
    /// Turns the joint's frame, and the range with it, about the axes of the twist and the two swings.
    #[export(range = (-180.0, 180.0, 0.1, degrees))]
    joint_rotation_degrees: Watched<Vector3>,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for RagdollPart {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        match property.property_name.to_string().as_str() {
            "part" => suggest(property, Part::ALL.map(Part::name)),
            "bone" => crate::editor::selected_ragdoll()
                .iter()
                .for_each(|ragdoll| suggest(property, bone_names(ragdoll))),
            _ => {}
        }
    }
}

impl RagdollPart {
    pub fn copy_hull(&mut self, part: &PartProfile) {
        (self.hull.0, self.rounding.0) = (part.hull.iter().copied().map(vector3).collect(), part.rounding);
        self.ignores.0 = part.ignores.iter().map(GString::from).collect();
    }
    pub fn read(&self) -> PartProfile {
        let radians = |degrees: Vector3| vec3(degrees).map(f32::to_radians);
        let names = |list: &PackedStringArray| list.as_slice().iter().map(GString::to_string).collect();
        PartProfile {
            name: self.part.0.to_string(),
            bone: self.bone.0.to_string(),
            hull: self.hull.0.as_slice().iter().copied().map(vec3).collect(),
            rounding: self.rounding.0,
            reshaping: Reshaping {
                offset: vec3(self.hull_offset.0),
                scale: vec3(self.hull_scale.0),
                rotation: radians(self.hull_rotation_degrees.0),
            },
            mass_share: self.mass_share.0,
            strength: Some(self.strength.0).filter(|strength| *strength != 1.0),
            hertz: self.frequency.0,
            damping_ratio: self.damping_ratio.0,
            max_torque: self.max_torque.0,
            range: self
                .overrides_range
                .then(|| [self.range_min_degrees.0, self.range_max_degrees.0].map(radians)),
            joint_rotation: radians(self.joint_rotation_degrees.0),
            ignores: names(&self.ignores.0),
            collides: names(&self.collides.0),
        }
    }

    pub fn describing(part: &PartProfile) -> Gd<Self> {
        // So that a saved file says 45, and not 44.999996.
        let tidy = |numbers: Vec3| vector3((numbers * 1000.0).round() / 1000.0 + 0.0);
        let degrees = |radians: Vec3| tidy(radians.map(f32::to_degrees));
        let [min, max] = part.range.unwrap_or_default().map(degrees);
        let mut resource = Gd::from_init_fn(|base| Self {
            part: Watched(part.name.as_str().into()),
            bone: Watched(part.bone.as_str().into()),
            mass_share: Watched(part.mass_share),
            ignores: Watched(part.ignores.iter().map(GString::from).collect()),
            collides: Watched(part.collides.iter().map(GString::from).collect()),
            hull: Watched(part.hull.iter().copied().map(vector3).collect()),
            rounding: Watched(part.rounding),
            hull_scale: Watched(tidy(part.reshaping.scale)),
            hull_offset: Watched(tidy(part.reshaping.offset)),
            hull_rotation_degrees: Watched(degrees(part.reshaping.rotation)),
            strength: Watched(part.strength.unwrap_or(1.0)),
            frequency: Watched(part.hertz),
            damping_ratio: Watched(part.damping_ratio),
            max_torque: Watched(part.max_torque),
            overrides_range: Watched(part.range.is_some()),
            range_min_degrees: Watched(min),
            range_max_degrees: Watched(max),
            joint_rotation_degrees: Watched(degrees(part.joint_rotation)),
            base,
        });
        resource.set_name(&part.name);
        resource
    }
}
