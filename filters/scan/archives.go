package scan

import (
	"errors"
	"io"

	"github.com/hermes-git/hermes-git/filters/scan/internal/archive"
)

// RuleUnreadArchive is the rule that reports an archive past the limits of size or nesting.
const RuleUnreadArchive = "unread-archive"

// nameLine lets a member's name be remembered among lines.
func nameLine(member string) []byte { return []byte("\x00member " + member) }

// rememberArchive remembers nothing of an archive that is past a limit, so all of the new one counts as added.
func (c *comparison) rememberArchive(content io.Reader) error {
	packed, err := archive.Read(content)
	if _, pastLimit := errors.AsType[archive.LimitError](err); pastLimit {
		_, err = io.Copy(io.Discard, content)
		return err
	} else if err != nil {
		return err
	}
	walkErr := packed.Walk(
		func(member string) { c.old.Add(nameLine(member)) },
		func(_ string, content io.Reader) { err = errors.Join(err, c.rememberLines(content)) },
	)
	return errors.Join(err, walkErr, c.rememberLines(packed.Packed()))
}

func (c *comparison) checkArchive(content io.Reader) error {
	packed, err := archive.Read(content)
	if limit, pastLimit := errors.AsType[archive.LimitError](err); pastLimit {
		summary := "an archive that is not scanned, as it " + string(limit)
		c.found.add(nameHit(&rule{id: RuleUnreadArchive, category: SecretFile, summary: summary, opaque: true}, c.found.src.Path), 0)
		return nil
	} else if err != nil {
		return err
	}
	walkErr := packed.Walk(
		func(member string) {
			if c.found.member = member; !c.old.Take(nameLine(member)) {
				c.found.checkName()
			}
		},
		func(member string, content io.Reader) {
			c.found.member = member
			_, readErr := c.checkLines(content)
			err = errors.Join(err, readErr)
		},
	)
	// Text can also lie between the members, or in a file that only starts like an archive.
	c.found.member, c.found.rereading = "", true
	_, readErr := c.checkLines(packed.Packed())
	return errors.Join(err, walkErr, readErr)
}
