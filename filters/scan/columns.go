package scan

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

const spreadsheets = `(?i)\.[ct]sv$`

var (
	markdownTable = search.Lazy(`(?m)(?:^\|.*\n?){3,}`)
	phoneHeading  = search.Lazy(`(?i)phone|mobile|\b(?:tel|cell)\b|tel[eé]fon|whatsapp|msisdn`)
	phoneCell     = search.Lazy(`^\+?(?:[ ().-]{0,2}\d){9,15}$`)
)

// passwordColumn matches the passwords in a table, such as the export of a browser or a password manager.
func passwordColumn(text []byte) [][]int {
	return cellsUnder(text,
		func(name string) bool { return isSecretsName(name) && isPasswordsName(name) },
		func(cell string) bool { return looksRandom(cell) || looksChosen(cell) })
}

func passwordsInMarkdown(text []byte) (matches [][]int) {
	for _, table := range markdownTable().FindAllIndex(text, -1) {
		for _, cell := range passwordColumn(text[table[0]:table[1]]) {
			matches = append(matches, []int{table[0] + cell[0], table[0] + cell[1]})
		}
	}
	return matches
}

// phoneColumn matches the numbers that only their heading tells from other numbers.
func phoneColumn(text []byte) [][]int {
	return cellsUnder(text, phoneHeading().MatchString, phoneCell().MatchString)
}

// cellsUnder matches some cells of the columns that have a certain name.
func cellsUnder(text []byte, isName, isValue func(string) bool) (matches [][]int) {
	heading, _, _ := bytes.Cut(text, []byte("\n"))
	rows := csv.NewReader(bytes.NewReader(text))
	rows.FieldsPerRecord, rows.LazyQuotes = -1, true
	if at := bytes.IndexAny(heading, ",;\t|"); at >= 0 {
		rows.Comma = rune(heading[at])
	}
	names, _ := rows.Read()
	var columns []int
	for i, name := range names {
		if isName(name) {
			columns = append(columns, i)
		}
	}
	for len(columns) > 0 {
		start := int(rows.InputOffset())
		row, err := rows.Read()
		if err != nil {
			break
		}
		for i, cell := range row {
			if cell = strings.Trim(cell, " `"); !slices.Contains(columns, i) || !isValue(cell) {
				continue
			}
			written := strings.ReplaceAll(cell, `"`, `""`)
			if at := bytes.Index(text[start:rows.InputOffset()], []byte(written)); at >= 0 {
				matches = append(matches, []int{start + at, start + at + len(written)})
			}
		}
	}
	return matches
}
