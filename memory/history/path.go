package history

import (
	"net/url"
	"strings"
	"unicode"
)

// treePath spells a file's path so that git accepts it in a tree. Files outside
// the repository bring names such as ".." and ".git", which git refuses.
func treePath(path string) string {
	names := strings.Split(path, "/")
	for i, name := range names {
		if needsEscape(name) {
			names[i] = "%" + url.PathEscape(name)
		}
	}
	return strings.Join(names, "/")
}

func needsEscape(name string) bool {
	if name == "" || name[0] == '%' || strings.Contains(name, `\`) {
		return true
	}
	// File systems read many spellings as ".git": any case, a short name,
	// invisible characters inside, and dots, spaces or a stream name after.
	name, _, _ = strings.Cut(name, ":")
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	switch strings.TrimRight(visible, ". ") {
	case "", ".git", "git~1", ".gitmodules", ".gitattributes":
		return true
	}
	return false
}

// filePath reverses treePath.
func filePath(path string) string {
	if !strings.Contains(path, "%") {
		return path
	}
	names := strings.Split(path, "/")
	for i, name := range names {
		if escaped, found := strings.CutPrefix(name, "%"); found {
			names[i], _ = url.PathUnescape(escaped)
		}
	}
	return strings.Join(names, "/")
}
