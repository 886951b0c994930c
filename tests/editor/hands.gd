extends TestCase
## Works the editor as a user does. Mouse and keyboard events come from the X server, by xdotool.


func frames(count = 4):
	for frame in count:
		await get_tree().process_frame


func seconds(time):
	await get_tree().create_timer(time).timeout
	await frames()


## Waits for a condition, and returns whether it came.
func until(condition, patience = 30.0):
	var deadline = Time.get_ticks_msec() + patience * 1000.0
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await frames(1)
	await frames()
	return condition.call()


func send(arguments):
	OS.execute("xdotool", arguments.map(func(argument): return str(argument)))
	await frames()


func point_at(point):
	var on_screen = Vector2i(point.round()) + get_window().position
	await send(["mousemove", on_screen.x, on_screen.y])


func click_at(point):
	await point_at(point)
	await send(["click", 1])


func drag(from, to, before_release = func(): pass):
	await point_at(from)
	await send(["mousedown", 1])
	for step in 3:
		await point_at(from.lerp(to, (step + 1) / 3.0))
	await before_release.call()
	await send(["mouseup", 1])


func keys(combination):
	await send(["key", combination])


func type_in(text):
	await keys("ctrl+a")
	await send(["type", text])
	await keys("Return")
