package hold

import (
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

func TestMassDeletion(t *testing.T) {
	for _, tt := range []struct {
		deleted, tracked int
		want             bool
	}{{20, 20, false}, {21, 42, false}, {21, 41, true}} {
		if _, got := MassDeletion(make([]git.Change, tt.deleted), tt.tracked); got != tt.want {
			t.Errorf("%+v: got %t", tt, got)
		}
	}
}
