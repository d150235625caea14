package cite

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"memo/internal/cache"
	"memo/internal/parallel"
	"memo/internal/plain"
	"memo/memory/stamp"
)

// A Status says whether a lesson is known to be true.
type Status string

// The statuses.
const (
	// Unconfirmed is a lesson that nobody has checked as it now reads.
	Unconfirmed Status = "unconfirmed"
	// Confirmed is a lesson that was found true of the code as it is.
	Confirmed Status = "confirmed"
	// Changed is a lesson that was confirmed, but whose grounds have changed since.
	Changed Status = "changed"
	// Uncheckable is a lesson that the code can neither confirm nor refute.
	Uncheckable Status = "uncheckable"
)

// Settled reports whether a lesson needs no checking.
func (s Status) Settled() bool { return s == Confirmed || s == Uncheckable }

// Compare orders statuses by how much they tell, the least first.
func (s Status) Compare(other Status) int {
	order := []Status{Unconfirmed, Changed, Uncheckable, Confirmed}
	return slices.Index(order, s) - slices.Index(order, other)
}

// A Standing is a lesson's status, with the reason if it has lost a better one.
type Standing struct {
	Status Status
	// Changed lists the grounds that differ. It is empty if they have only gone.
	Changed []Ground
	// Reworded says that an answer was given for another text.
	Reworded bool
}

// Reason says why the lesson has to be checked again; "" if it never was, or need not be.
func (s Standing) Reason(most int) string {
	var grounds []string
	for _, ground := range s.Changed {
		grounds = append(grounds, ground.String())
	}
	switch {
	case s.Reworded:
		return "its text has changed since it was checked"
	case s.Status != Changed:
		return ""
	case len(grounds) == 0:
		return "code that it names has gone since it was confirmed"
	}
	return plain.List(grounds, most) + " changed since it was confirmed"
}

// Answers returns what to record for each lesson that is found Confirmed or Uncheckable: that
// word, a digest of the lesson and, for the first, one of each ground in the work tree. No path
// and no commit is in it, so it outlives moves and squashes.
func (c *Checker) Answers(ctx context.Context, status Status, bases []Basis) ([]string, error) {
	footings, undefined := make([][]footing, len(bases)), make([][]string, len(bases))
	if status == Confirmed && c.repo != nil && slices.ContainsFunc(bases, Basis.namesCode) {
		code, err := c.codebase(ctx, Request{})
		if err != nil {
			return nil, err
		}
		if footings, undefined = code.allFootings(bases); code.err != nil {
			return nil, code.err
		}
	}
	answers := make([]string, len(bases))
	for i, b := range bases {
		digests := slices.Sorted(slices.Values(digestsOf(footings[i], undefined[i])))
		answers[i] = strings.Join(append([]string{string(status), b.claim}, digests...), " ")
	}
	return answers, nil
}

func (b Basis) namesCode() bool { return len(b.files)+len(b.names)+len(b.exact) > 0 }

// digestsOf takes it for a ground that names are not defined: many lessons say what is missing.
func digestsOf(footings []footing, undefined []string) (digests []string) {
	for _, f := range footings {
		digests = append(digests, f.digest)
	}
	if len(undefined) > 0 {
		digests = append(digests, digest(groundLength, append([]string{"undefined"}, undefined...)...))
	}
	return digests
}

// answersTo returns the digests of the grounds in each confirmation of a lesson as it now reads,
// and its standing if none of them holds.
func (c *Checker) answersTo(b Basis) (confirmations [][]string, otherwise Standing) {
	answers := []SideAnswer{{Answer: b.answer}}
	if len(c.side()) > 0 {
		answers = append(answers, c.side()[b.Key()]...)
	}
	otherwise.Status = Unconfirmed
	for _, a := range answers {
		switch words := strings.Fields(a.Answer); {
		case len(words) < 2 || !Status(words[0]).Settled():
		case words[1] != b.claim:
			otherwise.Reworded = true
		case len(words) == 2:
			return nil, Standing{Status: Status(words[0])}
		default:
			confirmations = append(confirmations, words[2:])
		}
	}
	return confirmations, otherwise
}

// standing holds a lesson's confirmations, of which it has some, against the footings that it has now.
// A ground that has only been added, such as a second file of the same name, changes nothing.
func (c *codebase) standing(confirmations [][]string, footings []footing, undefined []string) (standing Standing) {
	absent := digestsOf(nil, undefined)
	for _, grounds := range confirmations {
		lost, changed := c.match(filter(grounds, func(d string) bool { return !slices.Contains(absent, d) }), footings)
		if len(lost) == 0 {
			return Standing{Status: Confirmed}
		}
		standing = Standing{Status: Changed, Changed: changed}
	}
	return standing
}

