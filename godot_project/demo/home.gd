extends Node3D
## The living room, in which the demo opens. A companion welcomes the player, and a model that is
## dropped onto the window walks in.

## The command line's options, and the scene that acts on each.
const OPTIONS: Dictionary[String, String] = {
	"--scripted-hug": "res://demo/hug.tscn",
	"--check-headset": "res://demo/hug.tscn",
	"--host": "res://demo/together.tscn",
	"--join": "res://demo/together.tscn",
}

## What a player at a desk is told to do at each stage of the companion's welcome.
const HINTS: Dictionary[DemoCompanion.Stage, String] = {
	DemoCompanion.Stage.GREETING: "Press F to shake hands.",
	DemoCompanion.Stage.OFFERING: "Press F to take the mug.",
	DemoCompanion.Stage.WAITING: "Press F to take the companion's hand, or H for a hug.",
	DemoCompanion.Stage.LED: "Walk to the sofa. G lets go.",
	DemoCompanion.Stage.SEATED: "Press H for a hug, or drop your own model onto the window.",
}

## In m/s. The companion has to keep up while it is led.
const WALKING_PACE: float = 1.1

## A guest appears this many metres inside the door.
const ENTRANCE: float = 0.8

var guest: DemoGuest

@onready var _player: DemoPlayer = $Player
@onready var _companion: DemoCompanion = $Companion
@onready var _hint: Label = $Hint


func _ready() -> void:
	for argument: String in OS.get_cmdline_user_args():
		if argument in OPTIONS:
			get_tree().change_scene_to_file.call_deferred(OPTIONS[argument])
			return
	var navigation: NavigationRegion3D = $Navigation
	var map: RID = navigation.get_navigation_map()
	NavigationServer3D.map_set_cell_size(map, navigation.navigation_mesh.cell_size)
	NavigationServer3D.map_set_cell_height(map, navigation.navigation_mesh.cell_height)
	navigation.bake_navigation_mesh(false)
	($Player/EmbraceWalker as EmbraceWalker).stick_speed = WALKING_PACE
	get_window().files_dropped.connect(_on_files_dropped)
	if _player.desk:
		_player.desk.character = _companion
		_player.desk.get_offered_point = _companion.get_offered_point
		_companion.stage_changed.connect(_on_stage_changed)


func _physics_process(_delta: float) -> void:
	if not _player.desk:
		return
	var here: Vector3 = _player.body.get_part_transform(&"Chest").origin
	var is_guest_nearer: bool = (
		is_instance_valid(guest)
		and guest.global_position.distance_to(here) < _companion.global_position.distance_to(here)
	)
	_player.desk.character = guest as Node3D if is_guest_nearer else _companion as Node3D


func _on_stage_changed(stage: DemoCompanion.Stage) -> void:
	_hint.text = HINTS.get(stage, "")


## The last guest only leaves for a new one that will do.
func _on_files_dropped(files: PackedStringArray) -> void:
	var door: Node3D = $Door
	var arrival: DemoGuest = DemoGuest.new()
	arrival.transform = door.transform.translated_local(Vector3.BACK * ENTRANCE)
	add_child(arrival)
	var fault: String = arrival.load_model(files[0])
	if fault:
		arrival.free()
		_tell('"%s" will not do. %s' % [files[0].get_file(), fault])
		return
	if is_instance_valid(guest):
		guest.free()
	guest = arrival
	guest.walk_up_to(_player.body)
	_companion.stays_seated = true
	_companion.go_and_sit()
	_tell('"%s" is on its way. Hug it when it opens its arms.' % files[0].get_file())


func _tell(text: String) -> void:
	_hint.text = text
	($Notice as Label3D).text = text
