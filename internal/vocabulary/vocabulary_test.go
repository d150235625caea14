package vocabulary

import (
	"slices"
	"strings"
	"testing"

	"memo/internal/pathglob"
	"memo/internal/words"
	"memo/memory/settings"
)

func keys(v *Vocabulary, text string) []string {
	var keys []string
	for _, w := range v.Read(text) {
		if w.Stem != "" {
			keys = append(keys, w.Stem)
		}
	}
	return slices.Compact(keys)
}

func names(areas []*Area) string {
	var names []string
	for _, area := range areas {
		names = append(names, area.Name)
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func mentioned(v *Vocabulary, text string) string {
	var areas []*Area
	for _, mention := range v.Mentions(v.Read(text)) {
		areas = append(areas, mention.Areas...)
	}
	return names(areas)
}

func TestSynonymsShareAKey(t *testing.T) {
	v := New(settings.Vocabulary{Synonyms: [][]string{{"the vault", "db"}, {"Kestrel", "billing engine"}, {"cpp", "C++"}}})
	for _, test := range []struct {
		a, b string
		same bool
	}{
		{"K8s", "Kubernetes", true},
		{"PostgreSQL DBs", "the postgres database", true},
		{"regular expressions", "a regex", true},
		{"front-end", "FrontEnd", true},
		{"the vault", "database", true},
		{"kestrel", "Billing Engines", true},
		{"c++", "cpp", true},
		{"C", "cpp", false},
		{"MySQL", "PostgreSQL", false},
		{"regular, expression", "regex", false},
	} {
		if a, b := keys(v, test.a), keys(v, test.b); slices.Equal(a, b) != test.same {
			t.Errorf("%q gives %q and %q gives %q", test.a, a, test.b, b)
		}
	}
}

func TestMentions(t *testing.T) {
	v := New(settings.Vocabulary{Areas: map[string][]string{"payments": {"dunning"}, "Telescopes": {"star tracker"}}})
	for text, want := range map[string]string{
		"Restyled the buttons":      "frontend styling",
		"responsive":                "styling",
		"iOS and GraphQL":           "api mobile",
		"check out the local copy":  "",
		"dunning for star trackers": "payments telescopes",
	} {
		if got := mentioned(v, text); got != want {
			t.Errorf("%q mentions %q, want %q", text, got, want)
		}
	}
}

func TestAreasOfChange(t *testing.T) {
	v := New(settings.Vocabulary{})
	if got := names(v.AreasOfChange("shop/Cart.test.tsx", "")); got != "frontend testing" {
		t.Errorf("by path: %q", got)
	}
	if got := names(v.AreasOfChange("store.go", `exec("ALTER TABLE carts")`)); got != "schema" {
		t.Errorf("by added text: %q", got)
	}
}

func TestBuiltInAreasAreWellFormed(t *testing.T) {
	for _, area := range parseAreas(nil).areas {
		if !slices.Contains([]AreaKind{Layer, Feature, Quality, Routine}, area.Kind) {
			t.Errorf("area %q is referred to but has kind %q", area.Name, area.Kind)
		}
	}
	for line := range areaLines() {
		key, _, _ := strings.Cut(line, ": ")
		if key == "files" && pathglob.Check(line) != nil {
			t.Errorf("a bad glob in %q", line)
		}
		if !strings.ContainsAny(line[:1], "#[\n") && !slices.Contains(strings.Fields("names terms files code within needs"), key) {
			t.Errorf("line is ignored: %q", line)
		}
	}
}

func TestSynonyms(t *testing.T) {
	for word, want := range map[string]string{
		"k8s":         "kube kubernet",
		"directories": "dir folder",
		"post":        "", // only the start of postgres
		"rivals":      "", // in a comment
		"pull":        "", // in a phrase
		"i":           "",
	} {
		if got := strings.Join(Synonyms(words.Stem(word)), " "); got != want {
			t.Errorf("%s has synonyms %q, want %q", word, got, want)
		}
	}
}
