package session

import (
	"time"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// StandInTurn makes a finished turn to own the work of commits whose turns the ledger has forgotten.
func StandInTurn(now time.Time) *ledger.Turn {
	return &ledger.Turn{ID: ledger.TurnID(NewName()), Name: CLIHost + "/" + NewName(), State: ledger.Finished, Ended: now, Solo: true}
}
