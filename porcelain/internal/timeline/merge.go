package timeline

import (
	"bytes"
	"context"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
)

// Content is a Version with its bytes.
type Content = blob.Content

// Name returns the version that a content is.
func Name(c Content) Version {
	if c.Mode == 0 {
		return Version{}
	}
	return Version{Mode: c.Mode, Digest: blob.Digest(c.Data), Perm: c.Perm}
}

// Merge applies the change between two contents to a third, and keeps what else that has. It fails with git.ErrConflict if they clash.
func Merge(ctx context.Context, repo *git.Repo, onto, from, to Content) (Content, error) {
	return mergeBy(ctx, repo.MergeContents, onto, from, to)
}

// MergeAround is Merge, except that it keeps the lines of onto wherever two texts clash.
func MergeAround(ctx context.Context, repo *git.Repo, onto, from, to Content) (Content, error) {
	return mergeBy(ctx, repo.MergeAround, onto, from, to)
}

// Unpick takes out of a file what a turn had made of it, and keeps what others have added or changed since.
func Unpick(ctx context.Context, repo *git.Repo, now, made, original Content) (Content, error) {
	if original.Mode == 0 && now.Mode.IsFile() && !bytes.Equal(now.Data, made.Data) {
		original.Mode = made.Mode // Others' lines keep a new file alive.
	}
	return mergeBy(ctx, func(ctx context.Context, onto, from, to []byte) ([]byte, error) {
		if merged, ok := weave(onto, from, to); ok {
			return merged, nil
		}
		return repo.MergeAround(ctx, onto, from, to)
	}, now, made, original)
}

func mergeBy(ctx context.Context, mergeTexts func(ctx context.Context, onto, from, to []byte) ([]byte, error), onto, from, to Content) (Content, error) {
	switch {
	case onto.Equal(from):
		return to, nil
	case onto.Equal(to) || from.Equal(to):
		return onto, nil
	}
	mode, plain := git.MergeModes(onto.Mode, from.Mode, to.Mode)
	if !plain {
		return Content{}, git.ErrConflict
	}
	merged := Content{Mode: mode, Data: onto.Data, Perm: onto.Perm}
	var err error
	switch {
	case bytes.Equal(onto.Data, from.Data):
		merged.Data = to.Data
	case !bytes.Equal(from.Data, to.Data) && !bytes.Equal(onto.Data, to.Data):
		merged.Data, err = mergeTexts(ctx, onto.Data, from.Data, to.Data)
	}
	return merged, err
}
