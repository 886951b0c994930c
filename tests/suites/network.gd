extends TestCase
## Separate processes over ENet on loopback, by default with 100 ± 20 ms each way and 5% loss.


## Gives the peers' results, or none if one of them has logged anything.
func _run(scenario, options = {}, count = 2):
	var results = Peers.run(scenario, count, options)
	var logs = results.reduce(func(all, result): return all + result.log, [])
	return results if check_equal(logs, [], "what the peers log") else []


func _distance(first, second):
	return str_to_var(first).distance_to(str_to_var(second))


func test_both_report_and_feel_each_hug_once():
	for peer in _run("players.hugs", {trials = 4, seed = 100}):
		for trial in peer.trials:
			check(trial.is_once and trial.force > 5.0, "it is reported and felt: %s" % trial)
		check_under(peer.bits_a_second, 30000, "a player's bits a second")


func test_no_other_encounter_is_a_hug():
	for peer in _run("players.other_encounters", {trials = 8, seed = 100}):
		for kind in peer.kinds:
			check_equal(peer.kinds[kind].starts, 0.0, "the hugs in a " + kind)
		for kind in ["handshake", "high_five", "pat"]:
			check_over(peer.kinds[kind].force, 5.0, "the force of a " + kind)


func test_nothing_oscillates_at_300_ms():
	for peer in _run("players.steadiness", {delay = 0.3, seed = 3}):
		check(peer.is_hugging and peer.is_held, "they hug, and then hold hands")
		check_under(maxf(peer.in_hug, peer.in_grip), 0.002, "how far any part moves")


func test_they_walk_hand_in_hand_and_can_part():
	for peer in _run("players.hand_in_hand"):
		check_equal([peer.held, peer.is_free], [1.0, true], "the share held, and the parting")


func test_a_prop_goes_to_its_holder_who_lets_go_in_silence():
	var peers = _run("players.prop")
	if peers:
		check(peers[0].is_held and peers[1].is_held, "it is held on both")
		check_under(_distance(peers[0].ball, peers[1].ball), 0.02, "the gap between its places")
		check(not peers[1].is_held_in_silence, "the copy lets go")


func test_a_remote_palm_keeps_to_a_recorded_path():
	var folder = data("vr")
	if folder:
		var files = Array(DirAccess.get_files_at(folder))
		var first = files.filter(func(file): return file.ends_with(".csv"))[0].get_basename()
		for peer in _run("recorded.palms", {recording = first}).slice(1):
			check_under(peer.error, 0.01, "the error's 95th percentile")


func test_the_salsa_pair_dances_on_two_peers():
	for peer in _run("recorded.salsa") if data("mocap") else []:
		check_under(peer.speed, 15.0, "the fastest part")
		check_under(peer.snag, 0.6, "the longest that a hand is held up")


func test_a_character_that_is_pushed_over_lies_in_one_place_for_all():
	var peers = _run("characters.pushed_over", {}, 3)
	for peer in peers:
		check_equal(peer.state, "fallen", "the state")
		var gaps = range(16).map(func(at): return _distance(peer.places[at], peers[0].places[at]))
		check_under(gaps.max(), 0.2, "the farthest that a part is from the authority's")
		note("%.3f m" % gaps.max())


func test_hugs_touches_and_props_of_a_character_agree():
	var peers = _run("characters.evening")
	if not peers:
		return
	check_equal(peers[1].heard, peers[0].heard, "the signals on the copy")
	check(["hug_started", true] in peers[0].heard, "it is hugged")
	check_equal(peers[1].refusal, "not_authority", "the answer to an order on a copy")
	check_over(peers[1].force, 5.0, "the hug's force")
	for peer in peers:
		check(peer.was_touched and peer.has_mug and peer.is_taken, "all is seen: %s" % peer)
	check_under(peers[0].awake_bits, 60000, "the bits a second while it is awake")
	check_under(peers[0].asleep_bits, 1000, "those while it sleeps")


func test_poses_from_a_peer_that_is_not_the_authority_are_dropped_with_one_message():
	var peers = Peers.run("players.impostor", 2)
	check_equal(peers[0].log.size(), 1, "the number of messages")
	check("not the authority" in str(peers[0].log), "%s gives the cause" % [peers[0].log])
	check(peers[0].get("is_silent", false), "the body has taken no pose")
