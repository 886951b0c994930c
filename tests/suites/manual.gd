extends HugCase
## Runs each GDScript sample of the manual, in a scene that has what the samples speak of.
## Whole scripts are left to the suite `recipes`.

## What a sample may use without declaring it.
const GIVEN = {
	"body": "PhysicsBody",
	"player": "PhysicsBody",
	"ragdoll": "ActiveRagdoll",
	"toucher": "TouchInteraction",
	"detector": "HugDetector",
	"face": "EmbraceFace",
	"walker": "EmbraceWalker",
	"leash_end": "Node3D",
	"direction": "Vector3",
}


func _samples():
	var samples = {}
	var block = RegEx.create_from_string("(?s)```gdscript\\n(.*?)```")
	for page in DirAccess.get_files_at("res://manual"):
		var found = block.search_all(FileAccess.get_file_as_string("res://manual/" + page))
		for index in found.size():
			if found[index].get_string(1).begins_with("extends "):
				continue
			samples["%s, sample %d" % [page, index + 1]] = found[index].get_string(1)
	return samples


## A sample that has no function of its own becomes the body of one.
func _source(sample):
	var source = "extends Node3D\n"
	for given in GIVEN.keys().filter(func(given): return "var %s:" % given not in sample):
		source += "var %s: %s\n" % [given, GIVEN[given]]
	return source + (sample if "func " in sample else "func _ready():\n" + sample.indent("\t"))


func _run(script):
	await meet()
	visitor.stance.origin.z = 0.7
	visitor.pose()
	await during(0.3)
	var node = script.new()
	var walker = EmbraceWalker.new()
	visitor.origin.add_child(walker)
	var values = [visitor.body, visitor.body, actor.ragdoll, actor.touch, actor.detector]
	values += [actor.face, walker, actor.model, Vector3.ZERO]
	for index in values.size():
		node.set(GIVEN.keys()[index], values[index])
	for child in [visitor.origin, actor.model]:
		child.reparent(node)
	for unique in [visitor.body, actor.detector, actor.touch]:
		unique.name = unique.get_class()
		unique.owner = node
		unique.unique_name_in_owner = true
	add_child(node)
	if node.has_method("_on_body_entered"):
		await ticks(2)
		node._on_body_entered(actor.ragdoll.find_children("*", "EmbracePart", false, false)[0])
	await during(3.0)
	await visitor.hug(actor)
	await during(1.0)


func test_every_sample_compiles_and_runs_through_a_hug_with_a_clean_log():
	var samples = _samples()
	check_over(samples.size(), 8, "the number of samples")
	for title in samples:
		var script = GDScript.new()
		script.source_code = _source(samples[title])
		if check_equal(script.reload(), OK, "the result of compiling " + title):
			await _run(script)
		check_equal(logged.take(), [], "the log of " + title)
	clear()
	for file in DirAccess.get_files_at("user://recordings"):
		DirAccess.remove_absolute("user://recordings/" + file)


func test_every_link_leads_to_a_page_and_a_heading():
	var link = RegEx.create_from_string("\\]\\((?:docs/|\\.\\./)?([\\w-]+\\.md)?(?:#([\\w-]+))?\\)")
	var unlike_a_slug = RegEx.create_from_string("[^\\w -]")
	for page in DirAccess.get_files_at("res://manual"):
		for found in link.search_all(FileAccess.get_file_as_string("res://manual/" + page)):
			var path = "res://manual/" + (found.get_string(1) if found.get_string(1) else page)
			var slugs = [""]
			for line in FileAccess.get_file_as_string(path).split("\n"):
				if line.begins_with("#"):
					slugs.append(unlike_a_slug.sub(line, "", true).strip_edges().to_lower())
			var is_there = FileAccess.file_exists(path)
			is_there = is_there and found.get_string(2).replace("-", " ") in slugs
			check(is_there, "%s in %s leads somewhere" % [found.get_string(), page])
