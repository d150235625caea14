package cite

import (
	"bytes"
	"encoding/binary"
	"path"
	"strings"
	"sync"
)

// isCode leaves out prose, data and generated files: a name that survives only
// in a changelog or a lock file is gone.
func isCode(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".mdx", ".mdc", ".markdown", ".rst", ".adoc", ".org", ".tex", ".pdf", ".log", ".diff", ".patch",
		".csv", ".tsv", ".jsonl", ".ndjson", ".lock", ".sum", ".map", ".snap", ".svg",
		".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".woff", ".woff2", ".ttf", ".otf",
		".mp3", ".mp4", ".wav", ".zip", ".gz", ".jar", ".wasm", ".bin":
		return false
	case ".txt":
		return path.Base(file) == "CMakeLists.txt"
	}
	return !strings.Contains(file, "-lock.") && !strings.Contains(file, ".min.")
}

// isPage reports whether a file is HTML. Its scripts and templates keep a name alive, but
// reports and manuals are HTML too, so a name that was nowhere else was not the code's.
func isPage(file string) bool {
	return strings.HasSuffix(file, ".html") || strings.HasSuffix(file, ".htm")
}

// A word is the hash of an identifier. With 40 bits, a name is mistaken for
// one of a million others once in a million times.
type word uint64

const wordBytes = 5

func wordOf[T string | []byte](name T) word {
	const fnvOffset, fnvPrime = 14695981039346656037, 1099511628211
	sum := uint64(fnvOffset)
	for i := range len(name) {
		sum = (sum ^ uint64(name[i])) * fnvPrime
	}
	return word((sum ^ sum>>32) * fnvPrime >> (64 - 8*wordBytes))
}

// A wordList is the packed words of one file, in no order.
type wordList []byte

// wordsIn returns the distinctive identifiers of source code, outside comments.
func wordsIn(code []byte) wordList {
	if bytes.IndexByte(code[:min(len(code), 8000)], 0) >= 0 { // git's test for a binary file
		return nil
	}
	var words wordList
	classes := byteClasses()
	var recent [1 << 10]word // catches most repeats; the rest do no harm
	for line := range bytes.Lines(code) {
		line = withoutComment(line)
		for start := 0; start < len(line); start++ {
			end, seen := start, plainByte
			for ; end < len(line) && classes[line[end]] != otherByte; end++ {
				seen |= classes[line[end]]
			}
			if end-start >= minIdentifier && (seen != plainByte || isDefinedOrCalled(line[end:])) {
				if w := wordOf(line[start:end]); recent[w%word(len(recent))] != w {
					recent[w%word(len(recent))] = w
					words = append(binary.LittleEndian.AppendUint32(words, uint32(w)), byte(w>>32))
				}
			}
			start = end
		}
	}
	return words
}

// What a byte is to an identifier. They are kept in a table because wordsIn
// sees every byte of the code.
const (
	otherByte byte = iota
	plainByte
	distinctiveByte
)

var byteClasses = sync.OnceValue(func() *[256]byte {
	var classes [256]byte
	for b := range classes {
		if isDistinctiveByte(byte(b)) {
			classes[b] = distinctiveByte
		} else if isIdentifierByte(byte(b)) {
			classes[b] = plainByte
		}
	}
	return &classes
})

// isDefinedOrCalled tells by what follows a plain word whether it may be a function.
func isDefinedOrCalled(rest []byte) bool {
	for len(rest) > 0 && rest[0] == ' ' {
		rest = rest[1:]
	}
	return len(rest) == 0 || strings.IndexByte("(=:<[{!?,\r\n", rest[0]) >= 0
}

// withoutComment knows the marks that most languages share. It goes line by
// line, so that a mark inside a string cannot hide the rest of a file.
func withoutComment(line []byte) []byte {
	for len(line) > 0 && (line[0] == ' ' || line[0] == '\t') {
		line = line[1:]
	}
	if len(line) < 2 {
		return nil
	}
	switch string(line[:2]) {
	case "//", "# ", "##", "* ", ";;":
		return nil
	case "/*":
		_, after, _ := bytes.Cut(line, []byte("*/"))
		return after
	case "--":
		if len(line) > 2 && line[2] == ' ' {
			return nil
		}
	}
	if at := bytes.Index(line, []byte("// ")); at > 0 && line[at-1] == ' ' {
		return line[:at]
	}
	return line
}

// A wordSet finds some words quickly among millions.
type wordSet struct {
	members map[word]bool
	sieve   [1 << 16]bool
}

func (s *wordSet) add(w word) {
	if s.members == nil {
		s.members = map[word]bool{}
	}
	s.members[w], s.sieve[uint16(w)] = true, true
}

// eachIn calls found for the members that the list holds. It may delete them from members.
func (s *wordSet) eachIn(list wordList, found func(word)) {
	for ; len(list) >= wordBytes; list = list[wordBytes:] {
		if low := binary.LittleEndian.Uint32(list); s.sieve[uint16(low)] {
			if w := word(low) | word(list[4])<<32; s.members[w] {
				found(w)
			}
		}
	}
}

func (l wordList) has(w word) bool {
	packed := append(binary.LittleEndian.AppendUint32(nil, uint32(w)), byte(w>>32))
	for ; len(l) >= wordBytes; l = l[wordBytes:] {
		if bytes.HasPrefix(l, packed) {
			return true
		}
	}
	return false
}
