package compare

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "memo/internal/seeded"
	"memo/memory"
)

const (
	stampede = "Every export worker wakes on the same tick after an outage, because the retry loop sleeps " +
		"a flat five seconds. The queue takes all of the reconnects at once and falls over again. " +
		"Send each new retry loop through the jittered backoff helper, and watch the queue depth."
	reworded = "After an outage the export workers all reconnect at once: their retry loop sleeps a flat " +
		"interval, so they wake on one tick and the queue falls over a second time. Retry loops need " +
		"the backoff helper with jitter. Queue depth shows the spike on the dashboard."
	unrelated = "The export worker writes its archive to a temporary folder and renames it. On a network " +
		"mount the rename crosses devices and fails with a confusing permission error, so keep the " +
		"scratch folder beside the destination and remove leftovers when the worker starts."
)

func lesson(description, body string) *memory.Lesson {
	return memory.NewLesson(memory.NewDocument("a.md", "---\ndescription: "+memory.Quote(description)+"\n---\n"+body))
}

func sketch(description, body string) *Sketch { return new(SketchOf(lesson(description, body))) }

func TestJudge(t *testing.T) {
	// Each side is a description, and after a bar, a body.
	for want, pairs := range map[Relation][][2]string{
		Same: {
			{"Fixed retries stampede the export queue|" + stampede, "Retries without jitter stampede the queue|" + reworded},
			{"Retries stampede|" + stampede, "Add some jitter|" + stampede},
			{"|" + stampede, "|" + stampede + " Seen twice."},
			{"Retries stampede the queue|" + stampede, "Retries stampede the queue|" + unrelated},
			{"Fixed retries stampede the queue", "A fixed retry stampedes the queue after outages|" + stampede},
			{"Fixed-delay retries in the export worker stampede the queue", "Fixed-delay retries in the export worker flood the queue"},
			{"导出任务固定间隔重试会压垮队列", "导出任务的固定间隔重试会压垮队列"},
			{"Do not squash release branches", "Avoid squashing a release branch"},
			{"In CI, never retry the export", "Never retry the export in CI"},
			{"Never log tokens, never log cookies", "Never log tokens or cookies"},
			{"Never ship without the smoke tests", "Run the smoke tests before shipping"},
			{"Never disable export retries", "Always enable export retries"},
			{"Render charts with SVG instead of canvas", "Render charts with SVG, not canvas"},
			{"Warm the cache before the load test", "Before the load test, warm the cache"},
			{"Back up the ledger and the queue", "Back up the queue and the ledger"},
			{"The export timeout is 60s", "The export timeout is 1 minute"},
			{"The pool size depends on the host|It is 2 here. It is 8 there.", "The pool size depends on the host|It is 2 here. It is 8 there."},
			{"Exports stall at midnight|The run took 40 minutes.", "Exports stall at midnight|The run took 55 minutes."},
		},
		Opposite: {
			{"Do not squash release branches", "Squash release branches"},
			{"Always squash release branches|" + stampede, "Never squash release branches|" + stampede},
			{"Squash release branches because the log is short", "Never squash release branches because bisecting needs them"},
			{"Cache the page when the user is not signed in", "Never cache the page when the user is not signed in"},
			{"Never log tokens, and always log the request", "Never log tokens, and never log the request"},
			{"Build images with --cache", "Build images with --no-cache"},
			{"Turn on caching for builds", "Turn off caching for builds"},
			{"Set the page offset to -1", "Set the page offset to 1"},
			{"Exports stall at midnight|The lock is the cause, not the disk.", "Exports stall at midnight|The lock is not the cause, not the disk."},
			{"Never ship without the smoke tests", "Ship without the smoke tests"},
			{"The importer can resume", "The importer couldn’t resume"},
			{"Exports are compressed", "Exports are uncompressed"},
			{"Use pnpm", "Use yarn instead of pnpm"},
			{"Rejected: Keep the queue in Redis", "Keep the queue in Redis"},
			{"Render charts with SVG instead of canvas", "Render charts with canvas rather than SVG"},
			{"Merge the release branch into main", "Merge main into the release branch"},
			{"Warm the cache before the load test", "After the load test, warm the cache"},
			{"The export timeout is 30 seconds", "The export timeout is 2 minutes"},
			{"Build with Node 20, not 18", "Build with Node 18, not 20"},
			{"Write plugins in C++", "Write plugins in C#"},
			{"Use C for the plugin host", "Use C++ for the plugin host"},
			{"Keep sessions in Redis", "Keep sessions in Postgres"},
			{"Exports need a longer timeout|Set it to 30 seconds.", "Exports need a longer timeout|Set it to 90 seconds."},
			{"On restarting the worker|It is safe to restart.", "On restarting the worker|It is not safe to restart."},
			{"|# Always squash release branches\n\n" + stampede, "|# Never squash release branches\n\n" + stampede},
		},
		Different: {
			{"", ""},
			{"Squash release branches|<<<<<<< ours\nYes.\n=======\nNo.\n>>>>>>> theirs\n", "Never squash release branches"},
			{"Export worker retries stampede|" + stampede, "Export worker renames fail|" + unrelated},
			{"Retries stampede|See above.", "Renames fail|See above."},
			{"Run the tests before a commit", "Run the linter before a commit"},
			{"Run `make test` before a commit", "Run `make lint` before a commit"},
			{"Shard 3 drops writes while its replica restarts|" + stampede, "Shard 4 drops writes while its replica restarts|" + stampede},
			{"fetchUser returns null for a deleted row|" + stampede, "fetchOrder returns null for a deleted row|" + stampede},
			{"Never edit gen/api.go by hand, regenerate it", "Never edit gen/db.go by hand, regenerate it"},
			{"Start images as non-root", "Never start images as root"},
			{"Use tabs in Go files", "Use tabs in Make files"},
			{"Run the export tests", "Never run the export tests in parallel"},
			{"Cache thumbnails on the client", "Never cache invoices on the client"},
			{"Rejected: Keep the queue in Redis", "Rejected: Keep the queue in Kafka"},
		},
	} {
		for _, pair := range pairs {
			var texts [2]Text
			for i, side := range pair {
				description, body, _ := strings.Cut(side, "|")
				texts[i] = Read(lesson(description, body))
			}
			if got := Judge(texts[0], texts[1]); got.Verdict != want {
				t.Errorf("%.60q against %.60q: got %+v, want %d", pair[0], pair[1], got, want)
			}
			if _, related := Related(texts[0].Sketch, texts[1].Sketch); want != Different && !related {
				t.Errorf("%.60q and %.60q would not be judged", pair[0], pair[1])
			}
		}
	}
}

