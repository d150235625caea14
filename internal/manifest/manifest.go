// Package manifest reads which packages a project depends on, from the files of its package managers.
package manifest

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
)

// A reader returns the dependencies in the text of one kind of manifest.
type reader func(text string) ([]string, error)

// readerOf returns nil for a file that is no manifest. Lock files are none, since they follow one.
func readerOf(file string) reader {
	name, ext := path.Base(file), path.Ext(file)
	switch {
	case name == "package.json", name == "composer.json":
		return fromTables(json.Unmarshal)
	case name == "Cargo.toml", name == "pyproject.toml", name == "Pipfile":
		return fromTables(toml.Unmarshal)
	case name == "pubspec.yaml", name == "environment.yml", name == "environment.yaml":
		return fromTables(yaml.Unmarshal)
	case name == "pom.xml", name == "Directory.Packages.props", ext == ".csproj", ext == ".fsproj":
		return fromXML
	case name == "go.mod":
		return matching(`(?m)^[ \t]*(?:require[ \t]+)?"?([^\s"/]+\.[^\s"]+)"?[ \t]+v\d[^\s]*[ \t]*(?://.*)?\r?$`)
	case (ext == ".txt" || ext == ".in") && (strings.Contains(name, "requirements") || path.Base(path.Dir(file)) == "requirements"):
		return matching(`(?m)^[ \t]*(?:-e[ \t]+)?(\w+[+:][^\s@#]+|[A-Za-z0-9][\w.-]*)`)
	case name == "setup.py":
		return within(`install_requires\s*=\s*\[(?:#.*|"[^"]*"|'[^']*'|[^\]])*`, `#.*|"(\w[\w.-]*)[^"]*"|'(\w[\w.-]*)[^']*'`)
	case name == "setup.cfg":
		return within(`(?m)^install_requires\s*=.*(?:\n[ \t].*)*`, `(?m)(?:^install_requires\s*=|^[ \t])[ \t]*(\w[\w.-]*)`)
	case name == "Gemfile", name == "Podfile", ext == ".gemspec":
		return matching(`(?m)^[ \t]*(?:gem|pod|\w+\.add_\w*dependency)[ \t(]+['"]([^'"]+)`)
	case name == "build.gradle", name == "build.gradle.kts", name == "libs.versions.toml":
		// Without a version, only the dot in its group tells a library from a task or an option.
		return matching(`(?m)^[^/#\n]*?(?:['"](\w[\w-]*\.[\w.-]+:[A-Za-z][\w.-]*)[:'"]|['"](\w[\w-]*:[A-Za-z][\w.-]*):[\d$]|\bgroup\s*[:=].*\bname\s*[:=]\s*['"]([\w.-]+))`)
	case name == "mix.exs":
		return within(`(?ms)^[ \t]*defp? \w*deps\b.*?^[ \t]*end\b`, `#.*|\{:(\w+),`)
	case name == "Package.swift":
		return matching(`(?m)^[^/\n]*\.package\([^)]*?url:\s*"([^"]+)"`)
	}
	return nil
}

// Is reports whether a slash-separated path is that of a manifest.
func Is(file string) bool { return readerOf(file) != nil }

// Dependencies returns the names in a manifest, each as [Fold] spells it, sorted. An empty text has none.
func Dependencies(file, text string) ([]string, error) {
	read := readerOf(file)
	if read == nil || strings.TrimSpace(text) == "" {
		return nil, nil
	}
	names, err := read(text)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", file, err)
	}
	for i, name := range names {
		names[i] = Fold(name)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// Fold removes the differences of spelling that registries ignore.
func Fold(text string) string { return strings.ReplaceAll(strings.ToLower(text), "_", "-") }

// matching reads a format that is code or lines, where the one group of a pattern that matches is a name.
func matching(pattern string) reader {
	return func(text string) (names []string, _ error) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			if name := strings.Join(match[1:], ""); name != "" {
				names = append(names, name)
			}
		}
		return names, nil
	}
}

// within is matching in those parts of a text that fit another pattern.
func within(part, pattern string) reader {
	return func(text string) ([]string, error) {
		return matching(pattern)(strings.Join(regexp.MustCompile(part).FindAllString(text, -1), "\n"))
	}
}

// fromTables reads a format of nested tables, which every tool extends with its own.
func fromTables(unmarshal func([]byte, any) error) reader {
	return func(text string) ([]string, error) {
		var top map[string]any
		err := unmarshal([]byte(text), &top)
		return inTable(top, true), err
	}
}

func inTable(table map[string]any, top bool) (names []string) {
	for key, value := range table {
		inner, _ := value.(map[string]any)
		switch {
		case key == "optional-dependencies" || key == "dependency-groups": // Python's lists by name
			for _, group := range inner {
				names = append(names, listed(group)...)
			}
		case strings.HasSuffix(strings.ToLower(key), "dependencies"), key == "requires", top && (key == "require" || key == "require-dev"):
			names = append(names, listed(value)...)
		case inner != nil && top && (key == "packages" || key == "dev-packages"): // a Pipfile's
			names = append(names, listed(value)...)
		case key != "scripts":
			names = append(names, inTable(inner, false)...)
		}
	}
	return names
}

// listed returns the keys of a table, or the names in a list of requirements such as "httpx[http2]>=0.27".
func listed(value any) (names []string) {
	if table, ok := value.(map[string]any); ok {
		return slices.Collect(maps.Keys(table))
	}
	items, _ := value.([]any)
	for _, item := range items {
		if requirement, ok := item.(string); ok {
			names = append(names, requirement[:strings.IndexAny(requirement+" ", " [<>=!~;(@")])
		} else if table, ok := item.(map[string]any); ok {
			names = append(names, listed(table["pip"])...) // Conda's list for pip
		}
	}
	return names
}

func fromXML(text string) (names []string, err error) {
	type reference struct {
		Include  string `xml:"Include,attr"`
		Artifact string `xml:"artifactId"`
	}
	var project struct {
		Maven   []reference `xml:"dependencies>dependency"`
		Managed []reference `xml:"dependencyManagement>dependencies>dependency"`
		NuGet   []reference `xml:"ItemGroup>PackageReference"`
		Central []reference `xml:"ItemGroup>PackageVersion"`
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	err = decoder.Decode(&project)
	for _, r := range slices.Concat(project.Maven, project.Managed, project.NuGet, project.Central) {
		names = append(names, strings.TrimSpace(r.Include+r.Artifact))
	}
	return names, err
}
