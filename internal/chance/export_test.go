package chance

// ExploreUpTo is Explore with a limit that a small test can pass.
func ExploreUpTo(limit int) *Exploration {
	e := Explore()
	e.limit = limit
	return e
}
