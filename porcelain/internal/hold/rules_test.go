package hold

import (
	"cmp"
	"reflect"
	"testing"

	"github.com/hermes-git/hermes-git/filters/scan"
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

func TestHoldsByContent(t *testing.T) {
	secret := scan.Finding{Category: scan.Secret, Line: 3, Summary: "a token"}
	inMember, known := secret, secret
	inMember.Member, known.Allowed = "a.txt", true
	for _, tt := range []struct {
		finding scan.Finding
		want    *Hold
	}{
		{secret, New(SecretContent, "line 3 looks like a token")},
		{inMember, New(SecretContent, "line 3 of its member a.txt looks like a token")},
		{scan.Finding{Category: scan.SecretFile, Member: ".env", Summary: "a key"}, New(SecretName, "its member .env looks like a key")},
		{scan.Finding{Category: scan.SecretFile, Rule: scan.RuleUnreadArchive, Summary: "an archive"}, For(TooLarge, UnreadArchive, "it is an archive")},
		{known, nil},
		{scan.Finding{Category: scan.Email, Line: 1}, nil},
	} {
		findings := []scan.Finding{tt.finding}
		got := cmp.Or(BySecret(findings), ByMembers(findings))
		if !reflect.DeepEqual(got, tt.want) || got != nil && !got.Allowable() {
			t.Errorf("%+v: got %+v, want %+v, which allow lifts", tt.finding, got, tt.want)
		}
	}
	if (Rules{}).BySize(1).Allowable() {
		t.Error("allow does not lift the limit on a file's size")
	}
}
