package ledger

import (
	"os"
	"path/filepath"

	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
)

func pauseFile(commonDir string) string { return filepath.Join(commonDir, "hermes-git", "paused") }

// Paused reports whether publishing is paused in the repository with this common git directory.
func Paused(commonDir string) bool {
	_, err := os.Lstat(pauseFile(commonDir))
	return err == nil
}

// SetPaused starts or ends a pause.
func SetPaused(commonDir string, paused bool) error {
	if paused {
		return atomicfile.WriteDurably(pauseFile(commonDir), nil)
	}
	return removeIfExists(pauseFile(commonDir))
}
