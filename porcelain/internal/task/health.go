package task

import (
	"context"
	"errors"
	"fmt"

	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Health is what a trial of the forge has found.
type Health struct {
	Site forge.Site
	// Known is false if there is no forge to ask. Failure is why a known one gave no answer.
	Known   bool
	Failure error
	// Protected is true if the forge has a rule for the base.
	Protected bool
}

// TryForge asks the forge about the base, and for a pull request, since a token may be able to read only one of the two.
func (w *Watcher) TryForge(ctx context.Context, base ledger.Base) Health {
	ctx, end := w.Reporter.Step(ctx, w.Timeout, "trying the forge")
	defer end()
	site, client, err := w.Client(ctx, base, base.Branch)
	health := Health{Site: site, Known: !errors.Is(err, errNoForge), Failure: err}
	if err == nil {
		health.Protected, health.Failure = client.Protects(ctx, base.Branch)
	}
	if health.Failure == nil {
		if _, err := client.Find(ctx, base.Branch); err != nil {
			health.Failure = fmt.Errorf("reading its pull requests: %w", err)
		}
	}
	return health
}
