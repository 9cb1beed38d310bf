package test

import (
	"os"
	"os/exec"
)

// canMount is the scripts' condition "mount". It takes Linux, and root.
func canMount() bool {
	return exec.Command("unshare", "--mount", "mount", "-t", "tmpfs", "tmpfs", os.TempDir()).Run() == nil
}

// mountSmallDisk gives a script a disk that it can fill.
func mountSmallDisk(s *scriptState, args []string) {
	s.ts.Check(os.MkdirAll(args[0], 0o700))
	s.ts.Check(exec.Command("mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", args[0]).Run())
	s.ts.Defer(func() { _ = exec.Command("umount", "-l", args[0]).Run() })
}
