package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/render"
)

// setupOutcome is what install, uninstall, enable and disable have to say.
type setupOutcome struct {
	Changed []string `json:"changed"`
	Diff    string   `json:"diff,omitempty"`
	Roots   []string `json:"roots"`
	Notes   []string `json:"notes"`
}

func (o *setupOutcome) say(format string, args ...any) {
	o.Notes = append(o.Notes, fmt.Sprintf(format, args...))
}

func (o *setupOutcome) print(g *globals) error {
	if g.JSON {
		return render.JSON(os.Stdout, o)
	}
	_, err := fmt.Println(o.Diff + strings.Join(o.Notes, "\n"))
	return err
}
