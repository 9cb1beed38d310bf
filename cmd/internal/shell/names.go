package shell

import (
	"slices"
	"strings"
	"unicode"
)

// Much is told only by a name that somebody chose: a flag, a variable, a target. These are the words that tell.
const (
	writingWords = "update updates updating fix autofix write overwrite rewrite generate regenerate regen bless accept approve record " +
		"autocorrect correct autoformat reformat inplace"
	negatingWords = "no not dont skip disable without never dry"
	checkingWords = "test tests testing spec specs rspec pytest unittest unittests jest vitest check checks verify validate vet audit " +
		"typecheck types typing type mypy pyright tsc ci qa e2e unit integration smoke race coverage cover cov bench benchmark benchmarks doctest"
	lintingWords    = "lint lints linter linters linting eslint stylelint rubocop ruff flake8 pylint clippy credo detekt ktlint checkstyle shellcheck style"
	formattingWords = "fmt format formatting gofmt prettier prettify black isort tidy imports spotless scalafmt scalafix"
	generatingWords = "gen generated codegen proto protos protobuf mocks manifests sqlc apply dump upgrade bump"
)

// wordsOf splits a name such as testUpdate, lint:fix or UPDATE_SNAPSHOTS.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if previous = r; !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Fields(spaced.String())
}

func says(name string, vocabularies ...string) bool {
	known := strings.Fields(strings.Join(vocabularies, " "))
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(known, word) })
}

func saysWrite(name string) bool {
	runTogether := slices.ContainsFunc(wordsOf(name), func(word string) bool { return strings.HasPrefix(word, "update") })
	return (runTogether || says(name, writingWords)) && !says(name, negatingWords)
}

func isOff(value string) bool {
	return slices.Contains([]string{"0", "false", "no", "none", "off", "never"}, strings.ToLower(value))
}

func flagSaysWrite(f flag) bool { return saysWrite(f.name) && !isOff(f.value) }

// variableSaysWrite also knows TRYBUILD=overwrite.
func variableSaysWrite(name, value string) bool {
	return saysWrite(name) && value != "" && !isOff(value) || len(wordsOf(value)) == 1 && saysWrite(value)
}

// flagTakesSetting reports whether the word after a formatter's flag is anything but a file to format.
func flagTakesSetting(name string) bool {
	return name == "-c" || says(name, "config configuration settings exclude ignore skip only except plugin plugins require rules style standard cache filename filepath")
}

// nameSaysRewrite reports whether a target's name says that it formats or generates. fmt-check only checks.
func nameSaysRewrite(name string) bool {
	formats := says(name, formattingWords) && !says(name, checkingWords, "lint")
	return formats || saysWrite(name) || says(name, generatingWords)
}

func nameSaysCheck(name string) bool { return says(name, checkingWords, lintingWords) }
