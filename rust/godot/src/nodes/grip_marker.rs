use crate::convert::vec3;
use crate::report;
use embrace_sim::Side;
use embrace_sim::content::GripMark;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use std::collections::BTreeSet;

/// Says where a prop is held, by a character and by the player. It also marks the prop as handheld.
///
/// Add it under the prop, where the middle of the palm is to be.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct GripMarker {
    /// A grip from a `grips` file, such as `power`, `pinch` or `trigger`, or `two_hand` for the supporting hand.
    #[export]
    #[init(val = "power".into())]
    kind: StringName,
    /// Which hand takes it.
    #[export(enum = (Either = 0, Left = 1, Right = 2))]
    hand: i32,
    /// The way that the palm faces, in this node's space.
    #[export]
    #[init(val = Vector3::DOWN)]
    normal: Vector3,
    /// The way that the open fingers point, in this node's space.
    #[export]
    #[init(val = Vector3::FORWARD)]
    fingers: Vector3,
    /// How far the fingers close, from 0 to 1. Below 0 the kind decides.
    #[export(range = (-1.0, 1.0, 0.01))]
    #[init(val = -1.0)]
    curl: f32,
    base: Base<Node3D>,
}

#[godot_api]
impl GripMarker {
    /// Whichever hand is nearer.
    #[constant]
    const HAND_EITHER: i32 = 0;
    /// Only the left hand.
    #[constant]
    const HAND_LEFT: i32 = 1;
    /// Only the right hand.
    #[constant]
    const HAND_RIGHT: i32 = 2;

    /// What it says, for a node that is at `place`.
    pub fn read(&self, place: Transform3D) -> Result<GripMark, String> {
        let [normal, fingers] =
            [self.normal, self.fingers].map(|direction| vec3(place.basis * direction).normalize_or_zero());
        if normal.cross(fingers).length() < 0.1 || !place.origin.is_finite() {
            return Err(
                "its normal and its fingers must be two different directions. It is ignored until they are."
                    .to_owned(),
            );
        }
        let kind = self.kind.to_string();
        let mark = GripMark {
            hand: [(Self::HAND_LEFT, Side::Left), (Self::HAND_RIGHT, Side::Right)]
                .into_iter()
                .find(|hand| hand.0 == self.hand)
                .map(|hand| hand.1),
            position: vec3(place.origin),
            curl: (self.curl >= 0.0).then(|| self.curl.min(1.0)),
            kind,
            normal,
            fingers,
        };
        let grips = &crate::content::load().grips;
        if mark.supports() || grips.get(&mark.kind).is_some() {
            return Ok(mark);
        }
        let hint = grips.closest(&mark.kind).unwrap_or_default();
        Err(format!(
            "there is no grip named \"{}\". Did you mean \"{hint}\"? It is ignored until that is corrected.",
            mark.kind
        ))
    }
}

#[godot_api]
impl INode3D for GripMarker {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "kind" && self.base().is_part_of_edited_scene() {
            let content = crate::content::load();
            let kinds: BTreeSet<&str> = content.grips.iter().map(|grip| grip.0).chain(["two_hand"]).collect();
            super::suggest(property, kinds);
        }
    }

    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        super::renew_in_editor(&mut self.base_mut());
        false
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings(self.read(Transform3D::IDENTITY))
    }
}
