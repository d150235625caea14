package cite

import (
	"slices"
	"strconv"
	"strings"
)

// nextToken returns the word, number or sign at or after an offset in code, and where it ends.
// It passes over what formatters change (spacing, quotes and semicolons) and over comments.
// At the end of the code the token is "".
func nextToken(code string, at int) (token string, end int) {
	for ; at < len(code); at++ {
		switch b := code[at]; {
		case b <= ' ', b == '"', b == '\'', b == '`', b == '\\', b == ';':
		case at > 0 && code[at-1] <= ' ' && (strings.HasPrefix(code[at:], "// ") || strings.HasPrefix(code[at:], "# ")):
			at = lineEnd(code, at)
		case isDigit(b):
			for end = at; end < len(code) && (isIdentifierByte(code[end]) || code[end] == '.' && end+1 < len(code) && isDigit(code[end+1])); {
				end++
			}
			return plainNumber(code[at:end]), end
		default:
			end = at + max(1, identifierLength(code[at:]))
			return code[at:end], end
		}
	}
	return "", len(code)
}

// plainNumber gives 30_000 and 30000, or 0xFF and 0xff, one spelling.
func plainNumber(number string) string {
	return strings.ToLower(strings.ReplaceAll(number, "_", ""))
}

// sameToken is also true of 0.5 and 0.50, and of 5 and 5.0f.
func sameToken(a, b string) bool {
	if a == b || a == "" || b == "" || !isDigit(a[0]) || !isDigit(b[0]) {
		return a == b
	}
	x, badX := strconv.ParseFloat(strings.TrimRight(a, "flu"), 64)
	y, badY := strconv.ParseFloat(strings.TrimRight(b, "flu"), 64)
	return badX == nil && badY == nil && x == y
}

func tokensOf(code string) (tokens []string) {
	for token, at := nextToken(code, 0); token != ""; token, at = nextToken(code, at) {
		tokens = append(tokens, token)
	}
	return tokens
}

func isWord(token string) bool { return token != "" && isIdentifierByte(token[0]) }

// isGrouping is true of the signs that formatters add and drop as they wrap lines.
func isGrouping(token string) bool { return isOneOf(token, "(){},") }

func isOneOf(token, signs string) bool {
	return len(token) == 1 && strings.IndexByte(signs, token[0]) >= 0
}

