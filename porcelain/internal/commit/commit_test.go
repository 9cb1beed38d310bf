package commit

import (
	"testing"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestTurnsThatLandTogetherAreTheNewest(t *testing.T) {
	one := asOne([]*ledger.Turn{
		{ID: "old", Ended: time.Unix(1, 0), Message: "first", Unlimited: true},
		{ID: "new", Ended: time.Unix(3, 0), Unlimited: true},
		{ID: "middle", Ended: time.Unix(2, 0), Message: "second"},
	})
	if one.ID != "new" || one.Message != "second" || one.Unlimited {
		t.Errorf("got %+v", one)
	}
}

func TestAComingBranchLiftsOnlyADetachedHead(t *testing.T) {
	detached, busy := hold.New(hold.Detached, ""), hold.New(hold.Busy, "")
	for name, tt := range map[string]struct {
		needsBranch bool
		now         hold.Circumstances
		want        hold.Reason
	}{
		"none is coming":   {false, hold.Circumstances{Obstacle: detached}, hold.Detached},
		"one is":           {true, hold.Circumstances{Obstacle: detached}, ""},
		"work from main":   {true, hold.Circumstances{Obstacle: detached, MadeOn: "main"}, hold.BranchChanged},
		"another obstacle": {true, hold.Circumstances{Obstacle: busy}, hold.Busy},
	} {
		var got hold.Reason
		if h := hold.ByCircumstance((&Committer{NeedsBranch: tt.needsBranch}).ignoreDetachedHead(tt.now)); h != nil {
			got = h.Reason
		}
		if got != tt.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestASessionHearsOfAHoldAgainOnlyForANewReason(t *testing.T) {
	for reason, wantTold := range map[hold.Reason]int{hold.Busy: 1, hold.Mixed: 0} {
		claim := &ledger.Claim{Hold: &ledger.Hold{Reason: string(hold.Busy), Told: []ledger.SessionKey{"a"}}}
		record, again := recordHold(&ledger.Ledger{}, claim, &item{claim: claim, hold: hold.New(reason, "")})
		if len(record.Told) != wantTold || again != (wantTold == 1) || claim.Hold != record {
			t.Errorf("%s: got %+v, %t", reason, record, again)
		}
	}
}
