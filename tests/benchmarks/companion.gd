extends SceneTree
## Walks hand in hand, and seeded greetings and hand-overs, on four rigs.
## An argument gives the first seed.

const REPORTED_SEED = 5000


func _initialize():
	await process_frame
	var arguments = OS.get_cmdline_user_args()
	var first = int(arguments[0]) if arguments else REPORTED_SEED
	var test = StrollCase.new()
	root.add_child(test)
	var random = RandomNumberGenerator.new()
	random.seed = first
	var strolls = 0
	for case in 64:
		var speed = lerpf(0.5, 1.4, (case / 16 + random.randf()) / 4.0)
		var fault = await test.stroll(case, speed, case / 4 % 2 == 1, case / 8 % 2 == 1)
		strolls += int(fault.is_empty())
	print("| Measure | Result |\n|---|---|")
	print("| Walks hand in hand that last, of 64 | %d |" % strolls)
	var times = []
	for index in 200:
		times.append(await test.greet(first + index))
	times.sort()
	var landed = times.filter(func(time): return time < INF).size()
	print("| Greetings that land, of 200 | %d |" % landed)
	print("| Seconds to that: median, 95th percentile | %.2f, %.2f |" % [times[100], times[189]])
	var passed = [0, 0]
	for index in 100:
		var results = await test.pass_mug(first + index)
		for way in 2:
			passed[way] += int(results[way])
	print("| Mugs given and taken back, of 100 each | %d, %d |" % passed)
	test.free()
	quit(0 if landed >= 190 and times[100] <= 1.2 and passed == [100, 100] and strolls == 64 else 1)