func TestJudgeIsSymmetricAndNoLessonOpposesItself(t *testing.T) {
	vocabulary := strings.Fields("use never not the in with before after instead of and , . ; queue Redis C++ C# 3 4 s fetchUser a/b.go 队列 skip unsafe because")
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(vocabulary), 0, 8).Draw(t, "words"), " ")
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := Read(lesson(text.Draw(t, "description"), text.Draw(t, "body"))), Read(lesson(text.Draw(t, "description"), text.Draw(t, "body")))
		if there, back := Judge(a, b), Judge(b, a); there.Verdict != back.Verdict {
			t.Fatalf("got %+v one way and %+v the other", there, back)
		}
		if got := Judge(a, a); got.Verdict == Opposite {
			t.Fatalf("got %+v against itself", got)
		}
		if likeness := score(a.Sketch, b.Sketch, Overlap(a.Sketch, b.Sketch)); likeness < 0 || likeness > 1 {
			t.Fatalf("the score is %v", likeness)
		} else if _, related := Related(a.Sketch, b.Sketch); likeness >= likely && !related {
			t.Fatalf("lessons with a score of %v are not related", likeness)
		}
	})
}

func TestWording(t *testing.T) {
	const repeat, neither = "a repeat", "neither"
	for _, c := range [][3]string{
		{"Retries stampede the queue|Add jitter.", "A retry stampedes a queue|Watch it. **Add**\njitter!", repeat},
		{"Pin it|```\r\na: 1\r\nb: 2\r\n```\r\n", "Pin it|```\na: 1\nb: 2\n```", repeat},
		{"Retries stampede|Add jitter. That no longer holds.", "Retries stampede|Add jitter.", neither},
		{"Retries stampede|" + stampede, "Retries stampede|" + unrelated, neither},
		{"Leave tracing off for the nightly export job", "Leave tracing on for the nightly export job", "Leave tracing off for the nightly export / Leave tracing on for the nightly export"},
		{"Sort with -r", "Sort with -R", "Sort with -r / Sort with -R"},
		{"Stop when n <= 0", "Stop when n < 0", "when n <= 0 / when n < 0"},
		{"Join it|Read `from users`.", "Join it|Read `from user`.", "Read `from users / Read `from user"},
		{"Join it|Split on \"  \".", "Join it|Split on \" \".", `Split on "  " / Split on " "`},
		{"Pin it|```\nfast\n```", "Pin it|```\nretries = 9, and more\n```", "fast / retries = 9, and more"},
		{"Vider le cache", "Ne pas vider le cache", "Vider le cache / Ne pas vider le cache"},
		{"캐시를 지운다", "캐시를 안 지운다", "캐시를 지운다 / 캐시를 안 지운다"},
		{"Is it safe|Yes.", "Is it safe|No.", "Yes / No"},
	} {
		var sides [2]Wording
		for i := range sides {
			description, body, _ := strings.Cut(c[i], "|")
			sides[i] = WordingOf(lesson(description, body))
		}
		got := neither
		if ours, theirs, found := sides[0].Variant(sides[1]); found {
			got = ours + " / " + theirs
		} else if sides[0].Repeats(sides[1]) {
			got = repeat
		}
		if got != c[2] || c[2] != repeat && sides[0].Repeats(sides[1]) {
			t.Errorf("%.50q against %.50q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestCanonical(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"Wrap  the\nline.\n", "\nWrap the line."}:                    true,
		{"Caf\u00e9 `x`\n", "Cafe\u0301\n`x`"}:                        true,
		{"```\na:\n  b\n```\n", "```\r\na:\r\n  b\r\n```\r\n"}:        true,
		{"```\na:\n  b\n```\n", "```\na:\nb\n```\n"}:                  false,
		{"```\n  a\n```\n", "```\na\n```\n"}:                          false,
		{"```\nall:\n\tcc\n```", "```\nall:\n    cc\n```"}:            false,
		{"```\na\nb\n```", "```\na b\n```"}:                           false,
		{"```\na\n\nb\n```", "```\na\nb\n```"}:                        false,
		{"```\na \n```", "```\na\n```"}:                               false,
		{"Run:\n\n    a  b\n", "Run:\n\n    a b\n"}:                   false,
		{"Split on `a  b`.", "Split on `a b`."}:                       false,
		{"Split on ` a`.", "Split on `a`."}:                           false,
		{"Split on ` a `.", "Split on `  a  `."}:                      false,
		{"Split on <code>a  b</code>.", "Split on <code>a b</code>."}: false,
		{`Split on "a  b".`, `Split on "a b".`}:                       false,
		{"Run s/a  b/c/ on it.", "Run s/a b/c/ on it."}:               false,
		{"Split on \"a  b\" \nhere.", "Split on \"a  b\" here."}:      true,
		{"- a\n  - b\n", "- a\n- b\n"}:                                false,
		{"a:\n  b: 1\n  c: 2\n", "a:\n  b: 1\nc: 2\n"}:                false,
	} {
		if got := Canonical(memory.NewDocument("", pair[0])) == Canonical(memory.NewDocument("", pair[1])); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}

// corpus makes texts from a small pool of sentences, so that every term is common.
func corpus(n int) (headings, bodies []string) {
	random := rand.New(rand.NewPCG(1, 2))
	sentence := func() string {
		var s strings.Builder
		for range 10 {
			k := random.IntN(5000)
			fmt.Fprintf(&s, "%c%c%cing ", 'a'+k%26, 'a'+k/26%26, 'a'+k/676)
		}
		return s.String()
	}
	pool := make([]string, 1000)
	for i := range pool {
		pool[i] = sentence()
	}
	for range n {
		var body strings.Builder
		for range 14 {
			body.WriteString(pool[random.IntN(len(pool))])
		}
		headings, bodies = append(headings, sentence()), append(bodies, body.String())
	}
	return headings, bodies
}

func TestPairsFindsPlantedDuplicatesAndNothingElse(t *testing.T) {
	headings, bodies := corpus(1500)
	var sketches []*Sketch
	for i := range headings {
		sketches = append(sketches, sketch(headings[i], bodies[i]))
	}
	var want, got [][2]int
	for i := 0; i < 1500; i += 100 {
		want = append(want, [2]int{i, len(sketches)})
		sketches = append(sketches, sketch(headings[i][14:]+"again", bodies[i][200:]+stampede))
	}
	for _, pair := range Pairs(sketches, make([]int, 100)) {
		got = append(got, [2]int{pair.A, pair.B})
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got, want := Pairs(sketches, []int{0, 100, 1501}), Pairs(sketches, make([]int, 100))[:2]; !slices.Equal(got, want) {
		t.Errorf("three chosen gave %v, want %v", got, want)
	}
}

func TestPairsOfManyCopiesStayLinear(t *testing.T) {
	const n = 2000
	pairs := Pairs(slices.Repeat([]*Sketch{sketch("Retries stampede", stampede)}, n), make([]int, n))
	if len(pairs) < n-1 || len(pairs) > 8*n {
		t.Errorf("%d pairs among %d copies", len(pairs), n)
	}
}

func BenchmarkSketchOf(b *testing.B) {
	body := strings.Repeat(stampede+reworded+unrelated, 3)
	b.SetBytes(int64(len(body)))
	for b.Loop() {
		sketch("Fixed retries stampede the export queue", body)
	}
}

func BenchmarkPairs(b *testing.B) {
	headings, bodies := corpus(10_000)
	var sketches []*Sketch
	for i := range headings {
		sketches = append(sketches, sketch(headings[i], bodies[i]))
	}
	for b.Loop() {
		Pairs(sketches, make([]int, 100))
	}
}
