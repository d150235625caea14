package lint

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memo/memory"
)

// A fixture is a git repository with a cache folder of its own.
type fixture struct {
	testing.TB
	top string
}

func newFixture(t testing.TB) fixture {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			t.Setenv(name, "") // so that it is put back afterwards
			os.Unsetenv(name)
		}
	}
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	f := fixture{t, t.TempDir()}
	f.git("init", "-q")
	return f
}

func (f fixture) git(args ...string) {
	f.Helper()
	options := []string{"-C", f.top, "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	if out, err := exec.Command("git", append(options, args...)...).CombinedOutput(); err != nil {
		f.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (f fixture) commit() {
	f.git("add", "-A")
	f.git("commit", "-q", "--allow-empty", "-m", "Change")
}

func (f fixture) write(path, text string) {
	f.Helper()
	abs := filepath.Join(f.top, path)
	if err := os.MkdirAll(filepath.Dir(abs), 0o777); err != nil {
		f.Fatal(err)
	}
	if err := os.WriteFile(abs, []byte(text), 0o666); err != nil {
		f.Fatal(err)
	}
}

// settle waits until files just written are old enough for a cache to trust.
func (fixture) settle() { time.Sleep(35 * time.Millisecond) }

func (f fixture) open(options memory.Options) *memory.Store {
	f.Helper()
	store, err := memory.Open(f.Context(), f.top, options)
	if err != nil {
		f.Fatal(err)
	}
	return store
}

func (f fixture) lint(storeOptions memory.Options, options Options) *Report {
	f.Helper()
	report, err := Run(f.Context(), f.open(storeOptions), options)
	if err != nil {
		f.Fatal(err)
	}
	return report
}
