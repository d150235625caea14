package lint

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"memo/lint/analysis"
	"memo/lint/rules"
	"memo/memory"
	"memo/memory/cite"
)

const silencerKey = "lint-ignore"

// A silencer turns one rule off for some lines.
type silencer struct {
	rule        string // "" for every rule
	memory.Span        // where it is written
	firstLine   int
	lastLine    int
}

// findSilencers reads the three forms:
//
//	lint-ignore: [rule, rule]                   in the frontmatter, for the file
//	<!-- lint-ignore-file rule -->              anywhere, for the file
//	<!-- lint-ignore rule, rule (reason) -->    for its line, or if alone there, the next
func findSilencers(doc *memory.Document) []silencer {
	var found []silencer
	if field := doc.Field(silencerKey); field.Key != "" {
		for name := range strings.FieldsSeq(strings.Join(field.CommaList(), " ")) {
			found = append(found, newSilencer(doc.Text, field.Span, name, 0, math.MaxInt32))
		}
	}
	if !strings.Contains(doc.Body(), silencerKey) {
		return found
	}
	for _, html := range doc.Outline().HTML {
		for at := html.Start; len(found) < analysis.MostPerFile; {
			_, rest, opened := strings.Cut(doc.Text[at:html.End], "<!--")
			content, _, closed := strings.Cut(rest, "-->")
			if !opened || !closed {
				break
			}
			comment := memory.Span{Start: html.End - len(rest) - len("<!--")}
			comment.End = comment.Start + len("<!--"+content+"-->")
			found, at = append(found, readComment(doc, comment, content)...), comment.End
		}
	}
	return found
}

func readComment(doc *memory.Document, comment memory.Span, content string) []silencer {
	if reason := strings.IndexAny(content, "(—"); reason >= 0 {
		content = content[:reason]
	}
	content, _, _ = strings.Cut(content, " -")
	words := strings.FieldsFunc(content, func(c rune) bool { return strings.ContainsRune(" \t\r\n,:[]", c) })
	if len(words) == 0 {
		return nil
	}
	first, last := 0, math.MaxInt32
	switch strings.ToLower(words[0]) {
	case silencerKey + "-file":
	case silencerKey:
		first, _ = doc.Position(comment.Start)
		last, _ = doc.Position(comment.End)
		if lines := doc.WholeLines(comment); strings.TrimSpace(lines.In(doc.Text)) == comment.In(doc.Text) {
			rest := doc.Text[lines.End:]
			last, _ = doc.Position(len(doc.Text) - len(strings.TrimLeft(rest, " \t\r\n")))
		}
	default:
		return nil
	}
	if len(words) == 1 {
		return []silencer{{Span: comment, firstLine: first, lastLine: last}}
	}
	var found []silencer
	for _, name := range words[1:] {
		found = append(found, newSilencer(doc.Text, comment, name, first, last))
	}
	return found
}

func newSilencer(text string, within memory.Span, name string, firstLine, lastLine int) silencer {
	if at := strings.LastIndex(within.In(text), name); at >= 0 {
		within = memory.Span{Start: within.Start + at, End: within.Start + at + len(name)}
	}
	rule := cmp.Or(ruleName(name), name) // a name of punctuation must not come to mean every rule
	return silencer{rule: rule, Span: within, firstLine: firstLine, lastLine: lastLine}
}

// silence drops the findings that are silenced, and returns the silencers that dropped none.
func silence(findings []Finding, silencers []silencer) (kept []Finding, idle []silencer) {
	used := make([]bool, len(silencers))
	kept = slices.DeleteFunc(findings, func(f Finding) (silenced bool) {
		for i, s := range silencers {
			if (s.rule == "" || s.rule == f.Rule) && s.firstLine <= f.Line && f.Line <= s.lastLine {
				used[i], silenced = true, true
			}
		}
		return silenced
	})
	for i, s := range silencers {
		if !used[i] {
			idle = append(idle, s)
		}
	}
	return kept, idle
}

func (l *linter) unusedSilencers(idle []silencer, unchecked []Unchecked) []Finding {
	if l.severities[rules.UnusedSilencer.Name] == 0 {
		return nil
	}
	var findings []Finding
	for _, s := range idle {
		f := Finding{Rule: rules.UnusedSilencer.Name, Start: s.Start, End: s.End, Target: s.rule, Help: "remove it"}
		skipped := slices.ContainsFunc(unchecked, func(u Unchecked) bool { return s.rule == "" || u.Rule == s.rule })
		switch _, unknown := find(l.all, s.rule); {
		case unknown != nil && isForeign(s.rule):
			continue
		case s.rule != "" && unknown != nil:
			f.Message, f.Help = unknown.Error(), "correct the name, or remove it"
		case skipped, s.rule == rules.StaleDate.Name, s.rule == rules.UnusedSilencer.Name:
			continue
		case s.rule == "" && len(l.Rules) == 0:
			f.Message = "there is no finding here to silence"
		case l.severities[s.rule] != 0:
			f.Message = fmt.Sprintf("there is no %s finding here to silence", s.rule)
		default:
			continue
		}
		findings = append(findings, f)
	}
	return findings
}

// Citations returns what a document cites, less what it has told lint to pass over.
func Citations(doc *memory.Document) []cite.Citation {
	silencers := findSilencers(doc)
	return slices.DeleteFunc(cite.Extract(doc), func(c cite.Citation) bool {
		if len(silencers) == 0 {
			return false
		}
		f := Finding{Rule: rules.DeadPath.Name}
		if f.Line, _ = doc.Position(c.Start); c.Kind == cite.Symbol {
			f.Rule = rules.DeadSymbol.Name
		}
		kept, _ := silence([]Finding{f}, silencers)
		return len(kept) == 0
	})
}
