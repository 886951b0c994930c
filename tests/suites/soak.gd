extends "res://support/soak.gd"
## A short soak. `cargo xtask bench soak` plays an hour of it.


func test_two_minutes_of_random_play_stay_sound():
	random.seed = 1
	await play(120.0)
	check_under(fastest, SPEED_LIMIT, "the speed of " + fastest_in)
	note("%.1f m/s at most: %s" % [fastest, fastest_in])
