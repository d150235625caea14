package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"memo/internal/plain"
	"memo/internal/shell"
	"memo/lint"
)

// TextOptions shape the report for people.
type TextOptions struct {
	Color bool
	// PerRule is how many warnings and notes of one rule are shown before the
	// rest are only counted; zero shows all. Errors are always shown.
	PerRule int
	// ByMissingPath shows the citations of one missing path as one finding.
	ByMissingPath bool
	// FixCommand is the command that applies the fixes.
	FixCommand string
}

// Text writes each finding with its line and advice, then what was left out or
// not checked, then the totals.
func Text(w io.Writer, r *lint.Report, options TextOptions) error {
	p := printer{Writer: bufio.NewWriterSize(w, 64<<10), TextOptions: options}
	seen := map[string]int{}
	var capped []string
	citations := map[string][]*lint.Finding{} // by the missing path
	for i := range r.Findings {
		if f := &r.Findings[i]; options.ByMissingPath && f.Missing != "" && f.Severity == lint.Error {
			citations[f.Missing] = append(citations[f.Missing], f)
		}
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		if group := citations[f.Missing]; len(group) > 0 && f.Severity == lint.Error {
			if f == group[0] {
				p.finding(p.gathered(group))
			}
			continue
		}
		if f.Severity != lint.Error && options.PerRule > 0 {
			if seen[f.Rule]++; seen[f.Rule] == options.PerRule+1 {
				capped = append(capped, f.Rule)
			}
			if seen[f.Rule] > options.PerRule {
				continue
			}
		}
		p.finding(f)
	}
	for _, rule := range capped {
		fmt.Fprintf(p, "not shown: %d more of %s; see `memo lint --rule %[2]s`\n", seen[rule]-options.PerRule, rule)
	}
	for _, skipped := range r.Unchecked {
		fmt.Fprintf(p, "not checked: %s: %s\n", skipped.Rule, skipped.Reason)
	}
	p.totals(r)
	return p.Flush()
}

// Select Graphic Rendition parameters.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	yellow = "1;33"
	blue   = "1;34"
)

const (
	indent      = "    "
	mostRelated = 3
)

type printer struct {
	*bufio.Writer
	TextOptions
}

func (p printer) print(texts ...string) {
	for _, text := range texts {
		_, _ = p.WriteString(text) // Flush reports it
	}
}

func (p printer) paint(style string, texts ...string) {
	if p.Color {
		p.print("\x1b[", style, "m")
		defer p.print("\x1b[0m")
	}
	p.print(texts...)
}

func (p printer) finding(f *lint.Finding) {
	style := blue
	switch f.Severity {
	case lint.Error:
		style = red
	case lint.Warning:
		style = yellow
	}
	p.paint(bold, plain.Line(f.Path), ":", strconv.Itoa(f.Line), ":", strconv.Itoa(f.Column), ":")
	p.print(" ")
	p.paint(style, f.Severity.String(), ":")
	p.print(" ", f.Message, " ")
	p.paint(faint, "[", f.Rule, "]")
	p.print("\n")
	if line := f.Excerpt; line != (lint.Excerpt{}) {
		p.print(indent, line.Before, line.Fault, line.After, "\n", indent, strings.Repeat(" ", ansi.StringWidth(line.Before)))
		p.paint(style, strings.Repeat("^", max(1, ansi.StringWidth(line.Fault))))
		p.print("\n")
	}
	for _, related := range f.Related[:min(len(f.Related), mostRelated)] {
		p.print(indent, plain.Line(related.Path), ":", strconv.Itoa(related.Line), ": ", related.Note, "\n")
	}
	if len(f.Related) > mostRelated {
		fmt.Fprintf(p, "%sand %d more, which --json lists\n", indent, len(f.Related)-mostRelated)
	}
	if f.Help != "" {
		p.print(indent)
		p.paint(bold, "help:")
		p.print(" ", f.Help, "\n")
	}
	p.print("\n")
}

// gathered makes one finding of the citations of a missing path.
func (p printer) gathered(group []*lint.Finding) *lint.Finding {
	first, fixable := *group[0], group[0].Fixable
	for _, f := range group[1:] {
		if place := (lint.Related{Path: f.Path, Line: f.Line, Note: "cites it too"}); !slices.Contains(first.Related, place) {
			first.Related = append(slices.Clip(first.Related), place)
		}
		fixable = fixable && f.Fixable
	}
	if len(group) > 1 {
		first.Message += fmt.Sprintf("; it is cited %d times", len(group))
	}
	if !fixable {
		first.Help += fmt.Sprintf("; if something took its place, `%s --repoint %s` mends every citation", p.FixCommand, shell.Quote(first.Missing+"=NEW"))
	}
	return &first
}

func (p printer) totals(r *lint.Report) {
	var parts []string
	for _, severity := range []lint.Severity{lint.Error, lint.Warning, lint.Info} {
		if n := r.Count(severity); n > 0 {
			parts = append(parts, plain.Count(n, level(severity, "note")))
		}
	}
	if len(parts) == 0 {
		p.print("No findings in ", plain.Count(r.Files, "file"), ".")
	} else {
		p.print(strings.Join(parts, ", "), "; ", plain.Count(r.Files, "file"), " checked.")
	}
	if n := r.Fixable(); n > 0 {
		fmt.Fprintf(p, " `%s` mends %d.", p.FixCommand, n)
	}
	p.print("\n")
}
