extends TouchCase
## Opens what released versions have saved. No fixture is changed: a new format gets a new folder.

const SAMPLES = "res://fixtures/format_1/"


## Each line that gives a value, with the random ids of resources taken out.
func _values(path):
	var id = RegEx.create_from_string('Resource\\("[^"]*"\\)')
	var lines = Array(id.sub(FileAccess.get_file_as_string(path), "Resource", true).split("\n"))
	return lines.filter(func(line): return line and not line.begins_with("["))


func test_scenes_and_resources_lose_nothing_when_they_are_opened_and_saved():
	for file in ["every_class.tscn", "baked.tscn", "profile.tres", "temperament.tres"]:
		var opened = load(SAMPLES + file)
		if opened is PackedScene:
			var scene = opened.instantiate()
			opened = PackedScene.new()
			opened.pack(scene)
			scene.free()
		ResourceSaver.save(opened, "user://" + file)
		var saved = _values("user://" + file)
		DirAccess.remove_absolute("user://" + file)
		for line in _values(SAMPLES + file):
			check(line in saved, "%s still has %s" % [file, line.left(80)])
			saved.erase(line)


func test_a_baked_fracture_is_used():
	var block = load(SAMPLES + "baked.tscn").instantiate()
	add_child(block)
	block.shatter()
	var masses = Array(block.get_debris()).map(func(piece): return piece.mass)
	check_equal(masses.size(), 6, "the pieces")
	check_between(masses.max(), 0.279, 0.28, "the heaviest")


func test_a_recording_replays():
	var visitor = Visitor.new(self, Vector3(2, 0, 0)).enter()
	var ends = record(visitor.body.replay_finished)
	await ticks(3)
	check(visitor.body.start_replay(SAMPLES + "reach.csv"), "it starts")
	await during(0.45)
	check_under(
		visitor.at("RightHand").distance_to(Vector3(0.2, 1.2, 0.5)), 0.01, "the palm's miss"
	)
	await during(0.2)
	check_equal(ends.size(), 1, "its ends")


func test_content_files_do_what_they_say():
	ProjectSettings.set_setting(FOLDERS, PackedStringArray([SAMPLES + "content"]))
	await pair()
	var touched = record(partner.touch.touched)
	var eyes = record(actor.touch.eyes_changed)
	await land("greet")
	await until(finished)
	check(touched.any(func(touch): return touch[0] == "elbow_tip"), "its zone is in %s" % [touched])
	check_equal(eyes, [[true], [false]], "the eyes")
	check_equal(actor.touch.get_touch_info("squat").label, "Squat", "a label")
	await alone()
	var lantern = load(SAMPLES + "content/lantern.tscn").instantiate()
	lantern.position = Vector3(0.1, 1.0, 0.6)
	add_child(lantern)
	var taken = record(actor.touch.prop_taken)
	check(actor.touch.pick_up("lantern") and await until(taken), "the prop is taken")
	check_under(
		actor.at("LeftHand").distance_to(lantern.global_position), 0.2, "the hand's distance"
	)
	check(lantern.has_node("Twin"), "its twin stands in")
	await alone()
	actor.ragdoll.mode = ActiveRagdoll.MODE_LIMP
	await during(2.0)
	var thigh = actor.at("LeftLowerLeg") - actor.at("LeftUpperLeg")
	var knee = thigh.angle_to(actor.at("LeftFoot") - actor.at("LeftLowerLeg"))
	check_under(rad_to_deg(knee), 66, "the limp knee's angle")
