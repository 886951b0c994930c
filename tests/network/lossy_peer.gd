extends MultiplayerPeerExtension
## ENet on loopback, with seeded delay, jitter and loss, all in simulated time.
##
## The processes run as fast as they can, so each waits until the others have got nearly as far.

## Of IP, UDP and ENet, in bytes a packet.
const OVERHEAD = 40

## In milliseconds of real time.
const PATIENCE = 60000

const HEARTBEAT = -1

## One way, in seconds. The jitter goes this far to either side.
var delay = 0.1
var jitter = 0.02
var loss = 0.05
var random = RandomNumberGenerator.new()

## The same on all peers.
var tick = 0
var bytes_sent = 0
var has_clock = false

var _enet = ENetMultiplayerPeer.new()
var _ticks = {}
var _waiting = []
var _due = []
var _last_reliable = 0
var _serial = 0
var _target = 0
var _mode = TRANSFER_MODE_RELIABLE
var _channel = 0


func _init():
	_enet.set_bind_ip("127.0.0.1")
	_enet.peer_connected.connect(_on_connected)
	_enet.peer_disconnected.connect(_on_disconnected)


## Gives the port.
func host():
	_enet.create_server(0)
	has_clock = true
	return _enet.host.get_local_port()


func join(port):
	_enet.create_client("127.0.0.1", port)


## Moves on by a tick, once every packet that is due in it must have come.
func advance():
	tick += int(has_clock)
	if has_clock and _ticks:
		_send(0, [HEARTBEAT, tick])
	var lead = maxi(floori((delay - jitter) * Engine.physics_ticks_per_second) - 1, 1)
	var deadline = Time.get_ticks_msec() + PATIENCE
	_receive()
	while _ticks.values().any(func(theirs): return theirs < tick - lead):
		if Time.get_ticks_msec() > deadline:
			push_error("A peer has stopped.")
			_ticks.clear()
		OS.delay_usec(50)
		_receive()


func _on_connected(id):
	if _enet.get_unique_id() == 1:
		_ticks[id] = tick
		_send(id, [HEARTBEAT, tick])
	else:
		_ticks[id] = INF
	peer_connected.emit(id)


func _on_disconnected(id):
	_ticks.erase(id)
	var is_anothers = func(packet): return packet.from != id
	_waiting = _waiting.filter(is_anothers)
	_due = _due.filter(is_anothers)
	peer_disconnected.emit(id)


## When two leave at once, ENet has closed both by the time that it reports the first.
func _send(to, fields):
	for id in _ticks.keys().filter(func(own): return to in [0, own]):
		if _enet.get_peer(id).get_state() == ENetPacketPeer.STATE_CONNECTED:
			_enet.set_target_peer(id)
			_enet.put_packet(var_to_bytes(fields))


func _receive():
	if _enet.get_connection_status() == CONNECTION_DISCONNECTED:
		return
	_enet.poll()
	while _enet.get_available_packet_count():
		var from = _enet.get_packet_peer()
		var fields = bytes_to_var(_enet.get_packet())
		if fields[0] != HEARTBEAT:
			_serial += 1
			var order = fields[0] * 1e8 + _serial
			_waiting.append({from = from, due = fields[0], order = order, fields = fields})
		elif from in _ticks:
			_ticks[from] = fields[1]
			tick = tick if has_clock else fields[1]
			has_clock = true


func _poll():
	_receive()
	var arrived = _waiting.filter(func(packet): return packet.due <= tick)
	if arrived:
		_waiting = _waiting.filter(func(packet): return packet.due > tick)
		arrived.sort_custom(func(a, b): return a.order < b.order)
		_due.append_array(arrived)


func _put_packet_script(bytes):
	bytes_sent += bytes.size() + OVERHEAD
	var is_lost = random.randf() < loss
	var seconds = delay + random.randf_range(-jitter, jitter)
	if _mode != TRANSFER_MODE_RELIABLE and is_lost:
		return OK
	# A reliable packet that is lost comes a round trip later, and holds up those behind it.
	seconds += 2.0 * delay * int(is_lost)
	var due = tick + roundi(seconds * Engine.physics_ticks_per_second)
	if _mode == TRANSFER_MODE_RELIABLE:
		_last_reliable = maxi(due, _last_reliable)
		due = _last_reliable
	_send(_target, [due, _mode, _channel, bytes])
	return OK


func _get_packet_script():
	return _due.pop_front().fields[3]


func _get_available_packet_count():
	return _due.size()


func _get_packet_peer():
	return _due[0].from


func _get_packet_mode():
	return _due[0].fields[1]


func _get_packet_channel():
	return _due[0].fields[2]


func _set_target_peer(peer):
	_target = peer


func _set_transfer_mode(mode):
	_mode = mode


func _set_transfer_channel(channel):
	_channel = channel


func _get_unique_id():
	return _enet.get_unique_id()


func _is_server():
	return _enet.get_unique_id() == 1


func _is_server_relay_supported():
	return true


func _get_connection_status():
	return _enet.get_connection_status()


func _close():
	_enet.close()
