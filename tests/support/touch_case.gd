class_name TouchCase
extends TestCase
## A toucher at the origin that faces +Z, and a partner that faces it.

const FOLDERS = "embrace/content/folders"
const OWN_CONTENT = "user://own_content"

var actor
var partner
var landed
var finished
var refused


func _exit_tree():
	ProjectSettings.set_setting(FOLDERS, PackedStringArray())
	if DirAccess.dir_exists_absolute(OWN_CONTENT):
		for file in DirAccess.get_files_at(OWN_CONTENT):
			DirAccess.remove_absolute(OWN_CONTENT.path_join(file))


## Adds content files, by name. Call it before `pair`.
func write_content(files):
	DirAccess.make_dir_recursive_absolute(OWN_CONTENT)
	for title in files:
		FileAccess.open(OWN_CONTENT.path_join(title), FileAccess.WRITE).store_string(
			JSON.stringify(files[title])
		)
	ProjectSettings.set_setting(FOLDERS, PackedStringArray([OWN_CONTENT]))


func alone(make = Actor.mannequin):
	clear()
	Scenery.ground(self)
	actor = make.call(self)
	if actor:
		landed = record(actor.touch.contact_made)
		finished = record(actor.touch.finished)
		refused = record(actor.touch.refused)
		await during(0.3)
	return actor != null


func pair(distance = 0.75, yaw = PI, size = 1.0, make = Actor.mannequin):
	if not await alone(make):
		return false
	partner = Actor.mannequin(self)
	partner.model.transform = Transform3D(
		Basis(Vector3.UP, yaw).scaled(Vector3.ONE * size), Vector3.BACK * distance
	)
	await during(0.4)
	return true


## Runs until `emissions` has grown, calling `watch` before each tick. False if it does not in time.
func until(emissions, watch = func(): pass, seconds = 25.0):
	var count = emissions.size()
	var ends = finished.size()
	for tick in seconds / tick_length():
		watch.call()
		await ticks()
		if emissions.size() > count or finished.size() > ends:
			break
	return emissions.size() > count


func land(touch, target = partner.ragdoll):
	check(actor.touch.start(touch, target), "%s starts, but %s" % [touch, refused])
	return check(await until(landed), "%s lands, but %s" % [touch, finished])


## From the nearer wrist to the nearer side of a zone on `body`.
func distance_to_zone(body, zone):
	var distances = []
	for side in ["left", "right"]:
		for hand in Visitor.HANDS:
			distances.append(actor.at(hand).distance_to(body.get_zone_transform(zone, side).origin))
	return distances.min()


func floor_place(who):
	return who.at("Hips").slide(Vector3.UP)


func shoot():
	snap(actor.at("Hips").lerp(partner.at("Hips"), 0.5).slide(Vector3.UP) + Vector3.UP * 0.95, 1.1)
