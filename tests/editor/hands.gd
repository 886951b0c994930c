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
	var found = panel.find_children(named, "", true, false)
	found = found.filter(func(each): return each.get("visible") and _is_shown(each)) + found
	return found[0] if found else base.find_child(named, true, false)


func _is_shown(node):
	return node is Window or node.is_visible_in_tree()


func click(named):
	await until(control(named).is_visible_in_tree, 3.0)
	check(control(named).is_visible_in_tree(), "%s is shown" % named)
	await click_at(control(named).get_global_rect().get_center())


func turn_to(page, tabs = "Pages"):
	var bar = control(tabs).get_tab_bar()
	var index = control(tabs).get_node(page).get_index()
	await click_at(bar.global_position + bar.get_tab_rect(index).get_center())


## Clicks a number's field, and types.
func enter(named, text):
	await click_at(control(named).get_global_rect().position + Vector2(16, 12))
	await type_in(text)


## Clicks a slider at a share of its length.
func slide(named, share):
	var slider = control(named).get_global_rect()
	await click_at(slider.position + slider.size * Vector2(share, 0.5))


## Ticks or unticks an entry of a list, as Godot's own popup does.
func tick(named, text):
	var popup = control(named).get_popup()
	var texts = range(popup.item_count).map(popup.get_item_text)
	if check(text in texts, "%s is in %s" % [text, named]):
		popup.index_pressed.emit(texts.find(text))
	await frames()


## Chooses from a list. Godot's own popup needs no test, so this does what that does.
func choose(named, text):
	var list = control(named)
	for index in list.item_count:
		if list.get_item_text(index).get_slice(" (", 0) == text:
			list.select(index)
			list.item_selected.emit(index)
	check_equal(list.text.get_slice(" (", 0), text, "the choice of %s" % named)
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


func camera():
	return EditorInterface.get_editor_viewport_3d().get_camera_3d()


func look_from(place, target = Vector3(0, 1, 0)):
	camera().look_at_from_position(place, target)
	await frames(6)


## Where a point of the scene is in the window.
func seen(point):
	var viewport = EditorInterface.get_editor_viewport_3d()
	return (
		viewport.get_parent().global_position + viewport.get_camera_3d().unproject_position(point)
	)
