package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"memo/memory"
	"memo/memory/workspace"
)

// fieldFlags are the flags that add and edit share.
type fieldFlags struct {
	description, lessonType, body, bodyFile, source, confidence string
	paths, commands, keys                                       []string
	pinned, editor                                              bool
}

func (f *fieldFlags) register(cmd *cobra.Command, descriptionUsage string) {
	typeFlag(cmd, &f.lessonType, "the `type`: "+strings.Join(memory.Types(), ", "))
	flags := cmd.Flags()
	flags.StringVarP(&f.description, "description", "d", "", descriptionUsage)
	flags.StringVarP(&f.body, "body", "b", "", "the lesson's `text`")
	flags.StringVar(&f.bodyFile, "body-file", "", "read the text from this `file`, or - for standard input")
	flags.StringArrayVar(&f.paths, "path", nil, "a `glob` of the files that it applies to (repeatable)")
	flags.StringArrayVar(&f.commands, "command", nil, "a `prefix` of the commands that it applies to (repeatable)")
	flags.BoolVar(&f.pinned, "pin", false, "recall it first and never prune it")
	flags.StringVar(&f.confidence, "confidence", "", "how far an assumption is trusted: low, medium, high, or a `level` from 0 to 1")
	flags.StringVar(&f.source, "source", "", "the `address` that outside knowledge came from")
	flags.StringArrayVar(&f.keys, "set", nil, "set any other frontmatter `key=value`, in YAML; no value removes it (repeatable)")
	flags.BoolVarP(&f.editor, "editor", "e", false, "open the editor, also when not on a terminal")
}

// readFields returns the fields whose flags were given.
func (a *app) readFields(cmd *cobra.Command, f *fieldFlags) (workspace.Fields, error) {
	fields := workspace.Fields{
		Description: given(cmd, "description", f.description),
		Type:        given(cmd, "type", f.lessonType), Body: given(cmd, "body", f.body), Source: given(cmd, "source", f.source),
		Pinned: given(cmd, "pin", f.pinned), Paths: f.paths, Commands: f.commands, Confidence: given(cmd, "confidence", f.confidence),
	}
	if err := eitherFlag(cmd, "body", "body-file"); err != nil {
		return fields, err
	}
	for _, pair := range f.keys {
		key, value, _ := strings.Cut(pair, "=")
		probe := memory.NewDocument("", "---\n"+key+": "+value+"\n---\n")
		if !strings.Contains(pair, "=") || len(probe.Fields) != 1 || strings.ContainsAny(pair, "\r\n") || strings.Contains(key, ":") {
			return fields, usagef("--set takes key=value on one line, not %q", pair)
		}
		if len(probe.Problems) > 0 || strings.Contains(value, " #") && !strings.ContainsAny(value[:1], `"'[{`) {
			value = memory.Quote(value)
		}
		fields.Other = append(fields.Other, workspace.KeyValue{Name: probe.Fields[0].Key, Value: value})
	}
	if f.bodyFile == "" {
		return fields, nil
	}
	body, err := a.readText(f.bodyFile)
	fields.Body = &body
	return fields, err
}

// given returns the value of a flag, or nil if the flag was left out.
func given[T any](cmd *cobra.Command, flag string, value T) *T {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return &value
}
