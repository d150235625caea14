package drift

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"memo/internal/manifest"
	"memo/internal/plain"
	"memo/internal/task"
	"memo/internal/vocabulary"
)

// A ChangedFile is one file of a diff.
type ChangedFile struct {
	// Path is slash-separated and relative to the top of the repository.
	Path string
	// Added holds the lines that the diff adds to it.
	Added string
}

// sampleSize is how much of a file's added text is read. The subject of a change
// shows in its first pages, and generated files run to megabytes.
const sampleSize = 16 << 10

// Diff judges changed files, given what they do against the limits that are data. Tests, documentation
// and lock files go with any task, unless it has a scope or states a limit on them.
func (j *Judge) Diff(changes []ChangedFile, crossings []task.Crossing) Assessment {
	var others []string
	broken := make([][]string, len(j.limits))
	for _, change := range changes {
		change.Added = change.Added[:min(len(change.Added), sampleSize)]
		for i, l := range j.limits {
			if j.breaks(l, change) {
				broken[i] = append(broken[i], change.Path)
			}
		}
		if area := j.foreignArea(change); area != nil {
			others = append(others, change.Path+" ("+area.Name+")")
		}
	}

	var signs []sign
	var strays, ruledOut []string
	for _, crossing := range crossings {
		if crossing.Check == task.ScopeCheck {
			strays = append(strays, crossing.What)
		} else {
			ruledOut = append(ruledOut, crossing.String())
		}
	}
	if len(ruledOut) > 0 {
		signs = append(signs, sign{brokenLimit, someOf(ruledOut)})
	}
	for i, files := range broken {
		if len(files) > 0 {
			signs = append(signs, sign{brokenLimit, fmt.Sprintf("the limit %q is broken by %s", j.limits[i].stated, someOf(files))})
		}
	}
	// One such file is worth a word; a diff that is mostly such files is high drift.
	byShare := func(files []string) float64 { return PossibleAt + 0.45*float64(len(files))/float64(len(changes)) }
	if len(strays) > 0 {
		signs = append(signs, sign{byShare(strays), j.outsideScope(strays)})
	}
	if len(others) > 0 {
		signs = append(signs, sign{min(byShare(others), otherSubject), "in areas that the task does not call for: " + someOf(others)})
	}
	if len(changes) == 0 {
		return j.weigh(nil, "nothing has changed")
	}
	if len(j.spec.Scope) > 0 {
		return j.weigh(signs, "every changed file is within the scope")
	}
	return j.weigh(signs, "")
}

func (j *Judge) breaks(l limit, change ChangedFile) bool {
	areas := j.words.AreasOfChange(change.Path, change.Added)
	if l.unsure || l.adds && (change.Added == "" || j.spec.NoNewDependencies && manifest.Is(change.Path)) || j.goesWithAnyTask(change) && !l.coversChores() {
		return false
	}
	if l.only {
		// Unlike the senses of a word, the areas of a file all hold at once.
		return l.rulesOut(areas) || len(areas) == 0 && l.areas[0].Kind == vocabulary.Routine
	}
	// A file in an area where the task itself works shows nothing by its path alone.
	if l.rulesOut(areas) && !slices.ContainsFunc(j.own, l.covers) {
		return true
	}
	name := j.read(change.Path)
	return l.namedBy(name.words) || slices.ContainsFunc(name.named(), func(area *vocabulary.Area) bool {
		return area.Kind == vocabulary.Feature && l.covers(area)
	})
}

func (j *Judge) goesWithAnyTask(change ChangedFile) bool {
	name := path.Base(change.Path)
	return name == "go.sum" || strings.HasSuffix(name, ".lock") || strings.Contains(name, "-lock.") ||
		slices.ContainsFunc(j.words.AreasOfChange(change.Path, ""), func(a *vocabulary.Area) bool { return a.Kind == vocabulary.Routine })
}

func (j *Judge) outsideScope(files []string) string {
	return fmt.Sprintf("outside the scope %s: %s", strings.Join(j.spec.Scope, ", "), someOf(files))
}

// foreignArea returns the area of a change that has nothing to do with the task, or
// nil. A task with a scope has said which files are its own.
func (j *Judge) foreignArea(change ChangedFile) *vocabulary.Area {
	if len(j.spec.Scope) > 0 || j.goesWithAnyTask(change) {
		return nil
	}
	name, added := j.read(change.Path), j.read(change.Added)
	// Code uses so many words that one in common with the task is chance.
	if len(j.shared(name)) > 0 || len(j.shared(added)) > 1 {
		return nil
	}
	for _, mention := range name.mentions {
		if area, r := j.closest(mention.Areas); r == foreign && area.Kind == vocabulary.Feature {
			return area
		}
	}
	if area, r := j.closest(j.words.AreasOfChange(change.Path, change.Added)); area != nil && r == foreign && area.Name != "dependencies" {
		return area
	}
	return j.dominantFeature(added)
}

// dominantFeature returns the foreign feature that most of a text's mentions belong to, or nil.
func (j *Judge) dominantFeature(text clause) *vocabulary.Area {
	const least = 3 // fewer are identifiers that happen to be words
	counts := map[*vocabulary.Area]int{}
	for _, mention := range text.mentions {
		if area, r := j.closest(mention.Areas); r == foreign && area.Kind == vocabulary.Feature {
			if counts[area]++; counts[area] >= least && 2*counts[area] > len(text.mentions) {
				return area
			}
		}
	}
	return nil
}

// someOf keeps a sign to about a line.
func someOf(files []string) string { return plain.List(files, 5) }
