package index

import (
	"encoding/base64"
	"math"
	"reflect"
	"slices"
	"testing"
)

var sample = folderRecord{
	Stamp: fileStamp{1 << 60, -1, math.MinInt64}, Names: []byte("digest"), Ignore: fileStamp{4, 5, 6},
	Folders: []folderRecord{
		{Name: []byte(".git"), Closed: skipped},
		{Name: []byte("odd \xff"), Stamp: fileStamp{7, 8, 9}, Folders: []folderRecord{{Name: []byte("nested"), Closed: nestedRepository}}},
	},
}

func TestARecordIsReadAsItWasWritten(t *testing.T) {
	for _, want := range []folderRecord{{}, sample} {
		var got folderRecord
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
		if new(folderRecord).UnmarshalText(base64.StdEncoding.AppendEncode(nil, data)) == nil {
			t.Errorf("%x was read", data)
		}
	}
}
