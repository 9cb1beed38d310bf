package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/subosito/gotenv"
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

func readFile(file string) (map[string]string, []error) {
	text, err := readText(file)
	if err != nil {
		return nil, []error{err}
	}
	values, badLines := parse(text)
	var problems []error
	for _, line := range badLines {
		// The line is not shown: it may be the webhook's secret.
		problems = append(problems, fmt.Errorf("line %d of %s is not of the form NAME=VALUE", line, file))
	}
	return values, problems
}

// parse reads dotenv text. A bad line costs only itself, so that a typo cannot switch back on what another line turns off.
func parse(text string) (values map[string]string, badLines []int) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	parsed, err := gotenv.Unmarshal(text)
	if err != nil {
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			if _, err := gotenv.Unmarshal(line + "\n"); err != nil {
				lines[i], badLines = "", append(badLines, i+1)
			}
		}
		parsed, _ = gotenv.Unmarshal(strings.Join(lines, "\n"))
	}
	values = map[string]string{}
	for name, value := range parsed {
		if _, exact := parsed[strings.ToUpper(name)]; !exact || name == strings.ToUpper(name) {
			values[strings.ToUpper(name)] = value
		}
	}
	return values, badLines
}
