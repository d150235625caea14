// Package task keeps the state of the work in hand, so that it outlives an agent's context.
//
// A task is an append-only log in readable Markdown, one for each work tree. A [Tracker] adds
// entries to it, and a [Task] is what they add up to. Only [Tracker.Verify] starts a command,
// but for a lint command, whose baseline is taken when it is given.
package task

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memo/internal/pathglob"
)

// Spec is what a task is for, and the contract that shows it to be done.
type Spec struct {
	Goal     string   `json:"goal"`
	Criteria []string `json:"criteria"`
	Limits
	Paths      []string      `json:"paths"`       // globs that must match a file
	Builds     []string      `json:"builds"`      // shell commands
	Tests      []string      `json:"tests"`       // shell commands
	Lints      []string      `json:"lints"`       // shell commands that may print nothing new
	Reviews    []string      `json:"reviews"`     // shell commands, run once the other checks pass
	Evidence   []string      `json:"evidence"`    // names of manual checks and reviews
	AllowEmpty bool          `json:"allow_empty"` // it can be complete with no file changed
	Backlog    string        `json:"backlog"`     // slash-separated, from the top; "" for defaultBacklog
	TimeLimit  time.Duration `json:"-"`           // for each command; zero leaves it to the settings
	Remarks    []string      `json:"-"`           // more of the goal, which is read for limits and not kept
}

// Position is where a work tree stands in git. Outside git, or before the first commit,
// parts of it are empty.
type Position struct {
	Branch string `json:"branch"`
	Commit string `json:"commit"`
}

// DoneStep is a piece of work that is done.
type DoneStep struct {
	Text    string    `json:"text"`
	Commits []string  `json:"commits"`
	At      time.Time `json:"at"`
}

// Ruling is a question that was settled so that work could go on.
type Ruling struct {
	Text string `json:"text"`
	Cost string `json:"cost"` // if it is wrong
}

// Task is the state that a log adds up to.
type Task struct {
	Spec
	Started  time.Time  `json:"started"`
	Base     Position   `json:"base"` // where it started
	Done     []DoneStep `json:"done"`
	Next     string     `json:"next"`
	Blockers []string   `json:"blockers"`
	Rulings  []Ruling   `json:"rulings"`
	Findings []Finding  `json:"findings"`
	Attempts []Attempt  `json:"attempts"` // failures that no pass has ended
	Handoffs []Handoff  `json:"handoffs"`

	// Understood holds the limits that the last start or amendment read from its words.
	Understood []StatedLimit `json:"understood"`

	covers    map[string][]string // by criterion in lower case, the items of the contract that show it
	baselines map[string]baseline // by lint command
	oldGlobs  []string            // those given before globs had the meaning of .gitignore
	earlier   string              // digests of the changes that were there at the start
	results   []CheckResult       // the last of each check
	sentBack  bool                // by the stop hook, since the last verification
}

// start returns the first entry of a task, with the digests of what was changed earlier.
func (p Spec) start(at Position, earlier []string) Event {
	return p.fill(newEntry("start", p.Goal)).at(at).withExact("earlier-changes", strings.Join(earlier, " "))
}

// Commits lists the commits of the steps that are done.
func (t *Task) Commits() []string {
	var commits []string
	for _, step := range t.Done {
		commits = append(commits, step.Commits...)
	}
	return commits
}

// fill adds the spec's items to a start or an amendment.
func (p Spec) fill(e Event) Event {
	e = e.with("criterion", p.Criteria...).withLimits(p.Limits).withExact("path", p.Paths...)
	for _, kind := range commandChecks {
		e = e.withExact(string(kind), *p.lists()[string(kind)]...)
	}
	e = e.with("evidence", p.Evidence...).withExact("backlog", p.Backlog).withSwitch(allowEmpty, p.AllowEmpty)
	if len(p.Scope)+len(p.Paths) > 0 {
		e = e.with("globs", "gitignore")
	}
	if p.TimeLimit > 0 {
		e = e.with("time-limit", p.TimeLimit.String())
	}
	return e
}

// lists returns the spec's lists by their keys in the log.
func (p *Spec) lists() map[string]*[]string {
	return map[string]*[]string{
		"criterion": &p.Criteria, "scope": &p.Scope, "forbid": &p.Forbid, "path": &p.Paths, "evidence": &p.Evidence,
		"build": &p.Builds, "test": &p.Tests, "lint": &p.Lints, "review": &p.Reviews,
	}
}

// The keys of the spec's switches in the log, by which they are also dropped.
const (
	noNewDependencies = "no-new-dependencies"
	allowEmpty        = "allow-empty"
)

func (p *Spec) switches() map[string]*bool {
	return map[string]*bool{noNewDependencies: &p.NoNewDependencies, allowEmpty: &p.AllowEmpty}
}

func (e Event) withSwitch(key string, on bool) Event {
	if !on {
		return e
	}
	return e.with(key, "yes")
}

// commands returns all that verifying the task runs.
func (p *Spec) commands() []string { return slices.Concat(p.Builds, p.Tests, p.Lints, p.Reviews) }

