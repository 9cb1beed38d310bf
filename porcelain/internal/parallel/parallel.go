// Package parallel overlaps independent steps, since most of a short git's time is its start.
package parallel

import (
	"cmp"
	"sync"
)

// Do runs the steps at once, waits for all, and returns the error of the first that failed.
// A step's panic is raised again in the caller, where a hook recovers from it.
func Do(steps ...func() error) error {
	errs, panics := make([]error, len(steps)), make([]any, len(steps))
	var running sync.WaitGroup
	for i, step := range steps {
		running.Go(func() {
			defer func() { panics[i] = recover() }()
			errs[i] = step()
		})
	}
	running.Wait()
	if failure := cmp.Or(panics...); failure != nil {
		panic(failure)
	}
	return cmp.Or(errs...)
}
