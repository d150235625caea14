package lint

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"memo/internal/enforce"
	"memo/internal/pathglob"
	"memo/memory"
	"memo/memory/cite"
)

// renames has files whose new names mean something in YAML, Markdown or a glob.
var renames = map[string]string{
	"src/one.go": "lib/uno.go", "src/two.go": "lib/two words.go", "src/three.go": "lib/[id].go", "src/four.go": "lib/a,b.go",
	"src/five.go": "lib/it's #5.go", "src/six.go": "@lib/六.go", "src/seven.go": "lib/{a}(b).go",
}

func somePath(random *rand.Rand) string {
	return "src/" + pick(random, "one", "two", "three", "four", "five", "six", "seven", "kept") + ".go"
}

func someValue(random *rand.Rand) string {
	value := pick(random, "**/*.tsx", "*.go", "!vendor/**", "git push", "`make test`", "true", "2026-01-10", "Cause: a stale lock", "see #52", `"a, b"`,
		"'open", `[A-Z]\w+[0-9]`, "{a,b}/*.go", "@scope/name", "caf\xe9: latin", "null", "command: rm", "- dash", "a\u2028b: c", `back\slash: "q"`,
		somePath(random), somePath(random), `"`+somePath(random)+`"`, "'"+somePath(random)+"'", "Look in "+somePath(random)+" first")
	return value + pick(random, "", "", "", "", "", " ", " # why")
}

func someField(random *rand.Rand, key, indent string) string {
	value := func() string { return someValue(random) }
	item := "\n" + indent + pick(random, "  - ", "- ", "\t- ")
	return indent + key + ":" + pick(random, " "+value(), " "+value(), " "+value(), value(), "\u00a0"+value(), " - "+value(), " ["+value()+"]",
		" ["+value()+", "+value()+"]", "["+value()+"]", item+value(), item+value()+item+value(), item+value()+"\n"+indent+"    "+value(),
		" "+value()+"\n"+indent+"  "+value(), " >\n"+indent+"  "+value()) + "\n"
}

func someUntidyLesson(random *rand.Rand) string {
	keys := []string{"description", "name", "paths", "paths", "commands", "deny", "pattern", "pinned", "date", "type", "tags"}
	random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	head, indent := "", ""
	for _, key := range keys[:1+random.IntN(3)] {
		switch field := someField(random, key, indent); random.IntN(20) {
		case 0:
			head += "<<<<<<< HEAD\n" + field + "=======\n" + someField(random, key, indent) + ">>>>>>> other\n"
		case 1:
			head, indent = head+field+"metadata:\n", "  "
		default:
			head += field
		}
	}
	body := fmt.Sprintf(pick(random, "Retries live in `%s`.\n", "See %s:12 for more.\n", "See [the code](../../%s).\n", "```\ncat %s\n```\n",
		"<<<<<<< HEAD\nIt is in `%s`.\n=======\nIt is not.\n>>>>>>> other\n"), somePath(random))
	return strings.ReplaceAll("---\n"+head+"---\n\n"+body, "\n", pick(random, "\n", "\n", "\r\n"))
}

// reading is what memo takes from a lesson, with each renamed file under its old name.
func reading(doc *memory.Document) string {
	var back []string
	for from, to := range renames {
		back = append(back, to, from)
	}
	restored := strings.NewReplacer(back...).Replace
	lesson := memory.NewLesson(doc)
	var applies, cited []string
	for from, to := range renames {
		if pathglob.Compile(lesson.Paths...).Match(from) || pathglob.Compile(lesson.Paths...).Match(to) {
			applies = append(applies, from)
		}
	}
	for _, c := range cite.Paths(doc) {
		if _, name, found := strings.Cut(restored(c.Name), "src/"); found && c.Start >= doc.BodyStart {
			cited = append(cited, name)
		}
	}
	slices.Sort(applies)
	rules := enforce.ReadEnforcement(lesson)
	text := fmt.Sprintln(lesson.Name, lesson.Type, lesson.Date, lesson.Pinned, lesson.Commands, len(lesson.Paths), applies, cited, rules.Denials, rules.Patterns)
	for _, field := range doc.Fields {
		switch field.Key {
		case "name", "description":
			text += fmt.Sprintln(field.Key, field.Value)
		case "paths":
		default:
			text += fmt.Sprintln(field.Key, strings.Join(field.List(), "|"))
		}
	}
	return restored(text)
}

func TestFixKeepsWhatMemoReads(t *testing.T) {
	const lessons = 500
	f, random := newFixture(t), rand.New(rand.NewPCG(3, 0))
	docs := map[string]*memory.Document{}
	for i := range lessons {
		path := fmt.Sprintf(".claude/memory/%d.md", i)
		docs[path] = memory.NewDocument(path, someUntidyLesson(random))
		f.write(path, docs[path].Text)
	}
	f.write("src/kept.go", "package kept\n")
	for from := range renames {
		f.write(from, "package src\n\n// "+strings.Repeat(from, 5)+"\n")
	}
	f.commit()
	for from, to := range renames {
		f.write(to, "")
		if err := os.Rename(filepath.Join(f.top, from), filepath.Join(f.top, to)); err != nil {
			t.Fatal(err)
		}
	}
	f.commit()

	mendedBy := map[string]int{}
	for round := range 3 { // a path in a value that needs quotes takes two
		for path, findings := range byPath(f.lint(memory.Options{NoCache: true}, Options{Now: time.Now(), Rules: []string{"frontmatter", "dead-path"}})) {
			before := docs[path]
			after, mended := Mend(before, findings)
			switch {
			case len(mended) == 0:
				continue
			case round == 2:
				t.Errorf("a further run changes\n%s\ninto\n%s", before.Text, after.Text)
			case before.Conflicted():
				t.Errorf("a conflicted lesson was changed into\n%s", after.Text)
			case reading(after) != reading(before):
				t.Errorf("fixing\n%s\ninto\n%s\nturns\n%s\ninto\n%s", before.Text, after.Text, reading(before), reading(after))
			case len(after.Problems) > len(before.Problems), isYAML(before) && !isYAML(after) && len(before.Problems) == 0:
				t.Errorf("fixing\n%s\nbreaks the frontmatter:\n%s", before.Text, after.Text)
			}
			for _, finding := range mended {
				mendedBy[finding.Rule]++
			}
			docs[path] = after
			f.write(path, after.Text)
		}
	}
	if mendedBy["frontmatter"] < lessons/5 || mendedBy["dead-path"] < lessons/10 {
		t.Errorf("too little was mended for the test to mean much: %v", mendedBy)
	}
}

func isYAML(doc *memory.Document) bool {
	return yaml.Unmarshal([]byte(doc.Block.In(doc.Text)), new(yaml.Node)) == nil
}

func byPath(report *Report) map[string][]Finding {
	findings := map[string][]Finding{}
	for _, f := range report.Findings {
		findings[f.Path] = append(findings[f.Path], f)
	}
	return findings
}
