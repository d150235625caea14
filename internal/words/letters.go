package words

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// class is what a character does in a word.
type class uint8

const (
	other class = iota
	lower       // also letters that have no case
	upper
	digit
	mark     // belongs to the character before it
	unspaced // of a script that puts no spaces between words
)

func (c class) startsWord() bool { return c == lower || c == upper || c == digit }

// classAt returns the class and width of the character at offset i, which may be
// the end of text.
func classAt(text string, i int) (class, int) {
	if i >= len(text) {
		return other, 0
	}
	switch c := text[i]; {
	case c-'a' < 26:
		return lower, 1
	case c-'A' < 26:
		return upper, 1
	case c-'0' < 10:
		return digit, 1
	case c < utf8.RuneSelf:
		return other, 1
	}
	r, width := utf8.DecodeRuneInString(text[i:])
	return classOf(r), width
}

func classOf(r rune) class {
	switch {
	case 0x2010 <= r && r <= 0x20CF, 0x2190 <= r && r <= 0x2BFF, r == 'ʼ': // dashes, quotes, arrows and boxes are common
		return other
	case isPlainUnspaced(r):
		return unspaced
	case unicode.IsMark(r), r == '\u00ad', r == 'ﾞ', r == 'ﾟ':
		return mark
	case unicode.IsDigit(r):
		return digit
	case !unicode.IsLetter(r):
		return other
	case unicode.IsUpper(r):
		return upper
	case Unspaced(r):
		return unspaced
	}
	return lower
}

// isPlainUnspaced is true of nearly all Chinese, Japanese and Korean letters. They need no table,
// are three bytes long, and are in normal form beside each other.
func isPlainUnspaced(r rune) bool {
	return 0x4E00 <= r && r <= 0x9FFF || 0xAC00 <= r && r <= 0xD7A3 || 0x3041 <= r && r <= 0x3096 || 0x30A1 <= r && r <= 0x30FA || r == 'ー'
}

// Unspaced reports whether r is of a script whose text is cut into pairs of
// characters, since spaces do not mark off its words (or, in Korean, their endings).
func Unspaced(r rune) bool {
	return r >= 0x0E00 && (isPlainUnspaced(r) || r == 'ｰ' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// Fold returns text in lower case and without accents, the same for every
// Unicode normal form. Punctuation and spaces stay.
func Fold(text string) string {
	return norm.NFC.String(string(appendFolded(make([]byte, 0, len(text)), text)))
}

func appendFolded(folded []byte, text string) []byte {
	for i := range len(text) {
		c := text[i]
		if c >= utf8.RuneSelf {
			return appendDecomposed(folded, text[i:])
		}
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		folded = append(folded, c)
	}
	return folded
}

func appendDecomposed(folded []byte, text string) []byte {
	for _, r := range norm.NFKD.String(text) {
		// Only the accents of European scripts go: in Indic scripts marks are vowels.
		if 0x300 <= r && r <= 0x36F || r == '\u00ad' || unicode.Is(unicode.Variation_Selector, r) {
			continue
		}
		r = unicode.ToLower(r)
		if at := slices.IndexFunc(spelledOut[:], func(s respelling) bool { return s.letter == r }); at >= 0 {
			folded = append(folded, spelledOut[at].plain...)
		} else {
			folded = utf8.AppendRune(folded, r)
		}
	}
	return folded
}

// spelledOut covers the letters that people type plainly and Unicode does not decompose.
var spelledOut = [...]respelling{{'ß', "ss"}, {'æ', "ae"}, {'œ', "oe"}, {'ø', "o"}, {'ł', "l"}, {'đ', "d"}, {'ı', "i"}, {'ς', "σ"}}

type respelling struct {
	letter rune
	plain  string
}
