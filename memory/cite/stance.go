package cite

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"memo/internal/english"
	"memo/internal/words"
	"memo/memory"
)

// How many bytes on either side of a citation a word of removal reaches.
const (
	// symbolReach is short because the word silences a symbol outright, and
	// notes about code say "old" and "replaced" all the time.
	symbolReach = 40
	// pathReach covers a long sentence with a list in it. It only decides about
	// paths that were gone already when they were written down.
	pathReach = 200
)

// takeStance drops the citations that the text itself declares gone, and marks
// those that merely have a word of removal nearby. The first test is narrow on
// purpose: silencing paths on nearby words alone hides more rot than false alarms.
// The citations are in text order.
func takeStance(doc *memory.Document, citations []Citation, reach int) []Citation {
	if len(citations) == 0 {
		return nil
	}
	sections := removalSections(doc)
	removals := findWords(doc.Text, citations[0].Start-pathReach, citations[len(citations)-1].End+pathReach, isRemoval)
	speaksOfRemoval := func(start, end int) bool {
		i, _ := slices.BinarySearchFunc(removals, start, func(s memory.Span, at int) int { return cmp.Compare(s.Start, at) })
		return i < len(removals) && removals[i].End <= end
	}
	kept := citations[:0]
	for _, c := range citations {
		start, end, before, after := around(doc.Text, c)
		removalFollows := speaksOfRemoval(end-len(after), end) // seldom, which spares most citations a closer reading
		if isStruckOut(before, after) || followsDenial(before) || precedesNewName(after) || removalFollows && precedesDenial(after) {
			continue
		}
		if c.Kind == Symbol {
			c.CalledGone = !strings.HasSuffix(c.Text, ")") && isOldSideOfArrow(before, after) // after a call, it points at the result
			before, after = aroundList(before, after)
			c.CalledGone = c.CalledGone || isAnecdote(before[max(0, len(before)-reach):])
		}
		if c.Kind != Path {
			c.Discouraged, c.Recounted = isDiscouraged(before, after), isTestName(c.Name) && tellsOfThePast(before+" "+after)
		}
		if c.Kind.IsQuote() && isNoClaim(c.Kind, before, after) {
			continue
		}
		left, right := start+len(before), end-len(after)
		c.CalledGone = c.CalledGone || speaksOfRemoval(max(start, left-reach), left) || speaksOfRemoval(right, min(end, right+reach))
		if i, _ := slices.BinarySearchFunc(sections, c.Start, func(s memory.Span, at int) int { return cmp.Compare(s.End, at) }); i < len(sections) {
			c.CalledGone = c.CalledGone || sections[i].Contains(c.Start)
		}
		kept = append(kept, c)
	}
	return kept
}

// removalSections returns the sections under headings such as "Deleted components".
func removalSections(doc *memory.Document) []memory.Span {
	var sections []memory.Span
	open := false
	for _, block := range doc.Outline().Blocks {
		if block.Kind == memory.Heading {
			if open = findWords(doc.Text, block.Start, block.End, func(_, word []byte) bool { return isErasure(string(word)) }) != nil; open {
				sections = append(sections, block.Span)
			}
		} else if open {
			sections[len(sections)-1].End = block.End
		}
	}
	return sections
}

// around returns the text on either side of a citation, within its paragraph or list item,
// and where the first starts and the second ends.
func around(text string, c Citation) (start, end int, before, after string) {
	left, right := c.Start, c.End
	if strings.HasSuffix(text[:left], "`") && strings.HasPrefix(text[right:], "`") {
		left, right = left-1, right+1
	}
	first, last := max(0, c.Start-pathReach), min(len(text), c.End+pathReach)
	for start = left; start > first && (text[start-1] != '\n' || !english.StartsBlock(text[start:left])); {
		start--
	}
	for end = right; end < last && (text[end] != '\n' || !english.StartsBlock(text[end+1:last])); {
		end++
	}
	return start, end, text[start:left], text[right:end]
}

// aroundList widens a citation to the list of code spans that it stands in, so that
// what is said before or after the list reaches every name in it.
func aroundList(before, after string) (string, string) {
	const separators = ", /\r\n"
	for {
		rest, inList := strings.CutSuffix(strings.TrimRight(strings.TrimSuffix(before, " and "), separators), "`")
		opener := strings.LastIndexByte(rest, '`')
		if !inList || opener < 0 {
			break
		}
		before = rest[:opener]
	}
	for {
		rest, inList := strings.CutPrefix(strings.TrimPrefix(strings.TrimLeft(after, separators), "and "), "`")
		closer := strings.IndexByte(rest, '`')
		if !inList || closer < 0 {
			return before, after
		}
		after = rest[closer+1:]
	}
}