// Standings returns the standing of each lesson against the work tree. It reads code only for
// those that were confirmed.
func (c *Checker) Standings(ctx context.Context, bases []Basis) ([]Standing, error) {
	standings, _, err := c.standings(ctx, bases)
	return standings, err
}

// standings also returns, for each lesson, the files on which its standing depends.
func (c *Checker) standings(ctx context.Context, bases []Basis) (standings []Standing, files [][]string, err error) {
	standings, files = make([]Standing, len(bases)), make([][]string, len(bases))
	var resting []confirmedBasis
	var positions []int
	for i, b := range bases {
		var confirmations [][]string
		if confirmations, standings[i] = c.answersTo(b); len(confirmations) > 0 {
			resting, positions = append(resting, confirmedBasis{b, confirmations}), append(positions, i)
		}
	}
	if c.repo == nil || resting == nil { // without git, nothing shows that a confirmation still holds
		return standings, files, nil
	}
	code, err := c.codebase(ctx, Request{})
	if err != nil {
		return nil, nil, err
	}
	for n, found := range kept(code, "standings", resting, code.standings) {
		i := positions[n]
		if standings[i], files[i] = found.Standing, found.files; found.Status == Changed {
			files[i] = slices.Clip(files[i])        // the cache holds it too
			for _, change := range code.pending() { // taking any of them back may restore it
				files[i] = append(files[i], change.Path)
			}
		}
	}
	return standings, files, code.err
}

type confirmedBasis struct {
	Basis
	confirmations [][]string
}

func (c *codebase) standings(lessons []confirmedBasis) []keptStanding {
	bases, standings := make([]Basis, len(lessons)), make([]keptStanding, len(lessons))
	for i, lesson := range lessons {
		bases[i] = lesson.Basis
	}
	footings, undefined := c.allFootings(bases)
	parallel.Each(len(lessons), func(i int) {
		standings[i].Standing = c.standing(lessons[i].confirmations, footings[i], undefined[i])
		for _, f := range footings[i] {
			standings[i].files = append(standings[i].files, f.Path)
		}
	})
	return standings
}

// A keptStanding holds while HEAD, its lesson and its files stay the same.
type keptStanding struct {
	Standing
	files []string
	key   stamp.Stamp
}

// ServedStandings is [Checker.Standings] for lessons that are about to be shown. It starts no
// process unless HEAD, one of the lessons or a file that one rests on has changed.
func (c *Checker) ServedStandings(ctx context.Context, lessons []Served) ([]Standing, error) {
	standings := make([]Standing, len(lessons))
	stamps, folders := newWatchedCache[struct{}](c, stamp.Empty), map[string]map[string]keptStanding{}
	file := func(folder string) cache.Keyed[map[string]keptStanding] {
		return cache.Keyed[map[string]keptStanding]{Dir: cache.Of(c.store), Name: "standings-" + cache.Name(folder)}
	}
	sideFiles := sync.OnceValue(c.SideFiles)
	keyOf := func(lesson Served, files []string) stamp.Stamp {
		return stamps.key(slices.Concat(files, sideFiles())).With(lesson.Stamp)
	}
	var outdated []int
	var bases []Basis
	for i, lesson := range lessons {
		if standings[i].Status = Unconfirmed; !lesson.Rechecked && (!lesson.Keyless || len(c.side()) == 0) || c.store.IsGlobal(lesson.Path) {
			continue
		}
		folder := path.Dir(lesson.Path)
		if folders[folder] == nil {
			if folders[folder], _ = file(folder).Load(); folders[folder] == nil {
				folders[folder] = map[string]keptStanding{}
			}
		}
		if kept := folders[folder][lesson.Path]; kept.key.Same(keyOf(lesson, kept.files)) {
			standings[i] = kept.Standing
		} else if doc, err := c.store.Read(lesson.Path); err == nil {
			outdated, bases = append(outdated, i), append(bases, BasisOf(doc))
		}
	}
	if len(outdated) == 0 {
		return standings, nil
	}
	found, files, err := c.standings(ctx, bases)
	if err != nil {
		return standings, err
	}
	for n, i := range outdated {
		standings[i] = found[n]
		folders[path.Dir(lessons[i].Path)][lessons[i].Path] = keptStanding{found[n], files[n], keyOf(lessons[i], files[n])}
	}
	for folder, kept := range folders {
		file(folder).Save(stamp.Empty, &kept)
	}
	return standings, nil
}
