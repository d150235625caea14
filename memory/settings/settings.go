// Package settings reads .memo.yaml. The file is optional, and the zero value of
// every setting means its default.
package settings

import (
	_ "embed" // for Reference
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"memo/internal/plain"
)

// FileName is the name of the settings file, at the top of the work tree.
const FileName = ".memo.yaml"

// Reference is a settings file that spells out every key with its default.
//
//go:embed reference.yaml
var Reference string

// Settings is the whole file.
type Settings struct {
	Roots  []Root         `yaml:"roots"`
	Disown []Root         `yaml:"disown"` // other tools' layouts that are not to be read
	Index  Index          `yaml:"index"`
	Stale  map[string]int `yaml:"stale"` // days, by type of lesson
	Also   Also           `yaml:"also"`
	Lint   Lint           `yaml:"lint"`
	Hooks  Hooks          `yaml:"hooks"`
	Guard  Guard          `yaml:"guard"`

	// Source is the file's text, for a cache to tell when the settings changed.
	Source string `yaml:"-"`
}

// A Root is a further folder of memory, inside the repository.
type Root string

// UnmarshalYAML refuses a path that leads elsewhere.
func (r *Root) UnmarshalYAML(node *yaml.Node) error {
	*r = Root(strings.ReplaceAll(node.Value, `\`, "/"))
	if !filepath.IsLocal(string(*r)) {
		return fmt.Errorf("line %d: the root %q is not a folder inside the repository; --dir names any other", node.Line, node.Value)
	}
	return nil
}

// Disowns reports whether the layout at this path is to be left alone.
func (s *Settings) Disowns(layout string) bool {
	return slices.ContainsFunc(s.Disown, func(r Root) bool {
		dir := path.Clean(string(r))
		return dir == "." || strings.HasPrefix(layout+"/", dir+"/")
	})
}

// Index is how much of an index the host loads.
type Index struct {
	MaxLines uint `yaml:"max-lines"`
	MaxChars uint `yaml:"max-chars"`
}

// maxSize bounds what the YAML parser is given, since its time grows with the square
// of a mapping's keys. A file that sets every key is under 2 KB.
const maxSize = 64 << 10

// Parse reads the text of a settings file. An error names the line at fault.
func Parse(text string) (*Settings, error) {
	if len(text) > maxSize {
		return nil, fmt.Errorf("%s is over the limit of 64 KB; shorten it", FileName)
	}
	s := &Settings{Source: text}
	text = strings.ReplaceAll(text, "\u00a0", " ") // as in an example copied from a web page
	decoder := yaml.NewDecoder(strings.NewReader(plain.ExpandIndent(text)))
	decoder.KnownFields(true)
	if err := decoder.Decode(s); err != nil && !errors.Is(err, io.EOF) {
		return nil, explain(err)
	}
	for _, lessonType := range slices.Sorted(maps.Keys(s.Stale)) { // lessons' types are read in lower case
		if lower := strings.ToLower(lessonType); lower != lessonType {
			s.Stale[lower] = s.Stale[lessonType]
		}
	}
	return s, nil
}

// explain restates the YAML library's complaint without the names of Go types.
func explain(err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = mismatch.Errors[0]
	}
	place := FileName
	if rest, found := strings.CutPrefix(message, "line "); found {
		line, complaint, _ := strings.Cut(rest, ": ")
		place, message = place+":"+line, complaint
	}
	if key, _, unknown := strings.Cut(strings.TrimPrefix(message, "field "), " not found in type "); unknown {
		message = fmt.Sprintf("unknown key %q", key)
	} else if strings.HasPrefix(message, "cannot unmarshal ") {
		message = "this is not the kind of value that its key takes"
	} else if strings.Contains(message, "expected alphabetic or numeric character") || strings.HasPrefix(message, "unknown anchor") {
		message = `YAML takes a value that starts with "*" or "&" for a reference, so put it in quotes`
	}
	return fmt.Errorf("%s: %s; memo help settings lists the keys", place, message)
}

// Hooks adjusts what the agents' hooks do.
type Hooks struct {
	// StopGate sends an agent back, once, when it ends its turn with a task open
	// that memo task verify has not passed.
	StopGate bool `yaml:"stop-gate"`
	// Budget is the tokens that hooks may put into one conversation; nil for the default.
	// Refusals, and lessons that match a failure, are sent even beyond it.
	Budget *uint32 `yaml:"budget"`
	// Suggest has a hook point out, now and then, that something is worth a lesson; nil for yes.
	Suggest *bool `yaml:"suggest"`
}

// Suggests reports whether lessons may be suggested.
func (h Hooks) Suggests() bool { return h.Suggest == nil || *h.Suggest }

// Tokens returns the budget of a conversation.
func (h Hooks) Tokens() int {
	if h.Budget == nil {
		return 3000
	}
	return int(min(*h.Budget, math.MaxInt32))
}
