package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// An object is JSON whose members are not decoded yet.
type object map[string]json.RawMessage

// lostValue is what a client in JavaScript makes of an object that it takes for a string.
const lostValue = "[object Object]"

// decode reads a call's arguments into a struct. Models send null for what they leave out, and
// put lists and numbers in strings, so each value is first brought to its type in the schema.
func (t tool) decode(raw json.RawMessage, into any) error {
	var schema map[string]struct{ Type string }
	if err := json.Unmarshal([]byte("{"+t.properties+"}"), &schema); err != nil {
		return err
	}
	var given object
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return fmt.Errorf("the arguments of %s must be an object", t.name)
	}
	maps.DeleteFunc(given, func(_ string, value json.RawMessage) bool { return isNull(value) })
	for _, name := range t.required {
		if given[name] == nil {
			return fmt.Errorf("%s needs %s", t.name, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		property, known := schema[name]
		if property.Type != "string" && bytes.HasPrefix(given[name], []byte(`"`+lostValue)) && bytes.HasSuffix(given[name], []byte(lostValue+`"`)) {
			return fmt.Errorf("%s arrived as the text %q, so its value was lost; send it again as JSON, a list as an array of strings", name, lostValue)
		}
		member := object{name: coerce(given[name], property.Type)}
		if !known && t.stray != nil {
			member, known = t.stray(name, given[name])
		}
		if !known {
			return fmt.Errorf("%s has no argument %q; it takes %s", t.name, name, strings.Join(slices.Sorted(maps.Keys(schema)), ", "))
		}
		if encoded, err := json.Marshal(member); err != nil || json.Unmarshal(encoded, into) != nil {
			return fmt.Errorf("%s must be of type %s", name, property.Type)
		}
	}
	return nil
}

// coerce returns a value as the JSON type wanted, if it plainly stands for one.
func coerce(value json.RawMessage, want string) json.RawMessage {
	var text string
	var items []json.RawMessage
	switch {
	case json.Unmarshal(value, &text) == nil:
		return fromString(value, strings.TrimSpace(text), want)
	case want == "string" && json.Unmarshal(value, new(float64)) == nil:
		return json.RawMessage(`"` + string(value) + `"`)
	case json.Unmarshal(value, &items) != nil:
	case want == "string" && len(items) == 1:
		return coerce(items[0], want)
	case want == "array":
		items = slices.DeleteFunc(items, isNull)
		for i, item := range items {
			items[i] = coerce(item, "string")
		}
		value, _ = json.Marshal(items) // they were decoded from JSON
	}
	return value
}

// fromString returns what the text of a JSON string stands for.
func fromString(value json.RawMessage, text, want string) json.RawMessage {
	switch {
	case want == "string":
		return value
	case text == "" || text == "null":
		return nil
	case want == "array":
		var list struct{ Items []string } // under a key, or text after the list would be dropped
		if !strings.HasPrefix(text, "[") || yaml.Unmarshal([]byte("items: "+text), &list) != nil {
			list.Items = strings.FieldsFunc(text, func(c rune) bool { return c == '\n' || c == '\r' })
		}
		encoded, _ := json.Marshal(list.Items) // strings always encode
		return encoded
	case want == "boolean":
		return bytes.ToLower([]byte(text))
	}
	return json.RawMessage(text)
}

func isNull(value json.RawMessage) bool { return string(value) == "null" }
