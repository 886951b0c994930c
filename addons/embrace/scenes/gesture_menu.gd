@tool
@icon("../icons/embrace_gesture_menu.svg")
class_name EmbraceGestureMenu
extends Node3D
## A half circle of touch families, and round it the gestures of the one that is open.
##
## It faces along +Z. Point at it with the mouse or with [member pointer].

## A gesture was started or stopped, or an entry of the game's own was chosen.
signal chosen(id: StringName)

const _ITEM: GDScript = preload("_gesture_menu_item.gd")
const _INNER_RADIUS: float = 0.15
const _SPACING: float = 0.115

## The character that makes the gestures.
@export var toucher: TouchInteraction:
	set(value):
		toucher = value
		_is_stale = true
		update_configuration_warnings()
## The [PhysicsBody] or [ActiveRagdoll] that it makes them on.
@export var target: Node3D
## Whether gestures are made with [method TouchInteraction.start_in_place].
@export var in_place: bool = false
## A controller that points along its -Z. Give it the aim pose.
@export var pointer: XRController3D
## The button of [member pointer] that chooses.
@export var pointer_button: StringName = &"trigger_click"
## Whether the mouse points and clicks too.
@export var use_mouse: bool = true

var _entries: Dictionary[StringName, Dictionary] = {}
var _items: Array[_ITEM] = []
var _family: String = ""
var _pointed: _ITEM
var _next_check: int = 0
var _was_pressed: bool = false
var _is_stale: bool = true
var _hint: Label3D = Label3D.new()
var _dot: Label3D = Label3D.new()


func _init() -> void:
	_hint.pixel_size = 0.0006
	_hint.width = 700
	_hint.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_hint.vertical_alignment = VERTICAL_ALIGNMENT_TOP
	_hint.position.y = -0.07
	_dot.text = "•"
	_dot.pixel_size = 0.001
	_dot.render_priority = 2
	_dot.hide()
	for label: Label3D in [_hint, _dot]:
		add_child(label, false, INTERNAL_MODE_BACK)


func _physics_process(_delta: float) -> void:
	if not is_visible_in_tree():
		return
	if _is_stale:
		rebuild()
	if Engine.is_editor_hint():
		_paint()
		return
	# A check plans a whole touch, so one is made in each tick.
	if _items:
		_next_check = (_next_check + 1) % _items.size()
		_check(_items[_next_check])
	if is_instance_valid(pointer) and pointer.is_inside_tree() and pointer.get_is_active():
		point(pointer.global_position, -pointer.global_basis.z)
		var is_pressed: bool = pointer.is_button_pressed(pointer_button)
		if is_pressed and not _was_pressed:
			_press()
		_was_pressed = is_pressed
	_paint()


func _unhandled_input(event: InputEvent) -> void:
	var mouse: InputEventMouse = event as InputEventMouse
	var camera: Camera3D = get_viewport().get_camera_3d()
	if Engine.is_editor_hint():
		return
	if not use_mouse or not mouse or not camera or not is_visible_in_tree():
		return
	var at: Vector2 = mouse.position
	if Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		at = get_viewport().get_visible_rect().get_center()
	point(camera.project_ray_origin(at), camera.project_ray_normal(at))
	var click: InputEventMouseButton = event as InputEventMouseButton
	if _pointed and click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		get_viewport().set_input_as_handled()
		_press()


func _get_configuration_warnings() -> PackedStringArray:
	if is_instance_valid(toucher):
		return []
	return ["It has no toucher, so it lists no gestures. Choose a character's TouchInteraction."]


## Adds an entry of the game's own to a family, which is made if it is new.
func add_entry(id: StringName, label: String, family: String) -> void:
	_entries[id] = {"name": id, "label": label, "family": family}
	_is_stale = true


func remove_entry(id: StringName) -> void:
	_entries.erase(id)
	_is_stale = true


## Shows a family's gestures. An empty name closes the open one.
func open_family(family: String) -> void:
	_family = family
	rebuild()


