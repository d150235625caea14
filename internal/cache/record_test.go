package cache_test

import (
	"errors"
	"reflect"
	"testing"
	"time"

	"memo/internal/cache"
	"memo/memory/stamp"
)

type part struct {
	name  string
	score float32
}

type record struct {
	Flag    bool
	Count   int
	small   int8
	When    time.Time
	Raw     []byte
	Hashes  []uint32
	Lines   []int
	Digest  [3]uint16
	Pair    [2]part
	Parts   []part
	ByName  map[string][]part
	Set     *part
	Unset   *part
	Ignored error `cache:"-"`
}

func full() record {
	return record{
		true, -300, -3, time.Unix(1e9, 0).UTC(), []byte{0, 1}, []uint32{1, 1 << 31, 7}, []int{4, -5}, [3]uint16{1, 2, 3},
		[2]part{{"a", 1}, {"b", 2}}, []part{{"é", 0.5}, {}}, map[string][]part{"x": {{"c", 3}}, "y": {{"d", 4}}}, &part{"e", 5}, nil, nil,
	}
}

func TestRecordsComeBackWhole(t *testing.T) {
	codec, want := cache.CodecFor[record](), full()
	data := codec.Append(nil, &want)
	var got record
	if !codec.Unmarshal(data, &got) || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for n := range data {
		if codec.Unmarshal(data[:n], new(record)) {
			t.Errorf("the first %d of %d bytes pass for a record", n, len(data))
		}
	}
}

func TestKeyedComputesOnlyForANewKey(t *testing.T) {
	keyed, calls := cache.Keyed[[]int]{Dir: cache.At(t.TempDir()), Name: "calls"}, 0
	one, two, failed := stamp.Empty.WithText("1"), stamp.Empty.WithText("2"), errors.New("failed")
	for i, step := range []struct {
		key  stamp.Stamp
		err  error
		want int
	}{{one, nil, 1}, {one, nil, 1}, {two, failed, 2}, {one, nil, 1}, {two, nil, 3}, {stamp.Unsettled, nil, 4}, {stamp.Unsettled, nil, 5}} {
		got, err := keyed.Get(step.key, func() ([]int, error) {
			calls++
			return []int{calls}, step.err
		})
		if got[0] != step.want || !errors.Is(err, step.err) {
			t.Errorf("step %d gave %v, %v; want %d", i, got, err, step.want)
		}
	}
	if last, key := keyed.Load(); key != two || last[0] != 3 {
		t.Errorf("the last record is %v", last)
	}
}
