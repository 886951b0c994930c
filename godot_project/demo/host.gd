class_name DemoHost
extends Node3D
## A character of the hub, with a sign that shows how hard it is being hugged.

## The pressure that fills the bar, in newtons.
const FULL_PRESSURE: float = 120.0

@export_multiline var title: String
@export var temperament: HugTemperament
@export var style: FigureStyle
@export var height: float = 1.75

var _last_event: String = ""

@onready var character: Node3D = $Character
@onready var detector: HugDetector = %HugDetector


func _enter_tree() -> void:
	var size: float = height / 1.75
	($Character as Node3D).scale = Vector3.ONE * size
	(%Figure as Figure).style = style
	(%ActiveRagdoll as ActiveRagdoll).total_mass = 70.0 * size * size * style.girth
	(%HugDetector as HugDetector).temperament = temperament
	(%Title as Label3D).text = title


func _process(_delta: float) -> void:
	var pressure: float = detector.get_pressure()
	(%Bar as Node3D).scale.x = clampf(pressure / FULL_PRESSURE, 0.01, 1.0)
	(%Reading as Label3D).text = "%.0f N  %s" % [pressure, _last_event]


func _on_hug_started(_partner: Node3D) -> void:
	_last_event = "hugging"


func _on_gesture_detected(gesture: StringName, _partner: Node3D) -> void:
	_last_event = gesture


func _on_hug_declined(_partner: Node3D) -> void:
	_last_event = "no, thanks"


func _on_hug_ended(_partner: Node3D, _duration: float) -> void:
	_last_event = ""
