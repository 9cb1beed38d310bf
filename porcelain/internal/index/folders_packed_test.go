package index

import (
	"math"
	"reflect"
	"slices"
	"testing"
)

var sample = node{
	Kind: enteredFolder, Stamp: fileStamp{1 << 60, -1, math.MinInt64}, Tracked: math.MaxUint64, Ignore: fileStamp{4, 5, 6},
	Children: []node{
		{Name: "draft", Kind: untrackedFile},
		{Name: "odd \xff", Kind: enteredFolder, Stamp: fileStamp{7, 8, 9}, Children: []node{{Name: "nested", Kind: nestedRepository}, {Name: "new"}}},
	},
}

func TestARecordIsReadAsItWasWritten(t *testing.T) {
	for _, want := range []node{{}, sample} {
		if got, ok := unpack(want.pack(nil)); !ok || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, ok, want)
		}
	}
}

func TestADamagedRecordIsRefused(t *testing.T) {
	whole := sample.pack(nil)
	negativeLength, hugeLength := []byte{0x01}, []byte{0xfe, 0xff, 0xff, 0xff, 0x0f}
	damaged := [][]byte{slices.Concat(whole, []byte{0}), slices.Concat(negativeLength, whole[1:]), slices.Concat(hugeLength, whole[1:])}
	for n := range whole {
		damaged = append(damaged, whole[:n])
	}
	for _, data := range damaged {
		if _, ok := unpack(data); ok {
			t.Errorf("%x was read", data)
		}
	}
}
