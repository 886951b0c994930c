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


## One of Embrace's controls, by its name.
func control(named):
	var base = EditorInterface.get_base_control()
	var panel = base.find_child("ChangeTable", true, false).find_parent("Embrace")
	var found = panel.find_child(named, true, false)
	return found if found else base.find_child(named, true, false)


func click(named):
	await until(control(named).is_visible_in_tree, 3.0)
	check(control(named).is_visible_in_tree(), "%s is shown" % named)
	await click_at(control(named).get_global_rect().get_center())


func turn_to(page):
	var bar = control("Pages").get_tab_bar()
	await click_at(bar.global_position + bar.get_tab_rect(control(page).get_index()).get_center())


## Chooses from a list. Godot's own popup needs no test, so this does what that does.
func choose(named, text):
	var list = control(named)
	for index in list.item_count:
		if list.get_item_text(index) == text:
			list.select(index)
			list.item_selected.emit(index)
	check_equal(list.text, text, "the choice of %s" % named)
	await frames()


func row_of(table, text):
	var rows = control(table).get_root().get_children()
	return rows[rows.find_custom(func(row): return row.get_text(0).ends_with(text))]


## `button` aims at that button of the cell.
func click_cell(table, text, column, button = -1):
	var row = row_of(table, text)
	control(table).scroll_to_item(row)
	await frames()
	var area = control(table).get_item_area_rect(row, column, button)
	var offset = area.size / 2.0 if button >= 0 else Vector2(16, area.size.y / 2.0)
	await click_at(control(table).global_position + area.position + offset)


func look_from(place, target = Vector3(0, 1, 0)):
	var camera = EditorInterface.get_editor_viewport_3d().get_camera_3d()
	camera.look_at_from_position(place, target)
	await frames(6)


## Where a point of the scene is in the window.
func seen(point):
	var viewport = EditorInterface.get_editor_viewport_3d()
	return (
		viewport.get_parent().global_position + viewport.get_camera_3d().unproject_position(point)
	)
