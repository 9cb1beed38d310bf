// Package words tells what a person would type, such as an identifier, from random characters.
package words

import (
	"iter"
	"slices"
	"strings"
)

// Share returns how much of the letters and digits of text are words, or runs
// such as "1234" and "xxxx", from 0 to 1. A short number after a word belongs to it.
func Share(text string) float64 {
	const longestNumber = 4
	total, plain, afterWord := 0, 0, false
	for piece := range Pieces(text) {
		total += len(piece)
		isNumber := kindOf(piece[0]) == digit
		switch {
		case isNumber && afterWord && len(piece) <= longestNumber:
			plain, afterWord = plain+len(piece), false
		case !isNumber && isWord(strings.ToLower(piece)):
			// Random text has many pieces of three letters that could be words.
			plain, afterWord = plain+len(piece), len(piece) > 3 || isAbbreviation(strings.ToLower(piece))
		default:
			plain, afterWord = plain+counting(piece), false
		}
	}
	if total == 0 {
		return 1
	}
	return float64(plain) / float64(total)
}

// Pieces yields the numbers and the words of text: "HTTPServer2_id" has "HTTP", "Server", "2" and "id".
func Pieces(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := 0; start < len(text); {
			end := start + 1
			for end < len(text) && continues(text, end) {
				end++
			}
			if kindOf(text[start]) != other && !yield(text[start:end]) {
				return
			}
			start = end
		}
	}
}

func continues(text string, at int) bool {
	previous, current := kindOf(text[at-1]), kindOf(text[at])
	startsCapitalised := current == upper && at+1 < len(text) && kindOf(text[at+1]) == lower
	return previous == current && !startsCapitalised || previous == upper && current == lower
}

// Turns counts the neighbouring letters and digits of text, and those among them
// that do not follow each other in a word or a number.
func Turns(text string) (turns, neighbours int) {
	for at := 1; at < len(text); at++ {
		a, b := text[at-1], text[at]
		if kindOf(a) == other || kindOf(b) == other {
			continue
		}
		neighbours++
		if !continues(text, at) || kindOf(a) != digit && !follows(a|caseBit, b|caseBit) {
			turns++
		}
	}
	return turns, neighbours
}

type kind int

const (
	other kind = iota
	digit
	lower
	upper
)

const caseBit = 'a' - 'A'

func kindOf(b byte) kind {
	switch {
	case '0' <= b && b <= '9':
		return digit
	case 'a' <= b && b <= 'z':
		return lower
	case 'A' <= b && b <= 'Z':
		return upper
	}
	return other
}

// followers has, for each letter, those that commonly come next in the words of
// source code. They are half of all pairs, and nearly all of those that are written.
var followers = [26]string{
	"bcdfgiklmnprstuvwxyz", "aceijloprsuy", "acehiklmorstuy", "abdefgilmoprstuy", "abcdefgiklmnpqrstuvwxy", "aefilorstuy", "aeghilnorsu",
	"aeimortuy", "abcdefglmnoprstvxz", "aeosu", "aeilnsu", "acdefilopstuy", "abeilmopsu", "acdefgiklnopstuvy", "abcdefgiklmnoprstuvwx",
	"adehiloprstuy", "u", "abcdefgiklmnoprstuvwy", "acefhiklmopstuwy", "acefhilmoprstuwy", "abcdefgilmnprst", "aeio", "adehinors",
	"aceipty", "eimnopst", "aeio",
}

func follows(a, b byte) bool { return strings.IndexByte(followers[a-'a'], b) >= 0 }

var abbreviations = strings.Fields("aes cbc cmd ctrl ctx db dh dsa ecdh ecdhe ecdsa ed gcm gmt hmac html http https id jwk jwt kms " +
	"md mlkem oauth pbkdf pkcs rsa sha sql ssh ssl tls url utf uuid xml")

func isAbbreviation(piece string) bool { return slices.Contains(abbreviations, piece) }

// isWord allows a long word one odd pair of letters, as where two words meet.
func isWord(piece string) bool {
	const shortest, lettersPerOddPair = 3, 7
	odd := 0
	for at := 1; at < len(piece); at++ {
		if !follows(piece[at-1], piece[at]) {
			odd++
		}
	}
	return len(piece) >= shortest && odd <= len(piece)/lettersPerOddPair && strings.ContainsAny(piece, "aeiouy") || isAbbreviation(piece)
}

// counting returns how much of a piece repeats one character, or counts upward.
func counting(piece string) (length int) {
	const shortest = 3
	for start := 0; start < len(piece); {
		end := start + 1
		for end < len(piece) && (piece[end] == piece[start] || piece[end] == piece[end-1]+1 || piece[end-1:end+1] == "90") {
			end++
		}
		if end-start >= shortest {
			length += end - start
		}
		start = end
	}
	return length
}
