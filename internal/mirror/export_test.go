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
