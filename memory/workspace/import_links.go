package workspace

import (
	"os"
	"path"
	"path/filepath"

	"memo/memory"
)

// relinked returns a copy with each relative link leading to the copy of what the original's led to, or
// else to that file, if it is in the repository. Any other path would hold only on this machine.
func (r *importRun) relinked(lesson string) (*memory.Document, error) {
	doc, err := r.Files.Read(lesson)
	if err != nil {
		return nil, err
	}
	origin := filepath.Dir(r.source.Abs(r.sources[lesson]))
	return withLinkPaths(doc, func(dest string) string {
		cited := filepath.Join(origin, dest)
		target := r.placed[cited]
		if _, err := os.Lstat(cited); target == "" && err == nil && !r.isPersonalStore() && filepath.IsLocal(r.Store.Rel(cited)) {
			target = r.Store.Rel(cited)
		}
		if target == "" || target == path.Join(path.Dir(lesson), dest) {
			return ""
		}
		return memory.LinkTarget(lesson, target)
	}), nil
}

// withoutLinkPaths returns a text that is the same for an original and its copy.
func withoutLinkPaths(doc *memory.Document) string {
	return withLinkPaths(doc, memory.Stem).Text
}

// withLinkPaths gives each relative link the path that respell returns for it, unless that is "".
func withLinkPaths(doc *memory.Document, respell func(dest string) string) *memory.Document {
	var edits []memory.Edit
	for _, link := range doc.Links() {
		if !link.IsLocal() || link.Wiki || path.IsAbs(link.Dest) {
			continue
		}
		if target := respell(link.Dest); target != "" {
			edits = append(edits, memory.Edit{Start: link.Target.Start, End: link.Target.End, New: target})
		}
	}
	return doc.With(edits...)
}
