package workspace

import (
	"slices"
	"strings"
	"time"

	"memo/internal/guard"
	"memo/memory"
)

// Fields are the parts of a lesson that an add or an edit sets. Each nil field is
// left as it is, and an empty one is removed.
type Fields struct {
	Description *string
	Type        *string
	Body        *string
	Paths       []string
	Commands    []string
	Pinned      *bool
	// Confidence is how far an assumption is trusted; see guard.ParseConfidence.
	Confidence *string
	// Source is where outside knowledge came from. Setting it stamps retrieved.
	Source *string
	// Other holds any further keys.
	Other []KeyValue
}

// A KeyValue is a frontmatter key and its value as YAML on one line; see memory.Quote.
type KeyValue struct{ Name, Value string }

// withFields returns the document with the fields set.
func withFields(store *memory.Store, doc *memory.Document, f Fields) (*memory.Document, error) {
	var keys []KeyValue
	if f.Description != nil {
		description := strings.Join(strings.Fields(*f.Description), " ")
		if description == "" {
			return nil, memory.Refuse("the description is empty; say in one line what happens and where")
		}
		keys = append(keys, KeyValue{"description", memory.Quote(description)})
	}
	if f.Type != nil {
		keys = append(keys, KeyValue{"type", quoteUnlessEmpty(strings.ToLower(strings.TrimSpace(*f.Type)))})
	}
	globs := make([]string, len(f.Paths))
	for i, glob := range f.Paths {
		var err error
		if globs[i], err = store.GlobFromTop(glob); err != nil {
			return nil, err
		}
	}
	if f.Paths != nil {
		keys = append(keys, KeyValue{"paths", quoteItems(globs)})
	}
	if f.Commands != nil {
		keys = append(keys, KeyValue{"commands", quoteItems(f.Commands)})
	}
	if f.Pinned != nil && *f.Pinned {
		keys = append(keys, KeyValue{"pinned", "true"})
	} else if f.Pinned != nil {
		keys = append(keys, KeyValue{"pinned", ""})
	}
	if f.Confidence != nil {
		if _, ok := guard.ParseConfidence(*f.Confidence); !ok && *f.Confidence != "" {
			return nil, memory.Refuse("%q is not a confidence; give low, medium, high or a number from 0 to 1", *f.Confidence)
		}
		keys = append(keys, KeyValue{"confidence", strings.TrimSpace(*f.Confidence)})
	}
	if f.Source != nil && *f.Source != "" {
		keys = append(keys, KeyValue{"source", memory.Quote(*f.Source)}, KeyValue{"retrieved", store.Now().Format(time.DateOnly)})
	} else if f.Source != nil {
		keys = append(keys, KeyValue{"source", ""}, KeyValue{"retrieved", ""})
	}
	for _, key := range append(keys, f.Other...) {
		doc = doc.With(doc.Set(key.Name, key.Value))
	}
	if f.Body != nil {
		doc = doc.With(doc.SetBody(*f.Body))
	}
	return doc, nil
}

func quoteUnlessEmpty(value string) string {
	if value == "" {
		return ""
	}
	return memory.Quote(value)
}

func quoteItems(items []string) string {
	return memory.QuoteList(slices.DeleteFunc(slices.Clone(items), func(item string) bool { return item == "" }))
}
