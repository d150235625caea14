// Package cite finds what a document says exists in the code, and asks git
// history whether it still does.
//
// Nearly everything that looks like a path and is not there never was: it is a
// route, a package, an example or another project's file. So a citation counts
// only if it named something in this repository when it was written. [Extract]
// is generous and consults nothing; a [Checker] does the judging.
package cite

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"memo/internal/pathglob"
)

// A Kind is what sort of thing is cited.
type Kind uint8

// The kinds of citation.
const (
	Path   Kind = iota // a file or a folder
	Symbol             // an identifier
)

// A Form is how a path is written, which decides where it is looked for.
type Form uint8

// The forms of a path.
const (
	Loose    Form = iota // a bare, partial or full name: it may be the end of a longer path
	Relative             // starts with ./ or ../, or is a link: from the document's folder or one above it
	Absolute             // starts with /: from the top of the repository, or of the file system
	Glob                 // a pattern under the paths key
)

// A Citation is one mention of something that may be in the repository.
type Citation struct {
	// Text is the mention as written, from Start up to End in the document.
	Text       string
	Start, End int
	// Name is the identifier, or the path in clean form without any line number.
	Name string
	Kind Kind
	Form Form
	// Link says that it is the destination of a Markdown link.
	Link bool
	// CalledGone says that the words around it speak of removal or of the past.
	CalledGone bool
}

// Names reports whether the citation could mean the file at a full path, or a
// folder that holds it.
func (c Citation) Names(file string) bool {
	switch {
	case c.Kind != Path:
		return false
	case c.Form == Glob:
		return pathglob.Match(c.Name, file)
	}
	return strings.Contains("/"+norm.NFC.String(file)+"/", "/"+c.Tail()+"/")
}

// Tail returns what the full path that is meant must end in: Name without a leading "/" or "../".
func (c Citation) Tail() string {
	name := strings.TrimPrefix(c.Name, "/")
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	return name
}
