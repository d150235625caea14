package cite

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"memo/memory"
)

// runnerOf returns the program that runs the scripts which a file defines, or "".
func runnerOf(file string) string {
	switch name := strings.ToLower(path.Base(file)); {
	case name == "package.json":
		return "npm"
	case name == "composer.json":
		return "composer"
	case name == "makefile", name == "gnumakefile", strings.HasSuffix(name, ".mk"):
		return "make"
	case name == "justfile", name == ".justfile", strings.HasSuffix(name, ".just"):
		return "just"
	case name == "taskfile.yml", name == "taskfile.yaml":
		return "task"
	}
	return ""
}

// readScript returns "runner name" for a command that runs a script or a target, and otherwise "".
func readScript(command string) string {
	words := strings.Fields(command)
	for len(words) > 0 && (words[0] == "$" || strings.Contains(words[0], "=")) {
		words = words[1:]
	}
	if len(words) > 3 && words[0] == "cd" && words[2] == "&&" {
		words = words[3:]
	}
	if len(words) < 2 {
		return ""
	}
	runner := words[0]
	switch runner {
	case "npm", "pnpm", "yarn", "bun":
		runner = "npm"
	case "make", "just", "task", "composer":
	default:
		return ""
	}
	for i := 1; i < len(words); i++ {
		switch word := words[i]; {
		case slices.Contains([]string{"--filter", "-F", "-C", "-f", "--prefix", "--dir", "--cwd", "--workspace", "workspace"}, word):
			i++ // its argument
		case word[0] != '-' && word != "run" && word != "run-script" && !strings.Contains(word, "="):
			return runner + " " + strings.TrimRight(word, ";")
		}
	}
	return ""
}

// findScript returns the offset at which a file defines a script or a target, or -1.
func findScript(file, text, name string) int {
	if strings.HasSuffix(file, ".json") {
		var manifest struct{ Scripts map[string]json.RawMessage }
		decoded, _ := memory.DecodeText([]byte(text))
		if json.Unmarshal([]byte(decoded), &manifest) == nil && manifest.Scripts[name] == nil {
			return -1
		}
		from := max(0, strings.Index(text, `"scripts"`))
		if at := strings.Index(text[from:], `"`+name+`"`); at >= 0 {
			return from + at
		}
		return -1
	}
	at, runner := 0, runnerOf(file)
	for line := range strings.Lines(text) {
		head, rest, isRule := strings.Cut(strings.Replace(line, name, "\x00", 1), ":") // a name may hold colons
		targets := strings.Fields(strings.TrimPrefix(strings.TrimPrefix(head, "alias "), "@"))
		if runner != "make" {
			targets = targets[:min(1, len(targets))]
		}
		isCommand := line[0] == '#' || runner != "task" && (line[0] == '\t' || line[0] == ' ') || runner == "make" && strings.HasPrefix(rest, "=")
		if isRule && !isCommand && slices.Contains(targets, "\x00") {
			return at
		}
		at += len(line)
	}
	return -1
}

// isManifest reports whether a file states the versions that a project builds with.
func isManifest(file string) bool {
	switch name := strings.ToLower(path.Base(file)); name {
	case "package.json", "pnpm-workspace.yaml", "deno.json", "go.mod", "cargo.toml", "pyproject.toml", "pipfile", "setup.py", "setup.cfg",
		"gemfile", "composer.json", "pubspec.yaml", "mix.exs", "package.swift", "pom.xml", "build.gradle", "build.gradle.kts",
		"gradle.properties", "libs.versions.toml", "directory.packages.props", ".tool-versions", "mise.toml", ".mise.toml", "dockerfile":
		return true
	default:
		return toolOf(file) != "" || strings.HasSuffix(name, ".csproj") || strings.HasSuffix(name, ".txt") && strings.HasPrefix(name, "requirements")
	}
}

