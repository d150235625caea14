package main

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists every package, the lowest first. A package imports only those of earlier lines.
var layers = [][]string{
	{"memory/stamp", "templates", "internal/atomicfile", "internal/filelock", "internal/manifest", "internal/parallel", "internal/pathglob", "internal/process", "internal/secret"},
	{"internal/seeded", "internal/shell", "internal/speed", "internal/words"},
	{"internal/cache", "internal/english", "internal/git", "internal/plain", "internal/protected", "internal/transcript"},
	{"internal/git/timeline", "memory/settings"},
	{"memory", "internal/vocabulary"},
	{"internal/role", "memory/usage"},
	{"index", "memory/history", "internal/automemory", "internal/compare", "internal/enforce", "internal/install", "internal/task"},
	{"memory/cite", "internal/learn", "internal/drift"},
	{"index/search", "lint/analysis"},
	{"lint/rules"},
	{"lint"},
	{"lint/report", "memory/recheck", "internal/txn"},
	{"prune", "internal/guard"},
	{"memory/serve", "internal/tui"},
	{"memory/workspace", "internal/warden"},
	{"internal/host", "internal/mcp"},
	{"internal/cli"},
	{"cmd/memo", "internal/manuals", "internal/packaging"},
}

// confined lists, for a library, the only packages that may import it.
var confined = map[string][]string{
	"github.com/go-git/":                  {"memory/history"},
	"github.com/yuin/goldmark":            {"memory"},
	"github.com/adrg/frontmatter":         {"memory"},
	"github.com/bmatcuk/doublestar":       {"internal/pathglob"},
	"github.com/blevesearch/snowballstem": {"internal/words"},
	"mvdan.cc/sh":                         {"internal/shell"},
}

// goList returns the fields of each line that go list prints.
func goList(t *testing.T, format string, args ...string) (lines [][]string) {
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list", "-f", format}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		lines = append(lines, strings.Split(strings.TrimRight(line, "\t\n"), "\t"))
	}
	return lines
}

func TestImportsRunOneWay(t *testing.T) {
	layerOf := func(pkg string) int {
		return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, pkg) })
	}
	for _, names := range goList(t, "{{.ImportPath}}\t{{join .Imports \"\\t\"}}", "memo/...") {
		pkg := strings.TrimPrefix(names[0], "memo/")
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, imported := range names[1:] {
			if own, isOwn := strings.CutPrefix(imported, "memo/"); isOwn && layerOf(own) >= layerOf(pkg) {
				t.Errorf("%s imports %s, which is not below it", pkg, own)
			}
			for library, users := range confined {
				if strings.HasPrefix(imported, library) && !slices.Contains(users, pkg) {
					t.Errorf("%s imports %s, which belongs in %s", pkg, imported, users)
				}
			}
		}
	}
}

func TestEveryPackageIsInTheArchitecturePage(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, pkg := range slices.Concat(layers...) {
		if !strings.Contains(string(page), "`"+pkg+"`") {
			t.Errorf("docs/architecture.md lacks %s", pkg)
		}
	}
}

func TestPublicPackagesShowNoInternalType(t *testing.T) {
	exports := map[string]string{}
	for _, fields := range goList(t, "{{.ImportPath}}\t{{.Export}}", "-export", "-deps", "memo/memory/...", "memo/index/...", "memo/lint/...", "memo/prune", "memo/templates") {
		exports[fields[0]] = fields[len(fields)-1]
	}
	loader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	checked := 0
	for path := range exports {
		if !strings.HasPrefix(path, "memo/") || strings.Contains(path, "/internal/") {
			continue
		}
		pkg, err := loader.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			for _, shown := range shownBy(pkg.Scope().Lookup(name)) {
				if checked++; strings.Contains(shown, "memo/internal/") {
					t.Errorf("%s.%s shows %s", path, name, shown)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("found no exported name")
	}
}

// shownBy spells out the types that an outside caller meets in an object.
func shownBy(object types.Object) (shown []string) {
	if !object.Exported() {
		return nil
	}
	named, isNamed := types.Unalias(object.Type()).(*types.Named)
	if _, isType := object.(*types.TypeName); !isType || !isNamed {
		return []string{types.Unalias(object.Type()).String()}
	}
	shown = append(shown, named.String())
	for method := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		shown = append(shown, shownBy(method.Obj())...)
	}
	fields, isStruct := named.Underlying().(*types.Struct)
	if !isStruct {
		return append(shown, named.Underlying().String())
	}
	for field := range fields.Fields() {
		shown = append(shown, shownBy(field)...)
	}
	return shown
}
