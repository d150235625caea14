// Package usage counts how lessons are used on this machine.
//
// The counts are in the user's state folder, one log for all the work trees of a repository and
// one for the global lessons. A line holds a digest of a lesson's path, a day and numbers, so no text
// is kept. Counting is a side effect of reading: it takes no lock and reports no error, and a count may be lost.
package usage

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"memo/internal/atomicfile"
	"memo/internal/cache"
	"memo/internal/plain"
	"memo/memory"
)

// A Tally is the use of one lesson, or of several together.
type Tally struct {
	Served int `json:"served"` // given to an agent by a hook or a recall
	Opened int `json:"opened"` // read whole
	// Recurred counts the failures that it is about and that came after it had been served.
	Recurred int    `json:"recurred"`
	Last     string `json:"last"` // the latest day of any of these; "" if there is none
}

// Plus returns the two tallies together.
func (t Tally) Plus(other Tally) Tally {
	return Tally{t.Served + other.Served, t.Opened + other.Opened, t.Recurred + other.Recurred, max(t.Last, other.Last)}
}

func (t Tally) String() string {
	var parts []string
	for _, part := range []struct {
		n    int
		what string
	}{{t.Served, "served"}, {t.Opened, "opened"}, {t.Recurred, "its failure came back"}} {
		if part.n > 0 {
			parts = append(parts, part.what+" "+plain.Count(part.n, "time"))
		}
	}
	if parts == nil {
		return "never served or opened"
	}
	return strings.Join(parts, ", ") + ", last on " + t.Last
}

// Counts is the use of all lessons. Its zero value has none.
type Counts struct {
	Since   string // the first day of counting; "" if there has been none
	tallies map[string]Tally
}

// Of returns the tally of the lesson at a path.
func (c Counts) Of(path string) Tally { return c.tallies[cache.Name(path)] }

// Count adds to the tally of each lesson.
func Count(store *memory.Store, use Tally, paths ...string) {
	use.Last = store.Now().Format(time.DateOnly)
	lines := map[string]string{}
	for _, path := range paths {
		lines[logOf(store, path)] += use.line(cache.Name(path))
	}
	for log, added := range lines {
		add(log, added)
	}
}

func (t Tally) line(key string) string {
	return fmt.Sprintf("%s %s %d %d %d\n", key, t.Last, t.Served, t.Opened, t.Recurred)
}

// Move gives a lesson's tally to the path that an operation has moved it to, or merged it into.
func Move(store *memory.Store, operation, from, to string) {
	amend(logOf(store, from), "move", operation, cache.Name(from), cache.Name(to))
}

// Take returns the tally of a lesson that an operation has moved to a store with another log. The tally
// stays in this one under the operation's ID, from where [Undo] brings it back.
func Take(store *memory.Store, operation, lesson string) Tally {
	log := logPath(store)
	tally := readLog(log).Of(lesson)
	amend(log, "move", operation, cache.Name(lesson), operation)
	return tally
}

// Give is the other half of [Take], for the operation that brought the lesson to this store.
func Give(store *memory.Store, operation, lesson string, tally Tally) {
	log := logPath(store)
	if tally.Last != "" {
		add(log, tally.line(operation))
	}
	amend(log, "move", operation, operation, cache.Name(lesson))
}

// Undo has an operation take back the moves of an earlier one, unless the log has been summed up since.
func Undo(store *memory.Store, operation, undone string) {
	amend(logPath(store), "undo", operation, undone)
}

// amend adds a line that matters only if something has been counted.
func amend(log string, fields ...string) {
	if _, err := os.Stat(log); err == nil {
		add(log, strings.Join(fields, " ")+"\n")
	}
}

// A move is the passing of a tally from one lesson to another.
type move struct {
	from, to string
	had      Tally // that of to, before
}

// pass gives all of one lesson's tally to another, but for what it keeps.
func (c Counts) pass(from, to string, keeps Tally) move {
	m, all := move{from, to, c.tallies[to]}, c.tallies[from]
	if c.tallies[from] = keeps; all != keeps {
		c.tallies[to] = m.had.Plus(all.Plus(Tally{-keeps.Served, -keeps.Opened, -keeps.Recurred, ""}))
	}
	return m
}

