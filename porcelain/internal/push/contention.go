package push

import (
	"math/rand/v2"
	"time"
)

// contention spaces out the retries of a fleet that shares one branch.
type contention struct {
	losses  int
	resumed time.Time
}

// backOff waits for a random part of a few attempts' time, since only one push
// can win each round. The wait shrinks with each loss, so that the turn that has
// waited longest is the likeliest to win.
func (c *contention) backOff(deadline time.Time) {
	const mostAttempts, fewestAttempts = 32, 2
	if c.losses > 0 {
		attempts := max(mostAttempts/(c.losses*c.losses), fewestAttempts)
		longest := min(time.Since(c.resumed)*time.Duration(attempts), time.Until(deadline)/4)
		time.Sleep(rand.N(max(longest, 1)))
	}
	c.losses, c.resumed = c.losses+1, time.Now()
}
