package cite

import (
	"encoding/binary"
	"strings"
)

// index is [strings.Index] for code. That skips from one place with the first byte to the next, so
// this gives it the end of the text that starts with the rarest, which is several times faster.
func index(code, text string) int {
	const commonestLast = "jqzxkwv0_ybg-:/=,.()hfmpudclsoniarte "
	from := 0
	for i := range len(text) {
		if strings.IndexByte(commonestLast, text[i]) < strings.IndexByte(commonestLast, text[from]) {
			from = i
		}
	}
	for at := 0; at+from <= len(code); at++ {
		n := strings.Index(code[at+from:], text[from:])
		if n < 0 {
			break
		}
		if at += n; strings.HasPrefix(code[at:], text) {
			return at
		}
	}
	return -1
}

// A gramSet has a bit for each run of four bytes in a text, in either case. Where many things are
// looked for in one text and few are there, it rules most out without a search. Nil rules out nothing.
type gramSet [1 << gramBits / 64]uint64

const gramBits = 18

// gramsFor returns the set of a text, or nil if so few searches take less time than making it.
func gramsFor(searches int, text string) *gramSet {
	const fewestSearches, fewestBytes = 6, 32 << 10
	if searches < fewestSearches || searches*len(text) < fewestBytes {
		return nil
	}
	var grams gramSet
	for ; len(text) >= 4; text = text[1:] {
		word, bit := gramAt(text)
		grams[word] |= bit
	}
	return &grams
}

func gramAt(text string) (word uint32, bit uint64) {
	hash := (binary.LittleEndian.Uint32([]byte(text[:4])) | 0x20202020) * 0x9e3779b1 >> (32 - gramBits)
	return hash / 64, 1 << (hash % 64)
}

// mayHave is false only if the text lacks one of the words.
func (g *gramSet) mayHave(words []string) bool {
	for _, text := range words {
		for ; g != nil && len(text) >= 4; text = text[1:] {
			if word, bit := gramAt(text); g[word]&bit == 0 {
				return false
			}
		}
	}
	return true
}