// holds reports whether an item is a criterion, or part of the scope or contract.
func (p *Spec) holds(item string) bool {
	for _, list := range p.lists() {
		if indexFold(*list, item) >= 0 {
			return true
		}
	}
	on := p.switches()[item]
	return on != nil && *on
}

func (p *Spec) amend(e Event) {
	p.Goal, p.Backlog = cmp.Or(e.Text, p.Goal), cmp.Or(e.get("backlog"), p.Backlog)
	for key, on := range p.switches() {
		*on = e.get(key) == "yes" || *on && !slices.Contains(e.all("drop"), key)
	}
	for key, list := range p.lists() {
		*list = append([]string{}, without(*list, e.all("drop")...)...)
		for _, item := range e.all(key) {
			if !slices.Contains(*list, item) {
				*list = append(*list, item)
			}
		}
	}
	if limit, err := time.ParseDuration(e.get("time-limit")); err == nil {
		p.TimeLimit = limit
	}
}

// required returns one of Paths with the exclusions that follow it. An old glob applied from
// the top only, and still does.
func (t *Task) required(glob string) []string {
	later := slices.Clone(t.Paths[slices.Index(t.Paths, glob)+1:])
	if slices.Contains(t.oldGlobs, glob) {
		glob = pathglob.Anchor(glob)
	}
	return append([]string{glob}, slices.DeleteFunc(later, func(glob string) bool { return !pathglob.Excludes(glob) })...)
}

// ScopeIn returns Scope as it is to be matched in a work tree. An old glob that names a folder
// meant the one at the top, and still does.
func (t *Task) ScopeIn(top string) []string {
	globs := slices.Clone(t.Scope)
	for i, glob := range globs {
		if info, err := os.Stat(filepath.Join(top, glob)); slices.Contains(t.oldGlobs, glob) && (err == nil && info.IsDir() || strings.HasSuffix(glob, "/")) {
			globs[i] = pathglob.Anchor(glob)
		}
	}
	return globs
}

func (e Event) at(p Position) Event {
	return e.withExact("branch", p.Branch).withExact("commit", p.Commit)
}

func (e Event) position() Position {
	return Position{Branch: e.get("branch"), Commit: e.get("commit")}
}

// Entry records the step.
func (s DoneStep) Entry() Event { return newEntry("done", s.Text).withExact("commit", s.Commits...) }

func (r Ruling) String() string { return r.Text + " (if wrong: " + r.Cost + ")" }

// Entry records the ruling.
func (r Ruling) Entry() Event { return newEntry("rule", r.Text).with("cost", r.Cost) }

// Next records the next action.
func Next(action string) Event { return newEntry("next", action) }

// Blocked records a blocker.
func Blocked(blocker string) Event { return newEntry("block", blocker) }

// replay adds up a log. It returns nil if no task was started.
func replay(entries []Event) *Task {
	start := slices.IndexFunc(entries, func(e Event) bool { return e.Kind == "start" })
	if start < 0 {
		return nil
	}
	t := &Task{
		Started: entries[start].At, Base: entries[start].position(), earlier: entries[start].get("earlier-changes"),
		Done: []DoneStep{}, Blockers: []string{}, Rulings: []Ruling{}, Attempts: []Attempt{}, Handoffs: []Handoff{},
		Findings: []Finding{}, Understood: []StatedLimit{}, covers: map[string][]string{}, baselines: map[string]baseline{},
	}
	for _, entry := range withoutOldAttempts(entries[start:]) {
		t.apply(entry)
	}
	return t
}

func (t *Task) apply(e Event) {
	switch e.Kind {
	case "start", "amend":
		t.amend(e)
		t.addCovers(e)
		t.addBaselines(e)
		globs := append(e.all("scope"), e.all("path")...)
		if t.oldGlobs = without(t.oldGlobs, globs...); e.get("globs") == "" {
			t.oldGlobs = append(t.oldGlobs, globs...)
		}
	case "done":
		t.Done = append(t.Done, DoneStep{Text: e.Text, Commits: e.all("commit"), At: e.At})
		if strings.EqualFold(t.Next, e.Text) {
			t.Next = ""
		}
	case "next":
		t.Next = e.Text
	case "block":
		t.Blockers = append(without(t.Blockers, e.Text), e.Text)
	case "unblock":
		t.Blockers = without(t.Blockers, e.Text)
	case "rule":
		t.Rulings = append(t.Rulings, Ruling{Text: e.Text, Cost: e.get("cost")})
	case "attempt":
		t.addAttempt(Attempt{Fix: e.Text, Command: e.get("command"), Failure: e.get("failure"), At: e.At})
	case "pass":
		t.Attempts = t.unsettledBy(e.Text)
	case "check":
		t.addResult(readResult(e))
	case "cover":
		t.addCovers(e)
	case "finding":
		t.addFinding(e)
	case "resolve":
		t.resolveFinding(e)
	case "handoff":
		t.addHandoff(e)
	case "sent-back":
		t.sentBack = true
	}
}

func indexFold(list []string, item string) int {
	return slices.IndexFunc(list, func(other string) bool { return strings.EqualFold(other, strings.TrimSpace(item)) })
}

func without(list []string, items ...string) []string {
	return slices.DeleteFunc(list, func(item string) bool { return indexFold(items, item) >= 0 })
}
