package cite

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math/bits"
	"path"
	"strings"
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

// hashName takes a name eight bytes at a time, since every name in the code goes through it.
func hashName(name string) nameHash {
	const odd = 0x9e3779b97f4a7c15
	mix := func(sum, part uint64) uint64 {
		high, low := bits.Mul64(sum^part, odd)
		return high ^ low
	}
	sum, size := uint64(len(name))*odd, len(name)
	switch {
	case size >= 8:
		for at := 0; at < size-8; at += 8 {
			sum = mix(sum, binary.LittleEndian.Uint64([]byte(name[at:at+8])))
		}
		sum = mix(sum, binary.LittleEndian.Uint64([]byte(name[size-8:])))
	case size >= 4:
		sum = mix(sum, uint64(binary.LittleEndian.Uint32([]byte(name[:4])))<<32|uint64(binary.LittleEndian.Uint32([]byte(name[size-4:]))))
	default:
		for i := range size {
			sum = mix(sum, uint64(name[i]))
		}
	}
	return nameHash(sum * odd >> (65 - 8*hashBytes))
}

// A nameList is the packed hashes of the names in one file, in no order.
type nameList []byte

func (l nameList) with(hash nameHash) nameList {
	return append(binary.LittleEndian.AppendUint32(l, uint32(hash)), byte(hash>>32))
}

func (l nameList) all() iter.Seq[nameHash] {
	return func(yield func(nameHash) bool) {
		for rest := l; len(rest) >= hashBytes; rest = rest[hashBytes:] {
			if !yield(nameHash(binary.LittleEndian.Uint32(rest)) | nameHash(rest[4])<<32) {
				return
			}
		}
	}
}

// has may also match across two entries, which is about as rare as two names with one hash.
func (l nameList) has(hash nameHash) bool { return bytes.Contains(l, nameList(nil).with(hash)) }

// A nameSet finds some names quickly among millions.
type nameSet struct {
	members map[nameHash]bool
	sieve   [1 << 16]bool
}

func (s *nameSet) add(hash nameHash) { s.members[hash], s.sieve[uint16(hash)] = true, true }

// eachIn calls found for the members that the list holds. It may delete them from members.
func (s *nameSet) eachIn(list nameList, found func(nameHash)) {
	for hash := range list.all() {
		if s.sieve[uint16(hash)] && s.members[hash] {
			found(hash)
		}
	}
}