func lineEnd(text string, at int) int {
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(text)
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// findWord returns the offset of the first place outside a comment at which code has
// a word and accept, given the offset after it, is true. Otherwise it returns -1.
func findWord(code, word string, accept func(end int) bool) int {
	for from := 0; word != ""; {
		n := index(code[from:], word)
		if n < 0 {
			break
		}
		start := from + n
		from = start + len(word)
		whole := (start == 0 || !isIdentifierByte(code[start-1])) && (from == len(code) || !isIdentifierByte(code[from]))
		if whole && accept(from) && strings.HasSuffix(withoutComment(code[lineStart(code, start):from]+" "), word+" ") {
			return start
		}
	}
	return -1
}

// gap stands for an ellipsis among the tokens of a quote, which leaves out up to longestGap tokens.
const gap, longestGap = "…", 40

// continuesWith reports whether code, from an offset on, starts with the tokens, grouping aside.
func continuesWith(code string, at int, tokens []string) bool {
	for i := 0; i < len(tokens); {
		if tokens[i] == gap {
			for range longestGap {
				if continuesWith(code, at, tokens[i+1:]) {
					return true
				}
				_, at = nextToken(code, at)
			}
			return false
		}
		var token string
		if token, at = nextToken(code, at); sameToken(token, tokens[i]) {
			i++
		} else if !isGrouping(token) {
			return false
		}
	}
	return true
}

// findSnippet returns where code has the tokens, of which the first is a word, or -1.
func findSnippet(code string, tokens []string) int {
	return findWord(code, tokens[0], func(end int) bool { return continuesWith(code, end, tokens[1:]) })
}

// findValue returns where code gives a name a value, or -1. A type, or a wrapper as
// in "Duration::from_secs(30)", may come between them.
func findValue(code, name, value string) int {
	const mostBetween = 14
	return findWord(code, name, func(at int) bool {
		assigned, stop := false, lineEnd(code, at)
		for n := range mostBetween {
			var token string
			if token, at = nextToken(code, at); at > stop || token == "," && !assigned {
				return false
			}
			if sameToken(token, value) {
				return assigned || n == 0
			}
			if token != "" && isDigit(token[0]) || token == "," {
				return false
			}
			if assigned = assigned || token == "=" || token == ":"; assigned && !isWord(token) && strings.TrimSpace(code[at:stop]) == "" {
				stop = lineEnd(code, min(stop+1, len(code))) // the statement was wrapped
			}
		}
		return false
	})
}

// parameters reads the list in brackets that follows a function's name, and returns the words of
// each item and where the list ends. The receiver is left out, as those who quote it often do.
func parameters(code string, at int) (list [][]string, end int, ok bool) {
	const mostBefore, mostTokens = 12, 400
	var item []string
	depth, opened, previous := 0, false, ""
	for n := 0; n < mostTokens && at < len(code); n++ {
		var token string
		token, at = nextToken(code, at)
		switch {
		case !opened && depth == 0 && token == "(":
			opened = true
		case isOneOf(token, "([{"), token == "<" && isWord(previous+"_") && code[at-2] != ' ':
			depth++
		case depth > 0 && (isOneOf(token, ")]}") || token == ">" && previous != "=" && previous != "-"):
			depth--
		case !opened:
			if depth == 0 && (n > mostBefore || !slices.Contains([]string{"=", ":", "?", "async", "function"}, token)) {
				return nil, at, false
			}
		case depth == 0 && (token == "," || token == ")"):
			if len(item) > 0 && !slices.Contains([]string{"self", "cls"}, item[len(item)-1]) {
				list = append(list, item)
			}
			if item = nil; token == ")" {
				return list, at, true
			}
		case isWord(token), depth == 0 && (token == "?" || token == "="):
			item = append(item, token)
		}
		previous = token
	}
	return nil, at, false
}

// findSignature returns where code declares or calls a function as a quote has it, or -1. The
// quote may leave out types, defaults and optional parameters. With declared, a call does not count.
func findSignature(code, quote string, declared bool) int {
	name, at := nextToken(quote, 0)
	quoted, at, _ := parameters(quote, at)
	result := filter(tokensOf(quote[at:]), isWord)
	return findWord(code, name, func(at int) bool {
		if declared && !declares(code[lineStart(code, at):lineEnd(code, at)], name) {
			return false
		}
		list, end, ok := parameters(code, at)
		for len(list) > len(quoted) && (slices.Contains(list[len(list)-1], "?") || slices.Contains(list[len(list)-1], "=")) {
			list = list[:len(list)-1]
		}
		return ok && slices.EqualFunc(quoted, list, inOrder) &&
			inOrder(result, tokensOf(code[end:lineEnd(code, min(lineEnd(code, end)+1, len(code)))]))
	})
}

func declares(line, name string) bool {
	defined, _ := definedBy(strings.TrimSpace(line), false)
	return defined == name
}

// stillFits reports whether a quoted call is as good a sketch of a file as it was, though its words have
// left it. A call does while any takes as many arguments, and a declaration while it takes the same types.
func stillFits(quote, before, after string) bool {
	name, at := nextToken(quote, 0)
	quoted, _, _ := parameters(quote, at)
	fits := func(list [][]string) bool {
		return len(list) == len(quoted) || slices.Contains(quoted[0], "=") && inOrder(slices.Concat(quoted...), slices.Concat(list...))
	}
	if at := findSignature(before, quote, true); at >= 0 {
		types, _, _ := parameters(before, at+len(name))
		for i := range quoted {
			types[i] = slices.DeleteFunc(types[i], func(word string) bool { return word == quoted[i][0] })
		}
		fits = func(list [][]string) bool {
			return len(slices.Concat(quoted...)) == len(quoted) &&
				slices.EqualFunc(types, list, func(typed, item []string) bool {
					return len(typed) > 0 && len(item) == len(typed)+1 && inOrder(typed, item)
				})
		}
	}
	return findWord(after, name, func(at int) bool {
		list, _, ok := parameters(after, at)
		return ok && fits(list)
	}) >= 0
}

// inOrder reports whether all of some tokens stand among others, in the same order.
func inOrder(some, others []string) bool {
	for _, token := range others {
		if len(some) > 0 && sameToken(token, some[0]) {
			some = some[1:]
		}
	}
	return len(some) == 0
}

// A CodeLine is a line of a file.
type CodeLine struct {
	Path string
	Line int    // from 1; 0 if no line is meant
	Text string // without its indentation
}

func lineAt(file, code string, at int) CodeLine {
	return CodeLine{file, strings.Count(code[:at], "\n") + 1, strings.Clone(strings.TrimSpace(code[lineStart(code, at):lineEnd(code, at)]))}
}

// likeness scores from 0 to 1 how much of their words two lines share, by length.
func likeness(words []string, line string) float64 {
	others, shared, total := filter(tokensOf(line), isWord), 0, 0
	for _, word := range slices.Concat(words, others) {
		if total += len(word); slices.Contains(words, word) && slices.Contains(others, word) {
			shared += len(word)
		}
	}
	return float64(shared) / float64(max(total, 1))
}

// minLikeness keeps a line that merely shares a keyword from being shown as a successor.
const minLikeness = 0.45

// successor returns the line of a file that most resembles one that it had before. It is one
// that has the name, if a name is given, and otherwise one that is new.
func successor(file, before, after, was, name string) CodeLine {
	words, old := filter(tokensOf(was), isWord), distinctLines(before)
	best, bestScore, number := CodeLine{Path: file}, minLikeness, 0
	if name != "" {
		bestScore = 0
	}
	for line := range strings.Lines(after) {
		line, number = strings.TrimSpace(line), number+1
		if name == "" && old[line] && line != was || name != "" && findWord(line, name, func(int) bool { return true }) < 0 || len(line) > longestQuote*4 {
			continue
		}
		if score := likeness(words, line); score > bestScore {
			best, bestScore = CodeLine{file, number, line}, score
		}
	}
	return best
}
