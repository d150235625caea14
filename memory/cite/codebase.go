package cite

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"memo/internal/git"
)

// A codebase is the files outside memory as one survey sees them. It goes by what is there and
// not by history, so a shallow clone and a squashed branch see the same.
type codebase struct {
	*survey
	files   []git.TrackedFile // sorted
	byBase  map[string][]int  // positions in files, by base name
	folders map[string][]string
	sources map[git.TrackedFile]*sourceFile
	// defined returns the names that each file defines.
	defined func() []definedNames
}

// codebase lists the files of the request's commit, of the index or of the work tree.
func (c *Checker) codebase(ctx context.Context, request Request) (*codebase, error) {
	s, err := c.survey(ctx, request)
	if err != nil {
		return nil, err
	}
	code := &codebase{survey: s, byBase: map[string][]int{}, folders: map[string][]string{}, sources: map[git.TrackedFile]*sourceFile{}}
	code.defined = sync.OnceValue(code.readDefinitions)
	code.files = slices.DeleteFunc(s.filesNow(), func(f git.TrackedFile) bool {
		_, isMemory := c.store.Classify(f.Path)
		return f.Mode != git.Regular || isMemory || IsSideFile(f.Path)
	})
	slices.SortFunc(code.files, byPath)
	previous := ""
	for i, f := range code.files {
		base := norm.NFC.String(path.Base(f.Path))
		code.byBase[base] = append(code.byBase[base], i)
		for dir := path.Dir(f.Path); dir != "." && !strings.HasPrefix(previous, dir+"/"); dir = path.Dir(dir) {
			base := norm.NFC.String(path.Base(dir))
			code.folders[base] = append(code.folders[base], dir)
		}
		previous = f.Path
	}
	return code, s.err
}

// filesNow returns the files of the tip with the pending changes made to them.
func (s *survey) filesNow() []git.TrackedFile {
	files := slices.DeleteFunc(s.past.Tree(s.tip), func(f git.TrackedFile) bool {
		_, changed := s.pendingAt(f.Path)
		return changed
	})
	for _, change := range s.pending() {
		files = append(files, git.TrackedFile{Path: change.Path, Blob: change.After, Mode: change.Mode})
	}
	return files
}

// file returns the file at a path, and whether there is one.
func (c *codebase) file(name string) (git.TrackedFile, bool) {
	i, found := slices.BinarySearchFunc(c.files, name, func(f git.TrackedFile, name string) int { return strings.Compare(f.Path, name) })
	if !found {
		return git.TrackedFile{}, false
	}
	return c.files[i], true
}

// resolve returns the files or folders that a lesson's citation stands for, if they are few.
func (c *codebase) resolve(lesson string, cited Citation) []string {
	if cited.Form == Glob {
		return nil
	}
	tail := strings.TrimPrefix(cited.Tail(), strings.TrimPrefix(c.repo.Top, "/")+"/")
	places := slices.Clone(c.folders[path.Base(tail)])
	for _, i := range c.byBase[path.Base(tail)] {
		places = append(places, c.files[i].Path)
	}
	places = filter(places, func(place string) bool { return strings.HasSuffix("/"+norm.NFC.String(place), "/"+tail) })
	// A path in full, from the top or from the lesson's own project, means that and no other.
	if full := filter(places, func(place string) bool {
		return strings.HasPrefix(lesson, strings.TrimSuffix(norm.NFC.String(place), tail))
	}); len(full) > 0 {
		return []string{slices.MaxFunc(full, func(a, b string) int { return len(a) - len(b) })}
	}
	if places = c.preferCommitted(places); len(places) > maxPlaces {
		return nil
	}
	return places
}

// preferCommitted keeps a scratch copy of a file, which no clone has, from counting beside it.
func (c *codebase) preferCommitted(places []string) []string {
	if committed := filter(places, func(place string) bool {
		change, pending := c.pendingAt(place)
		return !pending || change.Before != ""
	}); len(committed) > 0 {
		return committed
	}
	return places
}

// load reads files, of this or any other commit, in one batch. What the clone lacks reads as empty.
func (c *codebase) load(files []git.TrackedFile) {
	readInto(c.survey, c.sources, files, readSource)
	for _, f := range files {
		if c.sources[f] == nil {
			c.sources[f] = &sourceFile{}
		}
	}
}

// readDefinitions returns the names that each of the files defines.
func (c *codebase) readDefinitions() []definedNames {
	cached := loadBlobCache(c.survey, codeCache(c.checker.store), "definitions", definedIn)
	defer cached.save()
	defined, _ := cached.ofCode(c.files)
	return defined
}

// holders returns, for each of the names, the files whose list has it.
func (c *codebase) holders(names []string, listOf func(file int) nameList) map[nameHash][]string {
	wanted, holders := &nameSet{members: map[nameHash]bool{}}, map[nameHash][]string{}
	for _, name := range names {
		wanted.add(hashName(name))
		wanted.add(hashName(name) | inString)
	}
	for i := 0; i < len(c.files) && len(names) > 0; i++ {
		wanted.eachIn(listOf(i), func(hash nameHash) {
			hash &^= inString
			if held := holders[hash]; len(held) == 0 || held[len(held)-1] != c.files[i].Path {
				holders[hash] = append(held, c.files[i].Path)
			}
		})
	}
	return holders
}

// users returns, for each of the names, the files whose code has it.
func (c *codebase) users(names []string) map[nameHash][]string {
	if len(names) == 0 {
		return nil
	}
	cached, release := c.identifiers()
	defer release()
	used, _ := cached.ofCode(c.files)
	return c.holders(names, func(i int) nameList { return used[i] })
}

// definers returns a function that lists the files which define one of the names: firmly, if any does.
func (c *codebase) definers(names []string) func(name string) []string {
	firm := c.holders(names, func(i int) nameList { return c.defined()[i].firm })
	loose := c.holders(names, func(i int) nameList { return c.defined()[i].loose })
	return func(name string) []string {
		if files := firm[hashName(name)]; len(files) > 0 {
			return c.preferCommitted(files)
		}
		return c.preferCommitted(loose[hashName(name)])
	}
}
