package mirror

import "context"

// Findings is the first part of Answer, without the search that costs most.
func (q Question) Findings(ctx context.Context) ([]Finding, error) {
	c, err := newChecker(ctx, q)
	if err != nil {
		return nil, err
	}
	given := c.play(c.asMirrored(), nil)
	for _, p := range given.plays {
		if p.fault != nil {
			return nil, p.fault
		}
	}
	return c.findings(given), nil
}

// AdditionsWithin gives the search only so many plays, and also reports whether it gave up.
func (q Question) AdditionsWithin(ctx context.Context, plays int) (_ []Addition, left []Finding, gaveUp bool, _ error) {
	c, err := newChecker(ctx, q)
	if err != nil {
		return nil, nil, false, err
	}
	m := mender{checker: c, current: c.play(c.filter(nil), nil), playsLeft: plays}
	m.grow()
	m.shrink()
	return m.describe(), c.findings(m.current), m.gaveUp, nil
}
