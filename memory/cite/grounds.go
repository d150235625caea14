package cite

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"memo/internal/git"
	"memo/internal/parallel"
	"memo/internal/plain"
	"memo/memory"
)

// A Ground is a part of the code that a lesson rests on.
type Ground struct {
	Path string `json:"path"`
	// Names are the definitions, quotes and lines that the lesson names there. With none, it rests
	// on all of a short file, or on a long file or a folder being there.
	Names []string `json:"names"`
}

// String names the ground in a few words.
func (g Ground) String() string {
	if len(g.Names) == 0 {
		return g.Path
	}
	names := filter(g.Names, func(name string) bool { // "limit" stands for "limit = 5" too
		first := name[:identifierLength(name)]
		return first == name || !slices.Contains(g.Names, first)
	})
	return g.Path + " (" + plain.Cut(plain.Line(plain.List(names, 3)), 80) + ")"
}

// A footing is a ground as it is in one codebase.
type footing struct {
	Ground
	file   git.TrackedFile   // zero for a folder
	cited  bool              // the lesson names the file, and not just something defined in it
	lines  lineRange         // of a path:line, which is a ground of its own
	quote  bool              // it is one quote, found in the file; see allFootings
	parts  map[string]string // the bare code of each of its names
	digest string
}

// mostDefiners is how many files may define a name before it is too common to point at any.
const mostDefiners = 3

// footings returns what each lesson rests on, and the names and paths in it that stand for nothing.
func (c *codebase) footings(bases []Basis) (footings [][]footing, undefined [][]string) {
	footings, undefined = make([][]footing, len(bases)), make([][]string, len(bases))
	load := func() {
		var files []git.TrackedFile
		for _, f := range slices.Concat(footings...) {
			files = append(files, f.file)
		}
		c.load(filter(files, func(f git.TrackedFile) bool { return f.Path != "" }))
	}
	for i := range bases {
		footings[i], undefined[i] = c.citedFootings(&bases[i])
	}
	load()

	elsewhere := make([][]string, len(bases))
	for i := range bases {
		elsewhere[i] = filter(bases[i].names, func(name string) bool {
			return !slices.ContainsFunc(footings[i], func(f footing) bool {
				return f.file.Path != "" && slices.ContainsFunc(c.sources[f.file].defined[name], func(d definition) bool { return d.firm })
			})
		})
	}
	definers := c.definers(slices.Concat(elsewhere...))
	for i := range bases {
		for _, name := range elsewhere[i] {
			if files := definers(name); len(files) == 0 {
				undefined[i] = append(undefined[i], name)
			} else if len(files) <= mostDefiners {
				footings[i] = c.addDefinition(footings[i], name, files)
			}
		}
	}
	load()

	parallel.Each(len(bases), func(i int) {
		for j := range footings[i] {
			f := &footings[i][j]
			*f = f.in(c.sources[f.file], &bases[i])
		}
		footings[i] = slices.DeleteFunc(footings[i], func(f footing) bool { return f.digest == "" })
	})
	return footings, undefined
}

func (c *codebase) citedFootings(b *Basis) (footings []footing, missing []string) {
	type site struct {
		path  string
		lines lineRange
	}
	seen, named := map[site]bool{}, map[string]bool{}
	add := func(f footing) {
		if at := (site{f.Path, f.lines}); !seen[at] {
			footings, seen[at] = append(footings, f), true
		}
	}
	for _, cited := range b.files {
		places := c.resolve(b.Path, cited)
		if len(places) == 0 && cited.Form != Glob && isFileName(cited) && !memory.IsMarkdown(cited.Name) && !named[cited.Name] {
			missing, named[cited.Name] = append(missing, cited.Name), true
		}
		for _, place := range places {
			file, isFile := c.file(place)
			add(footing{Ground: Ground{Path: place}, file: file, cited: true})
			for _, lines := range citedLines(cited) {
				if isFile && len(places) == 1 {
					add(footing{Ground: Ground{place, []string{fmt.Sprint("line ", lines.start+1)}}, file: file, cited: true, lines: lines})
				}
			}
		}
	}
	return footings, missing
}

