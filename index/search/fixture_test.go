package search

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "memo/internal/seeded"
	"memo/memory"
	"memo/memory/stamp"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.checks", "25") // each is some thirty edits; the command line may ask for more
	m.Run()
}

// failer is what testing.TB and rapid.T have in common.
type failer interface {
	Helper()
	Fatal(...any)
	Fatalf(string, ...any)
}

// A fixture is a store in a temporary folder, seen with and without its cache.
type fixture struct {
	t                failer
	cached, uncached *memory.Store
}

// isolate gives the test a cache folder of its own, and returns another for its store.
func isolate(t testing.TB) string {
	home := t.TempDir()
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, home)
	}
	return t.TempDir()
}

func newFixture(t failer, dir string) *fixture {
	f := &fixture{t: t}
	f.check(os.MkdirAll(filepath.Join(dir, memory.DefaultRoot), 0o777))
	var err error
	f.cached, err = memory.Open(context.Background(), dir, memory.Options{})
	f.check(err)
	f.uncached, err = memory.Open(context.Background(), dir, memory.Options{NoCache: true})
	f.check(err)
	return f
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return f.cached.Abs(memory.DefaultRoot + "/" + name) }

func (f *fixture) write(name, text string) {
	f.check(os.MkdirAll(filepath.Dir(f.path(name)), 0o777))
	f.check(os.WriteFile(f.path(name), []byte(text), 0o666))
}

func (f *fixture) lesson(name, description, body string) {
	f.write(name+".md", "---\ndescription: "+description+"\n---\n"+body+"\n")
}

// settled lists the store as if every file had been at rest for long, by stamping
// content where Scan stamps times.
func (f *fixture) settled() *memory.Listing {
	listing := f.cached.Scan()
	listing.Stamp = stamp.Empty
	for _, folder := range listing.Folders {
		folder.Stamp = stamp.Empty
		restamp := func(file *memory.File) {
			raw, err := f.cached.Bytes(*file)
			f.check(err)
			file.Stamp = stamp.Empty.WithText(string(raw))
			folder.Stamp = folder.Stamp.WithText(file.Name).With(file.Stamp)
		}
		for i := range folder.Files {
			restamp(&folder.Files[i])
		}
		if folder.Index != nil {
			restamp(folder.Index)
		}
		listing.Stamp = listing.Stamp.WithText(folder.Path).With(folder.Stamp)
	}
	return listing
}

// find returns the hits as "name match" in order.
func (f *fixture) find(listing *memory.Listing, text string) string {
	result, err := Find(context.Background(), f.cached, listing, Query{Text: text, Limit: 10})
	f.check(err)
	return names(result)
}

func names(result Result) string {
	var hits []string
	for _, hit := range result.Hits {
		hits = append(hits, fmt.Sprint(memory.Stem(hit.File.Name), " ", hit.Match))
	}
	return strings.Join(hits, ", ")
}

// fill writes lessons of about the usual length, a hundred to an agent, in words
// of which a few are common and most are rare.
func (f *fixture) fill(count int) {
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 8, 30_000)
	text := func(words int) string {
		var b strings.Builder
		for range words {
			b.WriteString(madeUp(int(zipf.Uint64())) + " ")
		}
		return b.String()
	}
	for i := range count {
		f.lesson(fmt.Sprintf("agent-%d/lesson-%d", i/100, i), text(12), text(250))
	}
}

// madeUp returns the n-th word of an invented language.
func madeUp(n int) string {
	const consonants, vowels = "bdfgklmnprtvz", "aiou"
	word := ""
	for n += len(consonants) * len(vowels); n > 0; n /= len(consonants) * len(vowels) {
		word += string(consonants[n%len(consonants)]) + string(vowels[n/len(consonants)%len(vowels)])
	}
	return word
}