// precedesNewName is true before "is now `b`" and "was split into `b`".
func precedesNewName(after string) bool {
	said, _, found := strings.Cut(after, "`")
	switch strings.Trim(said, " \r\n(—–-,:") {
	case "now", "became", "was split into", "was split to", "was moved to", "moved to", "has moved to":
		return found
	}
	return false
}

// isOldSideOfArrow is true of the first name in "`a` → `b`", which mostly records a
// rename. A longer chain describes a flow, in which every name is meant to be alive.
func isOldSideOfArrow(before, after string) bool {
	_, after = aroundList("", after)
	rest, found := strings.CutPrefix(after, " → `")
	_, rest, _ = strings.Cut(rest, "`")
	return found && !strings.HasPrefix(rest, " →") && !strings.HasSuffix(before, "→ ")
}

func isStruckOut(before, after string) bool {
	return strings.Count(before, "~~")%2 == 1 && strings.Contains(after, "~~")
}

// followsDenial is true after "removed", "there is no" and "renamed from".
func followsDenial(before string) bool {
	fields := strings.Fields(before[max(0, len(before)-len(" no longer have the ")):])
	word := func(back int) string {
		if back > len(fields) {
			return ""
		}
		return strings.ToLower(strings.Trim(fields[len(fields)-back], "*(:"))
	}
	last, previous := word(1), word(2)
	if last == "the" {
		last, previous = previous, word(3)
	}
	switch last {
	case "no", "deleted", "removed", "renamed", "retired", "formerly", "退役", "删除":
		return true
	case "from":
		return previous == "renamed" || previous == "moved"
	}
	return false
}

// isAnecdote is true after "was" or "not" and in an example: the lesson's point stands
// whatever became of the name.
func isAnecdote(before string) bool {
	before = strings.ToLower(before)
	return strings.HasSuffix(before, " was ") || strings.HasSuffix(before, "(was ") || strings.HasSuffix(before, " used to be ") ||
		strings.HasSuffix(before, " not ") || strings.HasSuffix(before, "(not ") || strings.HasSuffix(before, " instead of ") ||
		strings.Contains(before, "e.g.") || strings.Contains(before, "for example")
}

// isDiscouraged is true in the sentence after "avoid" or "never", and before "is banned".
func isDiscouraged(before, after string) bool {
	const reach = 60
	before = strings.ToLower(before[max(0, len(before)-reach):])
	before, after = before[max(strings.LastIndex(before, ". "), strings.LastIndex(before, "; "), 0):], after[:min(len(after), reach/2)]
	has := func(text string, phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
	}
	return has(before, "avoid", "never use", "never call", "don't ", "don’t ", "do not ", "must not ", "instead of ", "rather than ", "stop using") ||
		strings.HasSuffix(before, "never ") || strings.HasSuffix(before, " over ") || has(after, " banned", " forbidden", " avoided")
}

// isNoClaim is true of a quote that is an example or a settled matter, of a value whose effect
// is being supposed, as in "`limit = 0` → no rows", and of a version in a record of past work.
func isNoClaim(kind CitationKind, before, after string) bool {
	return isAnecdote(before[max(0, len(before)-symbolReach):]) || isMarkedSettled(before+after) ||
		kind == Value && strings.HasPrefix(after, " →") || kind == Version && hasReference(before+" "+after)
}

// isMarkedSettled is true of an item in a list of faults that has been ticked off.
func isMarkedSettled(text string) bool {
	return strings.Contains(text, "RESOLVED") && !strings.Contains(text, "UNRESOLVED") || strings.Contains(text, "FIXED")
}

// hasReference is true of a text with a date or a ticket's number.
func hasReference(text string) bool {
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool {
		word = strings.Trim(word, "*_()[].,:;")
		tag, number, _ := strings.Cut(word, "-")
		return len(word) > 1 && word[0] == '#' && isDigit(word[1]) ||
			number != "" && isDigit(number[0]) && tag != "" && tag == strings.ToUpper(tag) && !strings.Contains(word, "`")
	})
}

// tellsOfThePast is true of a text with a reference or a verb in the past tense.
func tellsOfThePast(text string) bool {
	previous := ""
	for word := range strings.FieldsSeq(text) {
		word = strings.Trim(word, "*_()[].,:;")
		isPassive := previous == "is" || previous == "are" || previous == "be"
		if word == "was" || word == "were" || word == "had" || strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed") && !isPassive {
			return true
		}
		previous = word
	}
	return hasReference(text)
}

