// Command foldfs mounts a folder so that it treats names as macOS does: each keeps its spelling, and is
// found in any letter case and any Unicode composition. It serves until it is unmounted.
//
//	foldfs FOLDER MOUNTPOINT
package main

import (
	"log"
	"os"
	"path"
	"strings"
	"time"

	"github.com/hanwen/go-fuse/v2/fuse"
	"github.com/hanwen/go-fuse/v2/fuse/nodefs"
	"github.com/hanwen/go-fuse/v2/fuse/pathfs"
	"golang.org/x/text/unicode/norm"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: foldfs FOLDER MOUNTPOINT")
	}
	tree := pathfs.NewPathNodeFs(folding{pathfs.NewLoopbackFileSystem(os.Args[1]), os.Args[1]}, nil)
	// The kernel may cache nothing, since it takes each spelling for a file of its own.
	connector := nodefs.NewFileSystemConnector(tree.Root(), &nodefs.Options{})
	server, err := fuse.NewServer(connector.RawFS(), os.Args[2], &fuse.MountOptions{DirectMount: true, DisableXAttrs: true})
	if err != nil {
		log.Fatal(err)
	}
	server.Serve()
}

type folding struct {
	pathfs.FileSystem
	folder string
}

// stored returns the spelling under which the folder has a path. It shares no code with what it is to test.
func (f folding) stored(name string) string {
	if _, err := os.Lstat(path.Join(f.folder, name)); err == nil || name == "." {
		return name
	}
	dir, base := f.stored(path.Dir(name)), path.Base(name)
	entries, _ := os.ReadDir(path.Join(f.folder, dir))
	for _, entry := range entries {
		if strings.EqualFold(norm.NFC.String(entry.Name()), norm.NFC.String(base)) {
			return path.Join(dir, entry.Name())
		}
	}
	return path.Join(dir, base)
}

// Rename gives a file that is renamed onto itself the new spelling.
func (f folding) Rename(from, to string, c *fuse.Context) fuse.Status {
	source, target := f.stored(from), f.stored(to)
	if source == target {
		target = path.Join(path.Dir(target), path.Base(to))
	}
	return f.FileSystem.Rename(source, target, c)
}

func (f folding) GetAttr(name string, c *fuse.Context) (*fuse.Attr, fuse.Status) {
	return f.FileSystem.GetAttr(f.stored(name), c)
}

func (f folding) Access(name string, mode uint32, c *fuse.Context) fuse.Status {
	return f.FileSystem.Access(f.stored(name), mode, c)
}

func (f folding) Chmod(name string, mode uint32, c *fuse.Context) fuse.Status {
	return f.FileSystem.Chmod(f.stored(name), mode, c)
}

func (f folding) Utimens(name string, read, written *time.Time, c *fuse.Context) fuse.Status {
	return f.FileSystem.Utimens(f.stored(name), read, written, c)
}

func (f folding) Truncate(name string, size uint64, c *fuse.Context) fuse.Status {
	return f.FileSystem.Truncate(f.stored(name), size, c)
}

func (f folding) Open(name string, flags uint32, c *fuse.Context) (nodefs.File, fuse.Status) {
	return f.FileSystem.Open(f.stored(name), flags, c)
}

func (f folding) Create(name string, flags, mode uint32, c *fuse.Context) (nodefs.File, fuse.Status) {
	return f.FileSystem.Create(f.stored(name), flags, mode, c)
}

func (f folding) Unlink(name string, c *fuse.Context) fuse.Status {
	return f.FileSystem.Unlink(f.stored(name), c)
}

func (f folding) Mkdir(name string, mode uint32, c *fuse.Context) fuse.Status {
	return f.FileSystem.Mkdir(f.stored(name), mode, c)
}

func (f folding) OpenDir(name string, c *fuse.Context) ([]fuse.DirEntry, fuse.Status) {
	return f.FileSystem.OpenDir(f.stored(name), c)
}

func (f folding) Rmdir(name string, c *fuse.Context) fuse.Status {
	return f.FileSystem.Rmdir(f.stored(name), c)
}

func (f folding) Readlink(name string, c *fuse.Context) (string, fuse.Status) {
	return f.FileSystem.Readlink(f.stored(name), c)
}

func (f folding) Symlink(target, name string, c *fuse.Context) fuse.Status {
	return f.FileSystem.Symlink(target, f.stored(name), c)
}

func (f folding) Link(from, to string, c *fuse.Context) fuse.Status {
	return f.FileSystem.Link(f.stored(from), f.stored(to), c)
}