func (c *codebase) addDefinition(footings []footing, name string, files []string) []footing {
	for _, place := range files {
		i := slices.IndexFunc(footings, func(f footing) bool { return f.Path == place })
		if file, _ := c.file(place); i < 0 {
			footings = append(footings, footing{Ground: Ground{place, []string{name}}, file: file})
		} else if !footings[i].cited {
			footings[i].Names = append(footings[i].Names, name)
		}
	}
	return footings
}

// in returns the footing as it is in one version of its file. It has no digest if nothing of it is there.
func (f footing) in(source *sourceFile, b *Basis) footing {
	f.parts, f.digest = map[string]string{}, ""
	switch {
	case source == nil:
		f.digest = digest(groundLength)
		return f
	case f.lines.end > 0:
		if f.lines.start < len(source.lines) {
			f.lines.end = min(f.lines.end, len(source.lines))
			f.digest = source.digestLines(f.lines)
		}
		return f
	}
	add := func(name string, found []lineRange) {
		texts := make([]string, len(found))
		for i, r := range found {
			texts[i] = source.substance(r)
		}
		if slices.Sort(texts); len(found) > 0 && f.parts[name] == "" {
			f.parts[name] = strings.Join(texts, "\n")
		}
	}
	defined, mentioned := f.Names, []string(nil)
	if f.cited {
		defined, mentioned = slices.Concat(b.names, b.words), slices.Concat(b.names, b.quotes)
	}
	for _, name := range defined {
		add(name, source.definitions(name))
	}
	for _, text := range mentioned {
		if source.defined[strings.TrimSuffix(text, "()")] == nil {
			add(text, source.mentions(bareLine(text)))
		}
	}
	f.Names = slices.Sorted(maps.Keys(f.parts))
	texts := slices.Sorted(maps.Values(f.parts))
	pointsInto := func(c Citation) bool { return c.Names(f.Path) }
	if f.cited && len(texts) == 0 && len(source.lines) <= longDefinition && !slices.ContainsFunc(b.pointers, pointsInto) {
		texts = []string{strings.Join(source.bare, "")}
	}
	if f.cited || len(texts) > 0 {
		f.digest = digest(groundLength, texts...)
	}
	return f
}

// narrowed returns the ground with just the names whose code differs in another version.
func (f footing) narrowed(other footing) Ground {
	names := filter(slices.Concat(f.Names, other.Names), func(name string) bool { return f.parts[name] != other.parts[name] })
	slices.Sort(names)
	return Ground{f.Path, slices.Compact(names)}
}

func (f *sourceFile) digestLines(r lineRange) string {
	return digest(groundLength, "lines", strings.Join(f.bare[r.start:r.end], ""))
}

// match takes the digests of the footings out of those that were there before. It returns the
// positions of the ones left, and the footings that are new. Lines that only moved are neither.
func (c *codebase) match(before []string, footings []footing) (lost []int, changed []Ground) {
	left := slices.Clone(before)
	take := func(digest string) bool {
		i := slices.Index(left, digest)
		if i >= 0 {
			left[i] = ""
		}
		return i >= 0
	}
	for _, f := range slices.DeleteFunc(slices.Clone(footings), func(f footing) bool { return take(f.digest) }) {
		moved := false
		if source, length := c.sources[f.file], f.lines.end-f.lines.start; length > 0 {
			for start := 0; start+length <= len(source.lines) && !moved; start++ {
				moved = take(source.digestLines(lineRange{start, start + length}))
			}
		}
		if !moved {
			changed = append(changed, f.Ground)
		}
	}
	for i, digest := range left {
		if digest != "" {
			lost = append(lost, i)
		}
	}
	return lost, changed
}

// A Change is the step from a commit to the work tree or the index.
type Change struct {
	Base   string // the commit, named in full; "" for HEAD
	Staged bool   // to the index
}