## Lists the touches anew, as after the content or [member toucher] has changed.
func rebuild() -> void:
	for item: _ITEM in _items:
		item.queue_free()
	_items.clear()
	_pointed = null
	var listed: Array[Dictionary] = []
	_is_stale = not is_instance_valid(toucher) and _entries.is_empty()
	if is_instance_valid(toucher):
		listed = _list_touches(toucher)
	elif Engine.is_editor_hint():
		# It is drawn all the same, so that it can be placed.
		var stand_in: TouchInteraction = TouchInteraction.new()
		listed = _list_touches(stand_in)
		stand_in.free()
		_is_stale = false
	listed.append_array(_entries.values())
	var families: Dictionary[String, String] = {}
	var gestures: Dictionary[String, String] = {}
	for info: Dictionary in listed:
		var family: String = info.family
		if family:
			families[family] = family
		if family and family == _family:
			gestures[str(info.name)] = info.label
	families.sort()
	var radius: float = _lay_out(families, _INNER_RADIUS, true)
	_lay_out(gestures, radius + _SPACING, false)


## Points along a ray in world space. Returns the id of what it meets, or an empty name.
func point(origin: Vector3, direction: Vector3) -> StringName:
	var from: Vector3 = to_local(origin)
	var hit: Variant = Plane.PLANE_XY.intersects_ray(from, to_local(origin + direction) - from)
	_pointed = null
	_dot.hide()
	if hit == null:
		return &""
	var at: Vector3 = hit
	for item: _ITEM in _items:
		var distance: float = item.position.distance_to(at)
		_dot.visible = _dot.visible or distance < _SPACING
		if distance < 1.1 * _ITEM.RADIUS:
			_pointed = item
	_dot.position = at + Vector3.BACK * 0.005
	return _pointed.id if _pointed else &""


## Starts a gesture, stops it if it is running, or signals an entry of the game's own.
func choose(id: StringName) -> void:
	if id not in _entries:
		if not is_instance_valid(toucher):
			return
		if toucher.get_current_touch() == id:
			toucher.stop()
		elif not (toucher.start_in_place if in_place else toucher.start).call(id, _live_target()):
			return
	chosen.emit(id)


## Where a family or a gesture that is showing is, in world space.
func get_item_position(id: StringName) -> Vector3:
	var item: _ITEM = _find(id)
	return item.global_position if item else global_position


## Why a gesture that is showing is dimmed, or an empty string.
func get_reason(id: StringName) -> String:
	var item: _ITEM = _find(id)
	return item.reason if item else ""


func _list_touches(source: TouchInteraction) -> Array[Dictionary]:
	var listed: Array[Dictionary] = []
	listed.assign(Array(source.get_touches()).map(source.get_touch_info))
	return listed


func _find(id: StringName) -> _ITEM:
	var index: int = _items.find_custom(func(item: _ITEM) -> bool: return item.id == id)
	return _items[index] if index >= 0 else null


func _live_target() -> Node3D:
	return target if is_instance_valid(target) else null


## Returns the radius, which grows until the items fit.
func _lay_out(captions: Dictionary[String, String], least: float, are_families: bool) -> float:
	var radius: float = maxf(least, _SPACING * (captions.size() - 1) / PI)
	var angle: float = -_SPACING / radius * (captions.size() - 1) / 2
	for id: String in captions:
		var item: _ITEM = _ITEM.new(captions[id])
		item.id = id
		item.is_family = are_families
		item.position = Vector3(sin(angle), cos(angle), 0) * radius
		add_child(item, false, INTERNAL_MODE_BACK)
		_items.append(item)
		angle += _SPACING / radius
	return radius


func _check(item: _ITEM) -> void:
	if item.is_family or item.id in _entries or not is_instance_valid(toucher):
		return
	var is_running: bool = toucher.get_current_touch() == item.id
	item.reason = "" if is_running else toucher.check(item.id, _live_target(), in_place).message


func _press() -> void:
	if not _pointed:
		return
	if _pointed.is_family:
		open_family("" if _pointed.id == _family else str(_pointed.id))
		return
	_check(_pointed)
	if _pointed.reason.is_empty():
		choose(_pointed.id)


func _paint() -> void:
	var running: StringName = toucher.get_current_touch() if is_instance_valid(toucher) else &""
	for item: _ITEM in _items:
		item.is_active = item.id == _family if item.is_family else item.id == running
		item.paint(item == _pointed)
	_hint.text = _pointed.reason if _pointed else ""
