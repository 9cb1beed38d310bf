package parallel

import (
	"errors"
	"iter"
	"slices"
	"testing"
)

func TestSharesHandsOutEachNumberOnce(t *testing.T) {
	for _, n := range []int{0, 1, share, share + 1, 10*share - 1} {
		times := make([]int, n)
		err := Shares(n, func(taken iter.Seq[int]) error {
			for i := range taken {
				times[i]++
			}
			return nil
		})
		if err != nil || !slices.Equal(times, slices.Repeat([]int{1}, n)) {
			t.Errorf("%d numbers: got %v, %v", n, times, err)
		}
	}
}

func TestSharesReturnsAFailure(t *testing.T) {
	failure := errors.New("failed")
	err := Shares(10*share, func(taken iter.Seq[int]) error {
		for i := range taken {
			if i == 5*share {
				return failure
			}
		}
		return nil
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}
