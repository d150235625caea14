package vocabulary

import (
	_ "embed"
	"iter"
	"maps"
	"slices"
	"strings"

	"memo/internal/english"
	"memo/internal/pathglob"
)

var (
	//go:embed layers.txt
	layersText string
	//go:embed concerns.txt
	concernsText string
)

// AreaKind is the part that an area plays in a project.
type AreaKind string

// The kinds of area.
const (
	Layer   AreaKind = "layer"   // a part of a system, such as the database
	Feature AreaKind = "feature" // something a product offers, such as payments
	Quality AreaKind = "quality" // a property that work can improve, such as performance
	Routine AreaKind = "routine" // part of any task, such as testing
)

// An Area is a field of engineering work. Areas of one [Vocabulary] compare by pointer.
type Area struct {
	Name string
	Kind AreaKind
	// Needs lists the areas that work in this one ordinarily involves.
	Needs []*Area
	// Parent is the larger area that this one is part of, or nil.
	Parent *Area

	files pathglob.List
	code  []string
}

// Within reports whether a is other or a part of it, as the schema is of the backend.
func (a *Area) Within(other *Area) bool {
	return a == other || a.Parent != nil && a.Parent.Within(other)
}

// A Mention is a word or phrase that belongs to an area.
type Mention struct {
	Words english.Words
	// Areas has several members for a word with several senses, such as "table".
	Areas []*Area
	// Names is the area that the words stand for as a whole, if any: "UI" names the
	// frontend, while "button" only belongs to it.
	Names *Area
}

// Mentions returns the mentions among some words, in order and without overlap.
func (v *Vocabulary) Mentions(all english.Words) []Mention {
	var mentions []Mention
	for run, mention := range v.areas().terms.in(all) {
		mention.Words = run
		mentions = append(mentions, mention)
	}
	return mentions
}

// AreasOfChange returns the areas that a change to a file falls in, going by its
// slash-separated path and by telling statements among the added text.
func (v *Vocabulary) AreasOfChange(path, added string) []*Area {
	added = strings.ToLower(added)
	var areas []*Area
	for _, area := range v.areas().areas {
		if area.files.Match(path) ||
			slices.ContainsFunc(area.code, func(phrase string) bool { return strings.Contains(added, phrase+" ") }) {
			areas = append(areas, area)
		}
	}
	return areas
}

type areaTable struct {
	areas []*Area
	terms phrases[Mention]
}

func parseAreas(extra map[string][]string) *areaTable {
	a := &areaTable{terms: phrases[Mention]{}}
	var area *Area
	for line := range areaLines() {
		line = strings.TrimSpace(line)
		if heading, ok := strings.CutPrefix(line, "["); ok {
			name, kind, _ := strings.Cut(heading, "] ")
			area = a.area(name)
			area.Kind = AreaKind(kind)
			continue
		}
		switch key, list, _ := strings.Cut(line, ": "); key {
		case "names", "terms":
			a.add(area, splitList(list), key)
		case "files":
			for _, glob := range splitList(list) {
				area.files = append(area.files, pathglob.Compile("**/"+glob)...)
			}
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
func (a *areaTable) area(name string) *Area {
	if i := slices.IndexFunc(a.areas, func(area *Area) bool { return area.Name == name }); i >= 0 {
		return a.areas[i]
	}
	area := &Area{Name: name}
	a.areas = append(a.areas, area)
	return area
}

// add files the entries of one list, named by its key in the data files.
func (a *areaTable) add(area *Area, entries []string, key string) {
	for _, entry := range entries {
		for _, spelling := range spellings(entry) {
			mention := a.terms[spelling]
			if !slices.Contains(mention.Areas, area) {
				mention.Areas = append(mention.Areas, area)
			}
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
