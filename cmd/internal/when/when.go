// Package when reads and writes times as people say them.
package when

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const day = 24 * time.Hour

// A unit is used for ages below its limit, much as git's relative dates do.
var units = []struct {
	name          string
	length, limit time.Duration
}{
	{"second", time.Second, 90 * time.Second},
	{"minute", time.Minute, 90 * time.Minute},
	{"hour", time.Hour, 36 * time.Hour},
	{"day", day, 14 * day},
	{"week", 7 * day, 70 * day},
	{"month", 30 * day, 365 * day},
	{"year", 365 * day, 1<<63 - 1},
}

// Ago words the time between then and now.
func Ago(then, now time.Time) string {
	age, i := max(now.Sub(then), 0), 0
	for age >= units[i].limit && i < len(units)-1 {
		i++
	}
	n := age.Round(units[i].length) / units[i].length
	if n == 1 {
		return "1 " + units[i].name + " ago"
	}
	return fmt.Sprintf("%d %ss ago", n, units[i].name)
}

// Parse reads a date, or an age such as "90m" or "2 days ago". git's own reader is no use here, since it takes any nonsense for now.
func Parse(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02 15:04:05 -0700", "2006-01-02T15:04", "2006-01-02 15:04", time.DateOnly} {
		if parsed, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return parsed, nil
		}
	}
	age := strings.ToLower(text)
	switch age {
	case "now":
		return now, nil
	case "today", "midnight":
		return time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location()), nil
	case "yesterday":
		return now.Add(-day), nil
	}
	if length, err := time.ParseDuration(age); err == nil && length >= 0 {
		return now.Add(-length), nil
	}
	age = strings.Trim(strings.TrimSuffix(age, "ago"), " .")
	if split := strings.IndexFunc(age, unicode.IsLetter); split > 0 {
		count, err := strconv.ParseFloat(strings.Trim(age[:split], " ."), 64)
		name := age[split:]
		for _, unit := range units {
			isUnit := strings.HasPrefix(unit.name+"s", name) || len(name) > 2 && strings.HasPrefix(unit.name, strings.TrimSuffix(name, "s"))
			if err == nil && count >= 0 && isUnit {
				const longest = 200 * 365 * day // More would overflow.
				return now.Add(-time.Duration(min(count*float64(unit.length), float64(longest)))), nil
			}
		}
	}
	return time.Time{}, fmt.Errorf("%q is no time that hermes-git can read\nhint: give an age such as 90m or \"2 days ago\", or a date such as \"2026-12-24 09:30\"", text)
}
