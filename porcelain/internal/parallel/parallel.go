// Package parallel overlaps independent steps, since most of a short git's time is its start.
package parallel

import (
	"cmp"
	"iter"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
)

// Do runs the steps at once, waits for all, and returns the error of the first that failed.
// A step's panic is raised again in the caller, where a hook recovers from it.
func Do(steps ...func() error) error {
	errs, panics := make([]error, len(steps)), make([]any, len(steps))
	var running sync.WaitGroup
	for i, step := range steps {
		running.Go(func() {
			defer func() { panics[i] = recover() }()
			debug.SetPanicOnFault(true) // The index is mapped, and someone may cut its file short.
			errs[i] = step()
		})
	}
	running.Wait()
	if failure := cmp.Or(panics...); failure != nil {
		panic(failure)
	}
	return cmp.Or(errs...)
}

// A share is large enough to be worth handing out, and small enough to keep the processors level.
const share = 128

// Shares splits the numbers below n among the processors. Each runs work once, on the numbers that it has taken.
func Shares(n int, work func(taken iter.Seq[int]) error) error {
	var handedOut atomic.Int64
	taken := func(yield func(int) bool) {
		for {
			start := int(handedOut.Add(share)) - share
			if start >= n {
				return
			}
			for i := start; i < min(start+share, n); i++ {
				if !yield(i) {
					return
				}
			}
			// After 10 ms without a break, the runtime moves work that is in a system call to another thread.
			// The kernel often starts that one on the busy processor, and leaves the other idle.
			runtime.Gosched()
		}
	}
	if n <= share {
		return work(taken)
	}
	return Do(slices.Repeat([]func() error{func() error { return work(taken) }}, min(runtime.GOMAXPROCS(0), 1+n/share))...)
}
