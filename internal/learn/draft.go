package learn

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"memo/internal/english"
	"memo/internal/shell"
	"memo/memory"
)

// A Draft is a rule that memo could enforce, with examples from the transcripts. It has a Deny or a Pattern.
type Draft struct {
	Deny    string   `json:"deny,omitempty"`
	Pattern string   `json:"pattern,omitempty"`
	Match   []string `json:"match"`
	Miss    []string `json:"miss"`
}

// Frontmatter returns the draft as the lines that a lesson needs.
func (d *Draft) Frontmatter() []string {
	rule := "deny: " + memory.QuoteList([]string{d.Deny})
	if d.Pattern != "" {
		rule = "pattern: " + memory.Quote(d.Pattern)
	}
	return []string{rule, "examples: {match: " + memory.QuoteList(d.Match) + ", miss: " + memory.QuoteList(d.Miss) + "}"}
}

// running returns the commands after a time that do what a denial describes.
func (c *corpus) running(denial string, since time.Time) (runs []*command) {
	wanted := shell.Calls(denial)
	if len(wanted) == 0 {
		return nil
	}
	named, stopped := strings.Fields(wanted[0].Prefix()), stopping(wanted)
	for _, run := range c.commands {
		if run.time.After(since) && !slices.ContainsFunc(named, func(word string) bool { return !strings.Contains(run.text, word) }) && stopped(run) {
			runs = append(runs, run)
		}
	}
	return runs
}

// stopping returns a test that parses each command line once. Agents run the same few again and again.
func stopping(denied []shell.Call) func(*command) bool {
	known := map[string]bool{}
	return func(run *command) bool {
		if _, found := known[run.text]; !found {
			known[run.text] = stops(denied, run.text)
		}
		return known[run.text]
	}
}

func stops(denied []shell.Call, line string) bool {
	return shell.Includes(slices.DeleteFunc(shell.Calls(line), shell.Call.Rehearses), denied)
}

// draftDenial takes the shortest real commands for its examples, and for a near miss, one of the
// same program that passed. It returns nil if no command was stopped.
func draftDenial(all *corpus, denial string, stopped []*command) *Draft {
	if len(stopped) == 0 {
		return nil
	}
	wanted := shell.Calls(denial)
	allowed := slices.DeleteFunc(all.running(wanted[0].Prefix(), time.Time{}), stopping(wanted))
	if len(allowed) == 0 {
		allowed = slices.DeleteFunc(all.running(wanted[0].Args[0], time.Time{}), stopping(wanted))
	}
	return &Draft{Deny: denial, Match: examples(stopped, denial), Miss: examples(allowed, wanted[0].Prefix()+" --help")}
}

// examples returns the shortest commands that were kept whole, or else the fallback.
func examples(runs []*command, fallback string) (texts []string) {
	for _, run := range runs {
		if !strings.ContainsAny(run.text, "\n…") {
			texts = append(texts, run.text)
		}
	}
	if texts, _ = commonest(texts); len(texts) == 0 {
		return []string{fallback}
	}
	slices.SortStableFunc(texts, func(a, b string) int { return len(a) - len(b) })
	return first(texts, 2)
}

// draftPattern returns a pattern for the first name that one of the lines has, or nil.
func draftPattern(names []string, text string) *Draft {
	lines := slices.Collect(shell.OutputLines(text))
	for _, name := range names {
		has := func(line string) bool { return strings.Contains(line, name) }
		if at := slices.IndexFunc(lines, has); at >= 0 {
			draft := &Draft{Pattern: regexp.QuoteMeta(name), Match: []string{lines[at]}, Miss: []string{strings.ReplaceAll(lines[at], name, "other")}}
			if others := slices.DeleteFunc(lines, func(line string) bool { return has(line) || len(line) < len(name) }); len(others) > 0 {
				draft.Miss = others[:1]
			}
			return draft
		}
	}
	return nil
}

