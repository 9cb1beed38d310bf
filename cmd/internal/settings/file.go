package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hermes-git/hermes-git/filters"
)

func readText(file string) (string, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text), err
}

// readFile reads config.env, and notes which of the limits it may have been meant to set.
func (s *Settings) readFile() {
	text, err := readText(s.File)
	if err != nil {
		s.lose(err, func(string) bool { return true })
		return
	}
	s.lines = strings.Split(withNewlines(text), "\n")
	var badLines []int
	s.file, badLines = parse(text, s.env)
	for _, number := range badLines {
		// The line is not shown: it may be the webhook's secret.
		s.lose(fmt.Errorf("line %d of %s is not of the form NAME=VALUE", number, s.File), func(variable string) bool { return mentions(s.lines[number-1], variable) })
	}
}

func (s *Settings) lose(problem error, concerns func(variable string) bool) {
	s.Problems = append(s.Problems, problem)
	for _, setting := range s.table() {
		if concerns(setting.variable) {
			s.lost[setting.variable] = problem
		}
	}
}

func mentions(line, variable string) bool {
	notInName := func(r rune) bool { return r != '_' && (r < 'A' || r > 'Z') }
	return slices.Contains(strings.FieldsFunc(strings.ToUpper(line), notInName), variable)
}

// lineOf finds the last line of config.env that sets a variable.
func (s *Settings) lineOf(variable string) int {
	for i, line := range slices.Backward(s.lines) {
		if name, _, _ := strings.Cut(line, "="); mentions(name, variable) && !strings.Contains(name, "#") {
			return i + 1
		}
	}
	return 0
}

// editFile gives one variable of config.env the value that decide makes of the present ones, or removes it.
func (s *Settings) editFile(variable string, decide func(present map[string]string) (value string, keep bool)) error {
	if err := os.MkdirAll(filepath.Dir(s.File), 0o700); err != nil {
		return err
	}
	lock := flock.New(s.File + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	text, err := readText(s.File)
	if err != nil {
		return err
	}
	present, _ := parse(text, s.env)
	value, keep := decide(present)
	assignment := ""
	if keep {
		assignment = variable + "=" + quote(value)
	}
	edited := withAssignment(text, variable, assignment)
	values, _ := parse(edited, s.env)
	if written, set := values[variable]; set != keep || set && written != value {
		return fmt.Errorf("cannot change %s in %s\nhint: edit it there by hand", variable, s.File)
	}
	return renameio.WriteFile(filters.RealPath(s.File), []byte(edited), 0o600)
}

// withAssignment replaces the lines of dotenv text that set a variable, and leaves the others as they are.
// An empty assignment removes them.
func withAssignment(text, variable, assignment string) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	var edited strings.Builder
	found := false
	for line := range strings.Lines(text) {
		values, _ := parse(line, nil)
		if _, ours := values[variable]; !ours {
			edited.WriteString(line)
		} else if found = true; assignment != "" {
			edited.WriteString(line[:strings.Index(strings.ToUpper(line), variable)] + assignment + newline)
		}
	}
	if found || assignment == "" {
		return edited.String()
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	return text + assignment + newline
}
