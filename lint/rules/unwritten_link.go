package rules

import (
	"fmt"
	"path"
	"strings"

	"memo/lint/analysis"
	"memo/memory"
)

var unwrittenLink = analysis.Rule{
	Name:     "unwritten-link",
	Severity: analysis.Info,
	Summary:  "A [[link]] names no lesson",
	Explanation: `A link to a lesson that does not exist is allowed: it marks something worth writing. It may
also be a slip, or what is left of a lesson that was renamed or deleted by hand.

Reported once for each name, at its first link. Links in code are ignored, and so is one that
names another Markdown file of the repository, as in a wiki.

Write the lesson, or correct or drop the link.`,
	On:    analysis.Lessons | analysis.Indexes,
	Needs: []analysis.AnyFact{wikilinks},
	Judge: judgeUnwrittenLinks,
}

// wikilinks is a document's first link to each name.
var wikilinks = &analysis.Fact[[]memory.Link]{Collect: func(page *analysis.Page) (links []memory.Link) {
	seen := map[string]bool{}
	for _, link := range page.Doc.Outline().Links {
		if link.Wiki && link.IsLocal() && !seen[link.Dest] {
			seen[link.Dest] = true
			links = append(links, link)
		}
	}
	return links
}}

func judgeUnwrittenLinks(pass *analysis.Pass) error {
	type wish struct {
		path          string
		start, others int
	}
	wishes := map[string]*wish{}
	for _, doc := range pass.Docs {
		if !doc.Wanted {
			continue
		}
		for _, link := range wikilinks.Of(doc) {
			if first := wishes[link.Dest]; first != nil {
				first.others++
			} else if pass.Catalog().Follow(doc.Path, link) == nil {
				wishes[link.Dest] = &wish{path: doc.Path, start: link.Target.Start}
			}
		}
	}
	if len(wishes) == 0 {
		return nil
	}
	pages := wikiPages(pass)
	for name, w := range wishes {
		f := analysis.Finding{
			Start: w.start, End: w.start + len(name),
			Message: "no lesson is called " + name,
			Target:  name,
			Help:    "write it with `memo add`, or correct or drop the link",
		}
		if w.others > 0 {
			f.Message += fmt.Sprintf("; %d files link to it", w.others+1)
		}
		if !pages[pageKey(name)] {
			pass.Report(w.path, f)
		}
	}
	return nil
}

// wikiPages returns the names of the Markdown files that git tracks outside memory.
func wikiPages(pass *analysis.Pass) map[string]bool {
	pages, repo := map[string]bool{}, watchedRepo(pass)
	if repo == nil {
		return pages
	}
	// Without git's answer, a link to such a page is reported: it is only information.
	files, _ := repo.Matching(pass.Context, "*.md")
	for _, file := range files {
		if _, inMemory := pass.Store().Classify(file); !inMemory {
			pages[pageKey(file)] = true
		}
	}
	return pages
}

func pageKey(name string) string {
	return memory.Slug(strings.TrimSuffix(path.Base(name), ".md"))
}
