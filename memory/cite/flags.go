package cite

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"memo/internal/cache"
	"memo/internal/plain"
	"memo/memory"
	"memo/memory/stamp"
)

// Served is a lesson that is about to be shown.
type Served struct {
	Path  string
	Stamp stamp.Stamp // from the listing
	Type  string
	Dated time.Time // the latest date in its frontmatter; zero if there is none
	// Rechecked is from its header. Keyless says that its answer may be in a side file instead.
	Rechecked, Keyless bool
}

// NotFullyChecked is the one flag that is no reason for doubt: git failed, or took too long.
const NotFullyChecked = "citations not fully checked"

// Flags returns, for each lesson, the reasons to doubt it: that it is stale, cites something gone
// or changed, or was confirmed against other code. With warm caches it starts no process and does
// not call scan, and still sees a file that was deleted a moment ago.
func (c *Checker) Flags(ctx context.Context, scan func() *memory.Listing, lessons []Served) [][]string {
	return c.flags(ctx, scan, lessons, false)
}

// BriefFlags is [Checker.Flags] for text that nobody asked for, such as a hook's. It names one
// thing that is gone, and none that whoever confirmed the lesson has seen. It gives the age only
// where [memory.Lifetimes.AgeMatters].
func (c *Checker) BriefFlags(ctx context.Context, scan func() *memory.Listing, lessons []Served) [][]string {
	return c.flags(ctx, scan, lessons, true)
}

