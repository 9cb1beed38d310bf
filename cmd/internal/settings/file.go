package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
