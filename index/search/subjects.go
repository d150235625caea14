package search

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/internal/words"
	"memo/memory"
	"memo/memory/stamp"
)

// The commit that brought a lesson names the work that taught it, often in a task's words
// where the lesson has those of the cause.
const (
	// subjectWeight multiplies the weight of each term that its subject has.
	subjectWeight = 0.75
	// subjectsWeighed is how many of the best documents are scored on that.
	subjectsWeighed = 10
	// A commit that brings more lessons than this is about memory, not about any of them.
	mostLessonsInCommit = 3
	// subjectDepth bounds the walk through a long history, in first parents.
	subjectDepth = 2000
)

// subjects holds, for each lesson that has one, the subject of the commit that added it.
type subjects struct {
	paths []stamp.Stamp // hashed and sorted, which loads faster than a map
	stems []string      // with a space before and after each
}

// weighSubjects reorders the best of a ranking by the subjects of their commits.
func (c *corpus) weighSubjects(ctx context.Context, ranked []candidate, terms []term, weights []float32) {
	if len(ranked) < 2 {
		return
	}
	if c.subjects == nil {
		c.subjects = loadSubjects(ctx, c.store)
	}
	if len(c.subjects.paths) == 0 {
		return
	}
	best := ranked[:min(len(ranked), subjectsWeighed)]
	for i, one := range best {
		at, found := slices.BinarySearch(c.subjects.paths, stamp.Empty.WithText(one.folderPath()+"/"+one.record(one.doc).file))
		if !found {
			continue
		}
		for _, t := range terms {
			if !strings.Contains(c.subjects.stems[at], " "+t.stem+" ") {
				continue
			}
			weight := t.weight * c.idf(0)
			if len(t.forms) > 0 {
				weight = t.forms[0].weight
			}
			best[i].score += subjectWeight * weight * float64(weights[one.base+one.doc])
		}
	}
	slices.SortFunc(best, byRank)
}

// loadSubjects runs git once after HEAD has moved. A clone that cannot give the history, as
// one without trees cannot, has no subjects, and is not asked again.
func loadSubjects(ctx context.Context, store *memory.Store) *subjects {
	repo := git.Of(store)
	if repo == nil {
		return &subjects{}
	}
	head := repo.Head().Commit
	key, roots := stamp.Empty.WithText(head), []string{}
	for _, root := range store.Roots {
		if filepath.IsLocal(root.Path) {
			key, roots = key.WithText(root.Path), append(roots, root.Path)
		}
	}
	if head == "" || len(roots) == 0 {
		return &subjects{}
	}
	for _, file := range repo.GraftFiles() {
		key = key.With(stamp.Of(file))
	}
	found, _ := cache.Keyed[subjects]{Dir: cache.Of(store), Name: "subjects"}.Get(key, func() (subjects, error) {
		if deadline, limited := ctx.Deadline(); limited { // a git that hangs must not cost a hook its reply
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/3)
			defer cancel()
		}
		touches, err := repo.LatelyTouching(ctx, head, subjectDepth, roots)
		if err != nil {
			return subjects{}, ctx.Err()
		}
		return subjectsOf(touches), nil
	})
	return &found
}

// subjectsOf takes commits newest first, and keeps for each lesson the last that added it.
func subjectsOf(touches []git.Touch) (s subjects) {
	stems := map[stamp.Stamp]string{}
	for _, touch := range slices.Backward(touches) {
		added := slices.DeleteFunc(touch.Changes, func(d git.Delta) bool {
			return d.Before != "" || !memory.IsMarkdown(d.Path) || memory.IsIndex(d.Path)
		})
		for _, lesson := range added {
			if path := stamp.Empty.WithText(lesson.Path); len(added) > mostLessonsInCommit {
				delete(stems, path)
			} else {
				stems[path] = spacedStems(touch.Subject)
			}
		}
	}
	s.paths = slices.Sorted(maps.Keys(stems))
	for _, path := range s.paths {
		s.stems = append(s.stems, stems[path])
	}
	return s
}

func spacedStems(text string) string {
	var stems []string
	for _, token := range words.Tokens(clip(text)) {
		if !words.IsStop(token.Text) {
			stems = append(stems, words.Stem(token.Text))
		}
	}
	return " " + strings.Join(stems, " ") + " "
}
