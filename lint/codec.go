package lint

import (
	"memo/internal/cache"
	"memo/memory"
)

// The cache is tied to the build, so these encodings need no version.

func encodeList[T any](e *cache.Encoder, list []T, encode func(*cache.Encoder, *T)) {
	e.Int(len(list))
	for i := range list {
		encode(e, &list[i])
	}
}

func decodeList[T any](d *cache.Decoder, decode func(*cache.Decoder, *T)) []T {
	n := d.Count()
	if n == 0 {
		return nil
	}
	list := make([]T, n)
	for i := range list {
		decode(d, &list[i])
	}
	return list
}

func (f *Finding) texts() [11]*string {
	return [...]*string{
		&f.Rule, &f.Path, &f.Message, &f.Target, &f.Suggestion, &f.Help, &f.Commit, &f.ListIn,
		&f.Excerpt.Before, &f.Excerpt.Fault, &f.Excerpt.After,
	}
}

func (f *Finding) numbers() [5]*int {
	return [...]*int{&f.Line, &f.Column, &f.Start, &f.End, &f.extent}
}

func encodeFinding(e *cache.Encoder, f *Finding) {
	for _, text := range f.texts() {
		e.Text(*text)
	}
	for _, n := range f.numbers() {
		e.Int(*n)
	}
	e.Int(int(f.Severity))
	e.Bool(f.Fixable)
	e.Stamp(f.digest)
	e.Stamp(f.identity)
	e.Stamp(f.source)
	encodeList(e, f.Related, func(e *cache.Encoder, r *Related) {
		e.Text(r.Path)
		e.Int(r.Line)
		e.Int(r.Start)
		e.Text(r.Note)
	})
	encodeList(e, f.Edits, func(e *cache.Encoder, edit *memory.Edit) {
		e.Int(edit.Start)
		e.Int(edit.End)
		e.Text(edit.New)
	})
}

func decodeFinding(d *cache.Decoder, f *Finding) {
	for _, text := range f.texts() {
		*text = d.Text()
	}
	for _, n := range f.numbers() {
		*n = d.Int()
	}
	f.Severity, f.Fixable, f.digest, f.identity, f.source = Severity(d.Int()), d.Bool(), d.Stamp(), d.Stamp(), d.Stamp()
	f.Related = decodeList(d, func(d *cache.Decoder, r *Related) {
		r.Path, r.Line, r.Start, r.Note = d.Text(), d.Int(), d.Int(), d.Text()
	})
	f.Edits = decodeList(d, func(d *cache.Decoder, edit *memory.Edit) {
		edit.Start, edit.End, edit.New = d.Int(), d.Int(), d.Text()
	})
}

func encodeReport(e *cache.Encoder, r *Report) {
	e.Int(r.Files)
	encodeList(e, r.Findings, encodeFinding)
	encodeList(e, r.Unchecked, func(e *cache.Encoder, u *Unchecked) {
		e.Text(u.Rule)
		e.Text(u.Reason)
	})
}

func decodeReport(d *cache.Decoder) *Report {
	return &Report{
		Files:     d.Int(),
		Findings:  decodeList(d, decodeFinding),
		Unchecked: decodeList(d, func(d *cache.Decoder, u *Unchecked) { u.Rule, u.Reason = d.Text(), d.Text() }),
	}
}
