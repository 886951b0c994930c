extends TestCase
## What the editor's tools leave in a running game: zones, the debug view, monitors and the player.


func add_zone(actor, named, bone, direction):
	var zone = TouchZone.new()
	zone.name = named
	zone.bone = bone
	zone.direction = direction
	actor.ragdoll.add_child(zone)
	return zone


func test_a_touch_zone_belongs_to_its_character_and_replaces_one_from_a_file():
	Scenery.ground(self)
	var actor = Actor.mannequin(self)
	var other = Actor.mannequin(self)
	other.model.position.z = 0.7
	other.model.rotation.y = PI
	await during(0.5)
	var zone = add_zone(actor, "Shoulder", "Spine", Vector3.BACK)
	add_zone(actor, "OldScar", "Chest", Vector3.FORWARD)
	check("old_scar" in actor.touch.get_zones(), "it is listed")
	check("old_scar" not in other.touch.get_zones(), "another character lacks it")
	check_under(actor.touch.get_zone_transform("old_scar").origin.z, -0.05, "a zone on the back")
	var made = record(other.touch.contact_made)
	check(other.touch.start("touch_shoulder", actor.ragdoll), "a touch takes it")
	await during(4.0, func(_share): _note_hands(made, other))
	var place = actor.touch.get_zone_transform("shoulder").origin
	check_between(place.y, 1.0, 1.15, "the height of the zone")
	check_under(made[0].back().distance_to(place), 0.15, "how far from it the wrist lands")
	zone.free()
	check_over(actor.touch.get_zone_transform("shoulder").origin.y, 1.35, "the file's own zone")


func _note_hands(made, actor):
	if made and made[0].size() == 1:
		var hands = [actor.at("LeftHand"), actor.at("RightHand")]
		made[0].append(hands[0] if hands[0].z < hands[1].z else hands[1])


func test_a_zone_without_a_bone_or_a_direction_breaks_nothing():
	Scenery.ground(self)
	var actor = Actor.mannequin(self)
	add_zone(actor, "Lost", "Tail", Vector3.UP)
	add_zone(actor, "Flat", "Chest", Vector3(NAN, 0, 0))
	await during(0.3)
	actor.touch.get_zone_transform("lost")
	check_one_message(["lost"])
	check("flat" not in actor.touch.get_zones(), "one with no direction is left out")


func test_the_debug_view_draws_what_is_switched_on():
	Scenery.ground(self)
	var actor = Actor.mannequin(self)
	actor.model.position.x = 3.0
	var view = EmbraceDebugView.new()
	view.position.y = 9.0
	add_child(view)
	await during(1.0)
	var canvas = view.get_child(0, true)
	var bounds = canvas.global_transform * canvas.mesh.get_aabb()
	check_between(bounds.get_center().x, 2.9, 3.1, "the middle of the drawing")
	check_between(bounds.end.y, 1.7, 1.8, "its top, with the hulls")
	view.show_shapes = false
	view.show_balance = false
	await ticks(3)
	check_between(canvas.mesh.get_aabb().end.y, 0.2, 1.4, "the length of the arrows for its weight")
	view.show_contacts = false
	await ticks(3)
	check_equal(canvas.mesh.get_surface_count(), 0, "the surfaces with all switched off")


func test_the_monitors_count_bodies_and_go_with_them():
	Scenery.ground(self)
	Actor.mannequin(self)
	var player = load("res://addons/embrace/scenes/player.tscn").instantiate()
	player.position.z = 2.0
	add_child(player)
	await during(0.5)
	check_equal(Performance.get_custom_monitor("Embrace/Characters"), 1.0, "the characters")
	check_equal(Performance.get_custom_monitor("Embrace/Players"), 1.0, "the ready player")
	check_over(Performance.get_custom_monitor("Embrace/Contacts"), 1.0, "the contacts")
	clear()
	check(not Performance.has_custom_monitor("Embrace/Players"), "they go with the last body")
