package main

import (
	"encoding/json"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// warmUpLedger has encoding/json study the ledger's types on another core, while this one is busy
// with the session. Each process would otherwise wait for that when it first reads the ledger.
func warmUpLedger() {
	go func() { _, _ = json.Marshal([]any{&ledger.Ledger{}, &ledger.Claim{}}) }()
}
