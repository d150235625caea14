package similar

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "memo/internal/seeded"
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

func TestScore(t *testing.T) {
	type text struct{ heading, body string }
	for name, c := range map[string]struct {
		a, b   text
		likely bool
	}{
		"reworded":           {text{"Fixed retries stampede the export queue", stampede}, text{"Retries without jitter stampede the queue", reworded}, true},
		"same subject":       {text{"Export worker retries stampede", stampede}, text{"Export worker renames fail", unrelated}, false},
		"copied body":        {text{"Retries stampede", stampede}, text{"Add some jitter", stampede}, true},
		"no headings":        {text{"", stampede}, text{"", stampede + " Seen twice."}, true},
		"same heading":       {text{"Retries stampede the queue", stampede}, text{"Retries stampede the queue", unrelated}, true},
		"heading extended":   {text{"Fixed retries stampede the queue", ""}, text{"A fixed retry stampedes the queue after outages", stampede}, true},
		"one word of many":   {text{"Fixed-delay retries in the export worker stampede the queue", ""}, text{"Fixed-delay retries in the export worker flood the queue", ""}, true},
		"one word of few":    {text{"Run the tests before a commit", ""}, text{"Run the linter before a commit", ""}, false},
		"opposite":           {text{"Do not squash release branches", ""}, text{"Squash release branches", ""}, true},
		"another number":     {text{"Shard 3 drops writes while its replica restarts", stampede}, text{"Shard 4 drops writes while its replica restarts", stampede}, false},
		"another identifier": {text{"fetchUser returns null for a deleted row", ""}, text{"fetchOrder returns null for a deleted row", ""}, false},
		"another file":       {text{"Never edit gen/api.go by hand, regenerate it", ""}, text{"Never edit gen/db.go by hand, regenerate it", ""}, false},
		"chinese":            {text{"导出任务固定间隔重试会压垮队列", ""}, text{"导出任务的固定间隔重试会压垮队列", ""}, true},
		"same short body":    {text{"Retries stampede", "See above."}, text{"Renames fail", "See above."}, false},
		"empty":              {text{}, text{}, false},
	} {
		if score := Score(Of(c.a.heading, c.a.body), Of(c.b.heading, c.b.body)); score >= Likely != c.likely {
			t.Errorf("%s: score %.2f, want likely = %v", name, score, c.likely)
		}
	}
}

func TestScoreIsSymmetricBoundedAndSurvivesEncoding(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOf(rapid.SampledFrom(strings.Fields(stampede+" 3 4 fetchUser a/b.go 队列"))).Draw(t, "words"), " ")
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := Of(text.Draw(t, "heading"), text.Draw(t, "body")), Of(text.Draw(t, "heading"), text.Draw(t, "body"))
		score := Score(a, b)
		if again := Score(FromBytes(b.Bytes()), a); again != score || score < 0 || score > 1 {
			t.Fatalf("scores %v and %v", score, again)
		}
		if data := a.Bytes(); Score(FromBytes(data[:len(data)-1]), a) != 0 {
			t.Fatal("a truncated sketch still resembles its text")
		}
	})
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
	var sketches []Sketch
	for i := range headings {
		sketches = append(sketches, Of(headings[i], bodies[i]))
	}
	var want, got [][2]int
	for i := 0; i < 1500; i += 100 {
		want = append(want, [2]int{i, len(sketches)})
		sketches = append(sketches, Of(headings[i][14:]+"again", bodies[i][200:]+stampede))
	}
	for _, pair := range Pairs(sketches) {
		got = append(got, [2]int{pair.A, pair.B})
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got, want := PairsWith(sketches, []int{0, 100, 1501}), Pairs(sketches)[:2]; !slices.Equal(got, want) {
		t.Errorf("PairsWith gave %v, want %v", got, want)
	}
}

func TestPairsOfManyCopiesStayLinear(t *testing.T) {
	const n = 2000
	pairs := Pairs(slices.Repeat([]Sketch{Of("Retries stampede", stampede)}, n))
	if len(pairs) < n-1 || len(pairs) > 8*n {
		t.Errorf("%d pairs among %d copies", len(pairs), n)
	}
}

func BenchmarkOf(b *testing.B) {
	body := strings.Repeat(stampede+reworded+unrelated, 3)
	b.SetBytes(int64(len(body)))
	for b.Loop() {
		Of("Fixed retries stampede the export queue", body)
	}
}

func BenchmarkPairs(b *testing.B) {
	headings, bodies := corpus(10_000)
	var sketches []Sketch
	for i := range headings {
		sketches = append(sketches, Of(headings[i], bodies[i]))
	}
	for b.Loop() {
		Pairs(sketches)
	}
}
