// Package prune decides which lessons are worth clearing out, and says why.
//
// [Propose] gathers lint's findings and what git knows about a store, and [New] turns those
// facts into a ranked [Plan]. Neither changes anything. A caller picks steps from the plan
// ([Plan.Safe], [Plan.Choose], or one by one), and [Apply] carries them out as one operation.
package prune

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"memo/index"
	"memo/lint"
	"memo/memory"
)

// A Plan is a ranked list of steps. Its JSON form can be edited and applied later;
// a plan read back by [Parse] has its fields, but its methods need one made by [New].
type Plan struct {
	Steps []Step `json:"steps"`
	// Saves is what applying every step would take out of the indexes.
	Saves Cost `json:"saves"`
	// Indexes says how large each index is now and would be then.
	Indexes []Budget `json:"indexes"`
	// Unchecked lists what lint could not look at, so the plan may lack steps.
	Unchecked []lint.Unchecked `json:"unchecked"`
	// Digests holds the [Digest] of each lesson that a step names, by path.
	Digests map[string]string `json:"digests"`

	cap     index.Size
	catalog *memory.Catalog
	budgets []Budget        // the indexes as they are
	costs   map[string]Cost // by path: a lesson's entries, or an index's dangling ones
	splits  map[string]Cost // by path: what a Split takes out of an index
	read    func(path string) *memory.Lesson
}

// Cap returns the most of an index that a host loads.
func (p *Plan) Cap() index.Size { return p.cap }

// Ref returns "agent/name" for the lesson at a path.
func (p *Plan) Ref(file string) string { return refOf(p.catalog, file) }

func refOf(catalog *memory.Catalog, file string) string {
	if entry := catalog.At(file); entry != nil {
		return entry.File.Ref()
	}
	return file
}

// Partners returns the lessons that a step's lesson could be merged into: the others
// of its root, its own agent's first.
func (p *Plan) Partners(step Step) []*memory.Entry {
	var own, others []*memory.Entry
	this := p.catalog.At(step.Path)
	if this == nil { // an index
		return nil
	}
	for i := range p.catalog.Entries {
		switch entry := &p.catalog.Entries[i]; {
		case entry == this || entry.Err != nil || entry.File.Folder.Root != this.File.Folder.Root:
		case entry.Agent() == this.Agent():
			own = append(own, entry)
		default:
			others = append(others, entry)
		}
	}
	return append(own, others...)
}

// Digest identifies a lesson's text, to tell whether it has changed since a plan was made.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// with returns the plan with other steps, and the figures for those.
func (p *Plan) with(steps []Step) *Plan {
	next := *p
	next.Steps = append([]Step{}, steps...)
	next.Indexes = p.Budgets(steps)
	next.Saves = Saved(next.Indexes)
	return &next
}

// Parse reads a plan in its JSON form, as a person may have edited it.
func Parse(text []byte) (*Plan, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	var plan Plan
	err := decoder.Decode(&plan)
	if err != nil {
		return nil, explainJSON(text, err)
	}
	if plan.Steps == nil {
		return nil, errors.New(`it has no "steps"`)
	}
	for i, step := range plan.Steps {
		if memory.IsSection(step.Ref) && memory.FileOf(step.Ref) == step.Path {
			plan.Steps[i].Path = step.Ref
		}
	}
	return &plan, nil
}

// explainJSON rewords a decoder's error for the person who edited the text.
func explainJSON(text []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s cannot be a JSON %s", line(wrong.Offset), cmp.Or(wrong.Field, "a plan"), wrong.Value)
	}
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("it is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it ends before its last bracket is closed")
	}
	return errors.New(strings.TrimPrefix(err.Error(), "json: "))
}

// Safe returns the part of the plan that needs no judgement: exact duplicates within a
// folder, dangling entries and renamed paths.
func (p *Plan) Safe() *Plan {
	var steps []Step
	for _, step := range p.Steps {
		if step.Safe {
			steps = append(steps, step)
		} else if step.Repairable() {
			steps = append(steps, step.As(Fix))
		}
	}
	return p.with(steps).Unattended()
}

// Unattended returns the plan without the steps on which memo is a guest, unless they were named.
func (p *Plan) Unattended() *Plan {
	return p.with(filter(p.Steps, func(step Step) bool { return !step.Guest || step.Reviewed }))
}

// A Choice narrows a plan. A step must meet each of the tests that are set.
type Choice struct {
	Paths   []string
	Reasons []Reason
	Agent   string
	// As replaces the proposed action of every chosen lesson.
	As Action
}

// Choose returns the chosen part of the plan.
func (p *Plan) Choose(choice Choice) *Plan {
	var steps []Step
	for _, step := range p.Steps {
		wanted := filter(step.Reasons, func(r Reason) bool { return slices.Contains(choice.Reasons, r) })
		step.Reviewed = slices.Contains(choice.Paths, step.Path)
		switch {
		case len(choice.Paths) > 0 && !step.Reviewed,
			len(choice.Reasons) > 0 && len(wanted) == 0,
			choice.Agent != "" && step.Agent() != choice.Agent:
			continue
		case choice.As != "" && !memory.IsIndex(step.Path):
			step = step.As(choice.As)
		case len(wanted) > 0 && !slices.Contains(wanted, step.Reasons[0]):
			if wanted[0].mildest() == Confirm {
				continue // a stamp of approval would hide the weightier reason
			}
			// Asking for renamed paths must not delete the status note that has one.
			step = step.As(wanted[0].mildest())
		}
		steps = append(steps, step)
	}
	if choice.As == "" && len(choice.Reasons) > 0 { // a lesser reason may have called for a merge
		withholdMerges(steps, p.read)
	}
	return p.with(steps)
}

// mildest returns the action that a reason calls for when another one outweighs it.
func (r Reason) mildest() Action {
	switch r {
	case RenamedPath, DanglingEntry:
		return Fix
	case StatusNote, IndexSize:
		return Archive
	case Duplicate, Similar:
		return Merge
	case LearnedTwice:
		return Promote
	case Stale, CodeDeleted, Disturbed:
		return Confirm
	}
	return Edit
}
