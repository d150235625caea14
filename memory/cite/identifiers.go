package cite

import (
	"bytes"
	"encoding/binary"
	"path"
	"strings"
	"sync"

	"memo/internal/git"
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

// A nameHash is the hash of an identifier. With 39 bits, a name is mistaken for
// one of a million others twice in a million times.
type nameHash uint64

const hashBytes = 5

// inString is set in the hash of a name that stands in a string.
const inString nameHash = 1 << (8*hashBytes - 1)

func hashName[T string | []byte](name T) nameHash {
	const fnvOffset, fnvPrime = 14695981039346656037, 1099511628211
	sum := uint64(fnvOffset)
	for i := range len(name) {
		sum = (sum ^ uint64(name[i])) * fnvPrime
	}
	return nameHash((sum ^ sum>>32) * fnvPrime >> (65 - 8*hashBytes))
}

// A nameList is the packed hashes of the names in one file, in no order.
type nameList []byte

func (l nameList) with(hash nameHash) nameList {
	return append(binary.LittleEndian.AppendUint32(l, uint32(hash)), byte(hash>>32))
}

// has may also match across two entries, which is about as rare as two names with one hash.
func (l nameList) has(hash nameHash) bool { return bytes.Contains(l, nameList(nil).with(hash)) }

// namesIn returns the distinctive identifiers of source code, outside comments. Those in
// strings are marked [inString].
func namesIn(code []byte) nameList {
	if git.IsBinary(code) {
		return nil
	}
	names := make(nameList, 0, len(code)/16) // enough for most files
	classes := byteClasses()
	var recent [1 << 10]nameHash // catches most repeats; the rest do no harm
	for line := range bytes.Lines(code) {
		line = withoutComment(line)
		quoted := stringScanner{line: line}
		for rest := line; len(rest) >= minIdentifier; {
			var name []byte
			if name, rest = classes.cutName(rest); len(name) < minIdentifier {
				continue
			}
			hash := hashName(name)
			if quoted.covers(cap(line) - cap(name)) {
				hash |= inString
			}
			if recent[hash%nameHash(len(recent))] != hash {
				recent[hash%nameHash(len(recent))] = hash
				names = names.with(hash)
			}
		}
	}
	return names
}

// A stringScanner tells which places in a line are in a string that closes on that line.
type stringScanner struct {
	line       []byte
	start, end int // of the latest string
}

// covers must be asked in order. What is interpolated, as in "${name}" or "$name", is code.
func (s *stringScanner) covers(at int) bool {
	for s.end <= at {
		s.start = s.end
		for s.start < len(s.line) && s.line[s.start] != '"' && s.line[s.start] != '\'' {
			s.start++
		}
		if s.start == len(s.line) {
			s.end = s.start
			return false
		}
		for s.end = s.start + 1; s.end < len(s.line) && s.line[s.end] != s.line[s.start]; s.end++ {
			if s.line[s.end] == '\\' {
				s.end++
			}
		}
		if s.end++; s.end > len(s.line) { // an apostrophe or a lifetime
			s.end = s.start + 1
		}
	}
	if s.start >= at {
		return false
	}
	before := s.line[max(s.start, at-longestQuote):at]
	return s.line[at-1] != '$' && bytes.LastIndexByte(before, '{') <= bytes.LastIndexByte(before, '}') && !bytes.Contains(before, []byte("$("))
}

// What a byte is to an identifier. They are kept in a table because namesIn
// sees every byte of the code.
const (
	plainByte       byte = 1 << iota
	distinctiveByte      // makes a name of the word that it is in
	definingByte         // after a plain word, shows that it may be a function
)

type classTable [256]byte

var byteClasses = sync.OnceValue(func() *classTable {
	var classes classTable
	for b := range classes {
		switch b := byte(b); {
		case isDistinctiveByte(b):
			classes[b] = distinctiveByte
		case isIdentifierByte(b):
			classes[b] = plainByte
		case strings.IndexByte("(=:<[{!?,\r\n", b) >= 0:
			classes[b] = definingByte
		}
	}
	return &classes
})

// cutName finds the first byte that could make a name of a word, and returns that
// word, which may be empty, and what follows. The end of the line counts as a
// defining byte. Most words are plain, and this passes over them without a pause.
func (classes *classTable) cutName(line []byte) (name, rest []byte) {
	const wordByte = plainByte | distinctiveByte
	end := 0
	for end < len(line) && classes[line[end]] <= plainByte {
		end++
	}
	start := end
	if end < len(line) && classes[line[end]] == distinctiveByte {
		for end < len(line) && classes[line[end]]&wordByte != 0 {
			end++
		}
		rest = line[end:]
	} else {
		rest = line[min(end+1, len(line)):]
		for end > 0 && line[end-1] == ' ' {
			end--
		}
		start = end
	}
	for start > 0 && classes[line[start-1]] == plainByte {
		start--
	}
	return line[start:end], rest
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

// A nameSet finds some names quickly among millions.
type nameSet struct {
	members map[nameHash]bool
	sieve   [1 << 16]bool
}

func (s *nameSet) add(hash nameHash) { s.members[hash], s.sieve[uint16(hash)] = true, true }

// eachIn calls found for the members that the list holds. It may delete them from members.
func (s *nameSet) eachIn(list nameList, found func(nameHash)) {
	for ; len(list) >= hashBytes; list = list[hashBytes:] {
		if low := binary.LittleEndian.Uint32(list); s.sieve[uint16(low)] {
			if hash := nameHash(low) | nameHash(list[4])<<32; s.members[hash] {
				found(hash)
			}
		}
	}
}
