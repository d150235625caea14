package cite

import (
	"slices"
	"strings"
	"sync"

	"memo/internal/git"
	"memo/internal/parallel"
)

// allFootings is [codebase.footings] with a footing more for each quote that those leave out, so
// that no lesson stays confirmed while lint reports a script, a version or a snippet of it as changed.
func (c *codebase) allFootings(bases []Basis) (footings [][]footing, undefined [][]string) {
	footings, undefined = c.footings(bases)
	open := make([][]Citation, len(bases))
	var names []string
	for i, b := range bases {
		open[i] = filter(b.exact, func(q Citation) bool {
			return !slices.ContainsFunc(footings[i], func(f footing) bool { return f.covers(q) })
		})
		for _, q := range open[i] {
			names = append(names, q.anchorNames()...)
		}
	}
	users := c.users(names)
	manifests := sync.OnceValue(func() []string { return filter(pathsOf(c.files), isManifestOrScripts) })
	candidates := func(q Citation) (files []git.TrackedFile) {
		var paths []string
		switch anchors := q.anchorNames(); {
		case q.Kind == Script || q.Kind == Version:
			paths = filter(manifests(), q.belongsIn)
		case anchors != nil:
			paths = filter(users[hashName(anchors[0])], func(file string) bool {
				return !slices.ContainsFunc(anchors, func(name string) bool { return !slices.Contains(users[hashName(name)], file) })
			})
		}
		for _, place := range paths {
			file, _ := c.file(place)
			files = append(files, file)
		}
		return files
	}

	var files []git.TrackedFile
	for i := range bases {
		for _, q := range open[i] {
			files = append(files, candidates(q)...)
		}
	}
	c.load(files)
	parallel.Each(len(bases), func(i int) {
		for _, q := range open[i] {
			for _, file := range candidates(q) {
				if c.sources[file].has(file.Path, q) { // the digest is of its being anywhere, so it may move
					ground := Ground{file.Path, []string{strings.Join(strings.Fields(strings.ReplaceAll(q.Text, "`", "")), " ")}}
					footings[i] = append(footings[i], footing{Ground: ground, file: file, quote: true, digest: digest(groundLength, "quote", q.Name)})
					break
				}
			}
		}
	})
	return footings, undefined
}

// has reports whether the file has a quote. Both sides of a comparison ask, so the answer is kept.
func (f *sourceFile) has(path string, q Citation) bool {
	key := string(rune(q.Kind)) + q.Name
	found, known := f.quoted.Load(key)
	if !known {
		found = q.findIn(path, f.text()) >= 0
		f.quoted.Store(key, found)
	}
	return found == true
}

// covers reports whether a change to what a quote says would change the footing.
func (f footing) covers(q Citation) bool {
	for name, part := range f.parts {
		if name == q.subject() || q.Kind == Snippet && strings.Contains(part, bareLine(q.Text)) {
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
