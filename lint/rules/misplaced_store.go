package rules

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"memo/internal/shell"
	"memo/lint/analysis"
	"memo/memory"
)

var misplacedStore = analysis.Rule{
	Name:     "misplaced-store",
	Severity: analysis.Warning,
	Summary:  "Memory is kept where agents miss it or mistake it",
	Explanation: `An agent that is started in a subfolder makes a store of its own there, which agents
started at the top never load. And Claude Code takes each Markdown file under ` + "`.claude/agents/`" + `
for the definition of a subagent, lessons included.

Reported once for a store under ` + "`.claude/agents/`" + `, or in a subfolder that has no sign of being
a project: no manifest such as ` + "`go.mod` or `package.json`" + `, build file or instruction file.
A folder listed under ` + "`roots`" + ` in the settings is taken to be meant.

` + "`memo mv STORE ROOT`" + ` moves every lesson with its index notes and links, and ` + "`memo undo`" + `
reverses it.`,
	On:    analysis.Lessons | analysis.Indexes,
	Judge: judgeStores,
}

func judgeStores(pass *analysis.Pass) error {
	seen := map[*memory.Root]bool{}
	for _, doc := range pass.Docs {
		root := doc.File.Folder.Root
		if seen[root] || root.Layout != nil || pass.Store().Detached {
			continue
		}
		seen[root] = true
		var message, home string
		switch {
		case root.Project != "" && !isProject(pass, root.Project):
			message = fmt.Sprintf("%s is no project of its own, so agents that start at the top never load this store", root.Project)
			home = properRoot(pass.Store(), "")
		case amongSubagents(root):
			message = "Claude Code takes each lesson under .claude/agents/ for the definition of a subagent"
			home = properRoot(pass.Store(), root.Project)
		default:
			continue
		}
		pass.Report(doc.Path, analysis.Finding{
			Message: message, Target: root.Path, Suggestion: home,
			Help: "run `memo mv " + shell.Quote(root.Path) + " " + shell.Quote(home) + "`",
		})
	}
	return nil
}

func amongSubagents(root *memory.Root) bool {
	return strings.Contains("/"+root.Path+"/", "/.claude/agents/")
}

// properRoot returns where a project's lessons belong: in its first root that is
// well placed and not personal, else in the default one.
func properRoot(store *memory.Store, project string) string {
	for _, root := range store.OwnRoots() {
		if root.Project == project && !root.Added && !amongSubagents(root) && !strings.HasSuffix(root.Path, "-local") {
			return root.Path
		}
	}
	return path.Join(project, memory.DefaultRoot)
}

// isProject reports whether a folder shows that people start work in it on purpose.
func isProject(pass *analysis.Pass, dir string) bool {
	for _, folder := range []string{dir, dir + "/.claude"} {
		pass.Watch(folder)
		entries, _ := os.ReadDir(pass.Store().Abs(folder)) // one that cannot be listed shows nothing
		if slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return marksProject(entry.Name()) }) {
			return true
		}
	}
	return false
}

func marksProject(name string) bool {
	return oneOf(name, "CLAUDE.md", "AGENTS.md", "GEMINI.md", "settings.json", ".git", memory.SettingsName,
		"go.mod", "package.json", "deno.json", "project.json", "Cargo.toml", "pyproject.toml", "setup.py", "requirements.txt",
		"Gemfile", "composer.json", "pom.xml", "build.gradle", "build.gradle.kts", "build.sbt", "deps.edn", "project.clj",
		"mix.exs", "pubspec.yaml", "Package.swift", "build.zig", "dune-project", "Project.toml", "DESCRIPTION", "project.godot",
		"CMakeLists.txt", "meson.build", "Makefile", "BUILD", "BUILD.bazel", "flake.nix", "Dockerfile", "Chart.yaml", "main.tf") ||
		oneOf(path.Ext(name), ".csproj", ".fsproj", ".sln", ".xcodeproj", ".cabal", ".gemspec", ".uproject")
}
