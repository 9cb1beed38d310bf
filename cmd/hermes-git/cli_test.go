package main

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestWhichErrorsSuggestASandbox(t *testing.T) {
	for cause, want := range map[error]bool{syscall.EROFS: true, syscall.EPERM: true, syscall.EACCES: false, syscall.ENOSPC: false} {
		got := withSandboxHint(&os.PathError{Op: "open", Path: ".git/index", Err: cause}).Error()
		if strings.Contains(got, "\nhint: ") != want {
			t.Errorf("got %q", got)
		}
	}
}
