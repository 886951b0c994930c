mod renderer;
mod source;
mod tick;

use super::soft_settings::{self, RefreshTimer};
use crate::convert::vector3;
use crate::report::{self, ErrorLatch, ValueChecker};
use crate::stage;
use embrace_sim::soft::SoftSettings;
use embrace_sim::soft::cloth::{Cloth, ClothSettings};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

/// Makes cloth of a mesh, or of the part of it that is not pinned. It collides with bodies and the level, and the
/// player can grab it.
///
/// Add it directly under a `MeshInstance3D`, skinned or not. The mesh resource is left as it is.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct EmbraceCloth {
    /// How firmly it keeps its length. Lower values are elastic.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = ClothSettings::default().stretch_stiffness)]
    stretch_stiffness: f32,
    /// How it resists folding, from silk at 0 to canvas at 1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = ClothSettings::default().bend_stiffness)]
    bend_stiffness: f32,
    /// The rate at which its swinging dies down.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "1/s"))]
    #[init(val = SoftSettings::default().damping)]
    damping: f32,
    /// Scales the world's gravity.
    #[export(range = (-2.0, 2.0, 0.01, or_greater, or_less))]
    #[init(val = 1.0)]
    gravity_scale: f32,
    /// Whether a player's hand can take hold of it.
    #[export]
    #[init(val = true)]
    grabbable: bool,

    /// What says which vertices are pinned, unless `vertex_freedom` is painted.
    #[export_group(name = "Pins")]
    #[export(enum = (Auto = 0, VertexColor = 1, TopEdge = 2, None = 3))]
    pins: i32,
    /// How far a vertex of full freedom may stray from its skinned position.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 2.0)]
    max_distance: f32,
    /// A share of `max_distance` for each of the mesh's vertices, surface after surface. Zero pins it. The
    /// toolbar's Paint button fills this.
    #[export(storage)]
    #[var(set)]
    vertex_freedom: PackedFloat32Array,

    /// The air's velocity, in world space.
    #[export_group(name = "Air")]
    #[export]
    wind: Vector3,
    /// The share of the wind that comes and goes.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = SoftSettings::default().gusts)]
    gusts: f32,
    /// How strongly the air holds it back and the wind carries it. 1 is light cloth.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    air_drag: f32,

    /// The layers that it collides with. It always collides with the ragdoll that wears it.
    #[export_group(name = "Collision")]
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: i64,
    /// How far it keeps from what it touches.
    #[export(range = (0.001, 0.1, 0.001, suffix = "m"))]
    #[init(val = ClothSettings::default().thickness)]
    thickness: f32,
    /// The coefficient of friction, against others and against itself.
    #[export(range = (0.0, 2.0, 0.01))]
    #[init(val = SoftSettings::default().friction)]
    friction: f32,
    /// Whether its folds are kept from passing through each other.
    #[export]
    self_collision: bool,

    /// The most vertices that are simulated. A finer mesh follows that many.
    #[export_group(name = "Detail")]
    #[export(range = (8.0, 4096.0, 1.0))]
    #[init(val = 400)]
    max_vertices: i64,
    /// Vertices this near each other are one, so that seams stay closed.
    #[export(range = (0.0, 0.05, 0.0001, suffix = "m"))]
    #[init(val = 0.002)]
    weld_distance: f32,
    /// The solver's steps in each 90th of a second.
    #[export(range = (2.0, 32.0, 1.0))]
    #[init(val = ClothSettings::default().substeps as i64)]
    substeps: i64,
    /// Farther than this from the camera it keeps its shape, and is not simulated. At 0 it always is.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = 20.0)]
    sleep_distance: f32,

    /// A hash of `vertex_freedom`.
    paint: u32,
    /// What it was last made from, and what came of that.
    sewn: Option<(source::PatternKey, Result<tick::LiveCloth, String>)>,
    refresh_timer: RefreshTimer,
    error_latches: [ErrorLatch; 2],
    base: Base<Node3D>,
}

