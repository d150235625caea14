package cite

import (
	"context"
	"errors"
	"sync"
	"time"

	"memo/internal/git"
	"memo/internal/git/timeline"
	"memo/memory"
)

// ErrNoRepository means that there is no history to judge by.
var ErrNoRepository = errors.New("not in a git repository")

// A Checker judges the citations in one store. It asks about HEAD, the index and the work
// tree only once, so it serves one operation. It is safe for concurrent use.
type Checker struct {
	// Moves maps missing files and folders to where they went, for when git cannot tell.
	// It must be set before the first request.
	Moves map[string]string

	store *memory.Store
	repo  *git.Repo     // nil without git
	head  func() string // the commit that is checked out; "" before the first

	side func() SideFile // all of them in one

	renames *growingCache[map[string]string] // by parent and commit

	// additions holds what a version of a document added, by its blob and the one before.
	additions *growingCache[string]
	// unquoted holds, for each file that was searched, the quotes that it does not have.
	unquoted *growingCache[nameList]

	// names holds the identifiers of each blob. Whoever holds namesInUse may add to it.
	names      *growingCache[nameList]
	namesInUse sync.Mutex
	// namedTrees has them for the files of each commit that was searched, under the same lock.
	namedTrees map[string]namedTree
	// stagedNames is like names for the files that are staged, and is not saved.
	stagedNames *growingCache[nameList]

	mu       sync.Mutex
	timeline *timeline.Timeline

	staged          shared[[]git.Delta]
	workTree        shared[git.WorkTree]
	userIgnoreFiles shared[[]string]
}

// NewChecker returns a judge of the citations in a store, for one operation.
func NewChecker(store *memory.Store) *Checker {
	repo := git.Of(store)
	head := sync.OnceValue(func() string { return repo.Head().Commit })
	c := &Checker{
		store: store, repo: repo, head: head,
		renames: newGrowingCache[map[string]string](codeCache(store), "renames"),
		names:   newGrowingCache[nameList](codeCache(store), "identifiers"),

		additions:   newGrowingCache[string](objectCache(store), "additions"),
		unquoted:    newGrowingCache[nameList](objectCache(store), "unquoted"),
		namedTrees:  map[string]namedTree{},
		stagedNames: &growingCache[nameList]{of: map[string]nameList{}},
	}
	c.side = sync.OnceValue(c.readSideFiles)
	return c
}

// shared holds an answer from git that several requests need.
type shared[T any] struct {
	once  sync.Once
	value T
	err   error
}

func (a *shared[T]) get(s *survey, ask func() (T, error)) T {
	a.once.Do(func() { a.value, a.err = ask() })
	s.fail(a.err)
	return a.value
}

// A Request asks about the citations in some documents. With neither Staged nor
// Commit set, they are held against the work tree.
type Request struct {
	Sources []Source
	Staged  bool   // hold them against the index: what is about to be committed
	Commit  string // hold them against this commit, named in full
	// WithAlive asks for the verdicts on citations that hold, too.
	WithAlive bool
	// Brought lets the verdicts be left out that are the same in HEAD and in the index. It is for
	// comparing the two, so Staged must be set, or Commit be HEAD.
	Brought bool

	// Watch and WatchExists, if set, are told what the answer depends on besides
	// the sources and HEAD: the state of a file or folder, or its mere existence.
	// Paths are absolute or relative to the top of the repository.
	Watch, WatchExists func(path string)
}

// A Source is a document's path and citations.
type Source struct {
	Path      string
	Citations []Citation
}

// A Report is the answer to a Request.
type Report struct {
	// Verdicts follow the order of the request. A citation that never named
	// anything in this repository has none.
	Verdicts []CheckedCitation
	// Unchecked gives the reasons why rot may have gone unseen.
	Unchecked []string
}

// A State says whether a citation holds.
type State uint8

// The states of a citation.
const (
	Alive State = iota
	// Dead is a citation of something that has gone since it was written.
	Dead
	// AlreadyGone is a citation, as if it were there, of a path that had gone before it was written.
	AlreadyGone
	// Shifted is a pointer to lines that have only moved within their file.
	Shifted

	doubtful  // not there now, and yet to be dated
	unrelated // no claim about this repository after all
)

