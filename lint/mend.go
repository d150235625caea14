package lint

import (
	"slices"

	"memo/lint/analysis"
	"memo/memory"
)

// Mend returns a document with the edits of its findings made, and which
// findings those were. It passes over a finding that was made on another text,
// or whose edits overlap those of one before it.
func Mend(doc *memory.Document, findings []Finding) (*memory.Document, []Finding) {
	var edits []memory.Edit
	var mended []Finding
	unfit := func(e memory.Edit) bool {
		overlaps := func(made memory.Edit) bool { return max(e.Start, made.Start) < min(e.End, made.End) }
		return e.Start < 0 || e.Start > e.End || e.End > len(doc.Text) || slices.ContainsFunc(edits, overlaps)
	}
	current := analysis.Digest(doc)
	for _, f := range findings {
		if f.Path != doc.Path || f.Digest != current || len(f.Edits) == 0 || slices.ContainsFunc(f.Edits, unfit) {
			continue
		}
		edits, mended = append(edits, f.Edits...), append(mended, f)
	}
	return doc.With(edits...), mended
}

// Among splits findings into those that are the same fault as one of the others,
// which may come from another state of the files, and the rest.
func Among(findings, others []Finding) (same, rest []Finding) {
	keys := make(map[findingKey]bool, len(others))
	for i := range others {
		keys[keyOf(&others[i])] = true
	}
	for _, f := range findings {
		if keys[keyOf(&f)] {
			same = append(same, f)
		} else {
			rest = append(rest, f)
		}
	}
	return same, rest
}
