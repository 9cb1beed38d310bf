package record

import (
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/hidden"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// addUncopied names the ignored files and folders that a command deleted unannounced. Nothing can bring them back.
func (c *commandCopier) addUncopied() {
	for path, image := range c.Before.Ignored {
		_, still := c.After.Ignored[path]
		_, covered := c.Before.Hidden[path]
		if _, dirty := c.After.Dirty[path]; still || dirty || covered || !image.Exists() {
			continue
		}
		mayBeWork := image.Mode == git.Regular && image.Stamp.Changed < c.began.UnixNano() && !filters.Disposable(path) && !filters.LooksBuilt(c.Before.IgnoredAt(path))
		switch {
		case timeline.IsSecret(c.Tree, path) && c.isDeleted(path, image):
			c.addLost(path, timeline.Secret)
		case mayBeWork && c.Call.Reach.Class == ledger.Anything && c.isDeleted(path, image):
			c.addLost(path, timeline.Unnamed)
		}
	}
	for path, file := range c.Before.Hidden {
		if file.Kind != ledger.SampleFile || file.Unowned || !c.isDeleted(path, file.Image) {
			continue
		}
		if folder := c.Before.IgnoredAt(path); hidden.Sample(c.Tree, folder) == "" {
			c.addLost(strings.TrimSuffix(folder, "/"), timeline.Unnamed)
		}
	}
}

// isDeleted is false for a file that has only been moved.
func (c *commandCopier) isDeleted(path string, was ledger.Image) bool {
	if now, err := ledger.Capture(c.Tree.File(path), ledger.Image{}, 0); err != nil || now.Exists() {
		return false
	}
	_, moved := c.findMoved(was)
	return !moved
}

func (c *commandCopier) addLost(path string, why timeline.NoCopy) {
	lost := timeline.Version{Mode: git.Regular, NoCopy: why}
	c.edits[path] = timeline.Edit{Path: ledger.Path(path), Before: timeline.Source{Version: lost}, Theirs: &timeline.Theirs{With: lost}, Ignored: true, Clean: true}
}
