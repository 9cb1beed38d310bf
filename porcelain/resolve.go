package porcelain

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/internal/resolve"
)

// Resolve moves the branch to the remote's tip, and puts the unpushed turns' changes and everyone's uncommitted
// ones back on top. It publishes the turns' work, unless that has got conflict markers.
func (e *Engine) Resolve(ctx context.Context, c Caller) (Result, error) {
	j, w, err := e.begin(c)
	if err != nil {
		return Result{}, err
	}
	resolved := false
	err = w.withRepoLock(ctx, true, func(w *lockedSite) (err error) {
		resolved, err = w.resolver().Resolve(ctx)
		return err
	})
	if resolved && w.opts.Commit {
		err = w.publish(ctx, publishing{})
	}
	return j.result(ctx), err
}

func (w *lockedSite) resolver() *resolve.Resolver {
	return &resolve.Resolver{Tree: w.locked, Pusher: w.pusher(), Puller: w.puller(), Tracker: w.tracker(), Reporter: w.reporter}
}
