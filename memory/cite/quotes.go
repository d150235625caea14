package cite

import (
	"cmp"
	"slices"
	"strings"

	"memo/memory"
)

// longestQuote is the length past which a code span is a listing, of which no word is exact.
const longestQuote = 200

// Quotes returns, in text order, what a document may be quoting from the code: snippets, values,
// signatures, versions and scripts. Those that the text speaks of as past or unwanted are left out,
// and so is each repeat.
func Quotes(doc *memory.Document) []Citation {
	var found []Citation
	add := func(c Citation, start, end int) {
		if c.Name != "" {
			c.Text, c.Start, c.End = doc.Text[start:end], start, end
			found = append(found, c)
		}
	}
	for _, outline := range outlines(doc) {
		for _, span := range outline.Code {
			if c, length := valueAfter(span.In(doc.Text), doc.Text[span.End:]); c.Name != "" {
				add(c, span.Start, span.End+length)
			} else {
				add(readQuote(span.In(doc.Text)), span.Start, span.End)
			}
		}
		for _, block := range outline.Blocks {
			if block.Kind != memory.CodeBlock {
				eachVersion(doc.Text, block.Span, add)
				continue
			}
			start := block.Start
			for line := range strings.Lines(block.In(doc.Text)) {
				code := strings.TrimSpace(withoutComment(line))
				c, at := readQuote(code), start+strings.Index(line, code)
				c.Block = block.Start
				add(c, at, at+len(code))
				start += len(line)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Citation) int { return cmp.Compare(a.Start, b.Start) })
	quoted := map[string]bool{}
	return slices.DeleteFunc(takeStance(doc, found, symbolReach), func(c Citation) bool {
		repeated := quoted[c.Name]
		quoted[c.Name] = true
		return c.CalledGone || c.Discouraged || repeated
	})
}

// readQuote says what kind of quote some code is. Without a Name, it is none.
func readQuote(code string) Citation {
	if len(code) > longestQuote || !strings.ContainsAny(code, " =(:") {
		return Citation{}
	}
	if script := readScript(code); script != "" {
		return Citation{Kind: Script, Name: script}
	}
	code = strings.NewReplacer("...", " "+gap+" ", gap, " "+gap+" ").Replace(code)
	tokens := tokensOf(code)
	if name, value := assignment(tokens); name != "" {
		return Citation{Kind: Value, Name: name + " " + value}
	}
	if signature := readSignature(code); signature != "" {
		return Citation{Kind: Signature, Name: signature}
	}
	// A name or a path alone is a citation of another kind, and words alone are a command or a phrase.
	if _, isPath := readPath(code, true); isPath && !strings.ContainsAny(code, "=( ") || !strings.ContainsAny(code, "=({[") && !strings.Contains(code, ": ") {
		return Citation{}
	}
	tokens = slices.DeleteFunc(tokens, isGrouping)
	for len(tokens) > 0 && (!isWord(tokens[0]) || tokens[0] == gap || isDigit(tokens[0][0])) {
		tokens = tokens[1:]
	}
	const mostGaps = 2 // each multiplies the ways to match
	words := filter(tokens, func(token string) bool { return isWord(token) && token != gap })
	if len(words) < 2 || strings.Count(code, gap) > mostGaps || isMereName(code) {
		return Citation{}
	}
	return Citation{Kind: Snippet, Name: strings.Join(tokens, " ")}
}

// isMereName is true of "queue.flush()" and "Queue::flush(…)", which say nothing but a name.
func isMereName(code string) bool {
	chain, arguments, called := strings.Cut(code, "(")
	return called && !strings.ContainsAny(chain, " =") && strings.Trim(arguments, " );"+gap) == ""
}

// assignment reads "NAME = 500" and "name: true", with any keywords before them.
func assignment(tokens []string) (name, value string) {
	for len(tokens) > 2 && isWord(tokens[0]) && (isWord(tokens[1]) || tokens[1] == ".") {
		if tokens = tokens[1:]; tokens[0] == "." {
			tokens = tokens[1:]
		}
	}
	if len(tokens) < 3 || !isWord(tokens[0]) || isDigit(tokens[0][0]) || len(tokens[0]) < minIdentifier {
		return "", ""
	}
	last := len(tokens) - 1
	if tokens[last] == "," {
		last--
	}
	if sign := strings.Join(tokens[1:last], ""); (sign == "=" || sign == ":" || sign == ":=") && isLiteral(tokens[last]) {
		return tokens[0], tokens[last]
	}
	return "", ""
}

func isLiteral(token string) bool {
	return token != "" && isDigit(token[0]) || slices.Contains([]string{"true", "false", "null", "nil", "none"}, strings.ToLower(token))
}

// valueAfter reads the number that the text gives a name in a code span, as in "`MAX_ROWS` (500)"
// and "`maxRows` is 500", and returns how much of the text after the span that takes.
func valueAfter(code, after string) (c Citation, length int) {
	const mostWords = 4
	name := code[strings.LastIndexAny(code, ".:")+1:]
	if identifierLength(name) < len(name) || !isDistinctive(name, false) {
		return c, 0
	}
	for range mostWords {
		token, end := nextToken(after, length)
		switch length = end; {
		case token == "", strings.Count(after[:end], "\n") > 1:
			return c, 0
		case isDigit(token[0]):
			if strings.HasPrefix(after[end:], ",") && end+1 < len(after) && isDigit(after[end+1]) {
				return c, 0
			}
			return Citation{Kind: Value, Name: name + " " + strings.TrimRight(token, "abcdefghijklmnopqrstuvwxyz")}, end
		case !slices.Contains([]string{"(", "=", ":", "*", "|", "is", "of", "to", "at", "set", "default", "defaults", "currently", "now"}, token):
			return c, 0
		}
	}
	return c, 0
}

// readSignature returns code from a function's name on, if that is all it holds besides
// keywords, parameters and a result.
func readSignature(code string) string {
	open := strings.IndexByte(code, '(')
	if strings.HasPrefix(code, "func (") { // a receiver
		open += 1 + strings.IndexByte(code[open+1:], '(')
	} else if open < 0 || strings.ContainsAny(code[:open], "=<[{!") {
		return ""
	}
	start := open
	for start > 0 && isIdentifierByte(code[start-1]) {
		start--
	}
	list, end, closed := parameters(code, open)
	if open-start < minIdentifier || !closed || len(list) == 0 || strings.ContainsAny(code[open:], `"'`+gap) ||
		strings.ContainsAny(code[open+1:end], "({") || strings.HasPrefix(code[end:], ".") {
		return ""
	}
	return strings.Join(strings.Fields(code[start:]), " ")
}

// findIn returns the offset at which a file's text has the quote, or -1.
func (c Citation) findIn(file, text string) int {
	name, rest, _ := strings.Cut(c.Name, " ")
	switch c.Kind {
	case Value:
		return findValue(text, name, rest)
	case Signature:
		return findSignature(text, c.Name, false)
	case Version:
		return findVersion(file, text, name, rest)
	case Script:
		return findScript(file, text, rest)
	}
	return findSnippet(text, strings.Split(c.Name, " "))
}

// exactWords returns words that any file with the quote in it has, in some case. Numbers have several spellings.
func (c Citation) exactWords() []string {
	switch name, rest, _ := strings.Cut(c.Name, " "); c.Kind {
	case Value, Version:
		return []string{name}
	case Script:
		return []string{rest}
	}
	return filter(tokensOf(c.Name), func(token string) bool { return isWord(token) && !isDigit(token[0]) && token != gap })
}

// subject returns the name that a value or a signature belongs to, and "" for any other quote.
func (c Citation) subject() string {
	if c.Kind != Value && c.Kind != Signature {
		return ""
	}
	return c.Name[:identifierLength(c.Name)]
}

// anchors returns names that any file with the quote in it has in its [nameList].
func (c Citation) anchors() (hashes []nameHash) {
	for _, name := range c.anchorNames() {
		hashes = append(hashes, hashName(name))
	}
	return hashes
}

func (c Citation) anchorNames() (names []string) {
	switch c.Kind {
	case Value, Signature:
		names = append(names, c.subject())
	case Snippet:
		for token := range strings.SplitSeq(c.Name, " ") {
			if isWord(token) && isDistinctive(token, strings.Contains(c.Text, token+"(")) {
				names = append(names, token)
			}
		}
	}
	return names
}