// draftTrap looks for the least that tells the commands that failed from all that passed: their
// prefix, or that and a flag. For a linter's rule it looks for the name that the message quotes.
func draftTrap(all *corpus, group []*failure) *Draft {
	latest := group[len(group)-1]
	if latest.Cause == shell.Lint {
		_, message, _ := strings.Cut(latest.Line, " ")
		return draftPattern(codeIn(message), latest.quoted)
	}
	for _, call := range shell.Calls(latest.command) {
		if call.Prefix() != latest.Prefix || latest.Cause == shell.Code {
			continue
		}
		denials := []string{latest.Prefix}
		for _, flag := range call.Flags {
			if denial := latest.Prefix + " " + flag; strings.Contains(latest.Line, strings.TrimPrefix(flag, "--")) {
				denials = slices.Insert(denials, 0, denial)
			} else {
				denials = append(denials, denial)
			}
		}
		for _, denial := range denials {
			if runs := all.running(denial, time.Time{}); !slices.ContainsFunc(runs, func(run *command) bool { return run.outcome == shell.Passed }) {
				draft := draftDenial(all, denial, runs)
				if draft != nil && latest.passed != "" {
					draft.Miss = examples([]*command{{text: latest.passed}}, draft.Miss[0])
				}
				return draft
			}
		}
	}
	return nil
}

// draftRule looks for what a rule forbids among the commands that were run since memory had it,
// and then among the lines that were written just before it had to be said again.
func draftRule(all *corpus, since time.Time, source *source, group []statement) *Draft {
	for _, s := range group {
		for _, phrase := range slices.Concat(deniedIn(source.text), deniedIn(s.rule)) {
			for _, denial := range commandsIn(phrase) {
				if draft := draftDenial(all, denial, all.running(denial, since)); draft != nil {
					return draft
				}
			}
			if draft := draftPattern(codeIn(phrase), s.written); draft != nil {
				return draft
			}
		}
	}
	return nil
}

// deniedIn returns the stretches of a sentence that it denies or displaces, with their backticks.
func deniedIn(text string) (phrases []string) {
	read := english.Read(text)
	for i := 0; i < len(read); i++ {
		from := i
		for i < len(read) && read[i].Polarity != english.Affirmed && (i == from || !read[i].StartsClause) {
			i++
		}
		if i > from {
			start := len(strings.TrimRight(text[:read[from].Start], "`-./"))
			end := read[i-1].End
			if strings.Count(text[start:end], "`")%2 == 1 {
				end += strings.IndexByte(text[end:], '`') + 1
			}
			phrases = append(phrases, text[start:end])
		}
	}
	return phrases
}

// commandsIn returns what a phrase could name as a command: its code spans, or else its words from
// the verb to the first that is only grammar.
func commandsIn(phrase string) (commands []string) {
	if pieces := strings.Split(phrase, "`"); len(pieces) > 2 {
		for i := 1; i < len(pieces)-1; i += 2 {
			commands = append(commands, pieces[i])
		}
		return commands
	}
	isGrammar := func(field string) bool { return field[0] != '-' && len(termsOf(field)) == 0 }
	fields := strings.Fields(phrase)
	for len(fields) > 0 && (isGrammar(fields[0]) || slices.Contains([]string{"run", "running", "call"}, strings.ToLower(fields[0]))) {
		fields = fields[1:]
	}
	if end := slices.IndexFunc(fields, isGrammar); end >= 0 {
		fields = fields[:end]
	}
	return []string{strings.Join(fields, " ")}
}

// codeIn returns the names in a text that are written as code.
func codeIn(text string) (names []string) {
	const shortest = 3
	for i, piece := range strings.Split(text, "`") {
		if i%2 == 1 && len(piece) >= shortest {
			names = append(names, strings.TrimSuffix(piece, ")"))
			continue
		}
		for field := range strings.FieldsSeq(piece) {
			if field = strings.Trim(field, `.,:;!?"'()`); len(field) >= shortest && strings.ContainsAny(field, "._") {
				names = append(names, field)
			}
		}
	}
	return names
}

// bannedOutright returns the command in a sentence such as "Never run `git stash`", which has no
// condition that would take understanding.
func bannedOutright(text string) string {
	pieces := strings.Split(strings.TrimRight(text, "*_. "), "`")
	if len(pieces) < 3 || !strings.Contains(pieces[1], " ") {
		return ""
	}
	lead := strings.Fields(strings.ToLower(strings.NewReplacer("*", "", "- ", "", "’", "'").Replace(pieces[0])))
	forbids := slices.Contains([]string{"never run", "never use", "never", "do not run", "do not use", "don't run", "don't use"}, strings.Join(lead, " "))
	if rest := strings.TrimLeft(pieces[2], "* "); forbids && (rest == "" || strings.IndexAny(rest, ";:—") == 0 || strings.HasPrefix(rest, "because") || strings.HasPrefix(rest, ", use")) {
		return pieces[1]
	}
	return ""
}
