package role

import (
	"reflect"
	"strings"
	"testing"
)

func TestContractsAreReadAsPeopleWriteThem(t *testing.T) {
	for definition, want := range map[string]Contract{
		"Review.\n": {},
		"The report contract: is not declared by a mention.":                  {},
		"Report contract: `Files:`, `Plan edits:`; or `Blocked:`.":            {Headings: [][]string{{"Files:", "Plan edits:"}, {"Blocked:"}}},
		"**Report contract:** `## Summary` and `Risks`, 1,200 words or fewer": {Headings: [][]string{{"Summary:", "Risks:"}}, Words: 1200},
		"Report contract: `A:`\r\n- report contract: at most 40 words.\r\n":   {Words: 40},
		"Report contract: `A:`\nReport contract: none\n":                      {},
	} {
		if got := ContractIn(definition); !reflect.DeepEqual(got, want) {
			t.Errorf("%q declares %+v, want %+v", definition, got, want)
		}
	}
}

func TestBreaches(t *testing.T) {
	contract := ContractIn("Report contract: `Files:`, `Deferred:`; or `Blocked:`; at most 12 words.")
	for report, want := range map[string]string{
		"Files: a.go\nDeferred: none":              "",
		"## files\n\na.go\n\n2. **Deferred**: b":   "",
		"- **Files:** a\r\n- `Deferred:` none\r\n": "",
		"Blocked: which key is it?":                "",
		"## Blocked\n\nWhich key?":                 "",
		"Files: a.go\nNothing was Deferred: no":    "It has no line that starts with `Deferred:`.",
		"Files: a.go\nDeferred work is listed":     "It has no line that starts with `Deferred:`.",
		"Files: a.go\nBlocked: no":                 "It has no line that starts with `Deferred:`.",
		"Done.":                                    "It has no line that starts with `Files:`, `Deferred:`.",
		"Blocked: " + strings.Repeat("why ", 12):   "It has 13 words, and may have 12.",
	} {
		if got := strings.Join(contract.Breaches(report), " "); got != want {
			t.Errorf("%q: got %q, want %q", report, got, want)
		}
	}
}

func TestEveryRoleIsWhole(t *testing.T) {
	if len(All()) != 8 {
		t.Errorf("there are %d roles, want 8", len(All()))
	}
	for _, role := range All() {
		if len(ContractIn(role.Prompt).Breaches(strings.Repeat("word ", 2000))) == 0 {
			t.Errorf("%s declares no contract", role.Name)
		}
		if role.Description == "" || role.Effort == "" || role.Edits != strings.HasSuffix(role.Name, "implementer") {
			t.Errorf("%s has the frontmatter %q, %q, %v", role.Name, role.Description, role.Effort, role.Edits)
		}
	}
}
