package role

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"memo/internal/words"
)

// contractLabel opens the line of a definition that declares its contract. Being prose, the line
// fits every host's format, and the agent reads the very words that it is held to.
const contractLabel = "Report contract:"

// A Contract is the form that a role's report must have. The zero value asks for nothing.
type Contract struct {
	Headings [][]string // the report needs all of any one of these lists
	Words    int        // at most; 0 for any number
}

// ContractIn reads the last such line of an agent's definition, as in
//
//	Report contract: `Files:`, `Checks:`; or `Blocked:`; at most 300 words.
func ContractIn(definition string) (c Contract) {
	for line := range strings.Lines(definition) {
		if terms, found := cutLabel(line, contractLabel); found {
			c = readTerms(terms)
		}
	}
	return c
}

func readTerms(terms string) (c Contract) {
	for i, part := range strings.Split(terms, "`") {
		if quoted := i%2 == 1; quoted {
			if len(c.Headings) == 0 {
				c.Headings = [][]string{nil}
			}
			last := &c.Headings[len(c.Headings)-1]
			*last = append(*last, strings.Trim(part, "#*: ")+":")
			continue
		}
		fields := strings.Fields(strings.ReplaceAll(part, ",", ""))
		for j, field := range fields {
			if n, err := strconv.Atoi(field); err == nil && j+1 < len(fields) && strings.HasPrefix(fields[j+1], "word") {
				c.Words = n
			}
		}
		if len(c.Headings) > 0 && slices.Contains(fields, "or") {
			c.Headings = append(c.Headings, nil)
		}
	}
	c.Headings = slices.DeleteFunc(c.Headings, func(list []string) bool { return len(list) == 0 })
	return c
}

// Breaches says how a report falls short of the contract, a sentence each.
func (c Contract) Breaches(report string) (breaches []string) {
	if n := words.Count(report); c.Words > 0 && n > c.Words {
		breaches = append(breaches, fmt.Sprintf("It has %d words, and may have %d.", n, c.Words))
	}
	var nearest []string
	mostFound := -1
	for _, headings := range c.Headings {
		missing := slices.DeleteFunc(slices.Clone(headings), func(heading string) bool {
			return hasHeading(report, heading, len(headings) == 1 && len(c.Headings) > 1)
		})
		if len(missing) == 0 {
			return breaches
		}
		if found := len(headings) - len(missing); found > mostFound {
			nearest, mostFound = missing, found
		}
	}
	if nearest != nil {
		breaches = append(breaches, "It has no line that starts with `"+strings.Join(nearest, "`, `")+"`.")
	}
	return breaches
}

// hasHeading reports whether a line of the report starts with the heading. One that excuses a
// report from all the others must give a reason, which "Blocked: no" does not.
func hasHeading(report, heading string, excuses bool) bool {
	for line := range strings.Lines(report) {
		if rest, found := cutLabel(line, heading); found && (!excuses || words.Count(rest) != 1) {
			return true
		}
	}
	return false
}

// cutLabel returns what follows "Label:" at the start of a line, in any case and any markup.
// Alone on its line, as a Markdown heading is, it needs no colon.
func cutLabel(line, label string) (rest string, found bool) {
	label = strings.TrimSuffix(label, ":")
	line = strings.TrimLeft(line, "#>*_`-+.)0123456789 \t\u00a0")
	if len(line) < len(label) || !strings.EqualFold(line[:len(label)], label) {
		return "", false
	}
	rest = strings.TrimLeft(line[len(label):], "*_` \t\r\n")
	rest, found = strings.CutPrefix(rest, ":")
	return rest, found || rest == ""
}
