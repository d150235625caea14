package search

import (
	"context"
	"math/bits"
	"slices"
	"strings"
	"time"

	"memo/internal/parallel"
	"memo/memory"
	"memo/memory/stamp"
)

const (
	// Each segment costs a query a few reads, and its builder about 6 KB a lesson,
	// which keeps a cold run under 60 MB.
	largestSegment = 2048
	// So many small segments of about one size are read again as one.
	crowd = 4
	// A batch is parsed on all processors, and is all in memory at once.
	batchSize = 64
	// savingTime is kept back from a deadline to save what has been read.
	savingTime = 200 * time.Millisecond
)

// A source is a file to index.
type source struct {
	file  memory.File
	hook  string      // its title and hook in the index, for a lesson
	stamp stamp.Stamp // covers both
}

// refresh makes the live documents those of the listing.
func (c *corpus) refresh(ctx context.Context) error {
	defer c.measure()
	c.drop(func(s *segment) bool { return s.damaged })
	if c.covered.Same(c.listing.Stamp) {
		return nil
	}
	deadline, hurried := ctx.Deadline()
	if hurried {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-min(savingTime, time.Until(deadline)/2)))
		defer cancel()
	}
	c.covered, c.unread = stamp.Unsettled, nil
	reader := newReader(c.store, c.listing)
	missing := c.strike(reader)
	if wasteful := c.wasteful(hurried); len(wasteful) > 0 {
		c.drop(func(s *segment) bool { return slices.Contains(wasteful, s) })
		missing = c.strike(reader)
	}
	// Each segment is saved as it is finished, so that even a run that is killed
	// leaves less for the next.
	for {
		missing = missing[c.extend(ctx, reader, missing):]
		c.cover(reader, missing)
		c.saveManifest()
		if len(missing) == 0 {
			c.unread = reader.failures()
			return nil
		}
		if ctx.Err() != nil {
			return ErrUnfinished
		}
	}
}

// extend indexes the first of the sources as a new segment, and says how many that was.
func (c *corpus) extend(ctx context.Context, reader *reader, sources []source) int {
	segments := max(1, (len(sources)+largestSegment-1)/largestSegment)
	b, read := reader.read(ctx, sources[:len(sources)/segments])
	if len(b.uses) > 0 {
		c.keep(b.segment())
	}
	return read
}

// cover records the folders that come before the first missing source, unless a
// file in them could not be read.
func (c *corpus) cover(reader *reader, missing []source) {
	whole := true
	for _, folder := range c.listing.Folders {
		switch {
		case len(missing) > 0 && missing[0].file.Folder == folder:
			return
		case reader.failedIn(folder):
			whole = false
		default:
			c.folders[folder.Path] = folderStamp(folder)
		}
	}
	if whole {
		c.covered = c.listing.Stamp
	}
}

// folderStamp covers a folder's files and the index that holds their hooks.
func folderStamp(folder *memory.Folder) stamp.Stamp {
	if index := folder.Owner().Index; index != nil {
		return folder.Stamp.With(index.Stamp)
	}
	return folder.Stamp
}

// strike marks the documents of changed files dead, and returns the files that
// have no live document, in order.
func (c *corpus) strike(reader *reader) []source {
	changed := map[string][]ref{}
	var folders []*memory.Folder
	for _, folder := range c.listing.Folders {
		if !c.folders[folder.Path].Same(folderStamp(folder)) {
			delete(c.folders, folder.Path)
			folders = append(folders, folder)
		}
	}
	for _, s := range c.segments {
		stale := make([]bool, len(s.folders))
		for i, folder := range s.folders {
			_, same := c.folders[folder]
			stale[i] = !same || c.listing.Folder(folder) == nil
		}
		for doc, dead := range s.dead {
			if folder := s.docStats(doc).folder; !dead && stale[folder] {
				s.dead[doc] = true // until its file is found unchanged
				changed[s.folders[folder]] = append(changed[s.folders[folder]], ref{s, doc})
			}
		}
	}
	sources := make([][]source, len(folders))
	parallel.Each(len(folders), func(i int) { sources[i] = reader.sources(folders[i]) })
	for i, folder := range folders {
		sources[i] = revive(changed[folder.Path], sources[i])
	}
	return slices.Concat(sources...)
}

// revive brings back the documents whose sources are unchanged, and returns the
// other sources.
func revive(docs []ref, sources []source) []source {
	indexed := make([]bool, len(sources))
	for _, r := range docs {
		record := r.record(r.doc)
		i, found := slices.BinarySearchFunc(sources, record.file, func(s source, name string) int { return strings.Compare(s.file.Name, name) })
		if found && sources[i].stamp.Same(record.stamp) {
			r.dead[r.doc], indexed[i] = false, true
		}
	}
	missing := sources[:0]
	for i, source := range sources {
		if !indexed[i] {
			missing = append(missing, source)
		}
	}
	return missing
}

// wasteful returns the segments that are mostly dead or one of a crowd of small
// ones. Sizes go in steps of eight, so a file is read again only a few times.
// In a hurry only the smallest count, or the tidying could outlast every call.
func (c *corpus) wasteful(hurried bool) []*segment {
	var wasteful []*segment
	var bySize [3][]*segment // under 8, 64 and 512 documents
	for _, s := range c.segments {
		live := s.live()
		if hurried && live >= batchSize {
			continue
		}
		if step := (bits.Len(uint(live)) - 1) / 3; live*2 < len(s.dead) {
			wasteful = append(wasteful, s)
		} else if step < len(bySize) {
			bySize[step] = append(bySize[step], s)
		}
	}
	for _, alike := range bySize {
		if len(alike) >= crowd {
			wasteful = append(wasteful, alike...)
		}
	}
	return wasteful
}
