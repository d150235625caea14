// Package secret finds credentials in text and masks them.
//
// It recognises tokens by their issuer's prefix, private keys, passwords in
// URLs, and random-looking values given to a name such as API_KEY. Randomness
// alone is never enough, so commit hashes, checksums and identifiers pass, as
// do placeholders and the examples of vendors' manuals. Colour codes hide nothing,
// whether they are raw or spelt out.
//
// Everything memo prints goes through Mask, so the scan is one pass that
// allocates nothing on clean text, and the package does no work at start-up.
package secret

import "strings"

// Masked stands in the place of a secret in the result of Mask.
const Masked = "[secret]"

// A Credential is one credential, at text[Start:End].
type Credential struct {
	Start, End int
	Kind       string // a noun phrase for messages, such as "GitHub token"
}

// Find returns the credentials in text, in order and without overlap.
func Find(text string) []Credential {
	matches, escaped := scan(text)
	if escaped {
		return findPastEscapes(text, matches)
	}
	return matches
}

// scan is Find on the text as it stands. It also reports whether that has a control sequence.
func scan(text string) (matches []Credential, escaped bool) {
	covered := 0
	for at := 0; at < len(text); {
		if !isWordByte(text[at]) {
			escaped = escaped || text[at] != ' ' && escapeLength(text[at:]) > 0
			at++
			continue
		}
		end := skip(text, at, isWordByte)
		if match, ok := matchWord(text, at, end); ok && match.Start >= covered {
			matches = append(matches, match)
			covered = match.End
			end = max(end, match.End)
		}
		at = end
	}
	return matches, escaped
}

// Mask returns text with each credential replaced by Masked. Line breaks inside
// a credential stay, so that lines keep their numbers. Mask a text before
// cutting it: half a token is no longer recognisable.
func Mask(text string) string {
	matches := Find(text)
	if len(matches) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, match := range matches {
		out.WriteString(text[done:match.Start])
		out.WriteString(Masked)
		out.WriteString(strings.Repeat("\n", strings.Count(text[match.Start:match.End], "\n")))
		done = match.End
	}
	out.WriteString(text[done:])
	return out.String()
}

// MaskPart returns text[start:end] with every part of a secret masked. The secrets
// are those of the whole text, since a piece of one is not recognisable.
func MaskPart(text string, start, end int, secrets []Credential) string {
	var out strings.Builder
	for _, found := range secrets {
		if found.End > start && found.Start < end {
			out.WriteString(text[start:max(start, found.Start)] + Masked)
			start = min(found.End, end)
		}
	}
	return out.String() + text[start:end]
}

// matchWord reports the credential that the word text[start:end] is or introduces.
func matchWord(text string, start, end int) (Credential, bool) {
	word, rest := text[start:end], text[end:]
	if len(word) >= shortestToken || strings.HasPrefix(rest, ".") {
		if match, ok := issuedToken(text, start, end); ok {
			return match, true
		}
	}
	switch {
	case word == "PRIVATE":
		return privateKey(text, end)
	case strings.HasPrefix(rest, "://"):
		return urlCredential(text, end+len("://"))
	}
	return namedValue(text, start, end)
}

// sample returns the start of the value at this offset. It is enough to judge a
// value by, and keeps the scan linear where one candidate runs into the next.
func sample(text string, at int, class func(byte) bool) string {
	const length = 128
	return text[at:valueEnd(text[:min(len(text), at+length)], at, class)]
}

// valueEnd is skip, less the full stop of a sentence.
func valueEnd(text string, at int, class func(byte) bool) int {
	return at + len(strings.TrimRight(text[at:skip(text, at, class)], "."))
}

// skip returns the offset of the first byte from at on that is not in the class.
func skip(text string, at int, class func(byte) bool) int {
	for at < len(text) && class(text[at]) {
		at++
	}
	return at
}

func isLower(c byte) bool      { return c-'a' < 26 }
func isUpper(c byte) bool      { return c-'A' < 26 }
func isLetter(c byte) bool     { return isLower(c | 0x20) }
func isDigit(c byte) bool      { return c-'0' < 10 }
func isHex(c byte) bool        { return isDigit(c) || (c|0x20)-'a' < 6 }
func isAlnum(c byte) bool      { return isLetter(c) || isDigit(c) }
func isUpperAlnum(c byte) bool { return isUpper(c) || isDigit(c) }
func isWordByte(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }
func isDotted(c byte) bool     { return isWordByte(c) || c == '.' }
func isBase64(c byte) bool     { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
