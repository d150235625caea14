package memory

import (
	"path"
	"slices"
	"strings"
)

// Links returns every link of a document: those in its frontmatter, those in its body, and the
// definitions of references.
func (d *Document) Links() (links []Link) {
	for _, field := range d.Fields {
		if form := formOf(field.Key); form == FormCode || form == FormGlobs || field.Key == "metadata" {
			continue
		}
		offset, known := field.Start, slices.ContainsFunc(keys, func(key Key) bool { return key.Name == field.Key })
		for _, item := range field.List() { // as in "related: [kiln.md]", which names a lesson as a wikilink does
			if at := strings.Index(d.Text[offset:field.End], item); at >= 0 && IsMarkdown(item) && !known && !strings.ContainsAny(item, "[/ ") {
				offset += at + len(item)
				links = append(links, Link{offset - len(item), Span{offset - len(item), offset}, item, true})
			}
		}
		offset = field.Start
		for line := range strings.Lines(field.In(d.Text)) {
			if offset += len(line); strings.Contains(line, "[[") || strings.Contains(line, "](") {
				// Indented, the line would read as a code block.
				links = append(links, ParseOutline(d.Text[:offset], offset-len(strings.TrimLeft(line, " \t"))).Links...)
			}
		}
	}
	return slices.Concat(links, d.Outline().Links, d.Outline().Definitions, d.Outline().Tagged)
}

// Follow returns the lesson that a link in the file at from leads to, or nil.
//
// A Markdown link is a path from the file's folder. A [[wikilink]] names a lesson
// by its name key or its stem, ignoring case, the choice of "-" or "_" and a type
// prefix; it may begin with "agent/". Of several such lessons it takes the nearest:
// one in the same folder, then a shared one, then any other.
func (c *Catalog) Follow(from string, link Link) *Entry {
	if !link.IsLocal() {
		return nil
	}
	dir := path.Dir(from)
	if !link.Wiki {
		if entry := c.At(path.Join(dir, link.Dest)); entry != nil {
			return entry
		}
		return c.At(strings.TrimPrefix(path.Clean(link.Dest), "/"))
	}
	name := link.Dest
	if IsMarkdown(name) {
		name = name[:len(name)-len(".md")]
	}
	if entry := c.nearest(dir, "", name); entry != nil || !strings.Contains(name, "/") {
		return entry
	}
	return c.nearest(dir, Slug(path.Base(path.Dir(name))), path.Base(name))
}

func (c *Catalog) nearest(dir, agent, name string) (best *Entry) {
	slug, bestScore := Slug(name), -1
	for _, entry := range c.bySlug()[withoutType(slug)] {
		folder, score := entry.File.Folder, 0
		if agent != "" && agent != Slug(folder.Agent) && agent != Slug(path.Base(folder.Path)) {
			continue
		}
		for _, merit := range [...]bool{
			folder.Path == dir,
			!folder.Archived,
			strings.HasPrefix(dir+"/", folder.Root.Path+"/"),
			Slug(Stem(entry.File.Name)) == slug || Slug(entry.Name) == slug,
			folder.Agent == Shared,
		} {
			if score *= 2; merit {
				score++
			}
		}
		if score > bestScore {
			best, bestScore = entry, score
		}
	}
	return best
}

// Links returns the local links of each lesson in the folders, by the lesson's
// path, reading only the files that have changed since the last time.
func (s *Store) Links(folders []*Folder) map[string][]Link {
	derivation := Derivation[[]Link]{Name: "links", Derive: s.readLinks}
	byPath := map[string][]Link{}
	for i, derived := range derivation.Of(s, folders) {
		for j, links := range derived {
			if len(links) > 0 {
				byPath[folders[i].Files[j].Path()] = links
			}
		}
	}
	return byPath
}

func (s *Store) readLinks(file File) (links []Link, keep bool) {
	d, err := s.Document(file)
	if err != nil || !strings.Contains(d.Text, "[") {
		return nil, err == nil
	}
	for _, link := range d.Links() {
		if link.IsLocal() {
			links = append(links, link)
		}
	}
	return links, true
}

// LinkTarget returns how a Markdown link in the file at from spells the path to.
func LinkTarget(from, to string) string {
	dir, up := path.Dir(from), ""
	for dir != "." && dir != "/" && !strings.HasPrefix(to, dir+"/") {
		dir, up = path.Dir(dir), up+"../"
	}
	return EscapeLink(up + strings.TrimPrefix(to, strings.TrimSuffix(dir, "/")+"/"))
}

// EscapeLink spells a path so that a Markdown link can hold it.
func EscapeLink(file string) string {
	return strings.NewReplacer(
		"%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23", "<", "%3C", ">", "%3E", "\\", "%5C",
		"\n", "%0A", "\r", "%0D", "\t", "%09", "\x1b", "%1B", ":", "%3A", "`", "%60",
	).Replace(file)
}
