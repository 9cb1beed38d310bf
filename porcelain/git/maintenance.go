package git

import (
	"context"
	"time"
)

// Maintenance inherits GIT_INDEX_FILE. Started from a private index, it would
// prune the old blobs that only the real index holds.
var noMaintenance = []string{"maintenance.auto=false", "gc.auto=0"}

// Maintenance usually has nothing to do. When it has, it finishes alone.
const maintenancePatience = time.Second

// Maintain starts the maintenance that `git commit` would have, but on the real index.
func (r *Repo) Maintain(ctx context.Context, config Config) error {
	if config.Get("maintenance.auto") != "" && !config.Bool("maintenance.auto") {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, maintenancePatience)
	defer cancel()
	_, err := r.UsingIndex("").run(ctx, command{args: []string{"maintenance", "run", "--auto", "--quiet"}, outlives: true})
	return err
}
