package secret

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"
)

const (
	hex    = "0123456789abcdef"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	base62 = "abcdefghijklmnopqrstuvwxyz0189" + upper
)

// generator makes the credentials of these tests, so that the repository holds none.
func generator() func(alphabet string, n int) string {
	source := rand.New(rand.NewPCG(1, 2))
	return func(alphabet string, n int) string {
		out := make([]byte, n)
		for i := range out {
			out[i] = alphabet[source.IntN(len(alphabet))]
		}
		return string(out)
	}
}

func signed(claims, signature string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(claims)) + "." + signature
}

func TestFindsCredentials(t *testing.T) {
	random := generator()
	const header, footer = "-----BEGIN RSA PRIVATE" + " KEY-----", "-----END RSA PRIVATE" + " KEY-----"
	for _, c := range []struct{ before, value, after, kind string }{
		{"it failed with ", "ghp_" + random(base62, 36), ".", "GitHub token"},
		{"_", "ghp_" + random(base62, 36), "_", "GitHub token"},
		{`"log":"a\n`, "ghs_" + random(base62, 36), `"`, "GitHub token"},
		{"?q=t%3D", "gho_" + random(base62, 36), "&a=b", "GitHub token"},
		{"GH_TOKEN=", "github_pat_" + random(base62, 22) + "_" + random(base62, 59), "", "GitHub token"},
		{"密钥是", "AKIA" + random(upper, 16), "。", "AWS access key"},
		{"`", "sk-ant-api03-" + random(base62+"-_", 95), "`", "Anthropic API key"},
		{"", "xoxb-" + random(hex[:10], 12) + "-" + random(base62, 24), "", "Slack token"},
		{"", "SG." + random(base62, 22) + "." + random(base62, 43), ".", "SendGrid key"},
		{"cookie ", signed(`{"sub":"build-robot"}`, random(base62, 43)), "", webToken},
		{header + "\n", random(base62, 64) + "\n" + random(base62, 64) + "\nQw==", "\n" + footer, "private key"},
		{"+" + header + "\r\n", "+" + random(base62, 64), "\r\n\r\nand it is cut short", "private key"},
		{"postgres://app:", "Blue7" + "Heron!", "@db.corp.net:5432/app", password},
		{"redis://:", random(base62, 24), "@localhost", password},
		{"https://hooks.slack.com/services/T01/B02/", random(base62, 24), ")", "webhook key"},
		{"aws_secret_access_key = ", random(base62+"/+", 40), "", "secret key"},
		{`{"apiKey": "`, random(hex, 32), `"}`, "API key"},
		{"**API key:** `", random(base62, 32), "`", "API key"},
		{"-H 'Authorization: Bearer ", random(hex, 40), "'", "access token"},
		{"Authorization: Basic ", random(base62, 28), "", "access token"},
		{"deploy --token ", random(base62, 24), " now", "access token"},
		{"DB_PASSWORD=", "Blue7" + "Heron!", "\n", password},
		{"The password is `", "Blue7" + "Heron!", "`.", password},
	} {
		text := c.before + c.value + c.after
		want := Credential{len(c.before), len(c.before) + len(c.value), c.kind}
		if got := Find(text); len(got) != 1 || got[0] != want {
			t.Errorf("Find(%q) = %v, want %v", text, got, want)
		}
	}
}

func TestLetsOtherTextPass(t *testing.T) {
	random := generator()
	for _, text := range []string{
		"fixed in " + random(hex, 40),
		"the commit that broke the token " + random(hex, 40),
		"cache key: " + random(hex, 64),
		"integrity sha512-" + random(base62, 86),
		"set GITHUB_TOKEN and AWS_SECRET_ACCESS_KEY",
		"token = process.env.OAUTH2_ACCESS_TOKEN",
		"secret: projects/p1/secrets/db-main/versions/3",
		"{ accessToken: subscriber.accessToken }",
		"token: refreshOauth2TokenIfExpired()",
		"password: ${DB_PASSWORD_2}", "password: required", "password: argon2id", "password=Password123!",
		"ADMIN_PASSWORD=ChangeMe-7x", "DB_PASSWORD=CHANGE_ME_2x",
		"API_KEY=<your key>", "api_key: your-api-key-goes-here-1",
		"ghp_" + strings.Repeat("x", 36), "ghp_" + strings.Repeat("0", 36), "ghp_ tokens",
		"AKIA" + "IOSFODNN7EXAMPLE",
		"sk-ant-" + "keys-are-rotated-by-the-nightly-job",
		"task-" + random(hex, 32),
		"publishable token: pk_live_" + random(base62, 24),
		signed(`{"sub":"1234567890","name":"John Doe"}`, random(base62, 43)),
		"files that start with -----BEGIN PRIVATE" + " KEY----- are refused",
		"postgres://app:dev1local@localhost/app", "postgres://user:password@db.corp.net", "https://host:8080/a@b",
		"mysql://app:$PASS_2_WORD@db.corp.net", "token: " + Masked,
	} {
		if got := Find(text); got != nil {
			t.Errorf("Find(%q) = %v, want nothing", text, got)
		}
	}
}

