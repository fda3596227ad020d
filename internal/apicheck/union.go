package apicheck

// member is a field, and whether it is set.
type member struct {
	name string
	set  bool
}

// forbidAll finds fault with each member that is set.
func (s spot) forbidAll(detail string, members ...member) {
	for _, m := range members {
		if m.set {
			s.child(m.name).forbidden(detail)
		}
	}
}

// choice is one of several fields that exclude each other.
type choice struct {
	member
	check func(spot)
}

func option[T any](name string, value *T, check func(spot, *T)) choice {
	if value == nil {
		return choice{}
	}
	return choice{member{name, true}, func(at spot) { check(at, value) }}
}

// atMostOne checks the first choice that is set and forbids the rest. It reports whether any is set.
func (s spot) atMostOne(noun string, choices ...choice) (found bool) {
	for _, c := range choices {
		switch {
		case !c.set:
		case found:
			s.child(c.name).forbidden("may not specify more than 1 " + noun + " type")
		default:
			c.check(s.child(c.name))
			found = true
		}
	}
	return found
}

// checkAll checks every choice that is set, and counts them.
func (s spot) checkAll(choices ...choice) (count int) {
	for _, c := range choices {
		if c.set {
			c.check(s.child(c.name))
			count++
		}
	}
	return count
}