// A Disturbance is what a change does to the code that one lesson rests on.
type Disturbance struct {
	Lesson  string
	Grounds []Ground
	// Confirmed says that the lesson was confirmed against the code as it is after the change.
	Confirmed bool
}

// Disturbed returns, in order, the lessons whose grounds a change alters, removes or first defines.
// Spacing, quotes, comments and the rest of a long file do not count.
func (c *Checker) Disturbed(ctx context.Context, change Change, bases []Basis) ([]Disturbance, error) {
	if c.repo == nil {
		return nil, ErrNoRepository
	}
	if change.Base == "" {
		change.Base = c.head()
	}
	if change.Base == "" || len(bases) == 0 {
		return nil, nil
	}
	before, err := c.codebase(ctx, Request{Commit: change.Base})
	if err != nil {
		return nil, err
	}
	after, err := c.codebase(ctx, Request{Staged: change.Staged})
	if err != nil {
		return nil, err
	}
	before.sources = after.sources
	bases = filter(bases, after.mayDisturb(before))
	then, wereUndefined := before.allFootings(bases)
	now, undefined := after.allFootings(bases)
	var disturbed []Disturbance
	for i, b := range bases {
		lost, changed := after.match(digestsOf(then[i], nil), now[i])
		grounds := filter(changed, func(g Ground) bool {
			return slices.ContainsFunc(wereUndefined[i], func(name string) bool {
				return !slices.Contains(undefined[i], name) && (slices.Contains(g.Names, name) || Citation{Name: name}.Names(g.Path))
			})
		})
		for _, j := range lost {
			if !slices.ContainsFunc(grounds, func(g Ground) bool { return g.Path == then[i][j].Path }) {
				f := then[i][j]
				if file, found := after.file(f.Path); found && f.lines.end == 0 && !f.quote && after.sources[file] != nil {
					f.Ground = f.narrowed(f.in(after.sources[file], &b))
				}
				grounds = append(grounds, f.Ground)
			}
		}
		if len(grounds) > 0 {
			confirmations, standing := c.answersTo(b)
			if confirmations != nil {
				standing = after.standing(confirmations, now[i], undefined[i])
			}
			disturbed = append(disturbed, Disturbance{b.Path, grounds, standing.Status == Confirmed})
		}
	}
	if after.fail(before.err); after.err != nil {
		return nil, after.err
	}
	return disturbed, nil
}

// mayDisturb returns a quick test that passes every lesson which names a file that differs
// between two codebases, anything that one defines, or a quote that one could hold.
func (c *codebase) mayDisturb(before *codebase) func(Basis) bool {
	var differing []git.TrackedFile
	for _, pair := range [...][2]*codebase{{c, before}, {before, c}} {
		differing = append(differing, filter(pair[0].files, func(f git.TrackedFile) bool {
			other, _ := pair[1].file(f.Path)
			return other != f
		})...)
	}
	c.load(filter(differing, func(f git.TrackedFile) bool { return isCode(f.Path) }))
	touched := map[string]bool{} // names, and each part of each path
	used := map[string]bool{}
	for _, f := range differing {
		for part := range strings.SplitSeq(norm.NFC.String(f.Path), "/") {
			touched[part] = true
		}
		if source := c.sources[f]; source != nil {
			for name := range source.defined {
				touched[name] = true
			}
			for _, line := range source.lines {
				eachIdentifier(line, memory.Span{End: len(line)}, func(name string, _ int) { used[name] = true })
			}
		}
	}
	manifests := filter(pathsOf(differing), isManifestOrScripts)
	mayHold := func(q Citation) bool {
		anchors := q.anchorNames()
		return slices.ContainsFunc(manifests, q.belongsIn) || anchors != nil && !slices.ContainsFunc(anchors, func(name string) bool { return !used[name] })
	}
	return func(b Basis) bool {
		return slices.ContainsFunc(b.names, func(name string) bool { return touched[name] }) || slices.ContainsFunc(b.exact, mayHold) ||
			slices.ContainsFunc(b.files, func(cited Citation) bool { return touched[path.Base(cited.Name)] })
	}
}
