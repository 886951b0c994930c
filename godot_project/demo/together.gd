extends Node3D
## A room for several players. It opens a port only when asked to.
##
## After `--`, `--host` hosts and `--join ADDRESS` joins. `--partner` with that plays a scripted
## visitor.

const LOOPBACK: String = "127.0.0.1"
const MAX_GUESTS: int = 7

## Guests arrive this many metres from the middle of the rug.
const MIDDLE: Vector3 = Vector3(0.0, 0.0, -1.2)
const ARRIVAL_DISTANCE: float = 1.2

## At 0 the host takes any free port.
@export var port: int = 24565

var _peer: ENetMultiplayerPeer
var _is_partner: bool = false

@onready var _player: DemoPlayer = $Player
@onready var _sync: EmbraceSync = %EmbraceSync
@onready var _address: LineEdit = %Address


func _ready() -> void:
	multiplayer.peer_connected.connect(_on_peer_connected)
	multiplayer.peer_disconnected.connect(_on_peer_disconnected)
	multiplayer.connection_failed.connect(_leave.bind("Nobody answers at that address."))
	multiplayer.server_disconnected.connect(_leave.bind("The host has left."))
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	_is_partner = "--partner" in arguments
	if _is_partner:
		_player.add_child(DemoPartner.new())
	var option: int = arguments.find("--join")
	if option >= 0 and option + 1 < arguments.size():
		_address.text = arguments[option + 1]
		join()
	elif "--host" in arguments:
		host()


func _exit_tree() -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func host(interface: String = "*") -> void:
	_disconnect()
	_peer = ENetMultiplayerPeer.new()
	_peer.set_bind_ip(interface)
	if _peer.create_server(port, MAX_GUESTS) != OK:
		_leave("Port %d is in use. Close the other host, or join it." % port)
		return
	_connect("Hosting on port %d." % _peer.host.get_local_port())


## The address may end in a colon and a port.
func join() -> void:
	_disconnect()
	_address.release_focus()
	var address: String = _address.text.strip_edges()
	var parts: PackedStringArray = address.split(":")
	var has_port: bool = parts.size() == 2
	_peer = ENetMultiplayerPeer.new()
	var result: Error = _peer.create_client(
		parts[0] if has_port else address, parts[1].to_int() if has_port else port
	)
	if result != OK:
		_leave('"%s" is no address. Type one such as 192.168.1.20.' % address)
		return
	var bearing: float = PI + (0.0 if _is_partner else randf_range(-1.0, 1.0))
	var turn: Basis = Basis(Vector3.UP, bearing)
	_player.global_transform = Transform3D(turn, MIDDLE + turn.z * ARRIVAL_DISTANCE)
	_connect("Joining %s." % address)


## Starts a second process that joins. Unless this one hosts already, only this machine can.
func invite_partner() -> void:
	if not _peer or not multiplayer.is_server():
		host(LOOPBACK)
	if not _peer:
		return
	var command: PackedStringArray = ["--headless", "--xr-mode", "off", "--max-fps", "90"]
	if OS.has_feature("editor"):
		command.append_array(["--path", ProjectSettings.globalize_path("res://"), scene_file_path])
	var address: String = "%s:%d" % [LOOPBACK, _peer.host.get_local_port()]
	command.append_array(["--", "--partner", "--join", address])
	if OS.create_process(OS.get_executable_path(), command) < 0:
		_tell("This device cannot start a second process.")


func _connect(status: String) -> void:
	multiplayer.multiplayer_peer = _peer
	_player.body.set_multiplayer_authority(_peer.get_unique_id())
	_sync.sync_id = "player_%d" % _peer.get_unique_id()
	_tell(status)


func _disconnect() -> void:
	if _peer:
		_peer.close()
	_peer = null
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	for copy: Node in $Others.get_children():
		copy.queue_free()


func _leave(reason: String) -> void:
	_disconnect.call_deferred()
	_peer = null
	_tell(reason)
	if _is_partner:
		get_tree().quit()


func _tell(status: String) -> void:
	(%Status as Label).text = status
	(%Sign as Label3D).text = status


func _on_peer_connected(id: int) -> void:
	var sync: EmbraceSync = EmbraceSync.new()
	sync.sync_id = "player_%d" % id
	var copy: PhysicsBody = PhysicsBody.new()
	copy.is_remote = true
	copy.add_child(sync)
	copy.set_multiplayer_authority(id)
	$Others.add_child(copy)
	_tell("Someone is here. Open your arms, and hug.")


func _on_peer_disconnected(id: int) -> void:
	for copy: Node in $Others.get_children():
		if copy.get_multiplayer_authority() == id:
			copy.queue_free()
	_tell("Someone has left.")


func _on_hug_started(_partner: Node3D) -> void:
	_tell("Hugging.")


func _on_hug_ended(_partner: Node3D, duration: float) -> void:
	_tell("The hug lasted %.1f s." % duration)


func _on_pad_entered(found: Node3D, action: StringName) -> void:
	var part: EmbracePart = found as EmbracePart
	if part and part.get_body() == _player.body and not _peer:
		call_deferred(action)
