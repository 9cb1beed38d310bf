package settings

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

func (s *Settings) lookup(name string) (string, bool) {
	s.used[name] = true
	value, set := s.env[name]
	if !set {
		value, set = s.file[name]
	}
	return strings.TrimSpace(value), set
}

func (s *Settings) reject(name, wanted string) {
	value, _ := s.lookup(name)
	where := s.File
	if _, inEnv := s.env[name]; inEnv {
		where = "the environment"
	}
	s.Problems = append(s.Problems, fmt.Errorf("%s is %q in %s, but must be %s", name, value, where, wanted))
}

func (s *Settings) text(name string) string {
	value, _ := s.lookup(name)
	return value
}

func (s *Settings) flag(name string, fallback bool) bool {
	value, set := s.lookup(name)
	switch value = strings.ToLower(value); {
	case !set:
	case slices.Contains([]string{"", "0", "false", "no", "off"}, value):
		return false
	case slices.Contains([]string{"1", "true", "yes", "on"}, value):
		return true
	default:
		s.reject(name, "on or off")
	}
	return fallback
}

func (s *Settings) number(name string, fallback float64) float64 {
	const largest = 1e9 // More would overflow a Duration.
	if value := s.text(name); value != "" {
		if number, err := strconv.ParseFloat(value, 64); err == nil && number > 0 && !math.IsInf(number, 0) {
			return min(number, largest)
		}
		s.reject(name, "a number above 0")
	}
	return fallback
}

func (s *Settings) seconds(name string, fallback time.Duration) time.Duration {
	return time.Duration(s.number(name, fallback.Seconds()) * float64(time.Second))
}

func (s *Settings) path(name, fallback string) string {
	path := ExpandHome(s.Home, s.text(name))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	} else if path != "" {
		s.reject(name, "an absolute path")
	}
	return fallback
}

func (s *Settings) paths(name string) []string {
	paths := split(s.text(name))
	for i, path := range paths {
		if paths[i] = ExpandHome(s.Home, path); !filepath.IsAbs(paths[i]) {
			s.reject(name, "absolute directories, separated by colons")
			return nil
		}
	}
	return paths
}

// globs keeps the good entries of a bad list: they protect something.
func (s *Settings) globs(name string, fallback []string) []string {
	value, set := s.lookup(name)
	if !set {
		return fallback
	}
	good := slices.DeleteFunc(split(value), func(glob string) bool { return !doublestar.ValidatePattern(glob) })
	if len(good) < len(split(value)) {
		s.reject(name, "globs, separated by colons")
	}
	return good
}

func split(list string) []string {
	var entries []string
	for entry := range strings.SplitSeq(list, ":") {
		if entry = strings.TrimSpace(entry); entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}
