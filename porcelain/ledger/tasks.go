package ledger

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
)

// Tasks are a repository's tasks on disk, which all its worktrees share. Each has a file, so that a hook reads only one.
type Tasks struct {
	dir  string
	repo *git.Repo
	// store is the caller's ledger. While that keeps its updates in memory, no task is written either.
	store *Store
}

// NewTasks returns the tasks of a worktree's repository. It creates nothing yet.
func NewTasks(repo *git.Repo, store *Store) *Tasks {
	return &Tasks{filepath.Join(repo.CommonDir(), "hermes-git", "tasks"), repo, store}
}

type taskFile struct {
	versioned
	Branch Path `json:"branch"`
	Task
}

// A branch's name may be too long for a file, or differ from another only in letter case.
func taskFileName(branch string) string {
	return fmt.Sprintf("%.12x.json", sha256.Sum256([]byte(branch)))
}

// Get returns a branch's task, if it is one.
func (t *Tasks) Get(branch string) (task Task, isTask bool, err error) {
	if !t.exists() {
		task, isTask = t.inOldLedgers()[branch]
		return task, isTask, nil
	}
	stored, err := readTask(filepath.Join(t.dir, taskFileName(branch)))
	return stored.Task, stored.Branch != "", err
}

// All returns every task, by its branch.
func (t *Tasks) All() (ByPath[Task], error) {
	entries, err := os.ReadDir(t.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return t.inOldLedgers(), nil
	}
	tasks := ByPath[Task]{}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		stored, err := readTask(filepath.Join(t.dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		if stored.Branch != "" {
			tasks[string(stored.Branch)] = stored.Task
		}
	}
	return tasks, err
}

// readTask takes a damaged record for none. The next turn that lands on its branch makes a new one.
func readTask(file string) (stored taskFile, err error) {
	if _, err = readJSON(file, &stored); errors.Is(err, errDamaged) {
		return taskFile{}, nil
	}
	return stored, err
}

// Put makes a branch a task, in place of any earlier one of its name.
func (t *Tasks) Put(ctx context.Context, branch string, task Task) error {
	return t.locked(ctx, func() error { return writeTask(t.dir, branch, task) })
}

// Change updates a branch's task, if it is one. Other worktrees wait meanwhile, so change must not start a process.
func (t *Tasks) Change(ctx context.Context, branch string, change func(*Task)) error {
	return t.locked(ctx, func() error {
		task, isTask, err := t.Get(branch)
		if err != nil || !isTask {
			return err
		}
		change(&task)
		return writeTask(t.dir, branch, task)
	})
}

// Forget makes a branch an ordinary one.
func (t *Tasks) Forget(ctx context.Context, branch string) error {
	return t.locked(ctx, func() error { return removeIfExists(filepath.Join(t.dir, taskFileName(branch))) })
}

// LockNames keeps two worktrees from choosing one name. It is held until the branch is made.
func (t *Tasks) LockNames(ctx context.Context) (unlock func(), err error) {
	return lock(ctx, t.dir+"-names.lock", true)
}

func writeTask(dir, branch string, task Task) error {
	file := filepath.Join(dir, taskFileName(branch))
	data, err := json.Marshal(taskFile{versioned{formatVersion}, Path(branch), task})
	if before, _ := os.ReadFile(file); err != nil || bytes.Equal(before, data) {
		return err
	}
	return atomicfile.Write(file, data)
}

// locked records what has happened already, so the caller's deadline does not stop it.
func (t *Tasks) locked(ctx context.Context, write func() error) error {
	if t.store.IsDryRun() {
		return nil
	}
	unlock, err := lock(context.WithoutCancel(ctx), t.dir+".lock", true)
	if err != nil {
		return err
	}
	defer unlock()
	if !t.exists() {
		if err := t.create(); err != nil {
			return err
		}
	}
	return write()
}

func (t *Tasks) exists() bool {
	_, err := os.Stat(t.dir)
	return err == nil
}

// create makes the folder, with all the tasks of old ledgers or not at all.
func (t *Tasks) create() error {
	draft := t.dir + ".new"
	if err := errors.Join(os.RemoveAll(draft), os.Mkdir(draft, 0o700)); err != nil {
		return err
	}
	for branch, task := range t.inOldLedgers() {
		if err := writeTask(draft, branch, task); err != nil {
			return err
		}
	}
	return os.Rename(draft, t.dir)
}

// inOldLedgers gathers the tasks that each worktree kept for itself, up to format 2.
func (t *Tasks) inOldLedgers() ByPath[Task] {
	tasks := ByPath[Task]{}
	for _, dir := range append(t.repo.OtherDirs(), t.repo.Dir) {
		if l, _, err := NewStore(dir).loadRoot(); err == nil {
			maps.Copy(tasks, l.Flow.OldTasks)
		}
	}
	return tasks
}
