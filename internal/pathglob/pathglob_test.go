package pathglob_test

import (
	"testing"

	"memo/internal/pathglob"
)

func TestMatch(t *testing.T) {
	for _, test := range []struct {
		glob, file string
		want       bool
	}{
		{"*.sql", "db/schema/a.sql", true},
		{"db/", "services/db/a.go", true},
		{"/db", "services/db/a.go", false},
		{"./db/*.sql", "db/a.sql", true},
		{"db/*.sql", "db/old/a.sql", false},
		{"db", "dbx/a.go", false},
		{"app/[id]/**", "app/[id]/page.tsx", true},
		{"v[12]/api.go", "v2/api.go", true},
		{"{", "a.go", false},
	} {
		if got := pathglob.Match(test.glob, test.file); got != test.want {
			t.Errorf("Match(%q, %q) = %v", test.glob, test.file, got)
		}
	}
}
