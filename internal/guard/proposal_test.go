package guard

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "memo/internal/seeded"
	"memo/internal/vocabulary"
	"memo/memory/settings"
)

var plainWords = vocabulary.New(settings.Vocabulary{})

func usual(risk float64) Decision { return decisionAt(risk, 0.4, 0.75) }

func TestRepeats(t *testing.T) {
	tests := map[string]map[Decision][]string{
		"Use MongoDB": {
			Block: {
				"Use MongoDB for the database", "let's go with mongo", "Why not use MongoDB?", "1. Profile it\n2. Use MongoDB", "Replace Postgres with MongoDB",
				"Drop Postgres in favour of MongoDB", "Move off Postgres to MongoDB", "Avoid joins by using MongoDB",
				"Writes are slow.\n- Profile them\n- Store the events in MongoDB", "Don't use MySQL; use MongoDB",
			},
			Warn: {"MongoDB might suit this", "Add an importer for MongoDB dumps", "Budget for running on MongoDB", "Add a MongoDB importer", "If we use MongoDB, joins get hard", "改用 MongoDB 存储订单"},
			Allow: {
				"Use PostgreSQL for the database", "Remove the MongoDB driver", "Migrate from MongoDB to Postgres", "Use Postgres, not MongoDB",
				"Use Postgres instead of MongoDB", "I don’t think we should use MongoDB", "Uninstall Redis and MongoDB", "Turn MongoDB off",
				"Explain why we don't use MongoDB", "MongoDB was ruled out", "Replace MongoDB with SQLite", "Avoid using MongoDB",
				"Move off MongoDB", "Run it with MongoDB disabled",
				"MongoDB should be removed", "Keep the build MongoDB-free", "Add a warning against using MongoDB", "",
			},
		},
		"Move the wiki from Confluence to Notion": {
			Block: {"Swap Confluence for Notion"},
			Warn:  {"Put everything in Notion"},
			Allow: {"Move the wiki from Notion to Confluence", "Tidy the Confluence wiki"},
		},
		"Keep the thumbnails in Git LFS": {
			Block: {"Store thumbnails in Git LFS"},
			Allow: {"Keep the thumbnails in a bucket", "Keep the test videos in Git LFS"},
		},
		"Disable the linter for generated files": {
			Block: {"Turn the linter off for generated files"},
			Allow: {"Enable the linter for generated files", "Never disable the linter for generated files"},
		},
		"Rotate the signing keys before each release": {
			Block: {"We should rotate the signing keys before each release"},
			Allow: {"Rotate the signing keys after each release", "Stop rotating the signing keys before each release"},
		},
		"Use command query separation in the order service": {
			Block: {"Adopt CQS in the order service"},
		},
		"Use Redis for the session cache": {
			Block: {"Put the session cache in Redis", "Use Redis instead of files for the session cache"},
			Warn:  {"Use Redis for queues and keep the session cache in Postgres"},
			Allow: {"Use Redis for queues, not for the session cache", "Use Redis for anything except the session cache", "Use Redis to queue emails", "Use Redis in the mailer"},
		},
		"Merge billing into orders":          {Block: {"Let's merge billing into orders"}, Allow: {"Merge orders into billing"}},
		"Let the client poll the server":     {Block: {"We could let the client poll the server"}, Warn: {"Let the server poll the client"}},
		"Sort the queue by age":              {Warn: {"Sort the queue by size and break ties by age"}},
		"Stub the clock in the export tests": {Allow: {"Stub the mail server in the export tests"}},
		"Upgrade Node to 22":                 {Block: {"Upgrade Node to 22 everywhere"}, Warn: {"Downgrade Node to 22"}},
		"Deploy without tests": {
			Block: {"Let's deploy without tests", "Deploy with no tests"},
			Allow: {"Never deploy without tests", "Deploy with tests"},
		},
		"Store sessions in Postgres instead of Redis": {Block: {"Store sessions in Postgres"}, Allow: {"Store sessions in Redis"}},
		"Kafka":                       {Block: {"Switch to Kafka to carry order events"}, Warn: {"Kafka might suit this"}},
		"Use a GraphQL API":           {Warn: {"Use GraphQL"}, Allow: {"Use a REST API"}},
		"No tests for generated code": {Allow: {"Add tests for generated code"}},
		"Use C++ for plugins": {
			Block: {"Write the plugins in c++.", "Use C++/Qt for plugins"},
			Allow: {"Use C# for plugins", "Use C for plugins"},
		},
		"Use C#":              {Block: {"Use `C#`", "Switch to C#, which is safer"}, Allow: {"Use C", "Use C++", "Use F#"}},
		"Use C":               {Allow: {"Use C#", "Use C++"}},
		"Use Git for backups": {Warn: {"Use GitHub for backups"}},
		"Use SQL for reports": {Warn: {"Use NoSQL for reports"}},
		"Use OpenSSL":         {Block: {"Switch to OpenSSL", "Switch to openssl"}, Allow: {"Switch to OpenSSH"}},
		"不要重试":                {Block: {"不要重试"}},
	}
	for idea, byDecision := range tests {
		for want, proposals := range byDecision {
			for _, text := range proposals {
				if risk := ReadProposal(plainWords, text).Repeats(idea); usual(risk) != want {
					t.Errorf("with %q rejected, %q has risk %.2f; want %s", idea, text, risk, want)
				}
			}
		}
	}
}

