package lint

import (
	"fmt"
	"path"
	"strings"

	"memo/internal/cache"
	"memo/memory"
)

var unwrittenLink = Rule{
	Name:     "unwritten-link",
	Severity: Info,
	Summary:  "A [[link]] names no lesson",
	Explanation: `A link to a lesson that does not exist is allowed: it marks something worth writing. It may
also be a slip, or what is left of a lesson that was renamed or deleted by hand.

Reported once for each name, at its first link. Links in code are ignored, and so is one that
names another Markdown file of the repository, as in a wiki.

Write the lesson, or correct or drop the link.`,
	On:    Lessons | Indexes,
	Needs: []*Fact{wikilinks},
	Judge: judgeUnwrittenLinks,
}

var wikilinks = &Fact{Collect: func(page *Page) []byte {
	var e cache.Encoder
	seen := map[string]bool{}
	for _, link := range page.Doc.Outline().Links {
		if link.Wiki && link.IsLocal() && !seen[link.Dest] {
			seen[link.Dest] = true
			e.Int(link.Target.Start)
			e.Text(link.Dest)
		}
	}
	return e.Data
}}

func judgeUnwrittenLinks(pass *Pass) error {
	type wish struct {
		path          string
		start, others int
	}
	wishes := map[string]*wish{}
	for _, doc := range pass.Docs {
		for d := cache.NewDecoder(doc.Fact(wikilinks)); doc.Wanted && d.More(); {
			start, name := d.Int(), d.Text()
			if first := wishes[name]; first != nil {
				first.others++
			} else if pass.Catalog().Follow(doc.Path, memory.Link{Dest: name, Wiki: true}) == nil {
				wishes[name] = &wish{path: doc.Path, start: start}
			}
		}
	}
	if len(wishes) == 0 {
		return nil
	}
	pages := wikiPages(pass)
	for name, w := range wishes {
		f := Finding{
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
func wikiPages(pass *Pass) map[string]bool {
	pages := map[string]bool{}
	if pass.Repo == nil {
		return pages
	}
	pass.Watch(pass.Repo.IndexFile())
	// Without git's answer, a link to such a page is reported: it is only information.
	files, _ := pass.Repo.Matching(pass.Context, "*.md")
	for _, file := range files {
		if _, inMemory := pass.Store.Classify(file); !inMemory {
			pages[pageKey(file)] = true
		}
	}
	return pages
}

func pageKey(name string) string {
	return memory.Slug(strings.TrimSuffix(path.Base(name), ".md"))
}
