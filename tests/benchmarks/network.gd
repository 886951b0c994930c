extends SceneTree
## Plays many encounters between two processes, at 100 ± 20 ms each way and 5% loss.

## The tests and the tuning use none of the seeds from this one on.
const SEED = 7000
const HUGS = 100

var _is_met = true


func _initialize():
	print("| Measure | Result |\n|---|---|")
	_hugs()
	_other_encounters()
	_palms()
	_real_pairs()
	quit(0 if _is_met else 1)


func _row(title, result, is_met):
	print("| %s | %s%s |" % [title, result, "" if is_met else ", which misses"])
	_is_met = _is_met and is_met


func _hugs():
	var peers = Peers.run("players.hugs", 2, {trials = HUGS, seed = SEED})
	var is_good = func(at): return peers.all(func(peer): return peer.trials[at].is_once)
	var good = range(HUGS).filter(is_good).size()
	_row("Hugs that both report once, of %d" % HUGS, good, good >= 0.95 * HUGS)
	var forces = (peers[0].trials + peers[1].trials).map(func(trial): return trial.force)
	_row("Force on each", "%d to %d N" % [forces.min(), forces.max()], forces.min() > 5.0)
	var bits = maxf(peers[0].bits_a_second, peers[1].bits_a_second)
	_row("A player's traffic", "%.1f kbit/s" % (bits / 1000.0), bits <= 30000.0)


func _other_encounters():
	var fired = 0
	for peer in Peers.run("players.other_encounters", 2, {trials = 48, seed = SEED}):
		fired += peer.kinds.values().reduce(func(sum, kind): return sum + int(kind.starts), 0)
	_row("Other scripted encounters that fire, of 48", fired, fired == 0)


func _palms():
	for file in DirAccess.get_files_at(OS.get_environment("EMBRACE_TEST_DATA").path_join("vr")):
		if file.ends_with(".csv"):
			var copy = Peers.run("recorded.palms", 2, {recording = file.get_basename()})[1]
			var result = "%.1f mm, %.2f s late" % [1000.0 * copy.error, copy.delay]
			_row("A palm's error in " + file, result, copy.error < 0.01)


func _real_pairs():
	var pairs = Peers.run("recorded.pairs", 2, {stride = 1})
	var title = "Real hugs that each peer reports, of %d" % pairs[0].hugs
	_row(title, "%d and %d" % [pairs[0].found, pairs[1].found], true)
	var fired = pairs[0].fired.size() + pairs[1].fired.size()
	_row("Other real encounters that fire, of %d" % pairs[0].others, fired, fired == 0)
	var peers = pairs + Peers.run("recorded.salsa", 2, {stride = 1})
	var speed = peers.map(func(peer): return peer.speed).max()
	_row("The fastest part in those and in a recorded salsa", "%.1f m/s" % speed, speed < 50.0)
	var snag = peers.map(func(peer): return peer.snag).max()
	_row("The longest that a hand is held up in them", "%.2f s" % snag, snag < 1.0)
