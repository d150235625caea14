package search

import (
	"math"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"memo/internal/cache"
	"memo/internal/pathglob"
	"memo/internal/shell"
	"memo/memory"
	"memo/memory/cite"
)

// The kinds of key.
const (
	typeKey    = "\x01"
	citedKey   = "\x02" // of a path as the lesson cites it, whole or in part
	globKey    = "\x03" // of the first segment of a glob; "." if that has a wildcard
	commandKey = "\x04" // of a program's name
	symptomKey = "\x06" // alone: the lesson has symptoms
)

// key returns a short term that no text can hold, since it starts with a control character.
// It is the same however an accent is encoded.
func key(kind, value string) string { return kind + cache.Name(norm.NFC.String(value)) }

// What a lesson's reference to a file or a command counts for, in the units of a rare word's
// score. One that the author declared outranks any likeness of words.
const (
	declaredScore = 20.0
	citedScore    = 2.0
)

// referenceKeys returns the keys by which a lesson is found for a file or a command.
// Those in its head are of the files that its frontmatter names.
func referenceKeys(lesson *memory.Lesson) (head, keys []string) {
	citations := slices.DeleteFunc(cite.Paths(lesson.Document), func(c cite.Citation) bool { return c.Form == cite.Glob })
	for i, key := range citedKeys(citations) {
		if citations[i].Start < lesson.BodyStart {
			head = append(head, key)
		} else {
			keys = append(keys, key)
		}
	}
	for _, glob := range lesson.Paths {
		first, _, _ := strings.Cut(pathglob.Base(pathglob.Anchor(glob)), "/")
		keys = append(keys, key(globKey, first))
	}
	for _, command := range lesson.Commands {
		if calls := shell.Calls(command); len(calls) > 0 {
			keys = append(keys, key(commandKey, calls[0].Args[0]))
		}
	}
	if len(lesson.Symptoms) > 0 {
		keys = append(keys, symptomKey)
	}
	return head, keys
}

// citedKeys takes a bare name to be short for the fuller path that the same text gives.
func citedKeys(citations []cite.Citation) []string {
	var keys []string
	fuller := map[string]string{}
	for _, c := range citations {
		name := c.Tail()
		if keys = append(keys, name); strings.Contains(name, "/") {
			fuller[path.Base(name)] = name
		}
	}
	for i, name := range keys {
		if full, found := fuller[name]; found {
			name = full
		}
		keys[i] = key(citedKey, name)
	}
	return keys
}

// referring returns the lessons in scope that refer to the files, the command or the failure of a cue.
func (c *corpus) referring(cue Cue, weights []float32) map[ref]candidate {
	found := map[ref]candidate{}
	add := func(one candidate) {
		had := found[one.ref]
		found[one.ref] = candidate{
			ref: one.ref, match: All, score: together(had.score, one.score), reason: had.reason.or(one.reason),
			highlights: append(had.highlights, one.highlights...), cites: append(had.cites, one.cites...),
		}
	}
	offer := func(r ref, score float64, reason Reason) {
		if weight := weights[r.base+r.doc]; weight > 0 {
			add(candidate{ref: r, score: score * float64(weight), reason: reason})
		}
	}
	files := slices.Compact(slices.Sorted(slices.Values(cue.Files)))
	for _, file := range files {
		citing := c.citing(file, weights)
		if cue.Few {
			citing = citing[:standingOut(citing, fileShare, mostForFile)]
		}
		for _, one := range citing {
			add(one)
		}
	}
	if len(files) > 0 {
		c.coveringFiles(files, offer)
	}
	c.referringToCommand(cue.Command, offer)
	c.showingSymptoms(cue.Failure, offer)
	return found
}

// An offerFunc takes a lesson that refers to the work.
type offerFunc func(r ref, score float64, reason Reason)

// coveringFiles offers the lessons whose paths key covers one of the files.
func (c *corpus) coveringFiles(files []string, offer offerFunc) {
	segments := []string{"."}
	for _, file := range files {
		segments = append(segments, strings.Split(file, "/")...)
	}
	slices.Sort(segments)
	for _, segment := range slices.Compact(segments) {
		c.list(key(globKey, segment)).each(func(r ref, _, _ int) {
			folder := c.listing.Folder(r.folderPath())
			globs := r.record(r.doc).Paths
			list, narrowest := pathglob.Compile(globs...), 0
			for _, file := range files {
				inner := strings.TrimPrefix(file, folder.Root.Project+"/")
				if !list.Match(file, inner) {
					continue
				}
				for i, glob := range globs {
					if list[i:i+1].Match(file, inner) {
						narrowest = max(narrowest, 1+len(glob)-strings.Count(glob, "*"))
					}
				}
			}
			if narrowest > 0 {
				offer(r, declaredScore+math.Log(float64(narrowest)), CoversFile)
			}
		})
	}
}

// citing returns the lessons in scope that cite a file, first those that dwell on it most.
func (c *corpus) citing(file string, weights []float32) []candidate {
	base, scores := path.Base(file), map[ref]float64{}
	for name, more := file, true; more; _, name, more = strings.Cut(name, "/") {
		list := c.list(key(citedKey, name))
		certainty := 1.0
		if name != file {
			if list.count == 0 || name == base && isCommonName(base) || c.exists(name) {
				continue // the citation means some other file
			}
			certainty = 0.6
		}
		list.each(func(r ref, head, body int) {
			scores[r] = together(scores[r], citedScore*certainty*c.strength(r.docStats(r.doc), head, body)*float64(weights[r.base+r.doc]))
		})
	}
	var found []candidate
	for r, score := range scores {
		if score > 0 {
			found = append(found, candidate{ref: r, score: score, reason: CitesFile, cites: []string{file}, highlights: []string{base}})
		}
	}
	slices.SortFunc(found, byRank)
	return found
}

// together returns the score of two references: the stronger counts in full, and the other a little.
func together(a, b float64) float64 { return max(a, b) + min(a, b)/10 }

func (c *corpus) exists(file string) bool {
	_, err := os.Lstat(c.store.Abs(file))
	return err == nil
}

// isCommonName reports whether projects tend to have many files of this name.
func isCommonName(name string) bool {
	switch strings.ToLower(memory.Stem(name)) {
	case "index", "main", "mod", "lib", "__init__", "types", "util", "utils", "helpers", "constants", "doc",
		"page", "layout", "route", "readme", "skill", "memory", "package", "tsconfig", "cargo", "conftest":
		return true
	}
	return !strings.Contains(name, ".") && name == strings.ToLower(name) // a word, or a folder
}

// referringToCommand offers the lessons whose commands key covers a command.
func (c *corpus) referringToCommand(command Command, offer offerFunc) {
	for _, program := range slices.Compact(slices.Sorted(slices.Values(command.Programs))) {
		c.list(key(commandKey, program)).each(func(r ref, _, _ int) {
			longest := 0
			for _, prefix := range r.record(r.doc).Commands {
				if command.Runs(prefix) {
					longest = max(longest, len(prefix))
				}
			}
			if longest > 0 {
				offer(r, declaredScore+math.Log(float64(longest)), RunsCommand)
			}
		})
	}
}

// showingSymptoms offers the lessons with a symptom that the output of a failure has.
func (c *corpus) showingSymptoms(output string, offer offerFunc) {
	list := c.list(symptomKey)
	if output == "" || list.count == 0 {
		return
	}
	shows := shell.Showing(output)
	list.each(func(r ref, _, _ int) {
		if slices.ContainsFunc(r.record(r.doc).Symptoms, shows) {
			offer(r, 2*declaredScore, FitsFailure)
		}
	})
}
