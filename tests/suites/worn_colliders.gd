extends HugCase
## Nothing that is attached to a body, or to what it holds, pushes that body.

const PACK = Vector3(0.3, 0.35, 0.2)


func _socket(parent, part):
	var socket = BoneAttachment3D.new()
	parent.add_child(socket)
	if parent != actor.skeleton:
		socket.use_external_skeleton = true
		socket.external_skeleton = socket.get_path_to(actor.skeleton)
	socket.bone_idx = actor.ragdoll.get_part_bone(part)
	return socket


func _pack(parent):
	return Scenery.block(parent, PACK, Vector3.FORWARD * 0.12)


func _by_remote():
	var remote = RemoteTransform3D.new()
	remote.position.z = -0.12
	_socket(actor.skeleton, "Chest").add_child(remote)
	remote.remote_path = _pack(self).get_path()


func _picked_from_the_floor():
	var pack = Scenery.block(self, PACK, Vector3(0.5, 0.2, 0))
	await during(0.5)
	pack.reparent(_socket(actor.skeleton, "Chest"), false)
	pack.position = Vector3.FORWARD * 0.12


func _as_csg():
	var pack = CSGBox3D.new()
	pack.size = PACK
	pack.use_collision = true
	_socket(actor.skeleton, "Chest").add_child(pack)


func test_a_character_stands_and_lies_still_whatever_it_wears():
	var ways = {
		"on a bone": func(): _pack(_socket(actor.skeleton, "Chest")),
		"on an outside attachment": func(): _pack(_socket(self, "Hips")),
		"through a remote transform": _by_remote,
		"from the floor": _picked_from_the_floor,
		"as CSG": _as_csg,
	}
	for way in ways:
		await meet()
		var hips = actor.at("Hips")
		await ways[way].call()
		await during(2.0)
		check_under(actor.at("Hips").distance_to(hips), 0.05, "its move with a pack " + way)
		actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
		await during(5.0)
		hips = actor.at("Hips")
		await during(1.0)
		check_under(actor.at("Hips").distance_to(hips), 0.01, "its crawl with a pack " + way)


func test_a_pack_does_not_drive_the_capsule_that_walks_its_wearer():
	Scenery.ground(self)
	var capsule = Scenery.box(
		self, CharacterBody3D.new(), Vector3(0.5, 1.7, 0.5), Vector3.UP * 0.85
	)
	actor = Actor.mannequin(capsule)
	actor.model.position.y = -0.85
	_pack(_socket(actor.skeleton, "Chest"))
	await during(3.0, func(_share): capsule.move_and_slide())
	check_under(capsule.position.slide(Vector3.UP).length(), 0.01, "how far it has been pushed")


func test_a_pack_still_stops_the_hand_of_someone_else():
	await meet(Actor.mannequin, PI)
	var pack = Scenery.block(_socket(actor.skeleton, "Chest"), PACK, Vector3.ZERO)
	await ticks(2)
	pack.global_transform = Transform3D(Basis(), actor.at("Chest") + Vector3.FORWARD * 0.25)
	var touched = record(visitor.body.contact_started)
	await visitor.move(Vector3.FORWARD * 0.8, HugMotion.HANGING, 0.5)
	await visitor.reach(1, pack.global_position, 1.0)
	check(touched.any(func(contact): return contact[1] == pack), "the palm touches the pack")
	check_over(visitor.error(1), 0.08, "how far it is held back")


func test_a_collider_on_a_held_prop_does_not_push_the_player():
	Scenery.ground(self)
	visitor = Visitor.new(self, Vector3.ZERO).enter()
	var crate = await visitor.hold(0.5)
	# Godot itself would have the crate collide with its own child.
	crate.collision_mask = 2
	Scenery.block(crate, Vector3(0.5, 0.1, 0.7), Vector3.ZERO)
	var errors = []
	await during(2.0, func(_share): errors.append(visitor.error(1)))
	check_under(errors.max(), 0.03, "the palm's error")
