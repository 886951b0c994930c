extends TestCase
## Holds the addon to the listing of what has been released.

const LISTING = "res://fixtures/api.txt"


func _listed():
	return Array(FileAccess.get_file_as_string(LISTING).split("\n", false))


func test_nothing_that_is_listed_has_been_removed_or_changed():
	var present = Surface.lines()
	check_over(_listed().size(), 500, "the listing's entries")
	for line in _listed():
		check(line in present, "games may rely on this, and it is still there: " + line)


func test_everything_public_is_listed():
	var listed = _listed()
	var unlisted = Surface.lines().filter(func(line): return line not in listed)
	check(unlisted.is_empty(), "tests/fixtures/api.txt has these:\n" + "\n".join(unlisted))