func (c *Checker) flags(ctx context.Context, scan func() *memory.Listing, lessons []Served, brief bool) [][]string {
	mostLosses := 3 // keeps the warnings on a thoroughly rotten lesson shorter than its hook
	if brief {
		mostLosses = 1
	}
	flags := make([][]string, len(lessons))
	if len(lessons) == 0 {
		return flags
	}
	if deadline, limited := ctx.Deadline(); limited {
		// Unchecked hits beat none. What git had said by then is kept for the next call.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	ages, now := c.Ages(ctx), c.store.Now()
	// A global lesson is about no one repository, so only its age can tell against it.
	own := slices.DeleteFunc(slices.Clone(lessons), func(lesson Served) bool { return c.store.IsGlobal(lesson.Path) })
	claims, err := c.claims(ctx, scan, own)
	standings := make([]Standing, len(lessons))
	if err == nil && c.repo != nil {
		standings, err = c.ServedStandings(ctx, lessons)
	}
	for i, lesson := range lessons {
		flags[i] = []string{}
		if memory.IsIndex(lesson.Path) { // one note in it is served, not the whole
			continue
		}
		if !brief || c.store.Lifetimes().AgeMatters(lesson.Type) {
			since := ages.Of(lesson.Path, lesson.Dated)
			if lesson.Keyless && c.store.Lifetimes().Stale(lesson.Type, since, now) {
				since = c.Renewed(lesson.Path, since)
			}
			if c.store.Lifetimes().Stale(lesson.Type, since, now) {
				flags[i] = append(flags[i], fmt.Sprintf("stale: %d days old", memory.Age(since, now)))
			}
		}
		if c.store.IsGlobal(lesson.Path) {
			continue
		}
		evidence := c.lossFlags(claims[lesson.Path], mostLosses)
		switch {
		case brief && standings[i].Status == Confirmed:
			evidence = nil
		case len(evidence) > 0:
		case standings[i].Status == Changed:
			evidence = []string{plain.Line(standings[i].Reason(mostLosses))}
		case brief && len(lessons) <= mostQuoting && err == nil && slices.ContainsFunc(claims[lesson.Path], func(c claim) bool { return c.quotes }):
			evidence, err = c.quoteFlags(ctx, lesson)
		}
		flags[i] = append(flags[i], evidence...)
		if err != nil {
			flags[i] = append(flags[i], NotFullyChecked)
		}
	}
	return flags
}

// lossFlags names what the claims cite that is gone, each thing once. It starts no process.
func (c *Checker) lossFlags(claims []claim, most int) (flags []string) {
	seen := map[string]bool{}
	for _, claim := range claims {
		if seen[claim.name] || claim.quotes {
			continue
		}
		seen[claim.name] = true
		if slices.ContainsFunc(claim.places, func(place string) bool {
			info, err := os.Lstat(c.store.Abs(place))
			return err == nil && (claim.alive || !info.IsDir()) // a removed folder often lingers, with ignored files
		}) {
			continue
		}
		if claim.alive {
			claim.name = claim.places[0] // a partial name may have moved; this much is certain
		}
		flag := "cites " + claim.name + ", which is gone"
		if claim.movedTo != "" {
			flag += " (now " + claim.movedTo + ")"
		}
		flags = append(flags, plain.Line(flag))
	}
	if more := len(flags) - most; more > 0 {
		return append(flags[:most], fmt.Sprintf("cites %d more gone", more))
	}
	return flags
}

// mostQuoting is the number of lessons up to which their quotes are checked. That takes a search of
// the code, which is worth it for what a hook recalls, and not for a whole index.
const mostQuoting = 5

// quoteFlags names the first quote or cited line of a lesson that HEAD has changed.
func (c *Checker) quoteFlags(ctx context.Context, lesson Served) ([]string, error) {
	cached, name := newWatchedCache[[]string](c, lesson.Stamp), "quotes-"+cache.Name(lesson.Path)
	flags, current := cached.load(name)
	if current {
		return flags, nil
	}
	doc, err := c.store.Read(lesson.Path)
	if err != nil {
		return nil, err
	}
	request := Request{Sources: []Source{{lesson.Path, heeded(doc)}}, Commit: c.head(), Watch: cached.watch}
	for _, judge := range [...]func(context.Context, Request) (Report, error){c.JudgeQuotes, c.JudgeLines} {
		report, err := judge(ctx, request)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(report.Verdicts, func(v CheckedCitation) bool { return v.State == Dead }); i >= 0 {
			flags = []string{"quotes " + plain.Cut(plain.Line(report.Verdicts[i].Text), 40) + ", which has changed"}
			break
		}
	}
	cached.save(name, flags)
	return flags, nil
}

// A claim is a citation as judged against HEAD, in a form that can be kept and later held
// against the work tree with a few system calls.
type claim struct {
	alive   bool
	quotes  bool // it only says that the lesson has some, which are judged when it is served
	name    string
	movedTo string   // its path now, if a commit renamed it
	places  []string // none for a symbol
}

// folderClaims are cached one file a folder, so that the cost does not grow with the store.
type folderClaims struct {
	lessons []stamp.Stamp // of each file and its name
	claims  [][]byte      // of each lesson: encoded, so that only those served are decoded
}

func claimsName(folder string) string { return "claims-" + cache.Name(folder) }

// judgeAhead is how many lessons are judged along with those being served. Up to
// there the cost is mostly that of asking git at all, so one call catches up for
// every later one; past it, a call would be slow for lessons that nobody asked for.
const judgeAhead = 1000

// claims returns the claims of the lessons, by path.
func (c *Checker) claims(ctx context.Context, scan func() *memory.Listing, lessons []Served) (map[string][]claim, error) {
	if c.repo == nil || c.head() == "" {
		return nil, nil
	}
	cached, codec := newWatchedCache[folderClaims](c, stamp.Empty), cache.CodecFor[[]claim]()
	saved, claims, outdated := map[string]folderClaims{}, map[string][]claim{}, map[string]bool{}
	for _, lesson := range lessons {
		folder := path.Dir(lesson.Path)
		if _, loaded := saved[folder]; !loaded {
			saved[folder], _ = cached.load(claimsName(folder))
		}
		var found []claim
		if i := slices.IndexFunc(saved[folder].lessons, lesson.Stamp.WithText(path.Base(lesson.Path)).Same); i >= 0 {
			codec.Unmarshal(saved[folder].claims[i], &found)
			claims[lesson.Path] = found
		} else if !memory.IsIndex(lesson.Path) {
			outdated[folder] = true
		}
	}
	if len(outdated) == 0 {
		return claims, nil
	}

	var folders []*memory.Folder
	room := judgeAhead
	for _, folder := range scan().Folders {
		if outdated[folder.Path] {
			folders = append(folders, folder)
		} else if !folder.Archived && !folder.Root.Global && len(folder.Files) > 0 && len(folder.Files) <= room {
			if _, current := cached.load(claimsName(folder.Path)); !current {
				folders, room = append(folders, folder), room-len(folder.Files)
			}
		}
	}
	judged, err := c.judgeClaims(ctx, c.citations(folders), cached.watch)
	if maps.Copy(claims, judged); err != nil {
		return claims, err
	}
	for _, folder := range folders {
		var record folderClaims
		for _, file := range folder.Files {
			record.lessons = append(record.lessons, file.Stamp.WithText(file.Name))
			record.claims = append(record.claims, codec.Append(nil, new(judged[file.Path()])))
		}
		cached.save(claimsName(folder.Path), record)
	}
	return claims, nil
}

// judgeClaims returns the claims of each source by its path. If it fails on the symbols,
// which take far longer, it still returns the claims about paths.
func (c *Checker) judgeClaims(ctx context.Context, sources []Source, watch func(path string)) (map[string][]claim, error) {
	watch(c.repo.SparseFile())
	leftOut, err := c.repo.LeftOut(ctx)
	if err != nil {
		return nil, err
	}
	paths, err := c.JudgePaths(ctx, Request{Sources: sources, Commit: c.head(), WithAlive: true, Watch: watch})
	if err != nil {
		return nil, err
	}
	// Only a search of all the code could tell that a live symbol has just gone.
	symbols, err := c.JudgeSymbols(ctx, Request{Sources: sources, Commit: c.head(), Watch: watch})
	claims := map[string][]claim{}
	for _, source := range sources {
		if slices.ContainsFunc(source.Citations, func(c Citation) bool { return c.Kind.IsQuote() || c.Kind == Line }) {
			claims[source.Path] = []claim{{quotes: true}}
		}
	}
	for _, v := range append(paths.Verdicts, symbols.Verdicts...) {
		if len(v.Places) == 0 || v.State == Alive && slices.ContainsFunc(v.Places, func(p string) bool { return covers(p, leftOut) }) {
			continue
		}
		if v.Ambiguous {
			v.MovedTo = ""
		}
		if v.Kind == Symbol {
			v.Places = nil
		}
		claims[v.Source] = append(claims[v.Source], claim{alive: v.State == Alive, name: v.Name, movedTo: v.MovedTo, places: v.Places})
	}
	return claims, err
}

// covers reports whether a file or folder is, or holds, one of the sorted files.
func covers(place string, files []string) bool {
	_, is := slices.BinarySearch(files, place)
	i, _ := slices.BinarySearch(files, place+"/")
	return is || i < len(files) && strings.HasPrefix(files[i], place+"/")
}
