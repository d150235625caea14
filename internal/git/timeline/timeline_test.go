package timeline_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/internal/git/timeline"
)

// tangledRepo makes commits with random parents, several roots among them, whose
// merges change whatever they like. It returns their names, oldest first.
func tangledRepo(t *testing.T, seed uint64, commits int) (*git.Repo, []string) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	paths := []string{"a", "a.go", "b/c", "b/d e", ":colon", "b0", "é/\"q\"", "new\nline"}
	var script strings.Builder
	for n := 1; n <= commits; n++ {
		fmt.Fprintf(&script, "commit refs/heads/b%03d\ncommitter t <t@example.invalid> %d +0000\ndata %d\n%d\n", n, 1_000_000_000+random.IntN(50), len(fmt.Sprint(n)), n)
		if n > 1 && random.IntN(10) > 0 {
			parents := random.Perm(n - 1)
			fmt.Fprintf(&script, "from refs/heads/b%03d\n", parents[0]+1)
			if n > 2 && random.IntN(3) == 0 {
				fmt.Fprintf(&script, "merge refs/heads/b%03d\n", parents[1]+1)
			}
		}
		for range random.IntN(4) {
			if path := paths[random.IntN(len(paths))]; random.IntN(3) == 0 {
				fmt.Fprintf(&script, "D %q\n", path)
			} else {
				fmt.Fprintf(&script, "M 100644 inline %q\ndata 1\n%d\n", path, random.IntN(4))
			}
		}
	}
	dir := t.TempDir()
	run := func(input string, args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env, cmd.Stdin = dir, []string{"HOME=" + dir}, strings.NewReader(input)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	run("", "init", "-q")
	run(script.String(), "fast-import", "--quiet")
	r, err := git.Find(dir)
	if err != nil {
		t.Fatal(err)
	}
	return r, strings.Fields(run("", "for-each-ref", "--format=%(objectname)"))
}

// The timeline, built up through its cache in any order, holds at each commit what git does.
func TestAgreesWithGit(t *testing.T) {
	for seed := range uint64(3) {
		r, names := tangledRepo(t, seed, 30+90*int(seed%2)) // enough for a file's versions to need an index
		dir := cache.At(t.TempDir())
		random := rand.New(rand.NewPCG(seed, 1))
		var past *timeline.Timeline
		for _, i := range random.Perm(len(names)) {
			var err error
			if past, err = timeline.Load(t.Context(), r, dir, names[i]); err != nil {
				t.Fatal(err)
			}
		}

		var chosen []timeline.Point
		wantHeld := map[string]bool{}
		for i, name := range names {
			entries, err := r.TreeFiles(t.Context(), name)
			if err != nil {
				t.Fatal(err)
			}
			p := past.Find(name)
			want, got := map[string]string{}, map[string]string{}
			for _, entry := range entries {
				want[entry.Path] = entry.Blob
				if i%7 == 0 {
					wantHeld[entry.Path+entry.Blob] = true
				}
			}
			if i%7 == 0 {
				chosen = append(chosen, p)
			}
			for _, f := range past.Files {
				if blob := past.At(f, p).Blob; blob != "" {
					got[f.Path] = blob
				}
			}
			if !maps.Equal(got, want) {
				t.Fatalf("seed %d, commit %d holds %q, want %q", seed, i, got, want)
			}
		}

		held := map[string]bool{}
		past.HeldBy(chosen, func(f timeline.PathHistory, v timeline.Version) { held[f.Path+v.Blob] = true })
		if !maps.Equal(held, wantHeld) {
			t.Errorf("seed %d: HeldBy gave %q, want %q", seed, slices.Sorted(maps.Keys(held)), slices.Sorted(maps.Keys(wantHeld)))
		}
	}
}

func TestUnknownCommitIsAnError(t *testing.T) {
	r, _ := tangledRepo(t, 0, 1)
	if _, err := timeline.Load(t.Context(), r, cache.Dir{}, strings.Repeat("1", 40)); err == nil {
		t.Error("Load found a commit that does not exist")
	}
}
