package settings_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"memo/index"
	"memo/memory"
	"memo/memory/settings"
)

func TestReferenceGivesTheDefaults(t *testing.T) {
	spelt, err := settings.Parse(settings.Reference)
	if err != nil {
		t.Fatal(err)
	}
	var unset settings.Settings
	spelt.Guard.Vocabulary = unset.Guard.Vocabulary // empty, where the default is nil
	if index.Cap(spelt) != index.Cap(&unset) || spelt.Hooks.Tokens() != unset.Hooks.Tokens() ||
		spelt.Hooks.StopGate != unset.Hooks.StopGate || !reflect.DeepEqual(spelt.Guard, unset.Guard.WithDefaults()) {
		t.Errorf("the reference gives %+v", spelt)
	}
	for _, lessonType := range memory.Types() {
		if got, want := memory.Lifetimes(spelt.Stale).Days(lessonType), memory.Lifetimes(unset.Stale).Days(lessonType); got != want {
			t.Errorf("%s: %d days, but the default is %d", lessonType, got, want)
		}
	}
}

func TestReferenceHasEveryKeyAndIsInTheDocs(t *testing.T) {
	var walk func(reflect.Type)
	walk = func(section reflect.Type) {
		for field := range section.Fields() {
			if key := field.Tag.Get("yaml"); key != "-" && !strings.Contains(settings.Reference, key+":") {
				t.Errorf("the reference lacks %s", key)
			}
			if field.Type.Kind() == reflect.Struct {
				walk(field.Type)
			}
		}
	}
	walk(reflect.TypeFor[settings.Settings]())
	if page, err := os.ReadFile("../../docs/settings.md"); err != nil || !strings.Contains(string(page), settings.Reference) {
		t.Errorf("docs/settings.md does not hold reference.yaml (%v)", err)
	}
}

func TestLifetimesIgnoreLetterCase(t *testing.T) {
	s, err := settings.Parse("stale: {Gotcha: 10, DEFAULT: 20}")
	if err != nil || memory.Lifetimes(s.Stale).Days(memory.Gotcha) != 10 || memory.Lifetimes(s.Stale).Days(memory.Decision) != 20 {
		t.Errorf("got %+v, %v", s, err)
	}
}
