extends TestCase

const ENGINE_DEPENDENT = true


func test_a_blocked_palm_pushes_with_at_most_its_cap_along_a_diagonal_too():
	for direction in [Vector3.FORWARD, Vector3(1, 0, -1), Vector3(1, -1, -1)]:
		var visitor = Visitor.new(self, Vector3.ZERO).enter()
		var start = Vector3(0.2, 1.3, -0.3)
		direction = direction.normalized()
		await visitor.reach(1, start, 0.3)
		var wall = Transform3D(Basis.looking_at(direction), start + direction * 0.2)
		Scenery.block(self, Vector3(0.4, 0.4, 0.1), wall)
		await visitor.reach(1, start + direction * 0.35, 0.5)
		await during(0.5)
		var forces = []
		await during(0.5, func(_share): forces.append(-visitor.body.get_contact_force("RightHand")))
		var pushes = forces.map(func(force): return force.length())
		check_between(pushes.max(), 85.0, 90.0, "the push along %s" % direction)
		note("%.1f to %.1f N along %s" % [pushes.min(), pushes.max(), direction])
		clear()
