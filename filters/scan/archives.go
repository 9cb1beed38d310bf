package scan

import (
	"errors"
	"io"

	"github.com/hermes-git/hermes-git/filters/scan/internal/archive"
)

// RuleUnreadArchive is the rule that reports an archive that is past a limit, or cannot be unpacked.
const RuleUnreadArchive = "unread-archive"

// nameLine lets a member's name be remembered among lines.
func nameLine(member string) []byte { return []byte("\x00member " + member) }

// rememberArchive remembers nothing of an archive that cannot be read, so all of the new one counts as added.
func (c *comparison) rememberArchive(content io.Reader) error {
	packed, err := archive.Read(content)
	if _, unread := errors.AsType[archive.UnreadError](err); unread {
		_, err = io.Copy(io.Discard, content)
		return err
	} else if err != nil {
		return err
	}
	err = packed.Walk(
		func(member string) { c.old.Add(nameLine(member)) },
		func(_ string, content io.Reader) error { return c.rememberLines(content) },
	)
	return errors.Join(err, c.rememberLines(packed.Packed()))
}

func (c *comparison) checkArchive(content io.Reader) error {
	packed, err := archive.Read(content)
	if why, unread := errors.AsType[archive.UnreadError](err); unread {
		summary := "an archive that is not scanned, as it " + string(why)
		c.found.add(nameHit(&rule{id: RuleUnreadArchive, category: SecretFile, summary: summary, opaque: true}, c.found.src.Path), 0)
		if packed == nil {
			return nil
		}
		return c.checkPacked(packed)
	} else if err != nil {
		return err
	}
	err = packed.Walk(
		func(member string) {
			c.found.member = member
			if !c.old.Take(nameLine(member)) {
				c.found.checkName()
			}
		},
		func(member string, content io.Reader) error {
			c.found.member = member
			return c.checkLines(content)
		},
	)
	return errors.Join(err, c.checkPacked(packed))
}

// checkPacked finds the text that lies between the members, or in a file that only starts like an archive.
func (c *comparison) checkPacked(packed *archive.Archive) error {
	c.found.member, c.found.rereading = "", true
	err := c.checkLines(packed.Packed())
	c.conflictLine = 0 // Git merges no archive.
	return err
}
