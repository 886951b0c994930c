@tool
class_name DemoPaving
extends MeshInstance3D
## Rings of flagstones round its origin.

const RING_WIDTH: float = 0.55
const JOINT: float = 0.012

@export var radius: float = 6.6
@export var color: Color = Color("d9c6a5")
## Of every fourth ring.
@export var inlay: Color = Color("c58f6b")


func _enter_tree() -> void:
	var model: SceneryModel = SceneryModel.new()
	for ring: int in ceili(radius / RING_WIDTH):
		var count: int = 6 * ring + 6
		var radii: Vector2 = Vector2(ring, ring + 1) * RING_WIDTH + Vector2(JOINT, -JOINT)
		var gap: float = JOINT / radii.y
		for stone: int in count:
			var from: float = TAU * stone / count + ring + gap
			var to: float = from + TAU / count - 2.0 * gap
			var rows: Array[PackedInt32Array] = [[], []]
			for turn: float in [from, (from + to) / 2.0, to]:
				for row: int in 2:
					var at: Vector3 = Vector3.BACK.rotated(Vector3.UP, turn) * radii[1 - row]
					rows[row].append(model.mesh.add_point(at))
			var dye: Color = inlay if ring % 4 == 3 else color
			model.mesh.bridge(
				rows[0], rows[1], dye.darkened(model.random.randf_range(0.0, 0.09)), false
			)
	mesh = model.mesh.commit()


func _validate_property(property: Dictionary) -> void:
	if property.name == &"mesh":
		property.usage &= ~PROPERTY_USAGE_STORAGE