// isTestName is true of the names that test runners look for, and of one that is a sentence.
func isTestName(name string) bool {
	const sentenceWords = 5
	return isCompound(name) && strings.HasPrefix(strings.ToLower(name), "test") && name != strings.ToUpper(name) ||
		strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "Tests") || strings.Count(name, "_")+1 >= sentenceWords && name != strings.ToUpper(name)
}

// maxAsideWords is how many words may come between a name and "was removed",
// not counting other names in a list.
const maxAsideWords = 4

// precedesDenial is true before "(gone)", "has been removed" and "no longer
// exists", in the same sentence. "Is deleted" is left out: it tells what
// happens to a file, not that it is gone.
func precedesDenial(after string) bool {
	var previous string
	count := 0
	for _, w := range restOfSentence(after) {
		rest := after[w.End:]
		isPast := previous == "was" || previous == "were" || previous == "been" || previous == "since"
		switch {
		case count > maxAsideWords+2:
			return false
		case w.Literal && strings.Count(after[:w.Start], "`")%2 == 1, w.Is("both", "all", "now", "fully", "later"):
		case w.Is("删除", "已删", "已移"), isAuxiliary(previous) && w.Is("gone"), previous == "no longer" && strings.HasPrefix(w.Text, "exist"),
			isPast && (isErasure(w.Text) || w.Is("renamed")) && !strings.HasPrefix(rest, " from"),
			previous == "" && isErasure(w.Text) && (rest == "" || strings.IndexByte(").,*\r\n", rest[0]) >= 0):
			return true
		case isAuxiliary(previous) && !isAuxiliary(w.Text), w.Is("if", "when", "that", "which"): // the sentence has said something else of it
			return false
		case (w.Gap != "" || w.Identifier == "") && w.Written[0] < utf8.RuneSelf: // an identifier counts once, and Chinese not at all
			previous, count = w.Text, count+1
		}
	}
	return false
}

// restOfSentence reads what follows a citation, up to a full stop or a semicolon.
func restOfSentence(after string) english.Words {
	after, _, _ = strings.Cut(after, ";")
	for start, end := range english.Sentences(after) {
		if !strings.ContainsAny(after[:start], ".。") {
			return english.Read(after[:end])
		}
		break
	}
	return nil
}

func isAuxiliary(word string) bool {
	switch word {
	case "is", "are", "was", "were", "has", "have", "been", "since":
		return true
	}
	return false
}

func isErasure(word string) bool {
	return word == "removed" || word == "deleted" || word == "gone" || word == "retired"
}

// isRemoval also knows "deleted", "removed", "abolished" and "renamed" in Chinese, Japanese
// and Korean, which come as pairs of characters.
func isRemoval(previous, word []byte) bool {
	if word[0] >= utf8.RuneSelf {
		return slices.ContainsFunc([]string{"删", "刪", "移除", "废弃", "改名", "削除", "廃止", "삭제", "제거"},
			func(removal string) bool { return bytes.Contains(word, []byte(removal)) })
	}
	switch string(word) {
	case "removal", "deletion", "dropped", "deprecated", "obsolete", "eliminated", "renamed", "moved",
		"replaced", "replaces", "replacing", "superseded", "supersedes", "old", "former", "formerly", "previously":
		return true
	case "longer", "more":
		return string(previous) == "no"
	case "exist":
		return words.IsNot(string(previous))
	case "into":
		return string(previous) == "merged" || string(previous) == "folded"
	}
	return isErasure(string(word))
}

// findWords returns the words from start up to end that pass a test, which gets each one folded,
// with the word before it. The "old" in src/old.go or old_name is no word, but the one in
// "old-style" is.
func findWords(text string, start, end int, test func(previous, word []byte) bool) (found []memory.Span) {
	var previous []byte
	from := max(start, 0)
	words.Scan(text[from:min(end, len(text))], func(word []byte, start, end int, kind words.TokenKind) {
		if span := (memory.Span{Start: from + start, End: from + end}); test(previous, word) && !isInName(text, span, kind) {
			found = append(found, span)
		}
		previous = append(previous[:0], word...)
	})
	return found
}

// isInName reports whether a word is a part of a path or an identifier. Scripts without
// spaces run right up to those, so their words never are.
func isInName(text string, word memory.Span, kind words.TokenKind) bool {
	joins := func(b byte) bool { return b == '`' || b == '/' || kind == words.Part && isIdentifierByte(b) }
	before, rest := text[:word.Start], text[word.End:]
	return text[word.Start] < utf8.RuneSelf && (before != "" && (joins(before[len(before)-1]) || strings.HasSuffix(before, ".")) ||
		len(rest) > 1 && (joins(rest[0]) || rest[0] == '.' && isIdentifierByte(rest[1])))
}
