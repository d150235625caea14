package lint

import (
	"context"
	"slices"
	"time"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/memory/stamp"
)

const reportCache = "lint-report"

// checkCached is check for the whole work tree, and returns the last report if
// nothing that it rests on has changed.
func (l *linter) checkCached(ctx context.Context, v *view) (*Report, error) {
	key := l.inputs(v)
	saved := cache.NewDecoder(cache.Of(l.store).Load(reportCache))
	if saved.Stamp().Same(key) && stillHold(l.store, decodeList(saved, decodeWatch)) {
		if report := decodeReport(saved); !saved.Failed() {
			return report, nil
		}
	}
	report, r, err := l.checkWatching(ctx, v, newWatches())
	if err != nil || r.volatile || key == stamp.Unsettled {
		return report, err
	}
	var e cache.Encoder
	e.Stamp(key)
	encodeList(&e, r.watches.list, encodeWatch)
	encodeReport(&e, report)
	cache.Of(l.store).Save(reportCache, e.Data)
	return report, nil
}

func (l *linter) loadEarlier() map[stamp.Stamp]*Finding {
	if len(l.Paths) > 0 { // a few files are sooner read
		return nil
	}
	saved := cache.NewDecoder(cache.Of(l.store).Load(reportCache))
	saved.Stamp()
	decodeList(saved, decodeWatch)
	findings := decodeReport(saved).Findings
	if saved.Failed() {
		return nil
	}
	bySource := make(map[stamp.Stamp]*Finding, len(findings))
	for i := range findings {
		bySource[findings[i].source] = &findings[i]
	}
	return bySource
}

// presentAsBefore does the work of present without reading the document, if the
// last run had all these findings on the same text. It reports whether it could.
func (l *linter) presentAsBefore(doc *Doc, findings []Finding) bool {
	var e cache.Encoder
	known := true
	for i := range findings {
		e.Data = e.Data[:0]
		encodeFinding(&e, &findings[i])
		findings[i].source = doc.digest.WithText(string(e.Data))
		known = known && findings[i].source != stamp.Unsettled && l.earlier()[findings[i].source] != nil
	}
	for i := 0; known && i < len(findings); i++ {
		f := *l.earlier()[findings[i].source]
		f.Severity, f.Related = findings[i].Severity, slices.Clone(f.Related)
		findings[i] = f
	}
	return known
}

// inputs stamps what every rule may depend on without saying so.
func (l *linter) inputs(v *view) stamp.Stamp {
	key := v.listing.Stamp.WithText(l.store.Settings.Source).WithText(l.Now.Format(time.DateOnly + "Z07:00"))
	if l.store.Detached {
		key = key.WithText("detached")
	}
	if r := git.Of(l.store); r != nil {
		key = key.WithText("git").WithText(r.Head().Commit)
	}
	for _, file := range v.others.Files {
		key = key.WithText(file.Name).With(file.Stamp)
	}
	for _, fault := range v.listing.Skipped {
		key = key.WithText(fault.Path).WithText(fault.Err.Error())
	}
	return key
}
