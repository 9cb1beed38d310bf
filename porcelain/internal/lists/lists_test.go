package lists

import (
	"fmt"
	"testing"
)

func TestLists(t *testing.T) {
	got := fmt.Sprint(AppendNew([]int{1, 2}, 2, 3, 3), Latest([]int{1, 2, 3}, 2), Latest([]int{1}, 2))
	if want := "[1 2 3] [2 3] [1]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
