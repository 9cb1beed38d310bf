package git

import (
	"bytes"
	"context"
	"errors"
	"os"
	"testing"
)

func shellRepo(t *testing.T) *Repo {
	return &Repo{Top: t.TempDir(), runner: Runner{Env: []string{"PATH=" + os.Getenv("PATH"), "GIT_DIR=/elsewhere", "SSH_AUTH_SOCK=kept"}}}
}

func TestOutputArrivesWhole(t *testing.T) {
	line := append(bytes.Repeat([]byte("name\x00"), 100_000), "\r\n"...)
	if got, err := shellRepo(t).Shell(t.Context(), "cat", line); err != nil || got != string(line) {
		t.Errorf("got %d of %d bytes, %v", len(got), len(line), err)
	}
}

func TestEnvironment(t *testing.T) {
	got, err := shellRepo(t).Shell(t.Context(), `echo "${GIT_DIR-unset} $SSH_AUTH_SOCK $GIT_TERMINAL_PROMPT"`, nil)
	if err != nil || got != "unset kept 0\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAProcessThatIgnoresSIGTERMIsKilled(t *testing.T) {
	repo := shellRepo(t)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		_, _ = repo.Shell(t.Context(), "until [ -e started ]; do sleep 0.01; done", nil)
	}()
	_, err := repo.Shell(ctx, "trap '' TERM; touch started; sleep 600", nil)
	if failure, ok := errors.AsType[*Error](err); !ok || !failure.TimedOut {
		t.Errorf("got %v", err)
	}
}
