package test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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

var scriptsFolder = flag.String("folder", "", "run the scripts in this folder, and leave their files there")

// foldsNames is the scripts' condition "folding": their file system ignores letter case.
func foldsNames() bool {
	probe, err := os.MkdirTemp(*scriptsFolder, "probe")
	defer os.Remove(probe)
	_, missing := os.Stat(filepath.Join(filepath.Dir(probe), strings.ToUpper(filepath.Base(probe))))
	return err == nil && missing == nil
}
