package cite

import (
	"strings"
	"testing"

	"memo/memory"
)

// Each text defines target in just the lines that start with "|".
func TestADefinitionIsFoundWhole(t *testing.T) {
	for language, text := range map[string]string{
		"Go method":   " var x = target()\n|func (q *Queue[T]) target(\n|\tn int,\n|) error {\n|\tfor {\n|outer:\n|\t}\n|}\n func other() {\n }",
		"Go constant": " const (\n|\ttarget = 5\n \tother = 6\n )",
		"Python":      " class A:\n|    @cached\n|    async def target(self):\n|        x = 1\n|\n|        return x\n     def other(self):\n         return target(1)",
		"TypeScript":  " import { target } from './a'\n|export const target = async (n: number) => {\n|  return n\n|}\n target(() => {\n })",
		"JS method":   " class A {\n|  target(a, b) {\n|    go()\n|  }\n   other() {\n     if (target(1)) {\n     }\n   }\n }",
		"Rust":        "|#[inline]\n|pub(crate) fn target<T>(t: T)\n|where\n|    T: Send,\n|{\n|}\n impl target for X {\n }",
		"C#":          "|    public async Task<List<int>> target(int n)\n|    {\n|        Go();\n|    }\n     await target(1);",
		"Ruby":        "|  def self.target\n|    1\n|  end\n   def other\n   end",
		"C":           "|#define target 5\n // #define target 6\n int x = target;",
		"shell":       "|target() {\n|  echo\n|}\n target now",
		"make":        "|target: build\n|\tgo test\n other: target",
		"YAML":        " jobs:\n|  target:\n|  - one\n|  - two\n   other: 1",
		"JSON":        " {\n|  \"target\": \"vite build\",\n   \"other\": \"target\"\n }",
		"SQL":         "|CREATE TABLE IF NOT EXISTS target (\n|  id int\n|);\n DROP TABLE other;",
	} {
		var code, want, got strings.Builder
		for line := range strings.Lines(text + "\n") {
			if code.WriteString(line[1:]); line[0] == '|' {
				want.WriteString(line[1:])
			}
		}
		source := readSource("file", code.String())
		for _, r := range source.definitions("target") {
			got.WriteString(strings.Join(source.lines[r.start:r.end], "\n") + "\n")
		}
		if got.String() != want.String() {
			t.Errorf("%s: found\n%swant\n%s", language, &got, &want)
		}
	}
}

func TestOnlyTheOutlineOfALongClassCounts(t *testing.T) {
	class := func(signature, body string) string {
		text := "class Big:\n    def " + signature + ":\n        " + body + "\n" + strings.Repeat("    def other(self):\n        pass\n", longDefinition)
		source := readSource("big.py", text)
		return source.substance(source.definitions("Big")[0])
	}
	if class("a(self)", "return 1") != class("a(self)", "return 2") || class("a(self)", "pass") == class("a(self, n)", "pass") {
		t.Error("a member's signature must count, and its body not")
	}
}

// Digests are written into lessons. If these change, every confirmation in every repository lapses.
func TestDigestsStayTheSame(t *testing.T) {
	b := BasisOf(memory.NewDocument("a.md", "---\ndescription: Retries wait\n---\n`retryDelay` in `retry.go` is flat.\n"))
	source := readSource("retry.go", "package a\n\nfunc retryDelay() int {\n\treturn 5 // seconds\n}\n")
	if got := b.claim + " " + (footing{cited: true}).in(source, &b).digest; got != "sijhqusw 4x4wtp" {
		t.Errorf("the digests are %s", got)
	}
}
