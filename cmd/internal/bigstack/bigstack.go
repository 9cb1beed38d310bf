// Package bigstack grows the main goroutine's stack once, while it is still empty. Otherwise the libraries'
// initialisers have it copied at each doubling, which costs a hook a thirtieth of its time.
// The package imports nothing, so that it is initialised before them.
package bigstack

func init() { useStack(0) }

//go:noinline
func useStack(at int) byte {
	var frame [40 << 10]byte
	return frame[at]
}
