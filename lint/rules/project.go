package rules

import (
	"path"
	"slices"
	"strings"

	"memo/lint/analysis"
	"memo/memory"
)

// byProject groups the documents by the subfolder of a monorepo that they speak
// for, with "" for the whole repository. What holds in one need not in another.
func byProject(docs []*analysis.Doc) map[string][]*analysis.Doc {
	groups := map[string][]*analysis.Doc{}
	for _, doc := range docs {
		project := projectOf(doc)
		groups[project] = append(groups[project], doc)
	}
	return groups
}

// projectOf takes a file outside memory to speak for the whole repository, unless it is a subfolder's instructions.
func projectOf(doc *analysis.Doc) string {
	if doc.Kind != analysis.Others {
		return doc.File.Folder.Root.Project
	}
	for _, name := range slices.Backward(memory.InstructionFiles()) { // .claude/CLAUDE.md before CLAUDE.md
		if project, found := strings.CutSuffix("/"+doc.Path, "/"+name); found {
			return strings.TrimPrefix(project, "/")
		}
	}
	return ""
}

// instructionFiles returns the files that agents load for all work in a project.
// One that cannot be read instructs nobody.
func instructionFiles(pass *analysis.Pass, project string) []*memory.Document {
	var docs []*memory.Document
	for _, name := range memory.InstructionFiles() {
		if doc, err := pass.Read(path.Join(project, name)); err == nil {
			docs = append(docs, doc)
		}
	}
	return docs
}
