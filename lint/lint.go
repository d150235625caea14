// Package lint finds what is wrong with a store of lessons, and with any other
// Markdown that agents read.
//
// Start with [Run]. It runs the rules of package rules, and any others that are
// written against package analysis. Package report prints the findings, and [Mend]
// applies the edits that come with them.
//
// A run has three steps. Each file that has changed is parsed once, for every
// rule's Check and facts. Each rule's Judge then looks at the facts of the whole
// store. Last, silencers and severities are applied. The result is kept along
// with everything that it depends on, so a run on an unchanged store only stats files.
package lint

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"memo/lint/analysis"
	"memo/memory"
	"memo/memory/cite"
	"memo/memory/stamp"
)

// The types that rules and reports share are declared in package analysis.
type (
	// A Rule is one check, with the words that explain it.
	Rule = analysis.Rule
	// A Finding is one fault in one place.
	Finding = analysis.Finding
	// Related is another place that a finding is about.
	Related = analysis.Related
	// An Excerpt is the stretch of line around a fault.
	Excerpt = analysis.Excerpt
	// Unchecked names a rule that could not do all of its work, and why.
	Unchecked = analysis.Unchecked
	// Severity says how much a finding matters.
	Severity = analysis.Severity
)

// The severities, least first. Only errors fail a run.
const (
	Off     = analysis.Off
	Info    = analysis.Info
	Warning = analysis.Warning
	Error   = analysis.Error
)

// Options say what to check. The zero value gives what memo lint does.
type Options struct {
	// Now is the day by which ages are judged; if zero, the store's clock gives it.
	Now time.Time
	// Paths limits the findings to these files and folders, spelled as in the
	// store. They may name Markdown outside memory.
	Paths []string
	// Rules limits the run to these rules, even if settings turn them off.
	Rules []string
	// All lists stale lessons one by one, as any option that selects findings does too.
	// Otherwise a folder with many gets one finding.
	All bool
	// Extra holds rules to run beside the built-in ones. Settings and silencers
	// apply to them as to the rest.
	Extra []*Rule
	// Staged checks what is about to be committed instead of the work tree, and
	// reports only what that commit brings.
	Staged bool
	// Since reports only what has been brought since HEAD parted from this revision.
	Since string
	// Repoint maps missing files and folders to what took their place. Their citations
	// then get the edits that a rename would give them.
	Repoint map[string]string
	// Draft holds changes to the work tree's documents, which are checked as if
	// they had been made.
	Draft []memory.Change

	// Listing and Cite spare the run some work, if the caller has them already.
	Listing *memory.Listing
	Cite    *cite.Checker
}

// Overview reports whether the run is to sum up the store rather than list every finding.
func (o *Options) Overview() bool {
	return !o.All && !o.Staged && o.Since == "" && len(o.Paths)+len(o.Rules) == 0
}

// Run checks a store. It fails only on bad options or a cancelled context: a
// file that cannot be read is a finding, and a rule that cannot run is listed
// as unchecked.
func Run(ctx context.Context, store *memory.Store, options Options) (*Report, error) {
	options.Cite = cmp.Or(options.Cite, cite.NewChecker(store))
	if len(options.Repoint) > 0 {
		options.Cite = cite.NewChecker(store) // the caller's is not told of them
		options.Cite.Moves = options.Repoint
	}
	if options.Now.IsZero() {
		options.Now = store.Now()
	}
	if options.Listing == nil {
		options.Listing = store.Scan()
	}
	l := &linter{store: store, Options: options}
	if err := l.chooseRules(); err != nil {
		return nil, err
	}
	l.saved, l.earlier = sync.OnceValues(l.reportCache().Load), sync.OnceValue(l.earlierFindings)
	now, err := l.workTree(ctx)
	switch {
	case err != nil:
		return nil, err
	case options.Staged && options.Since != "":
		return nil, errors.New("--staged and --since do not go together; choose one")
	case options.Staged || options.Since != "":
		return l.ratchet(ctx, now)
	}
	check := l.checkCached
	if len(options.Paths)+len(options.Rules)+len(options.Draft)+len(options.Repoint) > 0 {
		check = l.check
	}
	report, err := check(ctx, now.drafted(options.Draft, l.isOther))
	if err == nil && options.Overview() {
		report.FoldStale()
	}
	return report, err
}

// A linter is the part of a run that is the same for every state of the files.
type linter struct {
	store *memory.Store
	Options
	all        []*Rule             // the built-in rules and the extra ones
	severities map[string]Severity // of those that run
	// version stamps the extra rules. It is unsettled if nothing may be cached.
	version stamp.Stamp
	// saved returns the last report on the work tree, and earlier its findings.
	saved   func() (savedReport, stamp.Stamp)
	earlier func() map[stamp.Stamp]*Finding
}

// wants reports whether findings in the file were asked for.
func (l *linter) wants(file string) bool {
	return len(l.Paths) == 0 || slices.ContainsFunc(l.Paths, func(named string) bool { return under(memory.FileOf(named), memory.FileOf(file)) })
}

// under reports whether file is dir or lies in it.
func under(dir, file string) bool {
	rest, found := strings.CutPrefix(file, dir)
	return dir == "." || found && (rest == "" || rest[0] == '/')
}
