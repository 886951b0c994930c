extends TestCase
## One peer of a scenario. All peers run the same method, on a clock that they share.

const LossyPeer = preload("lossy_peer.gd")

var options
var peer = LossyPeer.new()
## This peer's player, and the copies of the others', by role.
var visitor
var detector
var copies = {}
var role:
	get:
		return int(options.role)

var _players = Node3D.new()
var _spawner = MultiplayerSpawner.new()
var _start = 0


func _physics_process(_delta):
	peer.advance()


## The host waits for `expected` others. With no `stance`, this peer has no player.
func connect_peers(stance, expected = options.count - 1):
	Scenery.ground(self)
	_players.name = "Players"
	_spawner.name = "Spawner"
	_spawner.spawn_path = ^"../Players"
	_spawner.spawn_function = _make_player
	add_child(_players)
	add_child(_spawner)
	peer.delay = options.get("delay", 0.1)
	peer.random.seed = role + int(options.get("seed", 0))
	var port_path = options.folder + "/port"
	if role == 0:
		FileAccess.open(port_path + "_", FileAccess.WRITE).store_string(str(peer.host()))
		DirAccess.rename_absolute(port_path + "_", port_path)
	else:
		await wait_for_file("port")
		peer.join(FileAccess.get_file_as_string(port_path).to_int())
	multiplayer.multiplayer_peer = peer
	while not peer.has_clock:
		await _idle()
	if stance != null:
		visitor = Visitor.new(self)
		detector = HugDetector.new()
		visitor.stance = stance
		visitor.pose()
		_ask_for_player.rpc_id(1, role)
	while role == 0 and multiplayer.get_peers().size() < expected:
		await _idle()
	if role == 0:
		_begin.rpc(peer.tick + 270)
		multiplayer.peer_connected.connect(func(id): _begin.rpc_id(id, _start))
	while _start == 0:
		await ticks()
	await until_time(0.0)


func wait_for_file(file):
	while not FileAccess.file_exists(options.folder.path_join(file)):
		await _idle()


## The seconds since all set out.
func time():
	return (peer.tick - _start) * tick_length()


## Calls `step` with the time before each tick.
func until_time(seconds, step = func(_time): pass):
	while time() < seconds:
		step.call(time())
		await ticks()


## The host leaves last.
func part():
	await during(0.5)
	while role == 0 and multiplayer.get_peers():
		await ticks()
	set_physics_process(false)
	multiplayer.multiplayer_peer = null
	peer.close()


func other():
	return copies[1 - role]


## The summed forces on all of this peer's player.
func felt():
	var parts = Array(visitor.body.get_parts())
	return parts.reduce(
		func(sum, own): return sum + visitor.body.get_contact_force(own).length(), 0
	)


func _idle():
	OS.delay_msec(2)
	await ticks()


@rpc("call_local", "reliable")
func _begin(tick):
	_start = tick


@rpc("any_peer", "call_local", "reliable")
func _ask_for_player(own_role):
	_spawner.spawn([multiplayer.get_remote_sender_id(), own_role])


func _make_player(fields):
	var is_own = fields[0] == multiplayer.get_unique_id()
	var root = visitor.origin if is_own else Node3D.new()
	var body = visitor.body if is_own else PhysicsBody.new()
	root.name = str(fields[0])
	body.name = "Body"
	body.add_child(EmbraceSync.new())
	if is_own:
		body.add_child(detector)
		([visitor.camera] + visitor.controllers).map(root.add_child)
	else:
		copies[fields[1]] = body
	root.add_child(body)
	root.set_multiplayer_authority(fields[0])
	return root
