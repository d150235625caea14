package learn

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/cache"
	"memo/internal/parallel"
	"memo/memory"
)

// A corpus is what a set of transcripts holds, each event once and in order of time.
type corpus struct {
	prompts  []*prompt
	failures []*failure
	commands []*command

	conversations, skipped, skippedFiles int
}

// mostReaders bounds the memory that reading takes, since each may hold a long record.
const mostReaders = 4

// readCorpus reads the transcripts under from, or for "", the project's own.
func readCorpus(ctx context.Context, store *memory.Store, from string) (*corpus, error) {
	paths, err := listTranscripts(ctx, store, from)
	if err != nil {
		return nil, err
	}
	if from != "" {
		from, _ = filepath.Abs(from)
	}
	dir, digests, slots := cacheOf(store, "digests of "+from), make([]*digest, len(paths)), make(chan struct{}, mostReaders)
	parallel.Each(len(paths), func(i int) {
		slots <- struct{}{}
		defer func() { <-slots }()
		digests[i] = digestOf(ctx, dir, paths[i])
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	dropOthers(dir, paths)
	return merge(digests), nil
}

func listTranscripts(ctx context.Context, store *memory.Store, from string) (paths []string, err error) {
	collect := func(path string) bool {
		paths = append(paths, path)
		return true
	}
	if from == "" {
		projectOf(ctx, store).transcripts(ctx, cacheOf(store, "places"), collect)
		return paths, ctx.Err()
	}
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New(from + " does not exist; give a transcript, or a folder of them")
	} else if err != nil {
		return nil, err
	}
	if from, err = filepath.Abs(from); !info.IsDir() {
		return []string{from}, err
	}
	walk(from, true, collect)
	return paths, err
}

// dropOthers deletes the digests of transcripts that are gone.
func dropOthers(dir cache.Dir, paths []string) {
	wanted := map[string]bool{}
	for _, path := range paths {
		wanted[cache.Name(path)] = true
	}
	entries, _ := os.ReadDir(dir.Path())
	for _, entry := range entries {
		if !wanted[entry.Name()] {
			dir.Remove(entry.Name())
		}
	}
}

// merge takes an event that several files have from the largest. An archive holds growing
// copies of a conversation, and one that is resumed starts with the records of the earlier.
func merge(digests []*digest) *corpus {
	c := &corpus{}
	slices.SortStableFunc(digests, func(a, b *digest) int { return cmp.Compare(b.reader.Offset, a.reader.Offset) })
	seen, conversations := map[string]bool{}, map[string]bool{}
	for _, d := range digests {
		if d.reader.Host == "" {
			if d.unreadable || d.reader.Skipped > 0 || d.reader.Unfinished {
				c.skippedFiles++
			}
			continue
		}
		if c.skipped += d.reader.Skipped; d.reader.Unfinished {
			c.skipped++
		}
		conversation := cmp.Or(d.reader.Session, d.path)
		conversations[conversation] = true
		isNew := func(at *place, sort, text string) bool {
			at.Moment = Moment{File: d.path, Line: at.line, Time: at.time, conversation: conversation}
			key := strings.Join([]string{sort, cmp.Or(at.id, conversation), at.time.String(), text}, "\x00")
			if at.time.IsZero() { // ids alone may be just counters
				key += conversation
			}
			defer func() { seen[key] = true }()
			return !seen[key]
		}
		for i := range d.prompts {
			if p := &d.prompts[i]; isNew(&p.place, "prompt", p.text) {
				c.prompts = append(c.prompts, p)
			}
		}
		for i := range d.failures {
			if f := &d.failures[i]; isNew(&f.place, "failure", f.command) {
				c.failures = append(c.failures, f)
			}
		}
		for i := range d.commands {
			if run := &d.commands[i]; isNew(&run.place, "command", run.text) {
				c.commands = append(c.commands, run)
			}
		}
	}
	c.conversations = len(conversations)
	slices.SortStableFunc(c.prompts, func(a, b *prompt) int { return a.time.Compare(b.time) })
	slices.SortStableFunc(c.failures, func(a, b *failure) int { return a.time.Compare(b.time) })
	slices.SortStableFunc(c.commands, func(a, b *command) int { return a.time.Compare(b.time) })
	return c
}
