package main

import (
	"encoding/json"
	"runtime"
	"runtime/debug"

	_ "github.com/hermes-git/hermes-git/cmd/internal/bigstack" // for its initialiser
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// warmUp has encoding/json study some stored types on another processor, in the order in which a hook needs them.
// That study is a tenth of a hook's work, and it is kept for the life of the process.
func warmUp(types ...any) {
	go func() {
		for _, stored := range types {
			_, _ = json.Marshal(stored)
		}
	}()
}

func warmUpSessions() { warmUp(&ledger.Session{}, &ledger.Visit{}, &ledger.Image{}) }

func warmUpLedgers() {
	warmUp(&ledger.Ledger{}, &ledger.Claim{}, &ledger.Snapshot{}, &ledger.DirtyFile{})
}

// collectLater lets the heap reach 16 MB before its first collection, which a usual turn end then does without.
func collectLater() {
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
