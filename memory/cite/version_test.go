package cite

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"memo/internal/cache"
	"memo/memory"
)

// sampleCode returns lines made of all that the readers of code look for.
func sampleCode(random *rand.Rand) string {
	pieces := strings.Split("func |def |class |const |let |pub |type |if |return |import |self.|retryDelay|MAX_ROWS|plain|ab|é|42|"+
		"(|)|{|}|[|<|>|=|=>|:|::|,|;|?|!|-|.|\"|'|`|\\|$|${|$(| |  |\t|// |# |/*|*/|* |-- |\n|\n|\n|\n\t|\r\n", "|")
	var code strings.Builder
	for range 4000 {
		code.WriteString(pieces[random.IntN(len(pieces))])
	}
	return code.String()
}

// sampleHistory returns a stream for git fast-import with edits, moves, a link and a merge.
func sampleHistory(random *rand.Rand) string {
	var stream strings.Builder
	commit := func(mark int, parents string) {
		fmt.Fprintf(&stream, "commit refs/heads/main\nmark :%d\ncommitter t <t@example.invalid> %d +0000\ndata 4\nStep\n%s", mark, 1_000_000_000+mark, parents)
	}
	put := func(mode, path, text string) {
		fmt.Fprintf(&stream, "M %s inline %s\ndata %d\n%s\n", mode, path, len(text), text)
	}
	texts := make([]string, 10)
	commit(1, "")
	for i := range texts {
		texts[i] = sampleCode(random)
		put("100644", fmt.Sprintf("old/f%d.go", i), texts[i])
	}
	commit(2, "from :1\n")
	put("120000", "link", "old")
	commit(3, "from :1\nmerge :2\n")
	for i, text := range texts { // each keeps less of itself than the last
		fmt.Fprintf(&stream, "D old/f%d.go\n", i)
		put("100644", fmt.Sprintf("new/g%d.go", i), text[:len(text)*(10-i)/10])
	}
	return stream.String()
}

// Builds with one codeVersion use each other's records, so it is a digest of what they make of a sample.
func TestCodeVersion(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	top, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for _, args := range [][]string{{"init", "--object-format=sha1", "-b", "main"}, {"fast-import"}} {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Stdin = top, strings.NewReader(sampleHistory(random))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	store, err := memory.Open(t.Context(), top, memory.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s, err := NewChecker(store).survey(t.Context(), Request{})
	if err != nil {
		t.Fatal(err)
	}
	code := sampleCode(random) + sampleCode(random)
	type records struct {
		names, lines map[string]nameList
		defined      map[string]definedNames
	}
	sample := records{map[string]nameList{"": namesIn(code)}, map[string]nameList{"": linesOf(code)}, map[string]definedNames{"": definedIn(code)}}
	past, renames := codeCache(store).Load("timeline"), s.committedRenames(s.tip)
	if len(past) == 0 || len(renames) < 3 || len(sample.defined[""].firm) == 0 {
		t.Fatalf("the sample shows too little: %d bytes of history, and the renames %v", len(past), renames)
	}
	if got := digest(claimLength, string(past), fmt.Sprint(renames), string(cache.CodecFor[records]().Append(nil, &sample))); got != codeVersion {
		t.Errorf("history or code is now read in another way, so set codeVersion to %q", got)
	}
}