func TestRedoes(t *testing.T) {
	const done = "Added the token bucket"
	for text, want := range map[string]bool{
		"Implement a token bucket":                    true,
		"Traffic is spiky. I'll write a token bucket": true,
		"Remove the token bucket":                     false,
		"Add metrics and alerts to the token bucket":  false,
		"Test the token bucket":                       false,
	} {
		if got := ReadProposal(plainWords, text).Redoes(done); got != want {
			t.Errorf("%q redoes %q: %v", text, done, got)
		}
	}
}

func TestIdeaOf(t *testing.T) {
	for description, want := range map[string]string{
		"Rejected: Don't validate input":      "Don't validate input",
		"Rejected: Use Kafka because of load": "Use Kafka",
		"Don't use Kafka: nobody can run it":  "use Kafka",
		"Kafka was rejected in March":         "Kafka",
		"We couldn’t use Kafka":               "use Kafka",
		"We decided against Kafka":            "Kafka",
	} {
		if got := IdeaOf(description); got != want {
			t.Errorf("IdeaOf(%q) = %q, want %q", description, got, want)
		}
	}
}

// Whatever the tool, the purpose and the talk around it, picking it is caught and refusing it is not.
func TestStanceDecides(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tool := rapid.StringMatching(`Z[a-z]{4,7}Q`).Draw(t, "tool")
		purpose := rapid.SampledFrom([]string{"invoices", "the audit trail", "thumbnail storage"}).Draw(t, "purpose")
		talk := rapid.SampledFrom([]string{"", "Nothing works at present. ", "Do not panic! ", "1. Remove the cruft\n\n"}).Draw(t, "talk")
		pick := rapid.SampledFrom([]string{"Use", "Adopt", "I'll install", "We could switch to"}).Draw(t, "pick")
		refuse := rapid.SampledFrom([]string{"Never use", "Stop using", "Get rid of", "Document why we dropped"}).Draw(t, "refuse")
		rest := " " + tool + " for " + purpose
		if risk := ReadProposal(plainWords, talk+pick+rest).Repeats("Use" + rest); usual(risk) != Block {
			t.Errorf("picking it has risk %.2f", risk)
		}
		if risk := ReadProposal(plainWords, talk+refuse+rest).Repeats("Use" + rest); usual(risk) != Allow {
			t.Errorf("refusing it has risk %.2f", risk)
		}
	})
}

func FuzzRepeats(f *testing.F) {
	f.Add("Don't move off X-ray, and turn it off", "Use fooBar without a non-root user")
	f.Add("use", "no")
	f.Fuzz(func(t *testing.T, text, idea string) {
		proposal := ReadProposal(plainWords, text)
		if risk := proposal.Repeats(idea); !(risk >= 0 && risk <= 1) {
			t.Fatalf("risk %v", risk)
		}
		proposal.Redoes(idea)
		proposal.Touches(idea)
	})
}

func BenchmarkRepeatsInLongPlan(b *testing.B) {
	proposal := ReadProposal(plainWords, strings.Repeat("First I'll profile the export, then move the slow queries to a replica. ", 300))
	for b.Loop() {
		proposal.Repeats("Retry failed exports for ever")
	}
}
