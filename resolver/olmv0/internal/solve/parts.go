package solve

// independentAnchors splits the anchors into sets between which no constraint runs.
func (s *search) independentAnchors() [][]Var {
	if len(s.anchors) < 2 {
		return [][]Var{s.anchors}
	}
	sets := newPartition(len(s.vars))
	for _, o := range s.offers {
		s.joinLive(sets, s.joinLive(sets, noVar, o.candidates), o.neededBy)
	}
	for _, members := range s.groups {
		s.joinLive(sets, noVar, members)
	}
	var parts [][]Var
	partOf := make(map[Var]int, len(s.anchors))
	for _, anchor := range s.anchors {
		root := sets.find(anchor)
		if _, known := partOf[root]; !known {
			partOf[root] = len(parts)
			parts = append(parts, nil)
		}
		parts[partOf[root]] = append(parts[partOf[root]], anchor)
	}
	return parts
}

// joinLive puts the variables that can still be selected in one set with root, and returns that set's root.
func (s *search) joinLive(sets partition, root Var, vars []Var) Var {
	for _, v := range vars {
		switch {
		case s.value[v] == excluded:
		case root == noVar:
			root = sets.find(v)
		default:
			sets[sets.find(v)] = root
		}
	}
	return root
}

// partition is a union-find structure: each variable points towards the root of its set.
type partition []Var

func newPartition(size int) partition {
	sets := make(partition, size)
	for v := range sets {
		sets[v] = Var(v)
	}
	return sets
}

func (p partition) find(v Var) Var {
	for p[v] != v {
		p[v] = p[p[v]]
		v = p[v]
	}
	return v
}
