package cite

import (
	"bytes"
	"encoding/binary"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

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

// A nameHash is the hash of an identifier. With 40 bits, a name is mistaken for
// one of a million others once in a million times.
type nameHash uint64

const hashBytes = 5

func hashName[T string | []byte](name T) nameHash {
	const fnvOffset, fnvPrime = 14695981039346656037, 1099511628211
	sum := uint64(fnvOffset)
	for i := range len(name) {
		sum = (sum ^ uint64(name[i])) * fnvPrime
	}
	return nameHash((sum ^ sum>>32) * fnvPrime >> (64 - 8*hashBytes))
}

// A nameList is the packed words of one file, in no order.
type nameList []byte

// namesIn returns the distinctive identifiers of source code, outside comments.
func namesIn(code []byte) nameList {
	if git.IsBinary(code) {
		return nil
	}
	words := make(nameList, 0, len(code)/16) // enough for most files
	classes := byteClasses()
	var recent [1 << 10]nameHash // catches most repeats; the rest do no harm
	for line := range bytes.Lines(code) {
		for rest := withoutComment(line); len(rest) >= minIdentifier; {
			var name []byte
			if name, rest = classes.cutName(rest); len(name) < minIdentifier {
				continue
			}
			if w := hashName(name); recent[w%nameHash(len(recent))] != w {
				recent[w%nameHash(len(recent))] = w
				words = append(binary.LittleEndian.AppendUint32(words, uint32(w)), byte(w>>32))
			}
		}
	}
	return words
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

// A nameSet finds some words quickly among millions.
type nameSet struct {
	members map[nameHash]bool
	sieve   [1 << 16]bool
}

func (s *nameSet) add(w nameHash) {
	if s.members == nil {
		s.members = map[nameHash]bool{}
	}
	s.members[w], s.sieve[uint16(w)] = true, true
}

// eachIn calls found for the members that the list holds. It may delete them from members.
func (s *nameSet) eachIn(list nameList, found func(nameHash)) {
	for ; len(list) >= hashBytes; list = list[hashBytes:] {
		if low := binary.LittleEndian.Uint32(list); s.sieve[uint16(low)] {
			if w := nameHash(low) | nameHash(list[4])<<32; s.members[w] {
				found(w)
			}
		}
	}
}

func (l nameList) has(w nameHash) bool {
	packed := append(binary.LittleEndian.AppendUint32(nil, uint32(w)), byte(w>>32))
	for ; len(l) >= hashBytes; l = l[hashBytes:] {
		if bytes.HasPrefix(l, packed) {
			return true
		}
	}
	return false
}

// identifiers returns the distinctive names in code that is a name, a chain of
// names, or one of those called, assigned or used as a tag.
func identifiers(code string) []string {
	var names []string
	rest := strings.TrimLeft(code, "<$@*&.{")
	for {
		n := identifierLength(rest)
		if n == 0 {
			return nil
		}
		name := rest[:n]
		if rest = rest[n:]; isDistinctive(name, strings.HasPrefix(rest, "(")) {
			names = append(names, name)
		}
		rest = strings.TrimPrefix(rest, "()")
		joiner := joinerLength(rest)
		if joiner == 0 {
			break
		}
		if rest = rest[joiner:]; isFileExtension(rest) {
			return nil
		}
	}
	if rest = strings.TrimLeft(rest, " "); rest != "" && strings.IndexByte("(=<[!}>", rest[0]) < 0 && rest != "/>" {
		return nil
	}
	return names
}

func identifierLength(text string) int {
	n := 0
	for n < len(text) && isIdentifierByte(text[n]) {
		n++
	}
	return n
}

func joinerLength(text string) int {
	for _, joiner := range [...]string{".", "::", "->", "#", "?."} {
		if strings.HasPrefix(text, joiner) {
			return len(joiner)
		}
	}
	return 0
}

// isFileExtension tells retry_loop.py from retry_loop.count.
func isFileExtension(ending string) bool {
	switch ending, _ = cutLocation(ending); ending {
	case "cfg", "conf", "cpp", "css", "csv", "dart", "dat", "env", "hpp", "html", "ini", "java", "json", "jsonl", "jsx",
		"lock", "log", "lua", "mdx", "mjs", "php", "png", "proto", "scss", "sql", "svelte", "svg", "swift", "toml", "tsx",
		"txt", "vue", "xml", "yaml", "yml":
		return true
	}
	return len(ending) <= len("py")
}

// minIdentifier leaves out names so short that they turn up everywhere by chance.
const minIdentifier = 4

// isDistinctive reports whether a name cannot be an ordinary word: it has a
// capital or an underscore, or it is called.
func isDistinctive(name string, called bool) bool {
	return len(name) >= minIdentifier && !isDigit(name[0]) && (called || slices.ContainsFunc([]byte(name), isDistinctiveByte))
}

func isDistinctiveByte(b byte) bool { return isUpper(b) || b == '_' }

func isIdentifierByte(b byte) bool {
	return b|0x20 >= 'a' && b|0x20 <= 'z' || isDigit(b) || b == '_' || b >= utf8.RuneSelf
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }
