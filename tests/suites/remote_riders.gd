extends TestCase
## Two peers in one process, each with a world and a moving deck of its own. The guest's deck moves
## unlike the host's, so only a pose that is relative to the floor arrives in the right place.

const PORT = 24571
const HEAD = Vector3(1.0, 1.63, 0.5)

var _decks
var _players
var _actors


func _player(deck, place, peer, is_remote):
	var body = PhysicsBody.new()
	var sync = EmbraceSync.new()
	sync.sync_id = "player_%d" % peer
	body.add_child(sync)
	body.set_multiplayer_authority(peer)
	body.is_remote = is_remote
	if is_remote:
		deck.get_parent().add_child(body)
		return body
	var origin = XROrigin3D.new()
	body.head = Node3D.new()
	body.head.position = place
	origin.add_child(body.head)
	origin.add_child(body)
	deck.put(origin, Vector3.ZERO, true)
	return body


func _character(deck):
	var model = Node3D.new()
	model.add_child(Mannequin.new())
	var actor = Actor.new(model)
	var sync = EmbraceSync.new()
	sync.sync_id = "character"
	actor.ragdoll.character = model
	actor.ragdoll.add_child(sync)
	actor.equip()
	deck.put(model, Vector3(-2, 0, 0), false)
	return actor


func _connect(kind):
	var peers = [ENetMultiplayerPeer.new(), ENetMultiplayerPeer.new()]
	peers[0].set_bind_ip("127.0.0.1")
	peers[0].create_server(PORT)
	peers[1].create_client("127.0.0.1", PORT)
	_decks = []
	for peer in peers:
		var world = SubViewport.new()
		world.own_world_3d = true
		add_child(world)
		get_tree().set_multiplayer(SceneMultiplayer.new(), world.get_path())
		world.multiplayer.multiplayer_peer = peer
		var deck = Deck.new(world, kind, 0.0)
		deck.name = "Deck"
		deck.body.name = "Body"
		_decks.append(deck)
	await during(0.3, func(_share): OS.delay_msec(2))


func _board(kind, speed, turning):
	await _connect(kind)
	var guest = _decks[1].multiplayer.get_unique_id()
	_players = [_player(_decks[0], HEAD, 1, false), _player(_decks[1], HEAD, 1, true)]
	_player(_decks[1], HEAD + Vector3.FORWARD, guest, false)
	_actors = _decks.map(_character)
	await during(1.0, func(_share): OS.delay_msec(2))
	for index in 2:
		_decks[index].acceleration = [12.0, 8.0][index]
		_decks[index].top_speed = speed
		_decks[index].turning = turning * (1.0 + index)


func _disconnect():
	for deck in _decks:
		deck.multiplayer.multiplayer_peer.close()
		get_tree().set_multiplayer(null, deck.get_parent().get_path())
	clear()


## How far the guest has a part from where the host has it, each on their own deck.
func _error(bodies, part):
	var places = [0, 1].map(
		func(peer): return _decks[peer].local(bodies[peer].get_part_transform(part).origin)
	)
	return places[0].distance_to(places[1])


func test_copies_keep_their_place_on_a_moving_floor():
	var cases = [
		["child", 30.0, 0.0], ["synced", 2.0, 0.0], ["rigid", 10.0, 0.0], ["child", 1.0, 0.3]
	]
	for case in cases:
		await _board.callv(case)
		await during(4.5, func(_share): OS.delay_msec(1))
		var worst = [0.0, 0.0]
		for _sample in 30:
			await ticks(2)
			await get_tree().process_frame
			worst[0] = maxf(worst[0], _error(_players, "Chest"))
			worst[1] = maxf(
				worst[1], _error(_actors.map(func(actor): return actor.ragdoll), "Hips")
			)
		check_under(worst[0], 0.02, "the player's error on %s" % [case])
		check_under(worst[1], 0.05, "the character's error on %s" % [case])
		note("%s: %.0f and %.0f mm" % [case, worst[0] * 1000, worst[1] * 1000])
		_disconnect()


## Has the host send a fixture's messages, one to a line, to a guest whose copies know nothing yet.
func _replay(fixture, deck_speed):
	await _connect("child")
	_decks[1].top_speed = deck_speed
	_players = [null, _player(_decks[1], HEAD, 1, true)]
	_actors = [null, _character(_decks[1])]
	await during(0.3)
	for line in FileAccess.get_file_as_string("res://fixtures/" + fixture).split("\n", false):
		_decks[0].multiplayer.send_bytes(line.hex_decode())
	await during(1.5, func(_share): OS.delay_msec(1))
	await get_tree().process_frame


func test_a_characters_messages_of_version_1_are_read():
	await _replay("wire_1/character.hex", 0.0)
	check_equal(_actors[1].ragdoll.get_state(), &"fallen", "its state")
	check_under(_decks[1].local(_actors[1].at("Head")).y, 0.5, "its head's height")
	_disconnect()


func test_poses_of_version_2_are_read():
	await _replay("wire_2/riders.hex", 1.0)
	var head = _decks[1].local(_players[1].get_head_transform().origin)
	check_under(head.distance_to(HEAD), 0.02, "the player's error")
	check_under(_decks[1].local(_actors[1].at("Head")).y, 0.5, "the character's head's height")
	_disconnect()
