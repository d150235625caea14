package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "memo/internal/seeded"
)

func TestDamageReadsAsAMiss(t *testing.T) {
	dir := At(t.TempDir())
	path := filepath.Join(dir.Path(), "data")
	rapid.Check(t, func(t *rapid.T) {
		data := bytes.Repeat([]byte("0123456"), rapid.IntRange(1, 2000).Draw(t, "size"))
		dir.Save("data", data)
		file := dir.Open("data")
		offset := rapid.IntRange(0, len(data)).Draw(t, "offset")
		part, ok := file.Slice(offset, (len(data)-offset)/2)
		file.Close()
		if !ok || !bytes.HasPrefix(data[offset:], part) || !bytes.Equal(dir.Load("data"), data) {
			t.Fatal("did not read back what was saved")
		}
		raw, _ := os.ReadFile(path)
		at := rapid.IntRange(0, len(raw)-1).Draw(t, "place")
		if raw[at]++; rapid.Bool().Draw(t, "truncate") {
			raw = raw[:at]
		}
		if err := os.WriteFile(path, raw, 0o600); err != nil || dir.Load("data") != nil {
			t.Fatalf("damage at %d went unnoticed (%v)", at, err)
		}
	})
}

func TestAFileFromElsewhereIsAMiss(t *testing.T) {
	ours, theirs := At(t.TempDir()), At(t.TempDir())
	theirs.Save("data", []byte("theirs"))
	if err := os.Rename(filepath.Join(theirs.Path(), "data"), filepath.Join(ours.Path(), "data")); err != nil {
		t.Fatal(err)
	}
	if data := ours.Load("data"); data != nil {
		t.Errorf("read %q", data)
	}
}

func FuzzDecoder(f *testing.F) {
	codec := CodecFor[[]string]()
	e := Encoder{codec.Append(nil, &[]string{"a", ""})}
	e.Stamp(7)
	f.Add(e.Data)
	f.Add([]byte{0xfe, 0xff, 0xff, 0xff, 0x0f})
	f.Fuzz(func(t *testing.T, data []byte) {
		d := NewDecoder(data)
		var texts []string
		codec.Decode(d, &texts)
		d.Stamp()
		if len(texts) > len(data) || d.Failed() && d.More() {
			t.Fatalf("read %d strings from %d bytes", len(texts), len(data))
		}
	})
}

func TestANewCacheEvictsAbandonedOnes(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	abandoned, busy := For("abandoned"), For("busy")
	abandoned.Save("data", []byte("x"))
	busy.Save("data", []byte("x"))
	if err := os.Chtimes(abandoned.Path(), time.Time{}, time.Now().AddDate(0, -2, 0)); err != nil {
		t.Fatal(err)
	}
	For("new").Save("data", []byte("x"))
	if abandoned.Load("data") != nil || busy.Load("data") == nil {
		t.Error("evicted the wrong cache")
	}
}
