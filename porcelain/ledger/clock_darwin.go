package ledger

import "golang.org/x/sys/unix"

// uptimeClock cannot be set, and runs on while the machine sleeps.
const uptimeClock = unix.CLOCK_MONOTONIC

func bootID() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
}
