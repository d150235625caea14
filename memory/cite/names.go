package cite

import (
	"math/bits"
	"strings"
	"sync"

	"memo/internal/git"
)

// namesIn returns the identifiers of source code that cannot be ordinary words, outside comments:
// those with a capital or an underscore, and those that look defined or called. Those in strings
// are marked [inString].
func namesIn(code string) nameList {
	if git.IsBinary(code) {
		return nil
	}
	names := make(nameList, 0, len(code)/16) // enough for most files
	classes := byteClasses()
	var recent [1 << 10]nameHash // catches most repeats; the rest do no harm
	for line := range strings.Lines(code) {
		line = withoutComment(line)
		quoted := stringScanner{line: line}
		classes.eachName(line, func(start, end int) {
			hash := hashName(line[start:end])
			if quoted.covers(start) {
				hash |= inString
			}
			if recent[hash%nameHash(len(recent))] != hash {
				recent[hash%nameHash(len(recent))] = hash
				names = names.with(hash)
			}
		})
	}
	return names
}

// A classTable says what each byte is to an identifier, by a bit in each of four lanes. Shifted by
// their places, the entries of laneWidth bytes add up to a mask for each class.
type classTable [256]uint64

const laneWidth = 16

// The lanes.
const (
	wordLane        = laneWidth * iota
	distinctiveLane // makes a name of the word that it is in
	definingLane    // after a plain word, shows that it may be a function
	spaceLane
)

var byteClasses = sync.OnceValue(func() *classTable {
	var classes classTable
	for b := range classes {
		switch b := byte(b); {
		case isDistinctiveByte(b):
			classes[b] = 1<<wordLane | 1<<distinctiveLane
		case isIdentifierByte(b):
			classes[b] = 1 << wordLane
		case strings.IndexByte("(=:<[{!?,\r\n", b) >= 0:
			classes[b] = 1 << definingLane
		case b == ' ':
			classes[b] = 1 << spaceLane
		}
	}
	return &classes
})

// masks returns, for each class, a bit for each of the first 64 bytes of a line. Its end is defining.
func (c *classTable) masks(line string) (word, distinctive, defining, space uint64) {
	var padded [64]byte
	size := copy(padded[:], line)
	for at := 0; at < size; at += laneWidth {
		b := (*[laneWidth]byte)(padded[at:])
		lanes := c[b[0]] | c[b[1]]<<1 | c[b[2]]<<2 | c[b[3]]<<3 | c[b[4]]<<4 | c[b[5]]<<5 | c[b[6]]<<6 | c[b[7]]<<7 |
			c[b[8]]<<8 | c[b[9]]<<9 | c[b[10]]<<10 | c[b[11]]<<11 | c[b[12]]<<12 | c[b[13]]<<13 | c[b[14]]<<14 | c[b[15]]<<15
		lane := func(shift int) uint64 { return uint64(uint16(lanes>>shift)) << uint(at) }
		word, distinctive, defining, space = word|lane(wordLane), distinctive|lane(distinctiveLane), defining|lane(definingLane), space|lane(spaceLane)
	}
	return word, distinctive, defining | 1<<uint(size), space
}

// eachName visits the words of a line, of minIdentifier bytes or more, that have a distinctive
// byte or stand before a defining one. A cold start reads all of the code with this, so it works
// on masks of 64 bytes: a loop over the bytes takes a third longer, on branches that it cannot predict.
func (c *classTable) eachName(line string, visit func(start, end int)) {
	var previous, carry uint64 // the word bytes of the last 64, and whether the open word is distinctive
	for from := 0; from <= len(line); from += 64 {
		word, distinctive, defining, space := c.masks(line[from:])
		ends := ^word // the byte after each word that is long enough
		for n := 1; n <= minIdentifier; n++ {
			ends &= word<<n | previous>>(64-n)
		}
		var sure uint64
		sure, carry = bits.Add64(word, distinctive, carry) // a distinctive byte carries to the end of its word
		sure, previous = sure|defining, word
		for ends &= sure | space&((defining|space)>>1|1<<63); ends != 0; ends &= ends - 1 {
			bit := ends & -ends
			start, end := from+bits.Len64(^word&(bit-1)), from+bits.TrailingZeros64(bit)
			for 0 < start && start <= from && isIdentifierByte(line[start-1]) {
				start--
			}
			if sure&bit != 0 || c.startsDefining(line[end:]) {
				visit(start, end)
			}
		}
	}
}

func (c *classTable) startsDefining(rest string) bool {
	rest = strings.TrimLeft(rest, " ")
	return rest == "" || c[rest[0]] == 1<<definingLane
}

// A stringScanner tells which places in a line are in a string that closes on that line.
type stringScanner struct {
	line        string
	start, end  int  // of the latest string
	mayHaveCode bool // that string has a sign with which code is interpolated
}

// covers must be asked in order. What is interpolated, as in "${name}" or "$name", is code.
func (s *stringScanner) covers(at int) bool {
	for s.end <= at {
		if !s.advance() {
			return false
		}
	}
	if s.start >= at || !s.mayHaveCode {
		return s.start < at
	}
	before := s.line[max(s.start, at-longestQuote):at]
	return s.line[at-1] != '$' && strings.LastIndexByte(before, '{') <= strings.LastIndexByte(before, '}') && !strings.Contains(before, "$(")
}

// advance moves to the next string, and reports whether there is one.
func (s *stringScanner) advance() bool {
	line, start := s.line, s.end
	if start == 0 && strings.IndexByte(line, '"') < 0 && strings.IndexByte(line, '\'') < 0 { // as in most lines
		start = len(line)
	}
	for start < len(line) && line[start] != '"' && line[start] != '\'' {
		start++
	}
	if start == len(line) {
		s.start, s.end = start, start
		return false
	}
	end := start + 1
	for ; end < len(line) && line[end] != line[start]; end++ {
		if line[end] == '\\' {
			end++
		}
	}
	if end++; end > len(line) { // an apostrophe or a lifetime
		end = start + 1
	}
	s.start, s.end = start, end
	s.mayHaveCode = strings.IndexByte(line[start:end], '{') >= 0 || strings.IndexByte(line[start:end], '$') >= 0
	return true
}

// withoutComment knows the marks that most languages share. It goes line by
// line, so that a mark inside a string cannot hide the rest of a file.
func withoutComment(line string) string {
	for len(line) > 0 && (line[0] == ' ' || line[0] == '\t') {
		line = line[1:]
	}
	if len(line) < 2 {
		return ""
	}
	switch line[:2] {
	case "//", "# ", "##", "* ", ";;":
		return ""
	case "/*":
		_, after, _ := strings.Cut(line, "*/")
		return after
	case "--":
		if len(line) > 2 && line[2] == ' ' {
			return ""
		}
	}
	if slash := strings.IndexByte(line, '/'); slash >= 0 { // most lines have none, which is sooner seen
		if at := slash + strings.Index(line[slash:], "// "); at >= max(slash, 1) && line[at-1] == ' ' {
			return line[:at]
		}
	}
	return line
}
