package porcelain

import "context"

// releaseHook lets the hook that waits for this turn end go, if turn ends are left to the background.
func (w *worktreeJob) releaseHook() {
	if w.opts.Background && w.opts.Committed != nil {
		w.opts.Committed()
	}
}

// joinPublishers has the session's end wait for this turn end. If an earlier
// one is still at work, it may be pushing, so the hook does not wait behind it.
func (w *worktreeJob) joinPublishers(ctx context.Context) (leave func()) {
	if !w.opts.Background || w.opts.Committed == nil {
		return func() {}
	}
	leave, err := w.tree.Store.JoinPublishers(ctx)
	w.reporter.Failed("make the session's end wait for the push", err)
	if unlock, err := w.tree.Store.LockRepository(ctx, false); err == nil {
		unlock()
	} else {
		w.releaseHook()
	}
	return leave
}

// awaitPublishers keeps a host that may take its container with it from leaving in the middle of a push.
func (j *job) awaitPublishers(ctx context.Context) {
	for _, w := range j.visited() {
		if w.opts.Background {
			w.tree.Store.AwaitPublishers(ctx)
		}
	}
}
