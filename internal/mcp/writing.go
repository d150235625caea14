package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"memo/memory"
	"memo/memory/workspace"
)

func saveTool() tool {
	return tool{
		name: "save",
		description: "Add a lesson that the code and git cannot tell. With lesson, update that one instead; " +
			"with lesson alone, mark it still true.",
		properties: `"lesson":{"type":"string"},` +
			`"description":{"type":"string","description":"One specific line"},` +
			`"body":{"type":"string"},` +
			`"type":{"type":"string","description":"gotcha, decision, baseline, feedback, reference or assumption"},` +
			`"paths":{"type":"array","items":{"type":"string"},"description":"Globs it applies to"},` +
			`"agent":{"type":"string"},` +
			`"replace":{"type":"string","description":"Lesson it corrects"},` +
			`"force":{"type":"boolean","description":"Not a duplicate"}`,
		writes: true,
	}
}

type saveArguments struct {
	Lesson      string   `json:"lesson"`
	Description string   `json:"description"`
	Body        string   `json:"body"`
	Type        string   `json:"type"`
	Paths       []string `json:"paths"`
	Agent       string   `json:"agent"`
	Replace     string   `json:"replace"`
	Force       bool     `json:"force"`
}

// fields takes an empty argument for one not given, since models fill in every
// argument, and an update must not wipe what they did not mean to touch.
func (a saveArguments) fields() (fields workspace.Fields, anyGiven bool) {
	given := func(value string) *string {
		if strings.TrimSpace(value) == "" {
			return nil
		}
		anyGiven = true
		return &value
	}
	fields = workspace.Fields{Description: given(a.Description), Body: given(a.Body), Type: given(a.Type)}
	if len(a.Paths) > 0 {
		fields.Paths, anyGiven = a.Paths, true
	}
	return fields, anyGiven
}

func (s Server) save(ctx context.Context, w *workspace.Workspace, arguments saveArguments) (string, error) {
	fields, anyGiven := arguments.fields()
	if arguments.Lesson == "" {
		added, err := w.Add(ctx, workspace.AddRequest{Fields: fields, Agent: cmp.Or(arguments.Agent, s.Agent), Force: arguments.Force, Replace: arguments.Replace})
		text := "Added " + added.Ref() + "."
		if added.Replaced != "" {
			text += " It replaces " + added.Replaced + "."
		}
		if cut := len(added.Unloaded); cut > 0 {
			text += fmt.Sprintf(" Its index is over the cap, so the last %d of its entries will not load at the start of a task; retire lessons that no longer hold.", cut)
		}
		return text, inToolTerms(err)
	}
	if arguments.Replace != "" {
		return "", errors.New("give lesson to update one, or replace to put a new one in its place, but not both")
	}
	if !anyGiven {
		confirmed, err := w.Confirm(ctx, arguments.Lesson)
		return "Marked " + strings.Join(confirmed.Refs, "") + " as true today.", err
	}
	edited, err := w.Edit(ctx, workspace.EditRequest{Ref: arguments.Lesson, Fields: fields, KeepKeys: true})
	if _, unknown := errors.AsType[*memory.LookupError](err); unknown {
		return "", fmt.Errorf("%w (to add a new one, leave lesson out)", err)
	} else if edited.ID == "" {
		return edited.Ref() + " says that already.", err
	}
	return "Updated " + edited.Ref() + ".", err
}

// inToolTerms rewords the next step that a refusal gives for the command line.
func inToolTerms(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(strings.NewReplacer("memo edit ", "save, lesson ", "pass --force", "set force", "add this one again with --replace", "save this again with replace").Replace(err.Error()))
}

func retireTool() tool {
	return tool{
		name:        "retire",
		description: "Delete a wrong or obsolete lesson, or archive it. History keeps it.",
		properties:  `"lesson":{"type":"string"},"archive":{"type":"boolean"}`,
		required:    []string{"lesson"},
		writes:      true,
	}
}

type retireArguments struct {
	Lesson  string `json:"lesson"`
	Archive bool   `json:"archive"`
}

func retire(ctx context.Context, w *workspace.Workspace, arguments retireArguments) (string, error) {
	remove, verb := w.Remove, "Deleted "
	if arguments.Archive {
		remove, verb = w.Archive, "Archived "
	}
	batch, err := remove(ctx, arguments.Lesson)
	return verb + strings.Join(batch.Refs, "") + "; memo restore brings it back.", err
}
