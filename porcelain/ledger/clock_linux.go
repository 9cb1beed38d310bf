package ledger

import (
	"bytes"
	"os"

	"golang.org/x/sys/unix"
)

// uptimeClock cannot be set, and runs on while the machine sleeps.
const uptimeClock = unix.CLOCK_BOOTTIME

func bootID() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return string(bytes.TrimSpace(id))
}
