package memory

import (
	"regexp"
	"strings"
	"sync"
)

// This file has the words and patterns by which Split tells what a heading or a line is for.

// loggedPattern matches the heading of an entry, or of its template, as in "## [ERR-20260105-001]".
var loggedPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^## \[[A-Z]+-(?:\d{8}|YYYYMMDD)-`) })

// A pointer is a link to Markdown, a wikilink, a reference, or the name of a file beside the index.
var pointer = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[(?:[^\[\]]|\[[^\[\]]*\])*\]\([^:]*?\.(?i:md)[)#> ]|\[\[[\pL\pN.]|^\W*\[[^\]]+\]\[|(?:^|[\s\x60*(])[\w-]*[a-z][\w-]*\.md\b`)
})

// A placeholder is a remark wholly in brackets or italics, or says that there is nothing yet.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[*_]*(?:\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>|（[^（）]*）)[*_.]*|\*[^*]+\*|_[^_]+_|(?i:\W*(?:none|nothing|empty|tbd|todo|n/a|no \w+)(?: \w+){0,2}? yet\b.*|none|empty|tbd|todo|n/a)\W*)$|YYYY`)
})

// The names that logs give to the fields of an entry, to their own description, and to a heading
// over all their entries.
const (
	fieldNames = "action cause context correction date details error evidence fix impact issue learning lesson metadata mistake " +
		"pattern prevention problem resolution result root-cause root-causes rule solution suggested-action suggested-fix summary symptom " +
		"takeaway trigger vulnerability what-happened what-went-wrong why how-to-apply"
	ownDescriptions = "about contents example example-entry example-format how-to-use index instructions legend purpose " +
		"quick-index table-of-contents usage"
	generalTitles = "corrections entries gotchas key-learnings key-lessons learnings lessons lessons-learned log mistakes notes rules"
)

func among(word, list string) bool { return strings.Contains(" "+list+" ", " "+word+" ") }

// isAboutTheFile reports whether a heading opens a template, or says how the file is to be kept.
func isAboutTheFile(title string) bool {
	slug := Slug(title)
	last := slug[strings.LastIndexByte(slug, '-')+1:]
	return among(slug, ownDescriptions) || strings.Contains(title, "YYYY") || strings.HasPrefix(slug, "how-to-use-this") || strings.HasPrefix(slug, "how-to-add") && strings.Count(slug, "-") < 6 && strings.Contains(slug, "lesson") ||
		among(last, "format template") && (last == slug || among(strings.TrimSuffix(slug, "-"+last), "entry lesson learning log")) ||
		strings.HasPrefix(slug, "template-for") || among(Slug(titleWithout(title)), "title short-title lesson-title")
}

func isGeneral(title string) bool { return among(Slug(title), generalTitles) }

// labelOf returns the few words before a colon that open a text, as "Rule" does in "**Rule:** …".
func labelOf(text string) string {
	const longest = 30
	text = strings.TrimLeft(text, "*_")
	end := strings.IndexAny(text, ":：\n")
	if end < 0 || end > longest || text[end] == '\n' {
		return ""
	}
	return strings.TrimRight(text[:end], "*_ ")
}
