package learn

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memo/internal/atomicfile"
	"memo/internal/cache"
	"memo/memory"
)

// state is what a person decided about candidates. It is one file for all of a project's work trees,
// outside them, to which lines are added. It holds no word of a transcript.
type state struct {
	path      string // "" if there is no place for it
	dismissed map[string]bool
	saved     map[string][]string // the candidates' ids, by the digest of their lesson's name
	folders   []string            // that were read with --from, the latest first
}

func statePath(store *memory.Store, name string) string {
	dir, err := memory.UserStateDir("learn\x00" + keyOf(store))
	if err != nil {
		return ""
	}
	return filepath.Join(dir, name)
}

const mostFolders = 4

func readState(store *memory.Store) *state {
	s := &state{path: statePath(store, "decisions"), dismissed: map[string]bool{}, saved: map[string][]string{}}
	content, _ := os.ReadFile(s.path)
	for line := range strings.Lines(string(content)) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch fields := strings.Fields(rest); {
		case verb == "dismissed":
			for _, id := range fields {
				s.dismissed[id] = true
			}
		case verb == "saved" && len(fields) > 0:
			s.saved[fields[0]] = append(s.saved[fields[0]], fields[1:]...)
		case verb == "read":
			if folder, err := strconv.Unquote(rest); err == nil {
				s.folders = slices.Insert(slices.DeleteFunc(s.folders, func(other string) bool { return other == folder }), 0, folder)
			}
		}
	}
	s.folders = first(s.folders, mostFolders)
	return s
}

func (s *state) dismisses(c Candidate) bool {
	return s.dismissed[c.ID] || slices.ContainsFunc(c.aliases, func(id string) bool { return s.dismissed[id] })
}

// rememberFolder lets [Lookup] find the candidates that came from a folder.
func (s *state) rememberFolder(folder string) {
	if folder, err := filepath.Abs(folder); err == nil && !slices.Contains(first(s.folders, 1), folder) {
		_ = appendLine(s.path, "read "+strconv.Quote(folder)) // listing works without it
	}
}

// Dismiss keeps candidates from being listed again.
func Dismiss(store *memory.Store, candidates ...Candidate) error {
	words := []string{"dismissed"}
	for _, c := range candidates {
		words = append(words, c.ids())
	}
	return appendLine(statePath(store, "decisions"), strings.Join(words, " "))
}

// NoteSaved records that a lesson was made from a candidate, which then counts as known however it was worded.
func NoteSaved(store *memory.Store, c Candidate, lesson string) error {
	return appendLine(statePath(store, "decisions"), "saved "+digestOfName(lesson)+" "+c.ids())
}

func (c Candidate) ids() string { return strings.Join(append([]string{c.ID}, c.aliases...), " ") }

// digestOfName stands for a lesson, whose name may have to be forgotten.
func digestOfName(lesson string) string { return cache.Name(lesson) }

func appendLine(path, line string) error {
	if path == "" {
		return memory.Refuse("there is no folder for memo's state; set HOME or XDG_STATE_HOME")
	}
	_, err := atomicfile.Append(path, line+"\n")
	return err
}
