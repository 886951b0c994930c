extends SceneTree
## Seeded greetings and hand-overs on four rigs. An argument gives the first seed.

const REPORTED_SEED = 5000


func _initialize():
	await process_frame
	var arguments = OS.get_cmdline_user_args()
	var first = int(arguments[0]) if arguments else REPORTED_SEED
	var test = CompanionCase.new()
	root.add_child(test)
	var times = []
	for index in 200:
		times.append(await test.greet(first + index))
		if times[-1] > 2.0: print(first + index, " ", times[-1]) #DBG
	times.sort()
	var landed = times.filter(func(time): return time < INF).size()
	print("| Greetings that land, of 200 | %d |" % landed)
	print("| Seconds to that: median, 95th percentile | %.2f, %.2f |" % [times[100], times[189]])
	var passed = [0, 0]
	for index in 100:
		var results = await test.pass_mug(first + index)
		if false in results: print(first + index, " ", results) #DBG
		for way in 2:
			passed[way] += int(results[way])
	print("| Mugs given and taken back, of 100 each | %d, %d |" % passed)
	test.free()
	quit(0 if landed >= 190 and times[100] <= 1.2 and passed == [100, 100] else 1)
