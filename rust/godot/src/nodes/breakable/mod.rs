mod baking;
mod breaking;
mod chunk_assets;
mod chunk_meshes;
mod debris_factory;
mod hits;
mod kinematic_hits;
mod model;
mod piece;

use super::if_alive;
use crate::convert::vector3;
use crate::report::{self, ErrorLatch, ValueChecker};
use crate::resources::EmbraceFracture;
use crate::stage;
use breaking::BreakState;
pub use chunk_meshes::GRAIN_SHADER;
use embrace_sim::fracture::{DamageState, Toughness};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, IRigidBody3D, Material, RigidBody3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use std::cell::Cell;
use std::rc::Rc;

/// Layer 15, which neither Godot's defaults nor Godot XR Tools use.
const DEBRIS_LAYER: i64 = 1 << 14;

/// A rigid body that breaks where it is hit.
///
/// Put a `MeshInstance3D` with a closed mesh under it, and that is fractured. Put several, and those are its chunks.
/// Without a collision shape it collides by its chunks. With `freeze` on, whatever still reaches its base stays in place.
#[derive(GodotClass)]
#[class(init, tool, base = RigidBody3D)]
pub struct EmbraceBreakable {
    /// The impulse that does one unit of damage to a bond. A thing of 1 kg that lands from 20 cm takes 2 N·s.
    #[export(range = (0.01, 100.0, 0.01, or_greater, exp, suffix = "N·s"))]
    #[init(val = 2.0)]
    hardness: f32,
    /// The damage past which a bond breaks. Lesser hits leave no trace.
    #[export(range = (0.0, 10.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    damage_threshold: f32,
    /// The distance from a hit at which its impulse has halved.
    #[export(range = (0.01, 2.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.15)]
    damage_radius: f32,
    /// How fast the pieces fly apart, as a share of the speed of the hit. It leaves their momentum as it is.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.3)]
    scatter: f32,

    /// The mesh to fracture, or the node whose meshes are the chunks. With none, it is all the meshes under this node.
    #[export_group(name = "Chunks")]
    #[export]
    #[var(get)]
    chunk_source: Option<Gd<Node3D>>,
    /// The cells that a single mesh is cut into. A cell of a concave mesh may hold more than one chunk.
    #[export(range = (2.0, 256.0, 1.0))]
    #[init(val = 16)]
    chunk_count: i64,
    /// The chunks that each of those breaks into on a later hit. At 1 it does not.
    #[export(range = (1.0, 16.0, 1.0))]
    #[init(val = 1)]
    nested_chunk_count: i64,
    /// Each value gives another pattern of cuts.
    #[export]
    fracture_seed: i64,
    /// The material of cut faces, whose UVs are in metres. With none, they get a solid grain in the mesh's own colour.
    #[export]
    cut_material: Option<Gd<Material>>,
    /// The baked chunks. With none, they are made when the game runs. The toolbar's Bake button fills this.
    #[export]
    fracture: Option<Gd<EmbraceFracture>>,

    /// The layers that debris is in.
    #[export_group(name = "Debris")]
    #[export(flags_3d_physics)]
    #[init(val = DEBRIS_LAYER)]
    debris_layer: i64,
    /// The layers that debris collides with.
    #[export(flags_3d_physics)]
    #[init(val = 1 | DEBRIS_LAYER)]
    debris_mask: i64,
    /// Whether characters and the player can touch, push and grab debris.
    #[export]
    debris_touchable: bool,
    /// The most pieces of debris that it has at a time. The oldest go first, and of those the smallest.
    #[export(range = (0.0, 256.0, 1.0))]
    #[init(val = 64)]
    max_debris: i64,
    /// How long a piece lasts. At 0 it stays.
    #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = 10.0)]
    debris_lifetime: f32,

    /// What it was last made from, and what came of that.
    made: Option<(model::ModelKey, Option<BreakState>)>,
    /// Keeps its chunks between the editor's redraws.
    last_kit: Cell<Option<Rc<chunk_assets::ChunkAssets>>>,
    lookout_ticks: u32,
    /// About its chunks, its bake and its numbers.
    error_latches: [ErrorLatch; 3],
    base: Base<RigidBody3D>,
}

struct Settings {
    toughness: Toughness,
    scatter: f32,
    lifetime: f32,
}

#[godot_api]
impl EmbraceBreakable {
    /// Something has come off. `position` and `impulse` are the hit's, in world space, and `debris` are the new bodies.
    #[signal]
    fn broke(position: Vector3, impulse: Vector3, debris: Array<Gd<RigidBody3D>>);

    /// `chunk_source`, or null if that has been freed.
    #[func]
    fn get_chunk_source(&self) -> Option<Gd<Node3D>> {
        if_alive(&self.chunk_source)
    }

    /// Makes its chunks and puts them in `fracture`. Returns false, and changes nothing, if its meshes will not do.
    #[func]
    fn bake(&mut self) -> bool {
        self.baked().map(|baked| self.fracture = Some(baked)).is_some()
    }

    /// Strikes the piece that is nearest to `position`, in world space. That takes the impulse, and breaks if it is too
    /// much. Returns whether anything came off.
    #[func]
    fn hit(&mut self, position: Vector3, impulse: Vector3) -> bool {
        let node = self.node();
        let hit = report::finite(&node, "position", position)
            .and_then(|point| Some((point, report::finite(&node, "impulse", impulse)?)));
        hit.and_then(|(point, impulse)| self.strike_nearest(point, impulse)).is_some()
    }

