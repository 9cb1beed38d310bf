package phrase

import (
	"errors"
	"fmt"
	"strings"
)

// Problem is an error that comes with its remedy.
type Problem struct {
	Err    error
	Remedy string
}

// Problemf makes a Problem as fmt.Errorf makes an error.
func Problemf(format string, args ...any) *Problem { return &Problem{Err: fmt.Errorf(format, args...)} }

// Hint returns the problem with a remedy.
func (p *Problem) Hint(remedy string) *Problem { return &Problem{p.Err, remedy} }

func (p *Problem) Error() string { return WithHint(p.Err.Error(), p.Remedy) }

func (p *Problem) Unwrap() error { return p.Err }

// ProblemOf returns the Problem in an error's chain, or else one with no remedy.
func ProblemOf(err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	return &Problem{Err: err}
}

const hintPrefix = "\nhint: "

// WithHint says what happened and then what to do, in git's manner.
func WithHint(what, remedy string) string {
	if remedy == "" {
		return what
	}
	return what + hintPrefix + remedy
}

// CutHint undoes WithHint, for text that has been stored.
func CutHint(text string) (what, remedy string) {
	what, remedy, _ = strings.Cut(text, hintPrefix)
	return what, remedy
}
