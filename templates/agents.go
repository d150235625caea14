package templates

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

// Protocol is the short set of rules for using memory that goes into an
// agent's instruction file.
//
//go:embed protocol.md
var Protocol string

//go:embed skills/*.md roles/*.md sizing/*.md
var guides embed.FS

// A Guide is a text that an agent loads whole, such as a skill.
type Guide struct {
	Name        string
	Frontmatter string // with both of its fences
	Body        string
}

// Skills returns the guides that an agent loads on demand, by name. Each is the text of a
// SKILL.md, and its frontmatter has only the keys that every host understands.
func Skills() []Guide { return guidesIn("skills") }

// Roles returns the definitions of the agents that work can be given to. Their frontmatter is in
// no host's terms: a description, an effort, and whether the role edits files.
func Roles() []Guide { return guidesIn("roles") }

// Sizing returns the skill that says which roles a piece of work needs.
func Sizing() Guide { return guidesIn("sizing")[0] }

func guidesIn(folder string) (all []Guide) {
	files, _ := fs.Glob(guides, folder+"/*.md") // the pattern is sound, and the files are built in
	for _, file := range files {
		text, _ := guides.ReadFile(file)
		head, body, _ := strings.Cut(string(text), "\n---\n\n")
		all = append(all, Guide{strings.TrimSuffix(path.Base(file), ".md"), head + "\n---\n", body})
	}
	return all
}
