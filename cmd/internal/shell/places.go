package shell

import (
	"path"
	"slices"
	"strings"
)

const mostPlaces = 64

// Mentions lists the absolute paths in text of any language.
func Mentions(text string, getenv func(string) string) []string {
	p := places{home: getenv("HOME")}
	p.mentions(text)
	return p.sure
}

// places are the paths that a line names. They tell which worktrees it may reach.
type places struct {
	home string
	// guesses are relative words that may be paths. They must not crowd out the sure ones.
	sure, guesses []string
}

func (p *places) all() []string { return append(p.sure, p.guesses...) }

func (p *places) call(dir string, words []string) {
	for i, word := range words {
		if i > 0 && words[i-1] == "-C" {
			p.add(resolve(dir, word))
		} else if i > 0 || strings.Contains(word, "/") {
			p.argument(dir, word)
		}
	}
}

func (p *places) argument(dir, word string) {
	if _, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(word, "-") {
		word = value
	}
	switch place := resolve(dir, word); {
	case path.IsAbs(word) || strings.HasPrefix(word, "../"):
		p.add(place)
	case place == "" || word == "" || word[0] == '-' || len(word) > 255:
	case len(p.guesses) < mostPlaces && !slices.Contains(p.guesses, place):
		p.guesses = append(p.guesses, place)
	}
	p.mentions(word)
}

func (p *places) mentions(text string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`;,()[]{}<>|&=", r) }) {
		if strings.HasPrefix(word, "~/") {
			p.add(resolve("", p.home+word[1:]))
		} else if strings.Count(word, "/") > 1 && !strings.HasPrefix(word, "//") {
			p.add(resolve("", word))
		}
	}
}

func (p *places) add(place string) {
	if place != "" && len(p.sure) < mostPlaces && len(place) < 4096 && !slices.Contains(p.sure, place) {
		p.sure = append(p.sure, place)
	}
}
