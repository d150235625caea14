package learn

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"memo/internal/plain"
	"memo/internal/shell"
)

// TrapID names the candidate that a failure belongs to. A linter's rules are one trap, or they
// would crowd out all else, and so are the ways in which one program was called wrongly.
func TrapID(f shell.Failure) string {
	program, _, _ := strings.Cut(f.Prefix, " ")
	switch {
	case f.Cause == shell.Lint:
		return idOf(Trap, "lint "+f.Linter)
	case f.Cause == shell.Usage && !shell.IsShellComplaint(f.Line):
		return idOf(Trap, "usage "+program)
	}
	return idOf(Trap, f.Signature)
}

func traps(all *corpus, known *knowledge) (found []Candidate) {
	type subject struct {
		id     string
		source *source
	}
	groups, sources, firsts := map[subject][]*failure{}, map[string]*source{}, map[*origin]*source{}
	for _, f := range all.failures {
		source, looked := sources[f.Signature]
		if !looked {
			source = known.ofFailure(f)
			if source != nil && source.isLesson { // whose symptoms are all of one age
				firsts[source.origin] = cmp.Or(firsts[source.origin], source)
				source = firsts[source.origin]
			}
			sources[f.Signature] = source
		}
		key := subject{TrapID(f.Failure), source}
		groups[key] = append(groups[key], f)
	}
	for key, group := range groups {
		c := trapOf(key.id, group)
		if key.source != nil {
			since := known.since(key.source)
			if group = slices.DeleteFunc(group, func(f *failure) bool { return !f.time.After(since) }); len(group) == 0 {
				known.leaveOut(c)
				continue
			}
			c = trapOf(key.id+key.source.name+key.source.text, group)
			c.metAgain(key.source, draftTrap(all, group))
		}
		found = append(found, c)
	}
	return found
}

func trapOf(id string, group []*failure) Candidate {
	c := Candidate{ID: id, Kind: Trap}
	var signatures, prefixes []string
	for _, f := range group {
		c.Moments, signatures, prefixes = append(c.Moments, f.Moment), append(signatures, f.Signature), append(prefixes, f.Prefix)
	}
	signatures, times := commonest(signatures)
	prefixes, _ = commonest(prefixes)
	const mostSymptoms = 8
	c.Commands, c.Symptoms, c.Conversations = slices.Clone(first(prefixes, mostShown)), first(signatures, mostSymptoms), conversationsOf(c.Moments)

	// The example is the latest of the commonest failure, and if it can be, one that was got past.
	example := slices.MaxFunc(group, func(a, b *failure) int {
		return cmp.Or(times[a.Signature]-times[b.Signature], int(count(a.passed != "")-count(b.passed != "")), a.time.Compare(b.time))
	})
	if example.reads { // a lesson about cat is not for every cat
		c.Commands = nil
	}
	c.Summary = plain.Cut(example.Prefix+": "+strings.TrimPrefix(strings.TrimRight(example.Line, "━ "), example.Prefix+": "), longestSummary)
	if len(signatures) > 1 {
		counted := make([]string, len(signatures))
		for i, signature := range signatures {
			counted[i] = fmt.Sprintf("%s ×%d", signature, times[signature])
		}
		c.Details = append(c.Details, plain.Cut("among them: "+plain.List(counted, mostSymptoms), longestSummary))
	}
	c.Details = append(c.Details, example.story()...)

	// In two projects' conversations, four failures in five with the wording of a setup, a usage or
	// a linter were avoidable, and one in ten with that of ordinary work.
	c.Score = 2 + math.Log2(float64(c.Conversations)) + math.Log2(float64(len(group)))/4 + count(example.passed != "")/2
	switch {
	case example.Cause >= shell.Lint:
		c.Score += 2
	case example.Cause == shell.Code || example.reads:
		c.Score -= 2
	}
	c.recurs = c.Conversations > 1 && c.Score >= promising && example.Cause != shell.Code
	mended := example.passed != "" && !example.reads && (len(example.edited) == 0 || len(group) >= stubborn)
	c.weak = c.Score < promising && (example.Cause == shell.Code || example.reads) && !mended
	return c
}

// stubborn is how often an ordinary failure has to be met for the edit that ended it to be worth a look.
const stubborn = 3

// story tells what failed, and what got past it.
func (f *failure) story() []string {
	lines := []string{"failed: " + plain.Line(f.command)}
	if f.passed == "" {
		return lines
	}
	if len(f.edited) > 0 {
		lines = append(lines, "then edited: "+strings.Join(f.edited, ", "))
	}
	if f.between != "" && (f.Cause == shell.Setup || len(f.edited) == 0 && Work(shell.Calls(f.passed)) == Work(shell.Calls(f.command))) {
		lines = append(lines, "then ran: "+plain.Line(f.between))
	}
	return append(lines, "passed: "+plain.Line(f.passed))
}

// Work returns the words of the calls that do a line's work, which are the same however its output is filtered.
func Work(calls []shell.Call) string {
	var words []string
	for _, call := range shell.Working(calls) {
		words = append(words, call.Args...)
	}
	return strings.Join(words, " ")
}
