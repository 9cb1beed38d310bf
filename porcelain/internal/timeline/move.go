package timeline

import (
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Move is how one of our own verbs, such as resolve, has moved the branch, with all that a restore needs to put it back.
type Move struct {
	Branch ledger.Path `json:"branch"`
	From   git.ID      `json:"from"`
	To     git.ID      `json:"to"`
	// Index has the entries that changed, as they were and as they became.
	Index ledger.ByPath[[2]git.Entry] `json:"index,omitempty"`
	// Claims has the claim from before on each path that the move touched, or nil.
	Claims ledger.ByPath[*ledger.Claim] `json:"claims,omitempty"`
	// Commits were the branch's unpushed ones, and Turns those that they and the claims name.
	Commits     []ledger.Commit     `json:"commits,omitempty"`
	Turns       []ledger.Turn       `json:"turns,omitempty"`
	PushProblem *ledger.PushProblem `json:"push_problem,omitempty"`
	// Staged are the blobs that only the index had, and Images the claims' before-images. The archive has both.
	Staged []git.ID `json:"staged,omitempty"`
	Images []git.ID `json:"images,omitempty"`
}
