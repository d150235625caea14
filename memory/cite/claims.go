package cite

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"memo/internal/cache"
	"memo/internal/parallel"
	"memo/memory"
	"memo/memory/stamp"
)

// A claim is a citation as judged against HEAD, in a form that can be kept and later held
// against the work tree with a few system calls.
type claim struct {
	alive   bool
	quotes  bool // it only says that the lesson has some, which are judged when it is served
	name    string
	movedTo string   // its path now, if a commit renamed it
	places  []string // none for a symbol
}

// A record is what HEAD's history says of one lesson.
type record struct {
	claims []claim
	// dated says that written was looked for. It is zero if HEAD does not hold the lesson.
	dated   bool
	written time.Time
}

// folderRecords are cached one file a folder, so that the cost does not grow with the store.
type folderRecords struct {
	lessons []stamp.Stamp // of each file and its name
	records [][]byte      // of each lesson: encoded, so that only those served are decoded
}

func recordsName(folder string) string { return "claims-" + cache.Name(folder) }

func (l Served) key() stamp.Stamp { return l.Stamp.WithText(path.Base(l.Path)) }

// records returns the record of each lesson, by path. Git is asked only about those that have not
// been served since HEAD moved.
func (c *Checker) records(ctx context.Context, scan func() *memory.Listing, lessons []Served, needsDate func(Served) bool) (map[string]record, error) {
	if c.repo == nil || c.head() == "" {
		return nil, nil
	}
	cached, codec := newWatchedCache[folderRecords](c, c.roots()), cache.CodecFor[record]()
	saved, records := map[string]*folderRecords{}, map[string]record{}
	var outdated []Served
	for _, lesson := range lessons {
		folder := path.Dir(lesson.Path)
		if saved[folder] == nil {
			known, _ := cached.load(recordsName(folder))
			saved[folder] = &known
		}
		var found record
		i := slices.IndexFunc(saved[folder].lessons, lesson.key().Same)
		if i >= 0 {
			codec.Unmarshal(saved[folder].records[i], &found)
		}
		if records[lesson.Path] = found; i < 0 || needsDate(lesson) && !found.dated {
			outdated = append(outdated, lesson)
		}
	}
	if len(outdated) == 0 {
		return records, nil
	}

	wanted, undated := map[string]bool{}, map[string]bool{}
	for _, lesson := range outdated {
		if wanted[lesson.Path] = true; needsDate(lesson) {
			undated[memory.FileOf(lesson.Path)] = true
		}
	}
	var claims map[string][]claim
	var written map[string]time.Time
	var judging, dating error
	parallel.Both(func() {
		folders := filter(scan().Folders, func(folder *memory.Folder) bool { return saved[folder.Path] != nil })
		claims, judging = c.judgeClaims(ctx, c.citations(folders, func(file string) bool { return wanted[file] }), cached.watch)
	}, func() {
		if len(undated) > 0 {
			written, dating = c.written(ctx, func(file string) bool { return undated[file] }, cached.watch)
		}
	})
	changed := map[string]*folderRecords{}
	for _, lesson := range outdated {
		found, folder := record{claims[lesson.Path], needsDate(lesson), written[lesson.Path]}, saved[path.Dir(lesson.Path)]
		records[lesson.Path], changed[path.Dir(lesson.Path)] = found, folder
		// In front, where it hides any earlier record.
		folder.lessons = slices.Insert(folder.lessons, 0, lesson.key())
		folder.records = slices.Insert(folder.records, 0, codec.Append(nil, &found))
	}
	if err := cmp.Or(judging, dating); err != nil {
		return records, err
	}
	for name, folder := range changed {
		cached.save(recordsName(name), *folder)
	}
	return records, nil
}

// judgeClaims returns the claims of each source by its path. If it fails on the symbols,
// which take far longer, it still returns the claims about paths.
func (c *Checker) judgeClaims(ctx context.Context, sources []Source, watch func(path string)) (map[string][]claim, error) {
	watch(c.repo.SparseFile())
	leftOut, err := c.repo.LeftOut(ctx)
	if err != nil {
		return nil, err
	}
	var paths, symbols Report
	var ofPaths, ofSymbols error
	parallel.Both(func() {
		paths, ofPaths = c.JudgePaths(ctx, Request{Sources: sources, Commit: c.head(), WithAlive: true, Watch: watch})
	}, func() { // only a search of all the code could tell that a live symbol has just gone
		symbols, ofSymbols = c.judgeKind(ctx, Request{Sources: sources, Commit: c.head(), Watch: watch}, nil, (*survey).lostSymbols)
	})
	claims := map[string][]claim{}
	for _, source := range sources {
		if slices.ContainsFunc(source.Citations, func(c Citation) bool { return c.Kind.IsQuote() || c.Kind == Line }) {
			claims[source.Path] = []claim{{quotes: true}}
		}
	}
	for _, v := range append(paths.Verdicts, symbols.Verdicts...) {
		if v.Kind == Path && len(v.Places) == 0 || v.State == Alive && slices.ContainsFunc(v.Places, func(p string) bool { return covers(p, leftOut) }) {
			continue
		}
		if v.Ambiguous {
			v.MovedTo = ""
		}
		claims[v.Source] = append(claims[v.Source], claim{alive: v.State == Alive, name: v.Name, movedTo: v.MovedTo, places: v.Places})
	}
	return claims, cmp.Or(ofPaths, ofSymbols)
}

// covers reports whether a file or folder is, or holds, one of the sorted files.
func covers(place string, files []string) bool {
	_, is := slices.BinarySearch(files, place)
	i, _ := slices.BinarySearch(files, place+"/")
	return is || i < len(files) && strings.HasPrefix(files[i], place+"/")
}
