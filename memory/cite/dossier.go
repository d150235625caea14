package cite

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/parallel"
	"memo/memory"
)

// A Dossier is what would confirm or refute a lesson.
type Dossier struct {
	Excerpts []Excerpt // best first
	Touches  []Touch
	// Absent lists the identifiers in the lesson that are nowhere in the code, outside comments and prose.
	Absent []string
}

// A Case is a lesson to gather a dossier on.
type Case struct {
	Lesson *memory.Document
	Budget int // the most characters of code
	// Places are known to bear on it, as where lint found a quote changed.
	Places []Place
}

// A Place is a line of a file, counted from 1.
type Place struct {
	Path string
	Line int
}

// Dossiers finds, for each lesson, the lines of the work tree that bear most on it.
func (c *Checker) Dossiers(ctx context.Context, cases []Case) ([]Dossier, error) {
	bases, request := make([]Basis, len(cases)), Request{}
	var names []string
	for i, k := range cases {
		bases[i] = BasisOf(k.Lesson)
		names = append(names, bases[i].names...)
		request.Sources = append(request.Sources, Source{k.Lesson.Path, bases[i].files})
	}
	code, err := c.codebase(ctx, request)
	if err != nil {
		return nil, err
	}
	footings, undefined := code.footings(bases)
	origins, gone := code.lessonOrigins(bases), code.judgePaths()
	c.renames.save()
	users := code.users(names)

	dossiers, opened := make([]Dossier, len(cases)), make([][]*lead, len(cases))
	for i, k := range cases {
		b, d := &bases[i], &dossiers[i]
		leads := leads{codebase: code, weights: map[git.TrackedFile]float64{}}
		restsOn := leads.addGrounds(b, footings[i], filter(gone, func(v CheckedCitation) bool { return v.Source == b.Path }))
		for _, name := range b.names {
			files := users[hashName(name)]
			if leads.addShared(files, userLead); len(files) == 0 && slices.Contains(undefined[i], name) {
				d.Absent = append(d.Absent, name)
			}
		}
		if origins[i].committed {
			var files []string
			for _, change := range code.past.Changes(origins[i].at) {
				files = append(files, change.Path)
			}
			leads.addShared(filter(files, isCode), commitLead)
		}
		places := slices.Clone(k.Places)
		for _, f := range filter(footings[i], func(f footing) bool { return f.lines.end > 0 }) {
			places = append(places, Place{f.Path, f.lines.start + 1})
		}
		for _, place := range places {
			leads.add(place.Path, 1)
		}
		d.Touches = code.touches(restsOn, origins[i])
		opened[i] = leads.open(places, origins[i])
	}
	parallel.Each(len(cases), func(i int) { dossiers[i].Excerpts = excerpts(cases[i], &bases[i], opened[i]) })
	return dossiers, code.err
}

// How likely a file is to bear on a lesson that does not cite it.
const (
	definerLead  = 0.7 // it defines one of its names
	namesakeLead = 0.7 // it has the base name of a path that is gone, or that is too vague
	userLead     = 0.6 // it has one of its names
	commitLead   = 0.6 // it changed in the commit that saved it
	folderLead   = 0.5 // it is in a cited folder, or matches the paths key
)

// leads are the files that may bear on a lesson, each with how likely that is.
type leads struct {
	*codebase
	weights map[git.TrackedFile]float64
}

// add counts each sign for a file as one more chance.
func (l leads) add(name string, weight float64) {
	if file, found := l.file(name); found {
		l.weights[file] = 1 - (1-l.weights[file])*(1-weight)
	}
}

// addShared adds files that have one sign between them, unless they are too many to tell anything.
func (l leads) addShared(files []string, weight float64) {
	const most, halvedAt = 30, 8
	if len(files) <= most {
		for _, file := range files {
			l.add(file, weight/(1+float64(len(files))/halvedAt))
		}
	}
}

// addGrounds adds the files that a lesson rests on, and those that have taken the place of any
// that are gone. It returns the paths of all these.
func (l leads) addGrounds(b *Basis, footings []footing, gone []CheckedCitation) (paths []string) {
	for _, f := range footings {
		switch {
		case f.file.Path == "":
			l.addShared(l.under(f.Path), folderLead)
		case f.cited:
			l.add(f.Path, 1)
		default:
			l.add(f.Path, definerLead)
		}
		paths = append(paths, f.Path)
	}
	for _, v := range gone {
		l.add(v.MovedTo, 1)
		l.addShared(l.under(v.MovedTo), folderLead)
		paths = append(append(paths, v.Places...), v.MovedTo)
	}
	for _, cited := range b.files {
		if cited.Form == Glob {
			l.addShared(pathsOf(filter(l.files, func(f git.TrackedFile) bool { return cited.Names(f.Path) })), folderLead)
		} else if l.resolve(b.Path, cited) == nil { // a namesake, or one of many
			var namesakes []string
			for _, i := range l.byBase[path.Base(cited.Name)] {
				namesakes = append(namesakes, l.files[i].Path)
			}
			l.addShared(namesakes, namesakeLead)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (c *codebase) under(folder string) []string {
	return pathsOf(filter(c.files, func(f git.TrackedFile) bool { return strings.HasPrefix(f.Path, folder+"/") && isCode(f.Path) }))
}

func pathsOf(files []git.TrackedFile) (paths []string) {
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths
}

// mostLeads bounds the files that are read for one lesson.
const mostLeads = 60

// open reads the likeliest files, and each as it was before the lesson was saved.
func (l leads) open(places []Place, since origin) []*lead {
	var opened []*lead
	for file, weight := range l.weights {
		opened = append(opened, &lead{file: file, weight: weight})
	}
	slices.SortFunc(opened, func(a, b *lead) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), strings.Compare(a.file.Path, b.file.Path))
	})
	opened = opened[:min(len(opened), mostLeads)]
	var versions []git.TrackedFile
	for _, lead := range opened {
		before, _ := l.versionsAround(lead.file, since)
		versions = append(versions, lead.file, before)
	}
	l.load(versions)
	for i, lead := range opened {
		lead.source = l.sources[versions[2*i]]
		lead.isNew = lead.source.newSince(l.sources[versions[2*i+1]])
		for _, place := range places {
			if place.Path == lead.file.Path {
				lead.pointed = append(lead.pointed, lineRange{place.Line - 1, place.Line})
			}
		}
	}
	return opened
}
