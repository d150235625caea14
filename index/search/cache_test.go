package search

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"memo/internal/cache"
	"memo/memory"
)

func TestCachedAnswersAreThoseOfTheFiles(t *testing.T) {
	isolate(t)
	newDir := t.TempDir
	word := rapid.SampledFrom(strings.Fields("retry retries retyr queue queues lock locking deadlock dead config configure " +
		"cnfg flushAll flush all happy s 队列 列 `db/pool.go` pool.go 1.2.3 the"))
	text := rapid.Map(rapid.SliceOfN(word, 1, 6), func(words []string) string { return strings.Join(words, " ") })
	folder := rapid.SampledFrom([]string{"", "shared/", "coder/", "coder/deep/", "coder/archive/"})
	name := rapid.SampledFrom(strings.Fields("a b c d e f g queue"))
	rapid.Check(t, func(t *rapid.T) {
		f := newFixture(t, newDir())
		file := func(t *rapid.T) string { return folder.Draw(t, "folder") + name.Draw(t, "name") }
		write := func(t *rapid.T) { f.lesson(file(t), text.Draw(t, "description"), text.Draw(t, "body")) }
		for range rapid.IntRange(0, 12).Draw(t, "lessons") {
			write(t)
		}
		t.Repeat(map[string]func(*rapid.T){
			"write":         write,
			"remove":        func(t *rapid.T) { _ = os.Remove(f.path(file(t) + ".md")) },
			"rename":        func(t *rapid.T) { _ = os.Rename(f.path(file(t)+".md"), f.path(file(t)+".md")) },
			"remove folder": func(*rapid.T) { f.check(os.RemoveAll(f.path("coder"))) },
			"index": func(t *rapid.T) {
				f.write(folder.Draw(t, "folder")+memory.IndexName, fmt.Sprintf("- [T](%s%s.md) — %s\n\n%s\n",
					rapid.SampledFrom([]string{"", "deep/"}).Draw(t, "below"), name.Draw(t, "name"), text.Draw(t, "hook"), text.Draw(t, "note")))
			},
			"damage": func(t *rapid.T) { damage(t, f) },
			"": func(t *rapid.T) {
				listing := f.cached.Scan() // where the last file written is too fresh to trust
				if rapid.IntRange(0, 4).Draw(t, "settled") > 0 {
					listing = f.settled()
				}
				query := text.Draw(t, "query")
				answers := func(store *memory.Store) [2]Result {
					found, err := Find(context.Background(), store, listing, Query{Text: query, Limit: 4})
					f.check(err)
					recalled, err := Recall(context.Background(), store, listing, Cue{Task: query, Files: []string{"db/pool.go"}})
					f.check(err)
					return [2]Result{found, recalled}
				}
				if got, want := answers(f.cached), answers(f.uncached); !reflect.DeepEqual(got, want) {
					t.Fatalf("cached:\n%v\nuncached:\n%v", got, want)
				}
			},
		})
	})
}

// damage deletes, truncates, corrupts or overwrites one cache file.
func damage(t *rapid.T, f *fixture) {
	files, _ := filepath.Glob(filepath.Join(f.cached.CacheDir(), "*"))
	pick := func() string {
		if n := rapid.IntRange(0, 99).Draw(t, "file"); len(files) > 0 {
			return files[n%len(files)]
		}
		return filepath.Join(f.cached.Top, "none")
	}
	victim, at := pick(), rapid.IntRange(0, 9999).Draw(t, "offset")
	data, _ := os.ReadFile(victim)
	other, _ := os.ReadFile(pick())
	how := rapid.IntRange(0, 3).Draw(t, "how")
	if len(data) == 0 {
		return
	}
	switch at %= len(data); how {
	case 0:
		f.check(os.Remove(victim))
		return
	case 1:
		data = data[:at]
	case 2:
		data[at] ^= 1
	case 3:
		data = other
	}
	f.check(os.WriteFile(victim, data, 0o600))
}

func TestDamageInAnyPageIsRepaired(t *testing.T) {
	f := newFixture(t, isolate(t))
	f.fill(30)
	listing, query := f.settled(), madeUp(3)+" "+madeUp(40)+" "+madeUp(200)
	want := f.find(listing, query)
	path := filepath.Join(f.cached.CacheDir(), slotName(0))
	for offset := 100; ; offset += readAhead {
		data, err := os.ReadFile(path)
		f.check(err)
		if offset >= len(data) {
			break
		}
		data[offset] ^= 1
		f.check(os.WriteFile(path, data, 0o600))
		if got := f.find(listing, query); got != want || got == "" {
			t.Fatalf("with damage at %d: %s; want %s", offset, got, want)
		}
	}
}

func TestEditOfTheSameSizeIsSeenAtOnce(t *testing.T) {
	f := newFixture(t, isolate(t))
	for _, word := range []string{"mango", "lemon", "peach", "guava", "melon"} {
		f.lesson("shared/fruit", "What to buy", word)
		if got := f.find(f.cached.Scan(), word); got != "fruit all" {
			t.Fatalf("%s found %q", word, got)
		}
	}
}

