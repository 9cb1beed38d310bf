package track

import (
	"slices"
	"sync"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
)

// withoutHostsState leaves out the logs, backups and databases that Hermes itself
// writes during a call. Those are not the agent's doing, unless its command names them.
func (t *Tracker) withoutHostsState(edits []claims.Edit, named []string) []claims.Edit {
	namedFiles := sync.OnceValue(func() (files []string) {
		for _, path := range named {
			files = append(files, filters.RealPath(filters.Absolute(t.Session.Dir, path)))
		}
		return files
	})
	return slices.DeleteFunc(edits, func(e claims.Edit) bool {
		file := t.Tree.File(e.Path)
		return t.Tree.Rules.Scope.AgentState(file) && !slices.Contains(namedFiles(), file)
	})
}
