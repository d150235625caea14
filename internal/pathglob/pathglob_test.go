package pathglob_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memo/internal/pathglob"
)

func TestMatch(t *testing.T) {
	for _, test := range []struct {
		globs, file string
		want        bool
	}{
		{"*.sql", "db/schema/a.sql", true},
		{"db/", "services/db/a.go", true},
		{"db/", "bin/db", false},
		{"db/", "db/", true},
		{"db/**", "db/", false},
		{"/db", "services/db/a.go", false},
		{"./db", "services/db/a.go", false},
		{"./db/*.sql", "db/a.sql", true},
		{".", "db/a.sql", true},
		{"db/*.sql", "db/old/a.sql", false},
		{"db", "dbx/a.go", false},
		{"caf?.md", "café.md", true},
		{"app/[id]/**", "app/[id]/page.tsx", true},
		{"app/[[...slug]]/*", "app/[[...slug]]/page.tsx", true},
		{"v[12]/api.go", "v2/api.go", true},
		{"*.{js,ts{,x}}", "web/a.tsx", true},
		{"*.{js,ts}", "web/a.tsx", false},
		{"*.{ts}", "web/a.ts", true},
		{"{db/old,*.sql}", "x/a.sql", true},
		{"{db/old,*.sql}", "x/db/old/a", false},
		{"{{name}}/*.py", "{{name}}/a.py", true},
		{`\{a,b\}`, "a", false},
		{`\{a,b\}`, "{a,b}", true},
		{"{", "a.go", false},
		{"src/** !src/gen/**", "src/gen/deep/a.js", false},
		{"src/** !src/gen/**", "src/a.js", true},
		{"!src/gen/** src/**", "src/gen/a.js", true},
		{"src !gen/ keep.js", "src/gen/keep.js", true},
		{"*.js !vendor/", "vendor/a.js", false},
		{"!vendor/", "a.js", false},
		{strings.Repeat("{a}", 40), strings.Repeat("a", 40), false},
	} {
		if got := pathglob.Compile(strings.Fields(test.globs)...).Match(test.file); got != test.want {
			t.Errorf("%s on %q: %v", test.globs, test.file, got)
		}
	}
}

func TestAnExclusionHoldsUnderEitherSpelling(t *testing.T) {
	if pathglob.Compile("*.js", "!src/gen/**").Match("web/src/gen/a.js", "src/gen/a.js") {
		t.Error("the longer spelling got past the exclusion")
	}
}

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func randomGlob(random *rand.Rand) string {
	parts := make([]string, 1+random.IntN(3))
	for i := range parts {
		parts[i] = pick(random, "a", "b", "ab", "a.go", "*", "*", "**", "**", "***", "?", "a*", "*b", "*.go", "?*", "**b", "*a*b",
			"[ab]", "[!a]", "[^b]*", "[a-c]?", "[]a]", "[!]]", "[a-]", "[[:digit:]]", "[[:upper:][:punct:]]*", "a[!x]b",
			`\*`, `\!a`, `\#`, `\a`, `a\ `, "a b", "A", ".*")
	}
	return pick(random, "", "", "/") + strings.Join(parts, "/") + pick(random, "", "", "", "/", "  ")
}

func randomFile(random *rand.Rand) string {
	parts := make([]string, 1+random.IntN(4))
	for i := range parts {
		parts[i] = pick(random, "a", "a", "a", "b", "b", "ab", "a.go", "1", "]", "-", "*", "!a", "#", "a ", "a b", "A", ".a")
	}
	return strings.Join(parts, "/")
}

// Each glob gets a folder with a .gitignore of its own, so that git is asked once. A list is
// then held against what git said of its globs one by one.
func TestGlobsAgreeWithGit(t *testing.T) {
	if filepath.Separator != '/' {
		t.Skip("the names hold characters that Windows forbids")
	}
	random, top := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	globs, files := make([]string, 400), make([]string, 100)
	for i := range files {
		files[i] = randomFile(random)
	}
	var questions []string
	for i := range globs {
		globs[i] = randomGlob(random)
		dir := filepath.Join(top, fmt.Sprint(i))
		if err := os.Mkdir(dir, 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, ".gitignore"), []byte(globs[i]+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			questions = append(questions, fmt.Sprint(i, "/", file))
		}
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", "git init -q && git -c core.ignoreCase=false check-ignore --no-index -z --stdin")
	cmd.Dir, cmd.Stdin = top, strings.NewReader(strings.Join(questions, "\x00"))
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + top, "GIT_CONFIG_NOSYSTEM=1", "GIT_FLUSH=0"}
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	ignored := map[string]bool{}
	for path := range strings.SplitSeq(string(out), "\x00") {
		ignored[path] = true
	}
	for i, glob := range globs {
		if err := pathglob.Check(glob); err != nil {
			t.Errorf("%q %v", glob, err)
		}
		j, k := random.IntN(len(globs)), random.IntN(len(globs))
		list, base := pathglob.Compile(glob, "!"+globs[j], globs[k]), pathglob.Base(glob)
		wrong := slices.IndexFunc(files, func(file string) bool {
			names := func(n int) bool { return ignored[fmt.Sprint(n, "/", file)] }
			underBase := base == "." || strings.HasPrefix(file+"/", base+"/")
			return pathglob.Match(glob, file) != names(i) || names(i) && !underBase || list.Match(file) != (names(k) || names(i) && !names(j))
		})
		if wrong >= 0 {
			t.Errorf("%q (base %q), or its list with !%q and %q, differs from git on %q", glob, base, globs[j], globs[k], files[wrong])
		}
	}
}
