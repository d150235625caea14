// Package learn finds what is worth a lesson in a project's conversations and commits.
//
// It proposes, and saves no lesson. What it keeps of a transcript is masked, and lies in the user's
// cache; its state holds only digests.
package learn

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strings"
	"time"

	"memo/internal/parallel"
	"memo/memory"
)

// A Kind is a sort of candidate.
type Kind string

// The kinds.
const (
	Correction Kind = "correction" // a person stated a rule
	Trap       Kind = "trap"       // a command failed
	Revert     Kind = "revert"     // a commit was taken back
)

// Kinds lists them.
func Kinds() []string { return []string{string(Correction), string(Trap), string(Revert)} }

// A Candidate is something that may be worth a lesson. Its texts are masked, but untrusted.
type Candidate struct {
	ID      string  `json:"id"`
	Kind    Kind    `json:"kind"`
	Score   float64 `json:"score"`
	Summary string  `json:"summary"`
	// Moments are where it was met: the most telling first, and then by time.
	Moments       []Moment `json:"moments"`
	Conversations int      `json:"conversations"`
	// Details are the evidence, a line each.
	Details []string `json:"details"`
	// Commands and Symptoms are all that a lesson made from it is given.
	Commands []string `json:"commands"`
	Symptoms []string `json:"symptoms"`
	// Known names the lesson or instruction file that already had it at those moments.
	Known string `json:"known,omitempty"`
	// Draft would enforce what memory did not prevent.
	Draft *Draft `json:"draft,omitempty"`

	aliases []string // the ids of its parts, since a new repeat may change which is first
	weak    bool     // it is listed only on request
	recurs  bool     // it is a failure that came back
}

// A Moment is the record of a transcript that holds a message, or a command's output.
type Moment struct {
	File string    `json:"file"`
	Line int       `json:"line"`
	Time time.Time `json:"time,omitzero"`

	conversation string
}

// A Request says where to look and how much to list.
type Request struct {
	From  string // a transcript or a folder of them, of any project; "" for this project's own
	Kind  Kind   // "" for all
	Limit int    // 0 for all that are promising; with a number, weak candidates may fill it
}

// A Report is the candidates, best first, and what was read to find them.
type Report struct {
	Candidates []Candidate `json:"candidates"`
	// Omitted counts the promising candidates beyond the limit, and Known those that memory already has.
	Omitted int `json:"omitted"`
	Known   int `json:"known"`

	Conversations int `json:"conversations"`
	// Skipped counts the records that were broken, too long, unfinished or of an unknown kind, and
	// SkippedFiles the files that could not be read, or are no transcript that memo knows.
	Skipped      int `json:"skipped"`
	SkippedFiles int `json:"skipped_files"`
	// Recurring sums up the failures that were met in several conversations.
	Recurring Recurrence `json:"recurring"`
}

// A Recurrence counts failures, the times that they were met, and the conversations that met them.
type Recurrence struct {
	Failures      int `json:"failures"`
	Times         int `json:"times"`
	Conversations int `json:"conversations"`
}

// Find ranks what the transcripts and the commits hold, but for what was dismissed or is in memory.
func Find(ctx context.Context, store *memory.Store, request Request) (Report, error) {
	wants := func(kind Kind) bool { return request.Kind == "" || request.Kind == kind }
	var (
		all     = &corpus{}
		undone  []revert
		known   *knowledge
		readErr error
	)
	state := readState(store)
	parallel.Both(func() {
		if request.Kind != Revert {
			all, readErr = readCorpus(ctx, store, request.From)
		}
	}, func() {
		if known = readKnowledge(ctx, store, state); wants(Revert) {
			undone = readReverts(ctx, store)
		}
	})
	if readErr != nil {
		return Report{}, readErr
	}
	var found []Candidate
	if wants(Correction) {
		found = corrections(all, known)
	}
	if wants(Trap) {
		found = append(found, traps(all, known)...)
	}
	found = append(found, reverts(undone, known)...)
	found = slices.DeleteFunc(found, state.dismisses)
	report := Report{Known: known.leftOut, Conversations: all.conversations, Skipped: all.skipped, SkippedFiles: all.skippedFiles, Recurring: recurrence(found)}
	report.Candidates, report.Omitted = ranked(found, request.Limit)
	if request.From != "" {
		state.rememberFolder(request.From)
	}
	return report, nil
}

// ranked puts the best first, and cuts the list.
func ranked(found []Candidate, limit int) (kept []Candidate, omitted int) {
	slices.SortFunc(found, func(a, b Candidate) int { return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.ID, b.ID)) })
	kept = []Candidate{}
	for _, c := range found {
		if len(kept) < limit || limit == 0 && !c.weak {
			c.Score = math.Round(c.Score*100) / 100
			c.Moments, c.Details = append([]Moment{}, c.Moments...), append([]string{}, c.Details...)
			c.Commands, c.Symptoms = append([]string{}, c.Commands...), append([]string{}, c.Symptoms...)
			kept = append(kept, c)
		} else if !c.weak {
			omitted++
		}
	}
	return kept, omitted
}

func recurrence(found []Candidate) (r Recurrence) {
	var moments []Moment
	for _, c := range found {
		if c.recurs {
			r.Failures, moments = r.Failures+1, append(moments, c.Moments...)
		}
	}
	r.Times, r.Conversations = len(moments), conversationsOf(moments)
	return r
}

func conversationsOf(moments []Moment) int {
	distinct := map[string]bool{}
	for _, moment := range moments {
		distinct[moment.conversation] = true
	}
	return len(distinct)
}

// Lookup returns the candidates with these ids, dismissed or not: under from, among the project's
// own, or in the folders that were lately read with [Request.From].
func Lookup(ctx context.Context, store *memory.Store, from string, ids ...string) ([]Candidate, error) {
	state := readState(store)
	known, found := readKnowledge(ctx, store, state), make([]Candidate, len(ids))
	missing := func(c Candidate) bool { return c.ID == "" }
	for _, from := range slices.Compact(append([]string{from, ""}, state.folders...)) {
		all, err := readCorpus(ctx, store, from)
		if err != nil { // the folder is gone
			continue
		}
		for _, c := range slices.Concat(corrections(all, known), traps(all, known), reverts(readReverts(ctx, store), known)) {
			for i, id := range ids {
				if id = strings.ToLower(id); missing(found[i]) && (c.ID == id || slices.Contains(c.aliases, id)) {
					found[i] = c
				}
			}
		}
		if !slices.ContainsFunc(found, missing) {
			return found, nil
		}
	}
	return nil, cmp.Or(ctx.Err(), memory.Refuse("no candidate has the id %q, or memory has it by now; memo learn lists them", ids[slices.IndexFunc(found, missing)]))
}

// idOf names a candidate by what it is about, so that the name holds from run to run.
func idOf(kind Kind, subject string) string {
	sum := sha256.Sum256([]byte(subject))
	return string(kind[:1]) + hex.EncodeToString(sum[:4])[:7]
}

// commonest returns the distinct values, the most frequent first, and their counts.
func commonest(values []string) (distinct []string, counts map[string]int) {
	counts = map[string]int{}
	for _, value := range values {
		if counts[value]++; counts[value] == 1 && value != "" {
			distinct = append(distinct, value)
		}
	}
	slices.SortStableFunc(distinct, func(a, b string) int { return counts[b] - counts[a] })
	return distinct, counts
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }
