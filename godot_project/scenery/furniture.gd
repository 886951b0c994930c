@tool
class_name Furniture
extends StaticBody3D
## A piece of furniture, a plant or a wall's fitting, which is built on entering the tree.
##
## It stands on its origin and faces +Z. One that goes on a wall has its back at its origin.

enum Kind {
	SOFA,
	ARMCHAIR,
	TABLE,
	ROUND_TABLE,
	SIDEBOARD,
	BOOKCASE,
	BENCH,
	PEDESTAL,
	LAMP,
	RUG,
	MAT,
	PLANT,
	TREE,
	FLOWER_BED,
	HILL,
	WINDOW,
	DOOR,
	PICTURE,
	BOARD,
	SHELF,
	WALL_BARS,
	BUNTING,
	PENDANT,
}

@export var kind: Kind = Kind.SOFA:
	set(value):
		kind = value
		_build()
## Of its cloth, its paint or its leaves.
@export var color: Color = Color("5f8f8b"):
	set(value):
		color = value
		_build()
## In metres, for the kinds that come in any width.
@export var width: float = 1.0:
	set(value):
		width = value
		_build()

var _instance: MeshInstance3D = MeshInstance3D.new()


func _init() -> void:
	add_child(_instance, false, INTERNAL_MODE_BACK)


func _enter_tree() -> void:
	_build()


func _build() -> void:
	if not is_inside_tree():
		return
	var model: SceneryModel = FurnitureModels.new()
	if kind >= Kind.WINDOW:
		model = WallModels.new()
	elif kind >= Kind.PLANT:
		model = GardenModels.new()
	model.color = color
	model.width = width
	model.call("add_" + str(Kind.find_key(kind)).to_lower())
	model.apply_to(_instance, self)
