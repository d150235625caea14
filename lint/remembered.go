package lint

import (
	"maps"
	"slices"

	"memo/internal/cache"
	"memo/memory/stamp"
)

// mostRemembered is enough for the three states around a commit: the work tree,
// the index and HEAD.
const mostRemembered = 3

// A judgement is what a [Rule.TextOnly] rule found in one state of the documents.
type judgement struct {
	text     stamp.Stamp
	findings []Finding
}

// judge calls the rule's Judge, unless it goes by text alone and has lately seen
// this very text. So a commit that changes only code compares no lessons.
func (p *Pass) judge() error {
	if !p.rule.TextOnly || slices.ContainsFunc(p.Docs, func(doc *Doc) bool { return !doc.Wanted }) {
		return p.rule.Judge(p)
	}
	name, text := "judged-"+p.rule.Name, p.stampText()
	saved := cache.NewDecoder(p.Cache.Load(name))
	recent := decodeList(saved, func(d *cache.Decoder, j *judgement) {
		j.text, j.findings = d.Stamp(), decodeList(d, decodeFinding)
	})
	if saved.Failed() {
		recent = nil
	}
	if i := slices.IndexFunc(recent, func(j judgement) bool { return j.text.Same(text) }); i >= 0 {
		for _, f := range recent[i].findings {
			p.run.add(f)
		}
		return nil
	}
	if err := p.rule.Judge(p); err != nil {
		return err
	}
	recent = slices.Insert(recent[:min(len(recent), mostRemembered-1)], 0, judgement{text, p.run.foundBy(p.rule)})
	var e cache.Encoder
	encodeList(&e, recent, func(e *cache.Encoder, j *judgement) {
		e.Stamp(j.text)
		encodeList(e, j.findings, encodeFinding)
	})
	p.Cache.Save(name, e.Data)
	return nil
}

// stampText stamps all that a TextOnly rule may depend on.
func (p *Pass) stampText() stamp.Stamp {
	text := stamp.Empty
	groups := byProject(p)
	// The instructions at the top hold in every project, even if no lesson is kept there.
	for _, project := range slices.Compact(append([]string{""}, slices.Sorted(maps.Keys(groups))...)) {
		text = text.WithText(project)
		for _, file := range instructionFiles(p, project) {
			text = text.WithText(file.Path).With(digest(file))
		}
		for _, doc := range groups[project] {
			text = text.WithText(doc.Path).WithText(doc.Agent).With(doc.digest)
		}
	}
	return text
}
