// Package words turns text into the terms by which memo compares it.
//
// Case, accents and Unicode normal forms are folded away. Identifiers are split
// at case changes, hyphens and underscores, and also kept whole; paths fall into
// their segments; versions stay in one piece; and scripts written without spaces
// become overlapping pairs of characters. Stems are English.
//
// [Tokens] splits a text, [IsStop] and [Stem] make terms of its words, and a
// [StemTable] numbers the terms of many texts without allocating for each word.
package words

import (
	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Kind tells how a token relates to the text it came from.
type Kind uint8

const (
	// Word is a whole word, number or version, or a pair of CJK characters.
	Word Kind = iota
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
	Kind       Kind
}

// Tokens returns every token of text in order, stop words included.
func Tokens(text string) []Token {
	var tokens []Token
	Scan(text, func(word []byte, start, end int, kind Kind) {
		tokens = append(tokens, Token{string(word), start, end, kind})
	})
	return tokens
}

// Stem returns the Snowball English stem of a folded word. Words with digits or
// letters outside a to z are their own stems.
func Stem(word string) string {
	if len(word) < 3 {
		return word
	}
	for i := range len(word) {
		if word[i] < 'a' || word[i] > 'z' {
			return word
		}
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}