#[godot_api]
impl EmbraceCloth {
    /// The vertex colours if their red varies, and otherwise the top edge.
    #[constant]
    const PINS_AUTO: i32 = 0;
    /// Each vertex's red is its share of `max_distance`.
    #[constant]
    const PINS_VERTEX_COLOR: i32 = 1;
    /// The highest vertices are pinned, and the rest are free. A level mesh has none.
    #[constant]
    const PINS_TOP_EDGE: i32 = 2;
    /// It is a loose sheet.
    #[constant]
    const PINS_NONE: i32 = 3;

    /// Sets `vertex_freedom`.
    #[func]
    fn set_vertex_freedom(&mut self, shares: PackedFloat32Array) {
        (self.paint, self.vertex_freedom) = (shares.to_variant().hash_u32(), shares);
    }

    /// Where the simulated vertices are, in world space, the pinned ones first. Empty until it has been simulated.
    #[func]
    fn get_points(&self) -> PackedVector3Array {
        self.read(|cloth| cloth.positions().map(vector3).collect()).unwrap_or_default()
    }

    /// The pairs of `get_points` that are joined, one pair after the other.
    #[func]
    fn get_edges(&self) -> PackedInt32Array {
        self.live_cloth()
            .into_iter()
            .flat_map(|live_cloth| live_cloth.pattern.edges())
            .flatten()
            .map(|point| point as i32)
            .collect()
    }

    /// Whether it has come to rest, or is out of sight, and so is not being solved.
    #[func]
    fn is_sleeping(&self) -> bool {
        self.read(Cloth::is_sleeping).unwrap_or(false)
    }

    /// Reads the mesh again, and starts from its modelled shape.
    #[func]
    fn reset(&mut self) {
        self.sewn = None;
    }
}

impl EmbraceCloth {
    fn live_cloth(&self) -> Option<&tick::LiveCloth> {
        self.sewn.as_ref()?.1.as_ref().ok()
    }

    fn read<T>(&self, read: impl FnOnce(&Cloth) -> T) -> Option<T> {
        let membership = &self.live_cloth()?.membership;
        membership.stage().sim.cloth(membership.id).filter(|cloth| cloth.revision() > 0).map(read)
    }

    fn settings(&self) -> (ClothSettings, Result<(), String>) {
        let (mut checker, usual) = (ValueChecker::default(), ClothSettings::default());
        let soft = SoftSettings {
            damping: self.damping,
            gravity_scale: self.gravity_scale,
            gusts: self.gusts,
            air_drag: self.air_drag,
            friction: self.friction,
            mask: self.collision_mask as u32,
            is_grabbable: self.grabbable,
            is_frozen: self.refresh_timer.is_unseen,
            ..usual.soft
        };
        let settings = ClothSettings {
            soft: soft_settings::sane(&mut checker, self.wind, soft),
            stretch_stiffness: checker.number("stretch_stiffness", self.stretch_stiffness, 1.0, [0.0, 1.0]),
            bend_stiffness: checker.number(
                "bend_stiffness",
                self.bend_stiffness,
                usual.bend_stiffness,
                [0.0, 1.0],
            ),
            thickness: checker.number("thickness", self.thickness, usual.thickness, [0.001, 0.1]),
            self_collision: self.self_collision,
            substeps: self.substeps.clamp(2, 32) as usize,
        };
        self.measures(&mut checker);
        (settings, checker.verdict())
    }

    /// `max_distance` and `weld_distance`.
    fn measures(&self, checker: &mut ValueChecker) -> [f32; 2] {
        [
            checker.number("max_distance", self.max_distance, 2.0, [0.0, 1000.0]),
            checker.number("weld_distance", self.weld_distance, 0.002, [0.0, 0.05]),
        ]
    }
}

#[godot_api]
impl INode3D for EmbraceCloth {
    fn on_notification(&mut self, what: Node3DNotification) {
        stage::on_notification(self, what);
    }

    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        self.refresh_timer.hurry();
        super::renew_in_editor(&mut self.base_mut());
        false
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings(self.source().and_then(|source| self.cut(&source)).and(self.settings().1))
    }
}
