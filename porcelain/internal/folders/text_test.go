package folders

import (
	"encoding/base64"
	"math"
	"reflect"
	"slices"
	"testing"
)

var sample = Folder{
	Stamp: Stamp{1 << 60, -1, math.MinInt64}, Names: []byte("digest"), Ignore: Stamp{4, 5, 6},
	Folders: []Folder{
		{Name: []byte(".git"), Closed: Skipped},
		{Name: []byte("odd \xff"), Stamp: Stamp{7, 8, 9}, Folders: []Folder{{Name: []byte("nested"), Closed: Repository}}},
	},
}

func TestARecordIsReadAsItWasWritten(t *testing.T) {
	for _, want := range []Folder{{}, sample} {
		var got Folder
		text, _ := want.MarshalText()
		if err := got.UnmarshalText(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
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
		if new(Folder).UnmarshalText(base64.StdEncoding.AppendEncode(nil, data)) == nil {
			t.Errorf("%x was read", data)
		}
	}
}