func TestOneEditReadsOneLessonAndKeepsTheLargeSegments(t *testing.T) {
	f := newFixture(t, isolate(t))
	f.fill(120)
	f.find(f.settled(), "x")
	large := filepath.Join(f.cached.CacheDir(), slotName(0))
	before, err := os.Stat(large)
	f.check(err)

	for i := range 40 {
		f.lesson(fmt.Sprintf("agent-0/lesson-%d", i), "Edited", fmt.Sprintf("edition%d", i))
		listing := f.settled()
		if i == 0 {
			f.lesson("agent-0/lesson-99", "Changed behind the listing's back", "edition0")
		}
		if got, want := f.find(listing, fmt.Sprintf("edition%d", i)), fmt.Sprintf("lesson-%d all", i); got != want {
			t.Fatalf("found %q, want %q", got, want)
		}
	}
	if after, err := os.Stat(large); err != nil || !os.SameFile(before, after) {
		t.Errorf("the large segment was written again: %v", err)
	}
	if files, _ := filepath.Glob(filepath.Join(f.cached.CacheDir(), "*")); len(files) > 2*mergeFactor+2 {
		t.Errorf("small segments pile up: %q", files)
	}
}

func TestInterruptedBuildsAddUp(t *testing.T) {
	f := newFixture(t, isolate(t))
	f.fill(600)
	listing, query := f.settled(), Query{Text: madeUp(90), Limit: 10}
	want, err := Find(context.Background(), f.uncached, listing, query)
	f.check(err)
	ctx, cancel := context.WithTimeout(context.Background(), 0)
	defer cancel()
	for call := 1; call <= 10; call++ {
		got, err := Find(ctx, f.cached, listing, query)
		if errors.Is(err, ErrUnfinished) {
			continue
		}
		if err != nil || call == 1 || !reflect.DeepEqual(got, want) {
			t.Fatalf("call %d: %s, %v; want %s", call, names(got), err, names(want))
		}
		return
	}
	t.Fatal("the index was never finished")
}

func TestRivalBuildersAgree(t *testing.T) {
	f := newFixture(t, isolate(t))
	f.fill(300)
	listing, query := f.settled(), Query{Text: madeUp(90), Limit: 10}
	want, err := Find(context.Background(), f.uncached, listing, query)
	f.check(err)
	var rivals sync.WaitGroup
	for range 4 {
		rivals.Go(func() {
			for range 2 {
				if got, err := Find(context.Background(), f.cached, listing, query); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("got %s, %v; want %s", names(got), err, names(want))
				}
			}
		})
	}
	rivals.Wait()
}

func TestCacheFolderThatCannotBeWritten(t *testing.T) {
	f := newFixture(t, isolate(t))
	f.lesson("shared/fruit", "What to buy", "mango")
	folder := f.cached.CacheDir()
	f.check(os.MkdirAll(filepath.Dir(folder), 0o700))
	f.check(os.RemoveAll(folder))
	f.check(os.WriteFile(folder, nil, 0o400)) // a file in its place stops even root
	if got := f.find(f.settled(), "mango"); got != "fruit all" {
		t.Errorf("found %q", got)
	}
}

func BenchmarkFind(b *testing.B) {
	for _, size := range []int{100, 1000, 10_000} {
		f := newFixture(b, isolate(b))
		f.fill(size)
		listing, query := f.settled(), madeUp(5)+" "+madeUp(300)
		b.Run(fmt.Sprint("cold/", size), func(b *testing.B) {
			for b.Loop() {
				f.check(cache.Of(f.cached).Clear())
				f.find(listing, query)
			}
		})
		b.Run(fmt.Sprint("warm/", size), func(b *testing.B) {
			f.find(listing, query)
			for b.Loop() {
				f.find(listing, query)
			}
		})
	}
}

func TestAnotherWorkTreeIndexesOnlyWhatDiffers(t *testing.T) {
	main, linked := newFixture(t, isolate(t)), filepath.Join(t.TempDir(), "linked")
	main.fill(30)
	main.lesson("shared/fruit", "What to buy", "grapefruit")
	for _, line := range []string{"init", "add -A", "-c user.name=t -c user.email=t@example.invalid commit -m Start", "worktree add " + linked} {
		main.check(exec.Command("git", append([]string{"-C", main.cached.Top}, strings.Fields(line)...)...).Run())
	}
	main, other := newFixture(t, main.cached.Top), newFixture(t, linked)
	main.lesson("shared/mine", "Only here", "watermelon")
	main.find(main.cached.Scan(), "grapefruit")
	other.lesson("shared/fruit", "What to buy", "blackcurrant")
	for word, want := range map[string]string{"blackcurrant": "fruit all", "grapefruit": "", "watermelon": ""} {
		if got := other.find(other.cached.Scan(), word); got != want {
			t.Errorf("%s found %q, want %q", word, got, want)
		}
	}
	c := load(other.cached, other.cached.Scan())
	defer c.close()
	if first := load(main.cached, main.cached.Scan()); c.segments[0].id != first.segments[0].id || c.segments[0].live() != 30 {
		t.Errorf("it has %d documents of a segment of its own", c.segments[0].live())
	}
}
