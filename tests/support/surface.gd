class_name Surface
## The addon's public surface, with a line for each entry.

const ADDON = "res://addons/embrace"
const INTERNAL = ["EmbraceBoneTap", "EmbraceDispatcher", "EmbraceOverrides"]
const SCRIPTS = ["scenes/gesture_menu.gd", "scenes/player.gd", "embrace_names.gd"]
## The folders whose files a game may name.
const FOLDERS = ["scenes", "temperaments", "tools", "schemas", "shaders", "content/touches"]


static func classes():
	var is_public = func(named):
		var is_ours = ClassDB.class_get_api_type(named) == ClassDB.API_EXTENSION
		var is_tool = ClassDB.get_parent_class(named).begins_with("Editor")
		return is_ours and not is_tool and named not in INTERNAL
	return Array(ClassDB.get_class_list()).filter(is_public)


static func lines():
	var all = []
	for named in classes():
		var instance = ClassDB.instantiate(named) if ClassDB.can_instantiate(named) else null
		var constants = {}
		for constant in ClassDB.class_get_integer_constant_list(named, true):
			constants[constant] = ClassDB.class_get_integer_constant(named, constant)
		var members = {
			"constants": constants,
			"properties": ClassDB.class_get_property_list(named, true),
			"default": instance.get if instance else null,
			"methods": ClassDB.class_get_method_list(named, true),
			"signals": ClassDB.class_get_signal_list(named, true),
		}
		all += _describe(named, ClassDB.get_parent_class(named), members)
		if instance is Node:
			instance.free()
	for path in SCRIPTS:
		var script = load(ADDON.path_join(path))
		var instance = script.new()
		var members = {
			"constants": script.get_script_constant_map(),
			"properties": script.get_script_property_list(),
			"default": instance.get,
			"methods": script.get_script_method_list(),
			"signals": script.get_script_signal_list(),
		}
		var named = script.get_global_name() if script.get_global_name() else path
		all += _describe(named, script.get_instance_base_type(), members)
		if instance is Node:
			instance.free()
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("embrace/"):
			all.append("setting %s: %s" % [setting.name, _type(setting)])
	for folder in FOLDERS:
		for file in DirAccess.get_files_at(ADDON.path_join(folder)):
			if not file.ends_with(".uid") and not file.begins_with("_"):
				all.append("file " + folder.path_join(file))
	return all


## A default is part of the surface, since Godot saves no value that equals it.
static func _describe(named, base, members):
	var is_public = func(member): return member.name[0] not in "_@" and "__" not in member.name
	var headings = PROPERTY_USAGE_GROUP | PROPERTY_USAGE_CATEGORY
	var own = []
	for constant in members.constants.keys().filter(func(each): return not each.begins_with("_")):
		own.append("const %s.%s = %s" % [named, constant, members.constants[constant]])
	for property in members.properties.filter(is_public):
		if not property.usage & headings:
			var usual = _text(members.default.call(property.name))
			own.append("var %s.%s: %s = %s" % [named, property.name, _type(property), usual])
	for method in members.methods.filter(is_public):
		own.append("func %s.%s -> %s" % [named, _call(method), _type(method.return)])
	for emitted in members.signals:
		own.append("signal %s.%s" % [named, _call(emitted)])
	own.sort()
	return ["class %s extends %s" % [named, base]] + own


static func _call(method):
	var arguments = method.args.map(func(each): return "%s: %s" % [each.name, _type(each)])
	for index in range(-method.default_args.size(), 0):
		arguments[index] += " = " + _text(method.default_args[index])
	return "%s(%s)" % [method.name, ", ".join(arguments)]


static func _type(info):
	if info.type == TYPE_NIL:
		return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	if info.type == TYPE_ARRAY and info.hint_string:
		return "Array[%s]" % info.hint_string.substr(info.hint_string.rfind(":") + 1)
	return str(info.class_name) if info.type == TYPE_OBJECT else type_string(info.type)


static func _text(value):
	if value is float:
		return String.num(value, 5)
	if value is String or value is StringName:
		return '"%s"' % value
	return "null" if typeof(value) in [TYPE_NIL, TYPE_OBJECT] and not value else str(value)
