package cite

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"memo/internal/git"
)

// allFootings is [codebase.footings] with a footing more for each quote that those leave out, so
// that no lesson stays confirmed while lint reports a script, a version or a snippet of it as changed.
func (c *codebase) allFootings(bases []Basis) (footings [][]footing, undefined [][]string) {
	footings, undefined = c.footings(bases)
	open := make([][]*quote, len(bases))
	var names []string
	for i, b := range bases {
		for _, q := range b.exact {
			if !slices.ContainsFunc(footings[i], func(f footing) bool { return f.covers(q) }) {
				open[i], names = append(open[i], newQuote(b.Path, q, nil)), append(names, q.anchorNames()...)
			}
		}
	}
	users, sought := c.users(names), map[git.TrackedFile][]*quote{}
	manifests := sync.OnceValue(func() []string { return filter(pathsOf(c.files), isManifestOrScripts) })
	for _, q := range slices.Concat(open...) {
		var paths []string
		if q.Kind == Script || q.Kind == Version {
			paths = filter(manifests(), q.belongsIn)
		} else if q.anchors != nil {
			paths = users[q.anchors[0]]
		}
		for _, place := range paths {
			if !slices.ContainsFunc(q.anchors, func(name nameHash) bool {
				_, uses := slices.BinarySearch(users[name], place)
				return !uses
			}) {
				file, _ := c.file(place)
				sought[file] = append(sought[file], q)
			}
		}
	}
	c.findQuotes(slices.SortedFunc(maps.Keys(sought), byPath), sought, func(q *quote) bool { return q.holder.Path == "" }, (*quote).wasIn)
	c.checker.unquoted.save()
	for i := range bases {
		for _, q := range open[i] {
			if q.holder.Path != "" { // the digest is of its being anywhere, so it may move
				ground := Ground{q.holder.Path, []string{strings.Join(strings.Fields(strings.ReplaceAll(q.Text, "`", "")), " ")}}
				footings[i] = append(footings[i], footing{Ground: ground, file: q.holder, quote: true, digest: digest(groundLength, "quote", q.Name)})
			}
		}
	}
	return footings, undefined
}

// covers reports whether a change to what a quote says would change the footing.
func (f footing) covers(q Citation) bool {
	subject, bare := q.subject(), bareLine(q.Text)
	for name, part := range f.parts {
		if name == subject || q.Kind == Snippet && strings.Contains(part, bare) {
			return true
		}
	}
	return false
}

func isManifestOrScripts(file string) bool { return isManifest(file) || runnerOf(file) != "" }

// belongsIn reports whether a file is of the kind that defines a script or gives a version.
func (c Citation) belongsIn(file string) bool {
	runner, _, _ := strings.Cut(c.Name, " ")
	return c.Kind == Version && isManifest(file) || c.Kind == Script && runnerOf(file) == runner
}
