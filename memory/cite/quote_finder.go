package cite

import (
	"path"
	"slices"

	"memo/internal/git"
	"memo/internal/git/timeline"
)

// A quote is a citation that is being looked for in the code.
type quote struct {
	CheckedCitation
	hash    nameHash // of its kind and name
	anchors []nameHash
	words   []string // that any file with it has
	cited   []string // the files that its document names

	found  bool             // in the code as it is now
	holder git.TrackedFile  // where it was, if it has been found in the past
	points []timeline.Point // the commits that its author saw
}

func newQuote(source string, c Citation, cited []string) *quote {
	return &quote{
		CheckedCitation: CheckedCitation{Source: source, Citation: c},
		hash:            hashName(string(rune(c.Kind)) + c.Name), anchors: c.anchors(), words: c.exactWords(), cited: cited,
	}
}

func (q *quote) isMissing() bool { return !q.found }

func (q *quote) wasIn(f git.TrackedFile, line CodeLine) { q.holder, q.Was = f, line.Text }

// findQuotes reads the files that could hold a quote which is still wanted, and calls found for each hit, in order.
// Most hold none, which is remembered, so that after a small change little is read again.
func (s *survey) findQuotes(files []git.TrackedFile, quotes map[git.TrackedFile][]*quote, wanted func(*quote) bool, found func(*quote, git.TrackedFile, CodeLine)) {
	unquoted := s.checker.unquoted
	unquoted.Lock()
	defer unquoted.Unlock()
	key := func(f git.TrackedFile) string { return f.Blob + path.Base(f.Path) } // a name says how a manifest is read
	open := func(f git.TrackedFile) []*quote {
		if len(quotes[f]) == 0 {
			return nil
		}
		lacked := unquoted.load()[key(f)]
		return filter(quotes[f], func(q *quote) bool { return wanted(q) && !lacked.has(q.hash) })
	}
	const firstBatch = 64
	// Most quotes are soon found, and then need not be looked for in the other files.
	for size := firstBatch; len(files) > 0 && s.err == nil; size *= 8 {
		var batch []git.TrackedFile
		var sought [][]*quote
		for ; len(files) > 0 && len(batch) < size; files = files[1:] {
			if quotes := open(files[0]); len(quotes) > 0 {
				batch, sought = append(batch, files[0]), append(sought, quotes)
			}
		}
		lines := make([][]CodeLine, len(batch))
		s.readFiles(batch, func(i int, text string) {
			lines[i] = make([]CodeLine, len(sought[i]))
			grams := gramsFor(len(sought[i]), text+toolOf(batch[i].Path)) // such a file has the tool in its name alone
			for j, q := range sought[i] {
				if !grams.mayHave(q.words) {
					continue
				}
				if at := q.findIn(batch[i].Path, text); at >= 0 {
					lines[i][j] = lineAt(batch[i].Path, text, at)
				}
			}
		})
		for i, f := range batch {
			for j, line := range lines[i] {
				if q := sought[i][j]; line.Line > 0 && wanted(q) {
					found(q, f, line)
				} else if line.Line == 0 && f.Blob != git.Unhashed {
					unquoted.of[key(f)], unquoted.saved = slices.Clip(unquoted.of[key(f)]).with(q.hash), 0
				}
			}
		}
	}
}
