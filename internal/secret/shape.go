package secret

import (
	"slices"
	"strings"
)

// isPlaceholder reports whether value was written to stand for a credential.
func isPlaceholder(value string) bool {
	if containsAny(value,
		"example", "EXAMPLE", "Example", "your", "YOUR", "xxxxx", "XXXXX", "...", "…", "***",
		"redacted", "REDACTED", "placeholder", "PLACEHOLDER", "changeme", "CHANGEME", "ChangeMe", "changeMe", "change_me", "CHANGE_ME", "change-me",
		"dummy", "DUMMY", "fake", "FAKE", "sample", "SAMPLE") {
		return true
	}
	// Sixteen random hexadecimal digits have fewer than five different ones about twice in a million.
	var seen [256]bool
	distinct := 0
	for i := range len(value) {
		if !seen[value[i]] {
			seen[value[i]] = true
			distinct++
		}
	}
	return distinct < 5
}

// isReference reports whether value says where a credential is kept: a variable, a template or a file.
func isReference(value string) bool {
	if hasAnyPrefix(value, "$", "%", "<", "{", "[", "~/", "./", "../") || containsAny(value, "${", "{{") {
		return true
	}
	return strings.ContainsAny(value, "./_") && isPhrase(value)
}

// isPublic reports whether value is in a format that is meant to be published, or that issuedToken has cleared.
func isPublic(value string) bool {
	return hasAnyPrefix(value, "pk_", "phc_", "sk_test_", "sb_publishable_", "eyJ", "sha256-", "sha512-") ||
		strings.HasPrefix(value, "0x") && len(value) == 42 // the address of a contract
}

// isRandom reports whether value looks generated and is long enough to guard something.
func isRandom(value string) bool {
	const shortest = 16
	if len(value) < shortest || !has(value, isLetter) || containsAny(value, "1234567", "abcdefg") {
		return false
	}
	// Generated text seldom lacks a digit and identifiers often do, so then it takes more to convince.
	if !has(value, isDigit) && (!has(value, isUpper) || !has(value, isLower) || wordShare(value) >= 0.4) {
		return false
	}
	return longestRun(value, isAlnum) >= 8 && wordShare(value) < 0.6
}

// isChosenPassword reports whether value could be a password that a person
// picked, as opposed to a word of the sentence or one from a tutorial.
func isChosenPassword(value string) bool {
	const shortest = 8
	if len(value) < shortest || !has(value, isLetter) || !has(value, isDigit) {
		return false
	}
	lower := strings.ToLower(value)
	return !containsAny(lower, "password", "passwd", "test", "demo", "1234", "argon2", "pbkdf2", "sha256", "sha-256", "base64") &&
		!slices.Contains([]string{"secret", "admin", "pass", "postgres", "root"}, strings.Trim(lower, "0123456789!"))
}

// isPhrase reports whether value is words joined by separators, like most identifiers and file names.
func isPhrase(value string) bool {
	return strings.ContainsAny(value, "-_./") && longestRun(value, isAlnum) < 20 && wordShare(value) >= 0.6
}

// isHash reports whether value is all hexadecimal, as commit hashes, checksums and UUIDs are.
func isHash(value string) bool {
	return skip(value, 0, func(c byte) bool { return isHex(c) || c == '-' }) == len(value)
}

// wordShare returns the share of value's letters and digits that lie in runs
// that could be words. Identifiers come near 1; generated text stays near 0.2.
func wordShare(value string) float64 {
	inWords, all := 0, 0
	for at := 0; at < len(value); {
		end := at + 1
		switch {
		case isUpper(value[at]) && end < len(value) && isUpper(value[end]):
			end = skip(value, at, isUpper)
		case isLetter(value[at]):
			end = skip(value, end, isLower)
		case !isDigit(value[at]):
			at++
			continue
		}
		all += end - at
		setOff := (at == 0 || !isAlnum(value[at-1])) && (end == len(value) || !isAlnum(value[end]))
		if run := value[at:end]; setOff && len(run) <= 4 || len(run) >= 3 && isPronounceable(run) {
			inWords += len(run)
		}
		at = end
	}
	return float64(inWords) / float64(max(all, 1))
}

func isPronounceable(letters string) bool {
	consonants := longestRun(letters, func(c byte) bool { return strings.IndexByte("aeiouy", c|0x20) < 0 })
	return consonants < len(letters) && consonants <= 3 && !isHash(letters)
}

func longestRun(text string, class func(byte) bool) int {
	longest := 0
	for at := 0; at < len(text); at++ {
		end := skip(text, at, class)
		longest, at = max(longest, end-at), end
	}
	return longest
}

func has(text string, class func(byte) bool) bool { return longestRun(text, class) > 0 }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
