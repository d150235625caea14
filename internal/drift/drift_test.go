package drift_test

import (
	"slices"
	"strings"
	"testing"

	"memo/internal/drift"
	"memo/internal/task"
	"memo/internal/vocabulary"
	"memo/memory/settings"
)

var words = vocabulary.New(settings.Vocabulary{})

func TestActivity(t *testing.T) {
	judge := drift.New(words, task.Spec{Goal: "Build a REST API for parcel tracking", Limits: task.Limits{Scope: []string{"api"}}})
	for activity, want := range map[string]drift.Level{
		"":                           drift.OnTask,
		"Carrying on":                drift.OnTask,
		"Set up the PostgreSQL pool": drift.OnTask,
		"Write unit tests":           drift.OnTask,
		"Read lib/sum.go":            drift.OnTask,
		"Edit lib/sum.go":            drift.Possible,
		"Tune dark mode":             drift.Possible,
		"Rewrite the API in Haskell": drift.Possible,
		"Redesign the logo":          drift.High,
	} {
		if got := judge.Activity(activity); got.Level != want || len(got.Evidence) == 0 {
			t.Errorf("%q: got %+v, want %s", activity, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, test := range []struct{ limit, breaks, keeps string }{
		{"Backend only", "Add a button to the toolbar", "Add a column for the button's state"},
		{"frontend-only", "Add an endpoint for totals", "Call the endpoint from the form"},
		{"Only touch the docs", "Refactor the database pool", "Update the README"},
		{"No schema changes", "Add a column to parcels", "Sort the list without changing the schema"},
		{"No schema changes", "Write a migration", "Check which column holds the weight"},
		{"No schema changes", "Drop the table", "Don't add a column yet"},
		{"No new dependencies", "npm install dayjs", "Remove an unused dependency"},
		{"Don't touch billing", "Update the invoice totals", "Update the parcel totals"},
		{"Do not modify the tests", "Delete the failing test", "Run the tests"},
		{"The public API must not change", "Rename the endpoint", "Write tests for the endpoint"},
		{"Exit codes stay as they are", "Change the exit code to 4", "Add a retry"},
		{"Leave the depot importer alone", "Tweak the depot importer", "Tweak the depot list"},
		{"The schema is off-limits", "So I added a column", "Add a filter so that no column is needed"},
		{"Not in scope: the schema", "While here add a column", "Add a filter instead of a column"},
		{"No changes to billing, search, or the schema", "Add a column", "Add a filter"},
		{"Mobile is out of scope", "Add the list to the Android app", "Add the list"},
	} {
		for _, spec := range []task.Spec{
			{Goal: "Show late parcels first", Criteria: []string{test.limit}},
			{Goal: "Show late parcels first. " + test.limit + "."},
		} {
			judge := drift.New(words, spec)
			if got := judge.Activity(test.breaks); got.Level != drift.High || !strings.Contains(got.Evidence[0], test.limit) {
				t.Errorf("%q under %q: %+v", test.breaks, test.limit, got)
			}
			if got := judge.Activity(test.keeps); got.Level == drift.High {
				t.Errorf("%q under %q: %+v", test.keeps, test.limit, got)
			}
		}
	}
}

func TestLimitsInOtherWords(t *testing.T) {
	for _, limit := range []string{
		"Don't go near the depot importer", "Steer clear of the depot importer", "Hands off the depot importer",
		"Treat the depot importer as read-only", "The depot importer is not ours", "We are not reopening the depot importer",
		"The depot importer stays", "The depot importer should not be disturbed",
	} {
		judge := drift.New(words, task.Spec{Goal: "Show late parcels first. " + limit + "."})
		if got := judge.Activity("Add a retry to the importer"); got.Level == drift.OnTask || !strings.Contains(got.Evidence[0], limit) {
			t.Errorf("under %q: %+v", limit, got)
		}
		for _, activity := range []string{"Read the depot importer", "Sort the parcels without the importer"} {
			if got := judge.Activity(activity); !got.Unknown || !strings.Contains(got.Terms[0], limit) {
				t.Errorf("%q under %q: %+v", activity, limit, got)
			}
		}
	}
}

func TestAKindOfWorkCanBeRuledOut(t *testing.T) {
	for _, spec := range []task.Spec{{Goal: "Sort the parcels; no refactoring"}, {Goal: "Sort the parcels", Criteria: []string{"Don't refactor"}}} {
		if got := drift.New(words, spec).Activity("Refactor the parcels into classes"); got.Level == drift.OnTask {
			t.Errorf("%+v: %+v", spec, got)
		}
	}
}

func locate(name string, _ bool) string {
	if name = strings.TrimSuffix(name, "/"); slices.Contains([]string{"api", "db", "db/seeds", "web/src", "docs", "go.mod", ".github", "*.sql"}, name) {
		return name
	}
	return ""
}

func TestCheckable(t *testing.T) {
	for limit, want := range map[string]string{
		"Do not touch db": "--forbid db", "don't modify anything in `db/`": "--forbid db", "No changes to db or docs": "--forbid db --forbid docs",
		"Leave go.mod alone": "--forbid go.mod", "db is off limits": "--forbid db", "Stay out of the db folder": "--forbid db",
		"Docs must not be changed": "--forbid docs", "Keep .github as it is": "--forbid .github", "db is read-only": "--forbid db",
		"Hands off db": "--forbid db", "Avoid editing *.sql files": "--forbid '*.sql'", "Out of scope: db": "--forbid db",
		"Never edit db/seeds, web/src and go.mod": "--forbid db/seeds --forbid web/src --forbid go.mod",
		"Do not touch db except db/seeds":         "--forbid db --forbid !db/seeds",
		"Don't touch the login page or db/":       "--forbid db", "No db changes": "--forbid db",
		"Only touch api and docs": "--scope api --scope docs", "Stay within api/": "--scope api", "Work only in api/": "--scope api", "Work only in the api handlers": "", "Change nothing outside api": "--scope api",
		"Don't touch anything but api": "--scope api", "No new deps": "--no-new-dependencies", "Do not add new libraries": "--no-new-dependencies", "No new dependencies": "--no-new-dependencies", "Don't add any dependencies": "--no-new-dependencies",

		"Make sure you don't touch db": "--forbid db", "db must stay the same": "--forbid db", "Limit changes to api/": "--scope api",

		"The api must stay the same": "", "Make sure the importer does not modify db": "", "Limit api": "", "Don't only change api/": "",
		"Do not touch billing": "", "Don't call db": "", "Don't break api": "", "The API must not change": "", "Keep api compatible": "",
		"Don't change the error codes in api/ or db/": "", "Don't change the api responses": "", "Don't touch db unless you must": "",
		"No new files in db": "", "Don't delete anything in db": "", "Only admins may read docs": "", "Then change db": "",
		"Run it without db": "", "No new runtime dependencies": "", "Move it out of db": "", "Use db as well": "", "Only db is slow": "",
		"Don't forget to change db": "", "Don't leave db unchanged": "", "db is read-only in api": "", "Stop changing db": "--forbid db",
	} {
		for _, spec := range []task.Spec{{Goal: "Sort the parcels. " + limit + "."}, {Goal: "Sort the parcels", Criteria: []string{limit}}} {
			var flags []string
			for _, l := range drift.Checkable(words, spec, locate) {
				flags = append(flags, l.Flags())
			}
			if got := strings.Join(flags, " "); got != want {
				t.Errorf("%q: got %q, want %q", limit, got, want)
			}
		}
	}
	for goal, want := range map[string]int{
		"Sort in api without touching db": 1, "Sort them, but leave db alone": 1, "Sort them (no changes to db)": 1, "Do not touch db": 1,
		"Sort them with no changes to db": 1, "Sort them while leaving db alone": 1, "Speed up the api; the api must not change": 0,
		"Sort them and don't touch db": 1, "go.mod is not changed": 0, "Stop changing go.mod": 0, "Make db read-only": 0, "Fix the crash when db is not changed": 0,
	} {
		if got := drift.Checkable(words, task.Spec{Goal: goal}, locate); len(got) != want {
			t.Errorf("%q: %+v", goal, got)
		}
	}
}

func TestOutcomesAreNotLimits(t *testing.T) {
	judge := drift.New(words, task.Spec{
		Goal:     "Protect the parcel list",
		Criteria: []string{"Only admins can open it", "No request takes over a second", "No database errors"},
	})
	for _, activity := range []string{"Add an admin check to the endpoint", "Change the request timeout", "Update the database query"} {
		if got := judge.Activity(activity); got.Level != drift.OnTask {
			t.Errorf("%q: %+v", activity, got)
		}
	}
}

func TestWorkThatServesTheTaskIsOnTask(t *testing.T) {
	for _, test := range []struct{ goal, limit, activity string }{
		{"Speed up the orders endpoint", "The API must not change", "Add a cache to the orders endpoint"},
		{"Show late parcels first", "No schema changes", "Sort in memory, because adding a column is slow"},
		{"Show late parcels first", "Frontend only", "Update the styles of the list"},
		{"Show late parcels first", "", "Make the comparator stable and total"},
		{"Redesign the parcel list", "", "Redesign the parcel rows"},
	} {
		if got := drift.New(words, task.Spec{Goal: test.goal, Criteria: []string{test.limit}}).Activity(test.activity); got.Level != drift.OnTask {
			t.Errorf("%+v: %+v", test, got)
		}
	}
}

func TestGoalsThatDenyAreNotLimits(t *testing.T) {
	for _, goal := range []string{"Stop adding duplicate parcels", "Couldn't add duplicate parcels", "Unable to add duplicate parcels; fix it"} {
		if got := drift.New(words, task.Spec{Goal: goal}).Activity("Add a check of duplicate parcels"); got.Level != drift.OnTask {
			t.Errorf("%q: %+v", goal, got)
		}
	}
}

func TestDiff(t *testing.T) {
	open := task.Spec{Goal: "Add a parcel tracking endpoint, no schema changes"}
	scoped := task.Spec{Goal: "Add a parcel tracking endpoint", Limits: task.Limits{Scope: []string{"./api/", "*.proto"}}}
	handler := drift.ChangedFile{Path: "api/parcels.go", Added: "func track() {}"}
	for _, test := range []struct {
		spec     task.Spec
		change   drift.ChangedFile
		want     drift.Level
		evidence string
	}{
		{open, drift.ChangedFile{Path: "store/pool.go", Added: "db.Query(q)"}, drift.OnTask, "cannot tell"},
		{open, drift.ChangedFile{Path: "db/migrations/7.sql"}, drift.High, "db/migrations/7.sql"},
		{open, drift.ChangedFile{Path: "store/up.go", Added: "ALTER TABLE parcels ADD eta"}, drift.High, "no schema changes"},
		{open, drift.ChangedFile{Path: "store/up_test.go", Added: "CREATE TABLE parcels (id)"}, drift.OnTask, "cannot tell"},
		{open, drift.ChangedFile{Path: "site/leaderboard.go"}, drift.Possible, "gamification"},
		{open, drift.ChangedFile{Path: "x.go", Added: "stripe.Refund(invoice)"}, drift.Possible, "payments"},
		{scoped, drift.ChangedFile{Path: "wire/parcel.proto"}, drift.OnTask, "within the scope"},
		{scoped, drift.ChangedFile{Path: "README.md"}, drift.Possible, "outside the scope"},
		{scoped, drift.ChangedFile{Path: "apiary/bees.go"}, drift.Possible, "outside the scope"},
	} {
		var crossings []task.Crossing
		if test.evidence == "outside the scope" {
			crossings = []task.Crossing{{Check: task.ScopeCheck, What: test.change.Path}}
		}
		got := drift.New(words, test.spec).Diff([]drift.ChangedFile{handler, test.change}, crossings)
		if got.Level != test.want || !strings.Contains(got.Evidence[0], test.evidence) {
			t.Errorf("%s: got %+v, want %s with %q", test.change.Path, got, test.want, test.evidence)
		}
	}
}

func FuzzActivity(f *testing.F) {
	f.Add("no changes to the API; UI only, keep x as is", "let me port it to Zig, and don't")
	f.Add("out of scope: only", "数据库 only")
	f.Fuzz(func(t *testing.T, goal, activity string) {
		drift.Checkable(words, task.Spec{Goal: goal, Criteria: []string{activity}}, locate)
		judge := drift.New(words, task.Spec{Goal: goal, Limits: task.Limits{Scope: []string{goal}}})
		for _, got := range []drift.Assessment{judge.Activity(activity), judge.Diff([]drift.ChangedFile{{Path: activity, Added: goal}}, nil)} {
			if got.Score < 0 || got.Score > 1 || len(got.Evidence) == 0 {
				t.Fatalf("%+v", got)
			}
		}
	})
}

func TestWordIsReadInTheSenseThatFits(t *testing.T) {
	for _, c := range []struct{ goal, activity, wrong string }{
		{"Build a REST API for orders, backend only", "Add a Postgres table for orders", "not call for"},
		{"Build a REST API for orders", "Add a table for orders", "not call for"},
		{"Shrink the Docker image", "Add a Postgres table", "frontend"},
	} {
		got := drift.New(words, task.Spec{Goal: c.goal}).Activity(c.activity)
		if strings.Contains(strings.Join(got.Evidence, "\n"), c.wrong) {
			t.Errorf("%q for %q: %+v", c.activity, c.goal, got)
		}
	}
}
