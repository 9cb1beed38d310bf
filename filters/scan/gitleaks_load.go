package scan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
)

// mostExtended is how many files gitleaks follows extend.path through.
const mostExtended = 2

// gitleaksLoader reads .gitleaks.toml and the files that it extends.
type gitleaksLoader struct {
	read     func(path string) ([]byte, error)
	extended []string
}

// load returns a file with all that it extends merged into it.
func (l *gitleaksLoader) load(name string, content []byte) (gitleaksFile, error) {
	text := decode(content)
	file, err := decodeGitleaks(name, text)
	if err = cmp.Or(err, file.validate()); err != nil {
		return file, fmt.Errorf("%s: %w", name, withLine(text, err))
	}
	if file.Extend.Path == "" || len(l.extended) == mostExtended {
		return file, nil
	}
	base, err := l.loadExtended(file.Extend.Path)
	if err != nil {
		return file, fmt.Errorf("%s: %w", name, err)
	}
	return file.over(base), nil
}

// loadExtended takes the path from the top of the repository, where gitleaks is run.
func (l *gitleaksLoader) loadExtended(name string) (gitleaksFile, error) {
	if name = path.Clean(strings.ReplaceAll(name, `\`, "/")); !fs.ValidPath(name) || l.read == nil {
		// Going on without that file's rules would pass what its owner wants held.
		return gitleaksFile{}, fmt.Errorf("extend.path is not supported for %q: name a file in the repository, from its top", name)
	}
	content, err := l.read(name)
	if err != nil {
		return gitleaksFile{}, fmt.Errorf("extend.path: cannot read %q: %w", name, err)
	}
	l.extended = append(l.extended, name)
	return l.load(name, content)
}

// decodeGitleaks is as lenient as gitleaks, which takes one value for a list and a string for a number.
func decodeGitleaks(name, text string) (file gitleaksFile, err error) {
	unmarshal := toml.Unmarshal
	if slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) {
		unmarshal = yaml.Unmarshal
	}
	var settings map[string]any
	if err := unmarshal([]byte(text), &settings); err != nil {
		return file, err
	}
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result: &file, WeaklyTypedInput: true, DecodeHook: mapstructure.StringToSliceHookFunc(","),
	})
	if err != nil {
		return file, err
	}
	return file, decoder.Decode(settings)
}

// over merges a file into the one that it extends.
func (f gitleaksFile) over(base gitleaksFile) gitleaksFile {
	for _, inherited := range base.Rules {
		i := slices.IndexFunc(f.Rules, func(own gitleaksRule) bool { return own.ID == inherited.ID })
		switch {
		case slices.Contains(f.Extend.DisabledRules, inherited.ID):
		case i < 0:
			f.Rules = append(f.Rules, inherited)
		default:
			f.Rules[i] = f.Rules[i].over(inherited)
		}
	}
	f.Allowlists = append(f.Allowlists, base.allowlists()...)
	f.Extend.DisabledRules = append(f.Extend.DisabledRules, base.Extend.DisabledRules...)
	return f
}

func (g gitleaksRule) over(base gitleaksRule) gitleaksRule {
	base.Regex, base.Path = cmp.Or(g.Regex, base.Regex), cmp.Or(g.Path, base.Path)
	base.Entropy, base.SecretGroup = cmp.Or(g.Entropy, base.Entropy), cmp.Or(g.SecretGroup, base.SecretGroup)
	base.Keywords = append(base.Keywords, g.Keywords...)
	base.Allowlists = append(base.Allowlists, g.allowlists()...)
	return base
}

// withLine says where in text err arose, if that can be told.
func withLine(text string, err error) error {
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	if bad, ok := errors.AsType[*syntax.Error](err); ok && strings.Count(text, bad.Expr) == 1 {
		before, _, _ := strings.Cut(text, bad.Expr)
		return fmt.Errorf("line %d: %w", strings.Count(before, "\n")+1, err)
	}
	return err
}
