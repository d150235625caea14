package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"memo/memory"
	"memo/memory/cite"
	"memo/memory/workspace"
)

func saveTool() tool {
	const list = `{"type":"array","items":{"type":"string"}`
	return tool{
		name:        "save",
		description: "Add a lesson that the code and git cannot tell. With lesson, update that one; with lesson alone, mark it still true.",
		properties: `"lesson":{"type":"string"},` +
			`"description":{"type":"string","description":"One specific line"},` +
			`"body":{"type":"string"},` +
			`"type":{"type":"string","description":"gotcha, decision, baseline, feedback, reference or assumption"},` +
			`"paths":` + list + `,"description":"Globs"},` +
			`"commands":` + list + `},"symptoms":` + list + `},"applies_when":` + list + `},` +
			`"name":{"type":"string"},"agent":{"type":"string"},"source":{"type":"string"},"confidence":{"type":"string"},` +
			`"pin":{"type":"boolean"},"private":{"type":"boolean"},"global":{"type":"boolean"},` +
			`"set":{"type":"object","description":"Other keys: deny, tags"},` +
			`"recheck":{"type":"string","enum":["confirmed","uncheckable"]},` +
			`"replace":{"type":"string","description":"Lesson it corrects"},` +
			`"force":{"type":"boolean","description":"Not a duplicate"}`,
		stray:  asFrontmatterKey,
		writes: true,
	}
}

// asFrontmatterKey takes an argument such as deny as if it were in set.
func asFrontmatterKey(name string, value json.RawMessage) (object, bool) {
	set, err := json.Marshal(object{name: value})
	return object{"set": set}, err == nil && slices.ContainsFunc(memory.Keys(), func(key memory.Key) bool { return key.Name == name })
}

type saveArguments struct {
	Lesson, Name, Agent, Replace, Recheck       string
	Description, Body, Type, Source, Confidence string
	Paths, Commands, Symptoms                   []string
	AppliesWhen                                 []string `json:"applies_when"`
	Pin, Private, Global, Force                 bool
	Set                                         object
}

// fields takes an empty or false argument for one not given, since models fill in every
// argument, and an update must not wipe what they did not mean to touch.
func (a saveArguments) fields() (workspace.Fields, error) {
	given := func(value string) *string {
		if strings.TrimSpace(value) == "" {
			return nil
		}
		return &value
	}
	listed := func(items []string) []string {
		if given(strings.Join(items, "")) == nil {
			return nil
		}
		return items
	}
	if len(a.Paths) == 1 { // perhaps several, between commas
		if globs := memory.NewDocument("", "---\npaths: "+memory.Quote(a.Paths[0])+"\n---\n").Field("paths").CommaList(); len(globs) > 1 {
			a.Paths = globs
		}
	}
	fields := workspace.Fields{
		Description: given(a.Description), Body: given(a.Body), Type: given(a.Type), Source: given(a.Source), Confidence: given(a.Confidence),
		Paths: listed(a.Paths), Commands: listed(a.Commands), Symptoms: listed(a.Symptoms), AppliesWhen: listed(a.AppliesWhen),
	}
	if a.Pin {
		fields.Pinned = &a.Pin
	}
	for _, name := range slices.Sorted(maps.Keys(a.Set)) {
		var value string
		if json.Unmarshal(a.Set[name], &value) != nil || strings.ContainsAny(value, "\r\n") {
			var compact bytes.Buffer
			_ = json.Compact(&compact, a.Set[name]) // it has been parsed; on one line, JSON is YAML too
			value = compact.String()
		}
		if given(value) == nil || value == "[]" || value == "{}" || name == "pinned" && value != "true" {
			continue
		}
		key, ok := workspace.NewKeyValue(name, value)
		if !ok {
			return fields, fmt.Errorf("%q cannot be a frontmatter key", name)
		}
		fields.Other = append(fields.Other, key)
	}
	return fields, nil
}

func (s Server) save(ctx context.Context, w *workspace.Workspace, arguments saveArguments) (string, error) {
	fields, err := arguments.fields()
	if err != nil {
		return "", err
	}
	if arguments.Lesson == "" {
		if err := keepRules(w, arguments.Replace); err != nil {
			return "", err
		}
		added, err := w.Add(ctx, workspace.AddRequest{
			Fields: fields, Agent: cmp.Or(arguments.Agent, s.Agent), Name: arguments.Name, Force: arguments.Force, Replace: arguments.Replace,
			Private: arguments.Private, Global: arguments.Global,
		})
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
	if arguments.Private || arguments.Global {
		return "", errors.New("private and global are for a new lesson; memo mv moves one that exists")
	}
	if err := keepBindings(w, arguments.Lesson, fields.Other); err != nil {
		return "", err
	}
	unchanged := reflect.ValueOf(fields).IsZero()
	switch answer := cite.Status(arguments.Recheck); {
	case answer != "" && !answer.Settled():
		return "", errors.New("recheck takes confirmed or uncheckable")
	case unchanged && answer == cite.Uncheckable:
		marked, err := w.MarkUncheckable(ctx, arguments.Lesson)
		return "Noted that " + strings.Join(marked.Refs, "") + " cannot be checked.", err
	case unchanged:
		confirmed, err := w.Confirm(ctx, arguments.Lesson)
		return "Marked " + strings.Join(confirmed.Refs, "") + " as true today.", err
	}
	edited, err := w.Edit(ctx, workspace.EditRequest{Ref: arguments.Lesson, Fields: fields, KeepKeys: true, Confirm: arguments.Recheck == string(cite.Confirmed)})
	if _, unknown := errors.AsType[*memory.LookupError](err); unknown {
		return "", fmt.Errorf("%w (to add a new one, leave lesson out)", err)
	} else if edited.ID == "" {
		return edited.Ref() + " says that already.", err
	}
	return "Updated " + edited.Ref() + ".", err
}

// keepBindings refuses to overwrite a key such as deny, or to narrow a rule with a new one such
// as branches, for the reason that keepRules has.
func keepBindings(w *workspace.Workspace, ref string, keys []workspace.KeyValue) error {
	for _, key := range memory.Keys() {
		if key.Binds && slices.ContainsFunc(keys, func(set workspace.KeyValue) bool { return strings.EqualFold(set.Name, key.Name) }) {
			return keepRules(w, ref)
		}
	}
	return nil
}

// inToolTerms rewords the next step that a refusal gives for the command line.
func inToolTerms(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(strings.NewReplacer("memo edit ", "save, lesson ", "pass --force", "set force", "add this one again with --replace", "save this again with replace").Replace(err.Error()))
}
