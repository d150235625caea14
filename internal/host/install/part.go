package install

import (
	"errors"
	"slices"
	"strings"
)

// A part is one thing that memo keeps in one of a host's files.
type part struct {
	what   string
	places []string // where it may go; the first that exists is taken
	create string   // where it goes when none exists

	// add and remove edit the text of a settings file. Each returns it as it
	// is when there is nothing to do; "" stands for no file.
	add, remove func(text string) (string, error)
	trace       string // shows that a file holds such a part, whoever wrote it

	// A part without add and remove is a marked block of Markdown.
	markdown   string
	header     string                // starts a file that holds nothing but the block
	configured func(*draft) []string // places that the project's settings put first

	local           string // where it goes instead under --local
	localHeader     string
	hidesAgentsFile bool   // with the local file there, the host stops reading AGENTS.md
	otherwise       string // what to do by hand when the only place is tracked
}

// errNotOurs is returned for a file that has the name memo wants for itself.
var errNotOurs = errors.New("the file is there already, and was not written by memo")

// place picks the file for the part.
func (p part) place(d *draft, local bool) string {
	if local && p.local != "" {
		return p.local
	}
	places, path := p.places, p.create
	if p.configured != nil {
		if names := p.configured(d); len(names) > 0 {
			places, path = names, names[0]
		}
	}
	if i := slices.IndexFunc(places, d.exists); i >= 0 {
		path = places[i]
	}
	if p.markdown != "" && importsAgentsFile(d.peek(path)) && d.exists(agentsFile) {
		return agentsFile
	}
	return path
}

func importsAgentsFile(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "@"+agentsFile || line == "@./"+agentsFile {
			return true
		}
	}
	return false
}

// everywhere lists the files that the part may have been put in, now or when
// the project had other files.
func (p part) everywhere(d *draft) []string {
	paths := append(slices.Clone(p.places), p.place(d, false), p.place(d, true))
	if p.configured != nil {
		paths = append(append(paths, p.configured(d)...), agentsFile)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (p part) headerAt(path string) string {
	if path == p.local {
		return p.localHeader
	}
	return p.header
}

// put returns the text of the file at path with the part in it.
func (p part) put(d *draft, path, text string) (string, error) {
	if p.add != nil {
		return p.add(text)
	}
	if header := p.headerAt(path); header != "" {
		if text == "" {
			text = header
		} else if !p.in(path, text) {
			return "", errNotOurs
		}
	}
	content := p.markdown
	if p.hidesAgentsFile && path == p.local && p.place(d, false) == agentsFile && !slices.ContainsFunc(p.places[:2], d.exists) {
		content = "@" + agentsFile + "\n\n" + content
	}
	return markdownMarkers.put(text, content)
}

// cut returns the text of the file at path without the part.
func (p part) cut(path, text string) (string, error) {
	if p.remove != nil {
		return p.remove(text)
	}
	rest, err := markdownMarkers.cut(text)
	if header := p.headerAt(path); header != "" && rest != text && rest == withLineEnding(header, text) {
		return "", err
	}
	return rest, err
}

func (p part) in(path, text string) bool {
	rest, err := p.cut(path, text)
	return err == nil && rest != text
}

// present reports whether some file holds the part, or a hand-written one like it.
func (p part) present(d *draft) bool {
	return slices.ContainsFunc(p.everywhere(d), func(path string) bool {
		text := d.peek(path)
		return p.in(path, text) || p.trace != "" && strings.Contains(text, p.trace)
	})
}
