package main

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestOnlyAReadOnlyDiskSuggestsASandbox(t *testing.T) {
	for cause, want := range map[error]bool{syscall.EROFS: true, syscall.ENOSPC: false} {
		got := withSandboxHint(&os.PathError{Op: "open", Path: ".git/index", Err: cause}).Error()
		if strings.Contains(got, "\nhint: ") != want {
			t.Errorf("got %q", got)
		}
	}
}
