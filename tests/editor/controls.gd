extends "hands.gd"
## Finds Embrace's controls in the editor, and works them.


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
