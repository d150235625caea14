package cite

import (
	"slices"
	"strings"
)

// How many bytes on either side of a citation a word of removal reaches.
const (
	// symbolReach is short because the word silences a symbol outright, and
	// notes about code say "removes" and "old" all the time.
	symbolReach = 40
	// pathReach covers a long sentence with a list in it. It only decides about
	// paths that were gone already when they were written down.
	pathReach = 200
)

// markDisowned marks the citations that have a word of removal nearby, in the
// same paragraph or list item.
func markDisowned(text string, citations []Citation, reach int) {
	for i := range citations {
		c := &citations[i]
		before, after := text[max(0, c.Start-reach):c.Start], text[c.End:min(len(text), c.End+reach)]
		for _, edge := range [...]string{"\n\n", "\n\r\n", "\n- ", "\n* ", "\n|", "\n#"} {
			before = before[strings.LastIndex(before, edge)+1:]
			after, _, _ = strings.Cut(after, edge)
		}
		c.Disowned = speaksOfRemoval(before) || speaksOfRemoval(after)
	}
}

func speaksOfRemoval(text string) bool {
	var previous string
	ascii := true
	for text != "" {
		n := 0
		for n < len(text) && text[n] < 0x80 && isIdentifierByte(text[n]) {
			n++
		}
		if n == 0 {
			if ascii && text[0] >= 0xe4 { // the first byte of an ideograph
				if ascii = false; hasIdeographicRemoval(text) {
					return true
				}
			}
			text = text[1:]
			continue
		}
		if isRemovalWord(previous, text[:n]) {
			return true
		}
		previous, text = text[:n], text[n:]
	}
	return false
}

func isRemovalWord(previous, word string) bool {
	var buffer [len("decommissioned")]byte
	if len(word) > len(buffer) {
		return false
	}
	for i := range len(word) {
		buffer[i] = word[i] | 0x20
	}
	switch string(buffer[:len(word)]) {
	case "removed", "removal", "deleted", "deletion", "dropped", "gone", "retired", "deprecated", "obsolete",
		"renamed", "moved", "replaced", "replaces", "replacing", "superseded", "supersedes", "decommissioned",
		"old", "former", "formerly", "previously", "legacy", "eliminated", "nonexistent":
		return true
	case "longer", "more":
		return strings.EqualFold(previous, "no")
	case "exist":
		return strings.EqualFold(previous, "not") || previous == "t" // doesn't
	case "to":
		return strings.EqualFold(previous, "used")
	case "into":
		return strings.EqualFold(previous, "merged") || strings.EqualFold(previous, "folded")
	}
	return false
}

// hasIdeographicRemoval knows "deleted", "removed", "abolished" and "renamed" in
// Chinese, Japanese and Korean.
func hasIdeographicRemoval(text string) bool {
	return slices.ContainsFunc([]string{"删", "刪", "移除", "废弃", "改名", "削除", "廃止", "삭제", "제거"},
		func(word string) bool { return strings.Contains(text, word) })
}