    /// Breaks every bond, the nested ones too.
    #[func]
    fn shatter(&mut self) {
        self.shatter_all();
    }

    /// Makes it whole again where it is, and frees its debris.
    #[func]
    fn repair(&mut self) {
        self.unmake();
    }

    /// Whether anything has come off.
    #[func]
    fn is_broken(&self) -> bool {
        self.break_state().is_some_and(BreakState::is_broken)
    }

    /// The pieces that have come off and still exist. They are freed with this node.
    #[func]
    fn get_debris(&self) -> Array<Gd<RigidBody3D>> {
        self.break_state().into_iter().flat_map(BreakState::debris).collect()
    }

    /// The number of bonds, broken ones included.
    #[func]
    fn get_bond_count(&mut self) -> i64 {
        self.damage().map_or(0, |damage| damage.hardnesses.len() as i64)
    }

    /// The point midway between a bond's two chunks, in this node's space while it is whole.
    #[func]
    fn get_bond_position(&mut self, bond: i64) -> Vector3 {
        let middle = |damage: &mut DamageState, bond: usize| {
            let [a, b] = damage.structure().bonds()[bond]
                .chunks
                .map(|chunk| damage.structure().chunks()[chunk].centre);
            vector3(a.midpoint(b))
        };
        self.with_bond(bond, middle).unwrap_or_default()
    }

    /// A bond's hardness, as a multiple of `hardness`. It is 0 once the bond has broken.
    #[func]
    fn get_bond_hardness_scale(&mut self, bond: i64) -> f32 {
        self.with_bond(bond, |damage, bond| damage.hardnesses[bond]).unwrap_or(0.0)
    }

    /// Makes an unbroken bond this many times as hard as `hardness`, until the next `repair`.
    #[func]
    fn set_bond_hardness_scale(&mut self, bond: i64, multiple: f32) {
        let node = self.node();
        self.with_bond(bond, |damage, bond| {
            let own = &mut damage.hardnesses[bond];
            *own =
                if *own > 0.0 { report::sane(&node, "multiple", multiple, *own, [1e-6, 1e6]) } else { 0.0 };
        });
    }
}

impl EmbraceBreakable {
    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    fn break_state(&self) -> Option<&BreakState> {
        self.made.as_ref()?.1.as_ref()
    }

    fn damage(&mut self) -> Option<&mut DamageState> {
        self.make().map(|state| &mut state.damage)
    }

    fn with_bond<T>(&mut self, bond: i64, action: impl FnOnce(&mut DamageState, usize) -> T) -> Option<T> {
        let (node, count) = (self.node(), self.get_bond_count());
        if !(0..count).contains(&bond) {
            report::error(
                &node,
                &format!(
                    "there is no bond {bond}. Use one from 0 to get_bond_count() - 1, which is {}.",
                    count - 1
                ),
            );
            return None;
        }
        Some(action(self.damage()?, bond as usize))
    }

    fn settings(&self) -> (Settings, Result<(), String>) {
        let mut checker = ValueChecker::default();
        let settings = Settings {
            toughness: Toughness {
                hardness: checker.number("hardness", self.hardness, 2.0, [1e-4, 1e12]),
                threshold: checker.number("damage_threshold", self.damage_threshold, 1.0, [0.0, 1e12]),
                spread: checker.number("damage_radius", self.damage_radius, 0.15, [1e-3, 1e3]),
            },
            scatter: checker.number("scatter", self.scatter, 0.3, [0.0, 1.0]),
            lifetime: checker.number("debris_lifetime", self.debris_lifetime, 10.0, [0.0, 1e9]),
        };
        (settings, checker.verdict())
    }

    /// A thing that would break on being set down is more likely a mistake than meant.
    fn check_frailty(&self) -> Result<(), String> {
        let mass = self.base().get_mass();
        match self.base().is_freeze_enabled() || self.settings().0.toughness.bears_setting_down(mass) {
            true => Ok(()),
            false => Err(format!(
                "at {mass} kg it breaks on being set down. Raise hardness to {} or more.",
                (2.0 * mass).ceil()
            )),
        }
    }
}

#[godot_api]
impl IRigidBody3D for EmbraceBreakable {
    fn on_notification(&mut self, what: Node3DNotification) {
        stage::on_notification(self, what);
        match (what, Engine::singleton().is_editor_hint()) {
            // Godot warns of a body that has no shapes, and this one will have.
            (Node3DNotification::READY, true) => {
                let own = self.node();
                self.base_mut().create_shape_owner(&own);
            }
            (Node3DNotification::ENTER_TREE, false) if self.made.is_none() => {
                let own = self.node().upcast();
                let _guard = self.base_mut();
                crate::bridge::overrides::restore_duplicate(&own);
            }
            // A script may yet add the meshes, so their lack is told of in the first tick.
            (Node3DNotification::READY, false) if self.model().is_ok() => _ = self.make(),
            (Node3DNotification::CHILD_ORDER_CHANGED, true) => super::renew_in_editor(&mut self.base_mut()),
            _ => {}
        }
    }

    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        super::renew_in_editor(&mut self.base_mut());
        false
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if self.break_state().is_some_and(|state| state.has_replaced(&property.property_name.to_string())) {
            super::leave_unsaved(property);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let chunks = self.model().and_then(|model| self.assets(&model)).and_then(|(_, staleness)| staleness);
        report::warnings(chunks.and(self.settings().1).and(self.check_frailty()))
    }
}