// Read adds up the use of a store's lessons, and of the global ones in all repositories.
func Read(store *memory.Store) Counts {
	counts := readLog(logPath(store))
	if store.HasGlobal() {
		global := readLog(globalLog(store))
		maps.Copy(counts.tallies, global.tallies)
		counts.Since = min(cmp.Or(counts.Since, global.Since), cmp.Or(global.Since, counts.Since))
	}
	return counts
}

// readLog passes over any line that it cannot read.
func readLog(path string) Counts {
	counts, moves := Counts{tallies: map[string]Tally{}}, map[string][]move{}
	log, _ := os.ReadFile(path)
	number := func(field string) int {
		n, _ := strconv.Atoi(field)
		return n
	}
	for line := range strings.Lines(string(log)) {
		switch fields := strings.Fields(line); {
		case len(fields) == 3 && fields[0] == "undo":
			for _, m := range slices.Backward(moves[fields[2]]) {
				moves[fields[1]] = append(moves[fields[1]], counts.pass(m.to, m.from, m.had))
			}
		case len(fields) == 4 && fields[0] == "move":
			moves[fields[1]] = append(moves[fields[1]], counts.pass(fields[2], fields[3], Tally{}))
		case len(fields) == 5:
			if _, err := time.Parse(time.DateOnly, fields[1]); err == nil {
				counts.Since = cmp.Or(counts.Since, fields[1])
				counts.tallies[fields[0]] = counts.tallies[fields[0]].Plus(Tally{number(fields[2]), number(fields[3]), number(fields[4]), fields[1]})
			}
		}
	}
	return counts
}

// logOf returns the log that counts a lesson.
func logOf(store *memory.Store, lesson string) string {
	if store.IsGlobal(lesson) {
		return globalLog(store)
	}
	return logPath(store)
}

func globalLog(store *memory.Store) string {
	global, err := store.Global()
	if err != nil {
		return ""
	}
	return logPath(global)
}

// logPath returns "" if the user has no state folder.
func logPath(store *memory.Store) string {
	_, _, commonDir := store.GitDirs()
	dir, err := memory.UserStateDir(cmp.Or(commonDir, store.Top))
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "usage.log")
}

// foldEvery is the growth after which the log is summed up, some 7,000 lines.
const foldEvery = 256 << 10

func add(path, lines string) {
	if path == "" {
		return
	}
	size, err := atomicfile.Append(path, lines)
	if err != nil || size/foldEvery == (size-int64(len(lines)))/foldEvery {
		return
	}
	counts := readLog(path)
	var folded strings.Builder
	folded.WriteString(Tally{Last: counts.Since}.line("since"))
	for key, tally := range counts.tallies {
		if key != "since" && tally.Last != "" {
			folded.WriteString(tally.line(key))
		}
	}
	_ = atomicfile.Write(path, []byte(folded.String()), 0o600)
}

// A Summary is the use of a whole store.
type Summary struct {
	Since string `json:"since"` // the first day of counting; "" if there has been none
	Used  int    `json:"used"`  // the lessons that were served or opened
	Tally
	// Failing lists the paths of the lessons whose failure came back, the most often first.
	Failing []string `json:"failing"`
}

// Sum adds up the tallies of the lessons in some folders.
func (c Counts) Sum(folders []*memory.Folder) Summary {
	sum := Summary{Since: c.Since, Failing: []string{}}
	for file := range memory.Lessons(folders) {
		tally := c.Of(file.Path())
		if sum.Tally = sum.Plus(tally); tally.Served+tally.Opened > 0 {
			sum.Used++
		}
		if tally.Recurred > 0 {
			sum.Failing = append(sum.Failing, file.Path())
		}
	}
	slices.SortStableFunc(sum.Failing, func(a, b string) int { return c.Of(b).Recurred - c.Of(a).Recurred })
	return sum
}
