package stamp

import (
	"path/filepath"
	"testing"
	"time"
)

func TestFreshFileIsUnsettledForOneTick(t *testing.T) {
	fine, coarse := time.Unix(1000, 1), time.Unix(1000, 0)
	for _, c := range []struct {
		changed time.Time
		age     time.Duration
		settled bool
	}{
		{fine, -time.Hour, false},
		{fine, fineTick - 1, false},
		{fine, fineTick, true},
		{coarse, coarseTick - 1, false},
		{coarse, coarseTick, true},
	} {
		s := digest(1, c.changed.UnixNano(), c.changed.UnixNano(), 1, c.changed.Add(c.age))
		if again := s; s.Same(again) != c.settled {
			t.Errorf("changed at %v, %v ago: settled is %v", c.changed, c.age, !c.settled)
		}
	}
}

func TestEveryPartCounts(t *testing.T) {
	now := time.Unix(1000, 0)
	a, b := digest(1, 2, 3, 4, now), digest(9, 2, 3, 4, now)
	seen := map[Stamp]bool{Unsettled: true, Missing: true, Empty: true}
	for i, s := range []Stamp{
		a, b, digest(1, 9, 3, 4, now), digest(1, 2, 9, 4, now), digest(1, 2, 3, 9, now),
		a.With(b), b.With(a), a.With(Missing), a.WithText(""), a.WithText("name"),
	} {
		if seen[s] {
			t.Errorf("stamp %d equals an earlier one", i)
		}
		seen[s] = true
	}
}

func TestUnsettledSpreads(t *testing.T) {
	if Empty.With(Unsettled) != Unsettled || Unsettled.With(Empty) != Unsettled || Unsettled.WithText("name") != Unsettled {
		t.Error("a stamp made from an unsettled one is trusted")
	}
}

func TestOfNoFile(t *testing.T) {
	if s := Of(filepath.Join(t.TempDir(), "none")); !s.Same(Missing) {
		t.Errorf("got %v", s)
	}
}
