package install

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"memo/templates"
)

// A Part is one thing that memo keeps in one of an agent's files.
type Part struct {
	Name string // as reports call it
	Path string // from the top of the work tree
	// Elsewhere lists the files that the part may have been put in when the project had others.
	Elsewhere []string
	// Add and Remove edit the text of the file, where "" stands for no file. Each
	// returns the text as it is when there is nothing to do.
	Add, Remove func(text string) (string, error)
	// Trace shows that a file holds such a part, whoever wrote it.
	Trace string
	// Local is what a local install writes instead, if the agent has a file for personal settings.
	Local *Part
	// Otherwise is what to do by hand when a local install finds the file tracked.
	Otherwise string

	createsShared bool // where the project has no instruction file, it creates AgentsFile
}

// At returns the same part in another file.
func (p Part) At(path string) *Part {
	p.Path, p.Elsewhere, p.Local = path, nil, nil
	return &p
}

// everywhere returns the part in each file that it may have been put in.
func (p Part) everywhere() []*Part {
	all := []*Part{&p}
	for _, path := range p.Elsewhere {
		all = append(all, p.At(path))
	}
	if p.Local != nil {
		all = append(all, p.Local)
	}
	return all
}

func (p Part) in(text string) bool {
	rest, err := p.Remove(text)
	return err == nil && rest != text
}

// has reports whether some file holds the part, or a hand-written one like it.
func (p *Project) has(part Part) bool {
	return slices.ContainsFunc(part.everywhere(), func(placed *Part) bool {
		text := p.Text(placed.Path)
		return placed.in(text) || part.Trace != "" && strings.Contains(text, part.Trace)
	})
}

// AgentsFile is the instruction file that several agents share.
const AgentsFile = "AGENTS.md"

const instructionsPart = "instructions"

// Instructions is the protocol, in the first of the files that exists, or else in
// a new one. If that file imports AgentsFile, the protocol goes there.
func (p *Project) Instructions(newFile string, files ...string) Part {
	path := cmp.Or(p.First(files...), newFile)
	for line := range strings.Lines(p.Text(path)) {
		if line = strings.TrimSpace(line); line == "@"+AgentsFile || line == "@./"+AgentsFile {
			path = cmp.Or(p.First(AgentsFile), path)
		}
	}
	part := markdown(instructionsPart, path, "", templates.Protocol)
	part.Elsewhere, part.createsShared = append(slices.Clip(files), AgentsFile), newFile == AgentsFile
	return part
}

// LocalInstructions is the protocol in a file that is not committed. A header makes
// the file memo's own, and a preamble goes into the block. Either may be "".
func LocalInstructions(path, header, preamble string) *Part {
	return new(markdown(instructionsPart, path, header, preamble+templates.Protocol))
}

// Skill is the longer guide, among the skills in an agent's folder.
func Skill(folder string) Part {
	return markdown("skill", folder+"/skills/memo/SKILL.md", templates.SkillFrontmatter, templates.Skill)
}

var markdownMarkers = markers{begin: "<!-- memo:begin (memo install rewrites this block) -->", end: "<!-- memo:end -->"}

// ErrNotOurs is returned by a part's Add for a file that has the name memo wants
// for itself. The part is then left out.
var ErrNotOurs = errors.New("the file is there already, and was not written by memo")

// markdown is a marked block. With a header, it has a file to itself.
func markdown(name, path, header, content string) Part {
	part := Part{Name: name, Path: path}
	part.Remove = func(text string) (string, error) {
		rest, err := markdownMarkers.cut(text)
		if rest != text && rest == withLineEnding(header, text) {
			return "", err
		}
		return rest, err
	}
	part.Add = func(text string) (string, error) {
		if header != "" && text != "" && !part.in(text) {
			return "", ErrNotOurs
		}
		return markdownMarkers.put(cmp.Or(text, header), content)
	}
	return part
}
