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
	// mergeFactor is how many small segments of about one size are read again as one.
	mergeFactor = 4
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
	deadline, hasDeadline := ctx.Deadline()
	if hasDeadline {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-min(savingTime, time.Until(deadline)/2)))
		defer cancel()
	}
	c.covered, c.unread = stamp.Unsettled, nil
	reader := newReader(c.store, c.listing)
	missing := c.tombstone(reader)
	if merged := c.toMerge(hasDeadline); len(merged) > 0 {
		c.drop(func(s *segment) bool { return slices.Contains(merged, s) })
		missing = c.tombstone(reader)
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

// tombstone highlights the documents of changed files deleted, and returns the files that
// have no live document, in order.
func (c *corpus) tombstone(reader *reader) []source {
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
		for doc, deleted := range s.deleted {
			if folder := s.docStats(doc).folder; !deleted && stale[folder] {
				s.deleted[doc] = true // until its file is found unchanged
				changed[s.folders[folder]] = append(changed[s.folders[folder]], ref{s, doc})
			}
		}
	}
	sources := make([][]source, len(folders))
	parallel.Each(len(folders), func(i int) { sources[i] = reader.sources(folders[i]) })
	for i, folder := range folders {
		sources[i] = undelete(changed[folder.Path], sources[i])
	}
	return slices.Concat(sources...)
}

// undelete lifts the tombstones of the documents whose sources are unchanged, and returns the
// other sources.
func undelete(docs []ref, sources []source) []source {
	indexed := make([]bool, len(sources))
	for _, r := range docs {
		record := r.record(r.doc)
		i, found := slices.BinarySearchFunc(sources, record.file, func(s source, name string) int { return strings.Compare(s.file.Name, name) })
		if found && sources[i].stamp.Same(record.stamp) {
			r.deleted[r.doc], indexed[i] = false, true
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

// toMerge returns the segments that are mostly deleted, and those of a tier that has
// mergeFactor or more. Tiers grow eightfold, so a file is read again only a few times.
// Under a deadline only the smallest count, or merging could outlast every call.
func (c *corpus) toMerge(hasDeadline bool) []*segment {
	var merged []*segment
	var tiers [3][]*segment // under 8, 64 and 512 documents
	for _, s := range c.segments {
		live := s.live()
		if hasDeadline && live >= batchSize {
			continue
		}
		if tier := (bits.Len(uint(live)) - 1) / 3; live*2 < len(s.deleted) {
			merged = append(merged, s)
		} else if tier < len(tiers) {
			tiers[tier] = append(tiers[tier], s)
		}
	}
	for _, tier := range tiers {
		if len(tier) >= mergeFactor {
			merged = append(merged, tier...)
		}
	}
	return merged
}