func TestGeneratedValuesAreSeldomTakenForWords(t *testing.T) {
	random := generator()
	for _, alphabet := range []string{hex, base62, base62 + "+/", base62 + "-_"} {
		missed := 0
		for range 2000 {
			if Find("API_KEY=k"+random(alphabet, 32)) == nil {
				missed++
			}
		}
		if missed > 20 {
			t.Errorf("missed %d of 2000 values over %q", missed, alphabet)
		}
	}
}

func TestMaskKeepsTheRestAndTheLineCount(t *testing.T) {
	random := generator()
	const header = "-----BEGIN PRIVATE" + " KEY-----\n"
	got := Mask("a ghp_" + random(base62, 36) + " b\n" + header + random(base62, 64) + "\n" + random(base62, 64) + "\nc")
	if want := "a [secret] b\n" + header + "[secret]\n\nc"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

const cleanText = "The token bucket in `internal/limit/token_bucket_refill.go` refills once a second; see https://host/a and commit 4be1f07a. "

func TestCleanTextAllocatesNothing(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { Mask(cleanText) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzFind(f *testing.F) {
	random := generator()
	f.Add("token=" + random(base62, 30) + " x://a:" + random(base62, 20) + "@b ghp_" + random(base62, 36))
	f.Add("-----BEGIN PRIVATE" + " KEY-----\n" + random(base62, 64) + "\n-----END")
	f.Add("a\x1b[1mghp_\x00" + random(base62, 36) + `\\e(B[0m\e[`)
	f.Fuzz(func(t *testing.T, text string) {
		done := 0
		for _, match := range Find(text) {
			if match.Start < done || match.End <= match.Start || match.End > len(text) {
				t.Fatalf("%v is out of order or range", match)
			}
			done = match.End
		}
		if strings.Count(Mask(text), "\n") != strings.Count(text, "\n") {
			t.Fatal("masking changed the number of lines")
		}
	})
}

func BenchmarkMaskCleanText(b *testing.B) {
	text := strings.Repeat(cleanText, 20)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Mask(text)
	}
}

func TestEscapesHideNoCredential(t *testing.T) {
	random := generator()
	body, value := random(base62, 36), random(base62, 24)
	check := func(text, hidden string) {
		t.Helper()
		if masked := Mask(text); strings.Contains(masked, hidden[:8]) || strings.Contains(masked, hidden[len(hidden)-8:]) || !strings.HasSuffix(masked, " end") {
			t.Errorf("%q is masked as %q", text, masked)
		}
	}
	sequences := []string{"\x00", "\u009b1m", "[1;31m", "[?25h", "%1B%5B1m", "\x1b(B\x1b[m"}
	for _, escape := range []string{"\x1b", `\u001b`, `\\u001B`, `\x1b`, `\033`, `\e`, `\E`, `\u{1b}`, "^[", "%1B", "␛"} {
		for _, rest := range []string{"[1m", "[m", "[38;5;196m", "[2K", "[K", "(B", "7", "c"} {
			sequences = append(sequences, escape+rest)
		}
	}
	for _, s := range sequences {
		check("key"+s+"ghp_"+body+s+" end", body)
		check(s+"ghp_"+s+s+body+" end", body)
		check("ghp_"+body[:18]+s+body[18:]+" end", body)
		check(s+"API_KEY"+s+"="+s+value+s+" end", value)
		check("postgres://app:"+s+value+s+"@db.internal/app end", value)
	}
	for _, s := range []string{`\n`, `\x0a`, `\012`, `\u003e`, `\U0000000a`, "%3D", "%253D", "\x1b", "\x1b]0;title\a", `\e]8;;\007`, "\ufffd[m", "ESC[1m", "&#27;[1m"} {
		check("key"+s+"ghp_"+body+" end", body)
	}
	for _, text := range []string{`C:\task-` + random(hex, 32), "\x1b[33m" + random(hex, 40) + "\x1b[m Fix the token parser", "see [1a] and a[0]"} {
		if found := Find(text); len(found) > 0 {
			t.Errorf("%q: found %v", text, found)
		}
	}
}
