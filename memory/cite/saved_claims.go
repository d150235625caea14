package cite

import (
	"context"
	"maps"
	"path"
	"slices"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/memory"
	"memo/memory/stamp"
)

// claims returns the claims of the lessons, by path. They are kept in one cache
// file a folder, so that the cost does not grow with the store.
func (c *Checker) claims(ctx context.Context, scan func() *memory.Listing, lessons []Served) (map[string]Claims, error) {
	if git.Of(c.store) == nil {
		return nil, nil
	}
	saved := savedClaims{store: c.store, version: c.Version(), folders: map[string][]byte{}, stamps: map[string]stamp.Stamp{}}
	claims, outdated := map[string]Claims{}, map[string]bool{}
	for _, lesson := range lessons {
		if found, ok := saved.find(lesson); ok {
			claims[lesson.Path] = found
		} else if !memory.IsIndex(lesson.Path) {
			outdated[path.Dir(lesson.Path)] = true
		}
	}
	if len(outdated) == 0 {
		return claims, nil
	}
	folders := saved.foldersToJudge(scan(), outdated)
	var watched []string
	judged, err := c.Claims(ctx, c.citations(folders), func(file string) {
		saved.stampOf(file)
		watched = append(watched, file)
	})
	if maps.Copy(claims, judged); err == nil {
		slices.Sort(watched)
		saved.save(folders, slices.Compact(watched), judged)
	}
	return claims, err
}

// savedClaims reads and writes the cache for one call.
type savedClaims struct {
	store   *memory.Store
	version stamp.Stamp
	folders map[string][]byte // the records of each folder looked at; nil if out of date
	stamps  map[string]stamp.Stamp
}

func claimsCacheName(folder string) string { return "claims-" + cache.Name(folder) }

func (s savedClaims) stampOf(file string) stamp.Stamp {
	found, known := s.stamps[file]
	if !known {
		found = stamp.Of(s.store.Abs(file))
		s.stamps[file] = found
	}
	return found
}

func (s savedClaims) key(watched []string) stamp.Stamp {
	key := s.version
	for _, file := range watched {
		key = key.With(s.stampOf(file))
	}
	return key
}

func (s savedClaims) records(folder string) []byte {
	records, known := s.folders[folder]
	if !known {
		d := cache.NewDecoder(cache.Of(s.store).Load(claimsCacheName(folder)))
		if key := s.key(d.Texts()); key.Same(d.Stamp()) {
			records = d.Bytes()
		}
		s.folders[folder] = records
	}
	return records
}

func (s savedClaims) find(lesson Served) (Claims, bool) {
	wanted := lesson.Stamp.WithText(path.Base(lesson.Path))
	for d := cache.NewDecoder(s.records(path.Dir(lesson.Path))); d.More(); {
		if key, claims := d.Stamp(), d.Bytes(); key.Same(wanted) {
			return claims, true
		}
	}
	return nil, false
}

func (s savedClaims) save(folders []*memory.Folder, watched []string, claims map[string]Claims) {
	for _, folder := range folders {
		var records, e cache.Encoder
		for _, file := range folder.Files {
			records.Stamp(file.Stamp.WithText(file.Name))
			records.Bytes(claims[file.Path()])
		}
		e.Texts(watched)
		e.Stamp(s.key(watched))
		e.Bytes(records.Data)
		cache.Of(s.store).Save(claimsCacheName(folder.Path), e.Data)
	}
}

// judgeAhead is how many lessons are judged along with those being served. Up to
// there the cost is mostly that of asking git at all, so one call catches up for
// every later one; past it, a call would be slow for lessons that nobody asked for.
const judgeAhead = 1000

// foldersToJudge returns the needed folders, and others that were judged at another commit.
func (s savedClaims) foldersToJudge(listing *memory.Listing, needed map[string]bool) []*memory.Folder {
	room := judgeAhead
	return slices.DeleteFunc(slices.Clone(listing.Folders), func(f *memory.Folder) bool {
		if needed[f.Path] {
			return false
		}
		if f.Archived || len(f.Files) == 0 || len(f.Files) > room || s.records(f.Path) != nil {
			return true
		}
		room -= len(f.Files)
		return false
	})
}
