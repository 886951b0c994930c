use super::{ActiveRagdoll, parent_of_type};
use crate::convert::{vec3, vector3};
use crate::report;
use embrace_sim::Side;
use embrace_sim::content::{Landmark, ZoneEntry};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

/// A named place on one character's skin, which touches can aim for and `touched` reports.
///
/// Add it directly under an `ActiveRagdoll`, or click the mesh on the Zones page of the Embrace panel. The node's
/// name is the zone's. On this character it replaces any zone of that name from a `zones` file.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct TouchZone {
    /// The bone that the zone is found from, by its humanoid name or the rig's own. `{s}` stands for the side.
    #[export]
    #[init(val = "Chest".into())]
    bone: GString,
    /// A second bone. With one, the zone is found from a point on the line between the two.
    #[export]
    toward: GString,
    /// Where that point is, from 0 at `bone` to 1 at `toward`.
    #[export(range = (-2.0, 3.0, 0.001))]
    along: f32,
    /// The way from there to the skin, on a body that stands with its arms down: X outward, Y up and Z forward.
    #[export]
    #[init(val = Vector3::BACK)]
    direction: Vector3,
    /// Which side of the body has it.
    #[export(enum = (Both = 0, Left = 1, Right = 2))]
    side: i32,
    base: Base<Node>,
}

const SIDES: [(i32, Option<Side>); 3] = [
    (TouchZone::SIDE_BOTH, None),
    (TouchZone::SIDE_LEFT, Some(Side::Left)),
    (TouchZone::SIDE_RIGHT, Some(Side::Right)),
];

#[godot_api]
impl TouchZone {
    /// Each side has its mirror image, unless it lies in the middle.
    #[constant]
    const SIDE_BOTH: i32 = 0;
    /// Only the left side has it.
    #[constant]
    const SIDE_LEFT: i32 = 1;
    /// Only the right side has it.
    #[constant]
    const SIDE_RIGHT: i32 = 2;
}

impl TouchZone {
    pub fn all_of(ragdoll: &Node) -> Vec<Gd<Self>> {
        ragdoll.get_children().iter_shared().filter_map(|child| child.try_cast().ok()).collect()
    }

    pub fn read(&self) -> ZoneEntry {
        ZoneEntry {
            bone: self.bone.to_string(),
            toward: self.toward.to_string(),
            along: self.along,
            direction: vec3(self.direction),
            only: SIDES.into_iter().find(|side| side.0 == self.side).and_then(|side| side.1),
        }
    }

    /// The values that say `entry`.
    pub fn properties(entry: &ZoneEntry) -> [(&'static str, Variant); 5] {
        let side = SIDES.into_iter().find(|side| side.1 == entry.only).unwrap_or_default();
        [
            ("bone", entry.bone.to_variant()),
            ("toward", entry.toward.to_variant()),
            ("along", entry.along.to_variant()),
            ("direction", vector3(entry.direction).to_variant()),
            ("side", side.0.to_variant()),
        ]
    }

    fn check(&self) -> Result<(), String> {
        let ragdoll: Gd<ActiveRagdoll> = parent_of_type(&self.base())?;
        let zone =
            self.read().def().ok_or("it has no direction. Give it one that is finite and not zero.")?;
        let Some(surface) = super::check_humanoid(ragdoll)? else { return Ok(()) };
        surface.has(&zone).then_some(()).ok_or_else(|| {
            let bones = if self.toward.is_empty() {
                format!("\"{}\"", self.bone)
            } else {
                format!("\"{}\" or \"{}\"", self.bone, self.toward)
            };
            format!("the skeleton has no bone {bones}. Correct the name, or place the zone again.")
        })
    }
}

#[godot_api]
impl INode for TouchZone {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if ["bone", "toward"].contains(&property.property_name.to_string().as_str())
            && self.base().is_part_of_edited_scene()
        {
            let own =
                parent_of_type(&self.base()).map(|ragdoll| super::bone_names(&ragdoll)).unwrap_or_default();
            let standard = Landmark::usual_names();
            super::suggest(
                property,
                standard.iter().chain(own.iter().filter(|name| !standard.contains(name))),
            );
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings(self.check())
    }
}
