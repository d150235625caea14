// Package words turns text into the terms by which memo compares it.
//
// Case, accents and Unicode normal forms are folded away. Identifiers are split
// at case changes, hyphens and underscores, and also kept whole; paths fall into
// their segments; versions stay in one piece; and scripts written without spaces
// become overlapping pairs of characters. Stems are English, or of the language
// that a word's script points to.
//
// [Tokens] splits a text, [IsStop] and [Stem] make terms of its words, and a
// [StemTable] numbers the terms of many texts without allocating for each word.
package words

import (
	"strings"
	"unicode"
)

// TokenKind tells how a token relates to the text it came from.
type TokenKind uint8

const (
	// Word is a whole word, number or version, or a pair of CJK characters.
	Word TokenKind = iota
	// Part is one piece of an identifier: "retry" in retryDelay or retry-delay.
	Part
	// Joined is a whole identifier without its separators: "retrydelay". It
	// follows its parts and spans them all.
	Joined
)

// A Token is a folded, unstemmed word and the bytes of the text it stands for.
// Apostrophes are dropped ("dont"), and so is a possessive s.
type Token struct {
	Text       string
	Start, End int
	Kind       TokenKind
}

// Tokens returns every token of text in order, stop words included.
func Tokens(text string) []Token {
	var tokens []Token
	Scan(text, func(word []byte, start, end int, kind TokenKind) {
		tokens = append(tokens, Token{string(word), start, end, kind})
	})
	return tokens
}

// IsStop reports whether a folded word is English grammar with no subject of its
// own. Negations are among them: use package english where polarity matters.
func IsStop(word string) bool {
	switch word {
	case "a", "an", "the", "this", "that", "these", "those", "some", "any", "such",
		"and", "or", "but", "if", "so", "as", "than", "then", "because", "though", "although", "whether", "while",
		"of", "to", "in", "on", "at", "by", "for", "with", "from", "into", "onto", "about", "via",
		"am", "is", "are", "was", "were", "be", "been", "being",
		"do", "does", "did", "doing", "has", "have", "had", "having",
		"can", "could", "will", "would", "shall", "should", "may", "might",
		"i", "me", "my", "we", "us", "our", "you", "your", "he", "him", "his", "she", "her",
		"it", "its", "they", "them", "their", "there", "here",
		"what", "which", "who", "whom", "whose", "when", "where", "why", "how",
		"also", "just", "very", "too", "please", "no", "nor":
		return true
	}
	return IsNot(word)
}

// IsNot reports whether a folded word is "not", alone or contracted with a verb.
func IsNot(word string) bool {
	verb, contracted := strings.CutSuffix(word, "nt")
	switch verb {
	case "not", "cannot":
		return !contracted
	case "ai", "are", "ca", "could", "dare", "did", "do", "does", "had", "has", "have", "is", "may", "might", "must",
		"need", "ought", "sha", "should", "was", "were", "wo", "would":
		return contracted
	}
	return false
}

// Count counts words as a writer does, where [Tokens] has the parts of an identifier, and pairs of characters.
func Count(text string) int {
	words, inWord := 0, false
	for _, c := range text {
		switch {
		case unicode.IsSpace(c):
			inWord = false
		case unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana):
			words, inWord = words+1, false
		case !inWord && (unicode.IsLetter(c) || unicode.IsDigit(c)):
			words, inWord = words+1, true
		}
	}
	return words
}