// toolOf returns the tool whose version is all that a file holds, or "".
func toolOf(file string) string {
	name := path.Base(file)
	if name == ".nvmrc" {
		return "node"
	}
	if tool, found := strings.CutSuffix(name, "-version"); found && name[0] == '.' {
		return strings.TrimPrefix(tool, ".")
	}
	return ""
}

// eachVersion finds a name with a version after it: "Go 1.22", "react@18.2.0", "`zod` v3".
// A bound, as in "Go 1.22+" or "since Go 1.22", stays true when the project moves on.
func eachVersion(text string, block memory.Span, add func(c Citation, start, end int)) {
	for at := block.Start + 1; at < block.End; at++ {
		if !isDigit(text[at]) || isDigit(text[at-1]) {
			continue
		}
		end := at + versionLength(text[at:block.End])
		before := strings.TrimRight(strings.TrimSuffix(text[block.Start:at], "v"), " @=^~`*")
		start := block.Start + strings.LastIndexFunc(before, func(c rune) bool { return c >= 0x80 || !isNameByte(byte(c)) }) + 1
		for start < block.Start+len(before) && text[start] >= 0x80 {
			start++
		}
		name, after, lead := text[start:block.Start+len(before)], text[end:block.End], strings.Fields(text[max(block.Start, start-12):start])
		isBound := strings.HasPrefix(after, "+") || strings.HasPrefix(after, " or ") || strings.HasPrefix(after, " and later") ||
			len(lead) > 0 && slices.Contains([]string{"since", "from", "before", "until", "after", "in"}, strings.ToLower(lead[len(lead)-1]))
		separated := strings.Trim(text[start+len(name):at], "v") != ""
		if len(name) >= 2 && !isDigit(name[0]) && separated && !isBound && (after == "" || !isIdentifierByte(after[0]) || after[0] >= 0x80) {
			add(Citation{Kind: Version, Name: strings.TrimSuffix(strings.ToLower(name), ".js") + " " + text[at:end]}, start, end)
		}
		at = end
	}
}

func isNameByte(b byte) bool { return isIdentifierByte(b) || strings.IndexByte("-./@", b) >= 0 }

// versionLength measures the dotted numbers that text starts with.
func versionLength(text string) (n int) {
	for n < len(text) && (isDigit(text[n]) || text[n] == '.' && n+1 < len(text) && isDigit(text[n+1])) {
		n++
	}
	return n
}

// findVersion returns the offset at which a manifest gives a dependency a version that starts
// with the given parts, or -1. With version "", any will do.
func findVersion(file, text, name, version string) int {
	fits := func(rest string) bool {
		at := strings.IndexAny(rest, "0123456789")
		return at >= 0 && (version == "" || strings.HasPrefix(rest[at:at+versionLength(rest[at:])]+".0.0.", version+"."))
	}
	if tool := toolOf(file); tool != "" {
		if tool == name && fits(text) {
			return 0
		}
		return -1
	}
	lowered := []byte(text)
	for i, b := range lowered {
		if isUpper(b) {
			lowered[i] |= 0x20
		}
	}
	text = string(lowered)
	return findWord(text, name, func(end int) bool {
		start, rest := end-len(name), text[end:lineEnd(text, end)]
		inLongerName := start > 0 && isNameByte(text[start-1]) && (text[start-1] != '/' || strings.Contains(text[lineStart(text, start):start], "@"))
		if strings.HasPrefix(rest, "</") { // XML has the version on the next line
			rest = text[end:lineEnd(text, min(end+len(rest)+1, len(text)))]
		}
		between, _, _ := strings.Cut(strings.ReplaceAll(strings.ReplaceAll(rest, "version", ""), "artifactid", ""), ".")
		between = between[:max(0, strings.IndexAny(between, "0123456789"))]
		return !inLongerName && rest != "" && rest[0] != '-' && strings.Trim(between, "\t\r\n \"'=:,{(<>/^~@v") == "" && fits(rest)
	})
}
