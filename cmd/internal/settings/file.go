package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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

func readFile(file string, env map[string]string) (map[string]string, []error) {
	text, err := readText(file)
	if err != nil {
		return nil, []error{err}
	}
	values, badLines := parse(text, env)
	var problems []error
	for _, line := range badLines {
		// The line is not shown: it may be the webhook's secret.
		problems = append(problems, fmt.Errorf("line %d of %s is not of the form NAME=VALUE", line, file))
	}
	return values, problems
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
