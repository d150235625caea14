package cite

import (
	"context"
	"encoding/binary"
	"slices"
	"sort"
	"time"

	"memo/internal/cache"
	"memo/internal/timeline"
	"memo/memory"
	"memo/memory/stamp"
)

// Dates says when the text of each committed Markdown file was written.
type Dates struct {
	records []byte // sorted: the hash of a path, then seconds since 1970
}

const (
	datesCacheName = "dates"
	dateRecordSize = 16
)

// Dates returns the dates as of HEAD. It runs git only after HEAD has moved.
// Without git, no file has a date.
func (c *Checker) Dates(ctx context.Context) (*Dates, error) {
	if c.Repo == nil {
		return &Dates{}, nil
	}
	version := c.Version()
	if saved := cache.NewDecoder(c.Cache.Load(datesCacheName)); saved.Stamp().Same(version) {
		return &Dates{saved.Bytes()}, nil
	}
	s, err := c.survey(ctx, Request{})
	if err != nil {
		return &Dates{}, err
	}
	var records [][]byte
	for file, written := range s.written() {
		record := binary.BigEndian.AppendUint64(nil, pathHash(file))
		records = append(records, binary.BigEndian.AppendUint64(record, uint64(s.past.Commit(written).Authored.Unix())))
	}
	slices.SortFunc(records, slices.Compare)
	dates := &Dates{slices.Concat(records...)}
	var e cache.Encoder
	e.Stamp(version)
	e.Bytes(dates.records)
	c.Cache.Save(datesCacheName, e.Data)
	return dates, nil
}

// written maps each Markdown file of the tip to the first commit that held its
// present text under any name, so that moving a lesson does not make it new.
func (s *survey) written() map[string]timeline.Point {
	first, present := map[string]timeline.Point{}, map[string]string{}
	for _, f := range s.past.Files {
		if !memory.IsMarkdown(f.Path) {
			continue
		}
		if blob := s.past.At(f, s.tip).Blob; blob != "" {
			present[f.Path] = blob
		}
		for _, v := range f.Versions {
			if at, seen := first[v.Blob]; s.history.Has(v.At) && (!seen || s.past.Compare(v.At, at) < 0) {
				first[v.Blob] = v.At
			}
		}
	}
	written := make(map[string]timeline.Point, len(present))
	for file, blob := range present {
		written[file] = first[blob]
	}
	return written
}

// Changed returns when the committed text of a file was written, and whether HEAD holds the file.
func (d *Dates) Changed(file string) (time.Time, bool) {
	field := func(i, offset int) uint64 { return binary.BigEndian.Uint64(d.records[i*dateRecordSize+offset:]) }
	hash, count := pathHash(file), len(d.records)/dateRecordSize
	i := sort.Search(count, func(i int) bool { return field(i, 0) >= hash })
	if i == count || field(i, 0) != hash {
		return time.Time{}, false
	}
	return time.Unix(int64(field(i, 8)), 0), true
}

func pathHash(file string) uint64 { return uint64(stamp.Empty.WithText(file)) }
