extends Node3D
## Every touch, one after another, between two characters. The menu chooses one instead.

## Seconds for which the tour holds a touch that would last until it is stopped.
const LONGEST_HOLD: float = 4.0

var _is_touring: bool = true
var _next: int = 0
var _held_for: float = -INF
var _is_busy: bool = false

@onready var _toucher: TouchInteraction = %Toucher
@onready var _menu: EmbraceGestureMenu = $Menu
@onready var _sign: Label3D = $Sign


func _ready() -> void:
	_menu.pointer = $Player/Pointer
	_menu.add_entry(&"tour", "Tour", "Scene")
	_menu.add_entry(&"swap", "Me or the other", "Scene")
	_menu.add_entry(&"come", "Come over", "Scene")
	_menu.add_entry(&"fetch", "Take or return vase", "Scene")


func _physics_process(delta: float) -> void:
	_held_for += delta
	if not _is_touring:
		return
	if _held_for > LONGEST_HOLD:
		_toucher.stop()
	if _is_busy:
		return
	var touches: PackedStringArray = _toucher.get_touches()
	if _toucher.check(touches[_next], _menu.target).code == &"too_far":
		_is_busy = _toucher.move_to(_menu.target)
		_is_touring = _is_busy
	else:
		_is_busy = _toucher.start(touches[_next], _menu.target)
		_next = (_next + 1) % touches.size()


func _on_chosen(id: StringName) -> void:
	_is_touring = id == &"tour"
	match id:
		&"swap":
			_menu.target = %Partner if _menu.target != %Partner else $Player/PhysicsBody
			_toucher.move_to(_menu.target)
		&"come":
			_toucher.move_to(_menu.target)
		&"fetch" when _toucher.get_held():
			_toucher.put_down()
		&"fetch":
			_toucher.pick_up("vase")


func _on_started(touch: StringName) -> void:
	_is_busy = true
	_sign.text = touch.capitalize()


func _on_contact_made(_touch: StringName) -> void:
	_held_for = 0.0


func _on_finished(_touch: StringName, _outcome: StringName) -> void:
	_held_for = -INF
	_is_busy = false


func _on_refused(_touch: StringName, _code: StringName, message: String) -> void:
	_sign.text = message


func _on_touched(zone: StringName, side: StringName, _by: Node3D) -> void:
	($TouchedSign as Label3D).text = "Touched: %s %s" % [side, zone.replace("_", " ")]
