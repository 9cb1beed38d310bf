package porcelain

import (
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
)

// Reason is why a file is held. It is a string, such as "mixed".
type Reason = hold.Reason

// The reasons for holding a file.
const (
	HeldSecretName    = hold.SecretName
	HeldAgentState    = hold.AgentState
	HeldExcluded      = hold.Excluded
	HeldSecretContent = hold.SecretContent
	HeldTooLarge      = hold.TooLarge
	HeldSubmodule     = hold.Submodule
	HeldMixed         = hold.Mixed
	HeldShared        = hold.Shared
	HeldBranchChanged = hold.BranchChanged
	HeldBusy          = hold.Busy
	HeldDetached      = hold.Detached
	HeldCommitFailed  = hold.CommitFailed
	HeldProtected     = hold.Protected
	HeldRefused       = hold.Refused
)

// PendingTurn is a turn whose work is not to be published yet. It has a Session, a State and Paths.
type PendingTurn = claims.PendingTurn