// A CheckedCitation is what became of one citation.
type CheckedCitation struct {
	Source string
	Citation
	State State
	// Places are the full paths that a dead path stood for, the last to go first,
	// or the file that last held a dead symbol. For a live path they are the
	// committed files or folders that it stands for, unless they are many.
	Places []string
	// Removal is the commit that removed it; nil if that is not committed yet.
	Removal *Commit
	// MovedTo is the full path that it has now, if it was renamed, and Suggestion
	// is Text with that path in it. A file that became a folder has a closing slash.
	MovedTo, Suggestion string
	// Ambiguous says that the Places went different ways. MovedTo then speaks for
	// the first alone, and there is no Suggestion.
	Ambiguous bool
	// Repointed says that MovedTo is from the checker's Moves.
	Repointed bool
	// Now is the line at which a quote or a pointer stands today. For a dead one it is the line
	// that took the place of Was, or only the file if none is like it.
	Now CodeLine
	Was string
}

// A Commit is a commit of the project.
type Commit struct {
	Name     string // in full
	Authored time.Time
	Subject  string
}

// past returns a timeline that holds the commits.
func (c *Checker) past(ctx context.Context, commits []string) (*timeline.Timeline, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.timeline == nil || !c.timeline.Holds(commits...) {
		loaded, err := timeline.Load(ctx, c.repo, codeCache(c.store), commits...)
		if err != nil {
			return nil, err
		}
		c.timeline = loaded
	}
	return c.timeline, nil
}

// Prepare reads the history that every request needs, so that the caller can
// gather citations meanwhile. If it fails, the next request tries again and says why.
func (c *Checker) Prepare(ctx context.Context) { _, _ = c.survey(ctx, Request{}) }

// Anticipate starts to read history in the background if none has been read before, for a caller
// with other work to do first. Stop ends that, and must be called.
func (c *Checker) Anticipate(ctx context.Context) (stop func()) {
	// With a deadline, flags allot the time themselves.
	if _, limited := ctx.Deadline(); limited || c.repo == nil || timeline.Cached(codeCache(c.store)) {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var reading sync.WaitGroup
	reading.Go(func() { c.Prepare(ctx) })
	return func() {
		cancel()
		reading.Wait()
	}
}

// JudgePaths says which of the cited paths are still there.
func (c *Checker) JudgePaths(ctx context.Context, request Request) (Report, error) {
	return c.judgeKind(ctx, request, (*survey).affectedPaths, (*survey).judgePaths)
}

// JudgeSymbols says which of the cited identifiers are still in the code.
func (c *Checker) JudgeSymbols(ctx context.Context, request Request) (Report, error) {
	return c.judgeKind(ctx, request, (*survey).affectedSymbols, (*survey).judgeSymbols)
}

// JudgeQuotes says which quotes are still in the code. The sources' paths tell it where to look first.
func (c *Checker) JudgeQuotes(ctx context.Context, request Request) (Report, error) {
	return c.judgeKind(ctx, request, (*survey).affectedQuotes, (*survey).judgeQuotes)
}

// JudgeLines says which pointers to lines still point at the same text. For one that is
// Shifted, Suggestion has the new numbers.
func (c *Checker) JudgeLines(ctx context.Context, request Request) (Report, error) {
	return c.judgeKind(ctx, request, (*survey).affectedLines, (*survey).judgeLines)
}

// judgeKind is judge for one kind of citation. It goes to history only if one is left to judge.
func (c *Checker) judgeKind(ctx context.Context, request Request, affected affectedBy, judge func(*survey) []CheckedCitation) (Report, error) {
	s, err := c.surveyOfToday(ctx, request)
	if err != nil {
		return Report{}, err
	}
	if request.Brought {
		s.keepToBrought(affected)
	}
	if s.err != nil || len(s.Sources) == 0 {
		return Report{Unchecked: s.unchecked}, s.err
	}
	return c.judge(ctx, s.Request, judge)
}

func (c *Checker) judge(ctx context.Context, request Request, judge func(*survey) []CheckedCitation) (Report, error) {
	s, err := c.survey(ctx, request)
	if err != nil {
		return Report{}, err
	}
	verdicts := judge(s)
	c.renames.save()
	if s.err != nil {
		return Report{}, s.err
	}
	return Report{Verdicts: verdicts, Unchecked: s.unchecked}, nil
}
