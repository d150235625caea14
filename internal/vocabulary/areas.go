package vocabulary

import (
	_ "embed"
	"iter"
	"maps"
	"slices"
	"strings"

	"memo/internal/pathglob"
)

var (
	//go:embed layers.txt
	layersText string
	//go:embed concerns.txt
	concernsText string
)

// Kind is the part that an area plays in a project.
type Kind string

// The kinds of area.
const (
	Layer   Kind = "layer"   // a part of a system, such as the database
	Feature Kind = "feature" // something a product offers, such as payments
	Quality Kind = "quality" // a property that work can improve, such as performance
	Routine Kind = "routine" // part of any task, such as testing
)

// An Area is a field of engineering work. Areas of one [Vocabulary] compare by pointer.
type Area struct {
	Name string
	Kind Kind
	// Needs lists the areas that work in this one ordinarily involves.
	Needs []*Area
	// Parent is the larger area that this one is part of, or nil.
	Parent *Area

	files []string
	code  []string
}

// Within reports whether a is other or a part of it, as the schema is of the backend.
func (a *Area) Within(other *Area) bool {
	return a == other || a.Parent != nil && a.Parent.Within(other)
}

// A Mention is a word or phrase that belongs to an area.
type Mention struct {
	// Start and End are byte offsets in the text.
	Start, End int
	// Areas has several members for a word with several senses, such as "table".
	Areas []*Area
	// Names is the area that the words stand for as a whole, if any: "UI" names the
	// frontend, while "button" only belongs to it.
	Names *Area
	// Hint marks an everyday word, such as "session" or "label", that proves nothing alone.
	Hint bool
}

// Mentions returns the mentions in text, in order and without overlap.
func (v *Vocabulary) Mentions(text string) []Mention {
	var mentions []Mention
	for run := tokens(text); len(run) > 0; {
		mention, n := v.atlas().terms.longest(text, run)
		if n > 0 {
			mention.Start, mention.End = run[0].Start, run[n-1].End
			mentions = append(mentions, mention)
		}
		run = run[max(n, 1):]
	}
	return mentions
}

// AreasOfChange returns the areas that a change to a file falls in, going by its
// slash-separated path and by telling statements among the added text.
func (v *Vocabulary) AreasOfChange(path, added string) []*Area {
	added = strings.ToLower(added)
	var areas []*Area
	for _, area := range v.atlas().areas {
		if slices.ContainsFunc(area.files, func(glob string) bool { return pathglob.Match("**/"+glob, path) }) ||
			slices.ContainsFunc(area.code, func(phrase string) bool { return strings.Contains(added, phrase+" ") }) {
			areas = append(areas, area)
		}
	}
	return areas
}

type atlas struct {
	areas []*Area
	terms phrases[Mention]
}

func parseAreas(extra map[string][]string) *atlas {
	a := &atlas{terms: phrases[Mention]{}}
	var area *Area
	for line := range areaLines() {
		line = strings.TrimSpace(line)
		if heading, ok := strings.CutPrefix(line, "["); ok {
			name, kind, _ := strings.Cut(heading, "] ")
			area = a.area(name)
			area.Kind = Kind(kind)
			continue
		}
		switch key, list, _ := strings.Cut(line, ": "); key {
		case "names", "terms", "hints":
			a.add(area, splitList(list), key)
		case "files":
			area.files = splitList(list)
		case "code":
			area.code = splitList(list)
		case "within":
			area.Parent = a.area(list)
		case "needs":
			for _, name := range splitList(list) {
				area.Needs = append(area.Needs, a.area(name))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(extra)) {
		area := a.area(strings.ToLower(name))
		if area.Kind == "" {
			area.Kind = Feature
			a.add(area, []string{name}, "names")
		}
		a.add(area, extra[name], "terms")
	}
	return a
}

// area returns the area with a name, making it at its first mention.
func (a *atlas) area(name string) *Area {
	if i := slices.IndexFunc(a.areas, func(area *Area) bool { return area.Name == name }); i >= 0 {
		return a.areas[i]
	}
	area := &Area{Name: name}
	a.areas = append(a.areas, area)
	return area
}

// add files the entries of one list, named by its key in the data files.
func (a *atlas) add(area *Area, entries []string, key string) {
	for _, entry := range entries {
		for _, spelling := range spellings(entry) {
			mention := a.terms[spelling]
			if !slices.Contains(mention.Areas, area) {
				mention.Areas = append(mention.Areas, area)
			}
			mention.Hint = key == "hints"
			if key == "names" {
				mention.Names = area
			}
			a.terms[spelling] = mention
		}
	}
}

// areaLines yields the lines of the data files with continued lists joined, whichever
// line endings they were checked out with.
func areaLines() iter.Seq[string] {
	return strings.Lines(strings.NewReplacer(",\r\n ", ",", ",\n ", ",", "\r", "").Replace(layersText + concernsText))
}
