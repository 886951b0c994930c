//! Looks a zone up on a body, for a script.

use crate::convert::transform;
use crate::report;
use crate::stage::StageMembership;
use embrace_sim::Side;
use embrace_sim::content::{Problem, fold};
use embrace_sim::core::math::{Pose, Vec3, align};
use embrace_sim::interact::touch::Refusal;
use godot::prelude::*;

pub fn locate(
    membership: Option<&StageMembership>,
    zone: &StringName,
    side: &StringName,
) -> Result<Transform3D, String> {
    let side = match fold(&side.to_string()).as_str() {
        "" | "l" | "left" => Side::Left,
        "r" | "right" => Side::Right,
        _ => return Err(format!("\"{side}\" is not a side. Use \"left\" or \"right\".")),
    };
    let (name, membership) =
        (zone.to_string(), membership.ok_or("it has no working body to find zones on.")?);
    let (body, content) = {
        let sim = &mut membership.stage_mut().sim;
        (sim.snapshot(membership.id).ok_or("only a humanoid has zones.")?, sim.content.clone())
    };
    let def = body.zone_named(&name, &content).map_err(|unknown| Refusal::from(unknown).to_string())?;
    let surface_point =
        body.zone(def, side).ok_or_else(|| Refusal::MissingZone { name: name.clone() }.to_string())?;
    if body.surface.lacks_skin_for(def, side) {
        warn_of_bare_bone(membership, &name);
    }
    Ok(transform(Pose::from_parts(
        surface_point.point,
        align([Vec3::Z, Vec3::Y], [surface_point.normal, Vec3::Y]),
    )))
}

pub fn warn_of_bare_bone(membership: &StageMembership, zone: &str) {
    let body =
        crate::stage::body_node(membership.id).map(|node| node.get_path().to_string()).unwrap_or_default();
    let message = format!(
        "the zone \"{zone}\" is on a bone that has no skin weights, so it lies on what is nearest. Give the zone another bone."
    );
    crate::content::report_once(vec![Problem { file: body, message, is_error: false }]);
}

pub fn report(node: &Gd<Node>, found: Result<Transform3D, String>) -> Transform3D {
    found.map_err(|fault| report::error(node, &fault)).unwrap_or_default()
}
