package main

import (
	"encoding/json"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// warmUpLedger has encoding/json study the ledger's types on another core, while this one is busy
// with the session. That happens once in each process, and takes longer than reading the ledger.
func warmUpLedger() {
	go func() { _, _ = json.Marshal([]any{&ledger.Ledger{}, &ledger.Claim{}}) }()
}
