package secret

import (
	"encoding/base64"
	"strings"
)

// An issuer hands out tokens that begin with a fixed prefix.
type issuer struct {
	prefix string
	body   func(byte) bool // the bytes that follow the prefix
	least  int             // how many of them a real token has at the least
	kind   string
}

// shortestToken is the length of an AWS access key, the shortest of the formats below.
const shortestToken = 20

// issuers lists a longer prefix before a shorter one that it begins with.
var issuers = [...]issuer{
	{"AKIA", isUpperAlnum, 16, "AWS access key"},
	{"ASIA", isUpperAlnum, 16, "AWS access key"},
	{"AIza", isWordByte, 35, "Google API key"},
	{"GOCSPX-", isWordByte, 24, "Google client secret"},
	{"ya29.", isDotted, 40, "Google access token"},
	{"ghp_", isAlnum, 30, "GitHub token"},
	{"gho_", isAlnum, 30, "GitHub token"},
	{"ghu_", isAlnum, 30, "GitHub token"},
	{"ghs_", isAlnum, 30, "GitHub token"},
	{"ghr_", isAlnum, 30, "GitHub token"},
	{"github_pat_", isWordByte, 40, "GitHub token"},
	{"glpat-", isDotted, 20, "GitLab token"},
	{"glrt-", isDotted, 20, "GitLab token"},
	{"gldt-", isDotted, 20, "GitLab token"},
	{"ATATT3", isWordByte, 40, "Atlassian token"},
	{"sk-ant-", isWordByte, 32, "Anthropic API key"},
	{"sk-or-v1-", isAlnum, 32, "OpenRouter API key"},
	{"sk-proj-", isWordByte, 32, "OpenAI API key"},
	{"sk-svcacct-", isWordByte, 32, "OpenAI API key"},
	{"sk-admin-", isWordByte, 32, "OpenAI API key"},
	{"sk-", isAlnum, 32, "API key"},
	{"gsk_", isAlnum, 40, "Groq API key"},
	{"xai-", isAlnum, 40, "xAI API key"},
	{"pplx-", isAlnum, 40, "Perplexity API key"},
	{"hf_", isAlnum, 30, "Hugging Face token"},
	{"sk_live_", isAlnum, 20, "Stripe key"},
	{"rk_live_", isAlnum, 20, "Stripe key"},
	{"sk_test_", isAlnum, 25, "Stripe key"}, // the sample keys in Stripe's manual have 24
	{"whsec_", isBase64, 24, "webhook signing secret"},
	{"xoxb-", isWordByte, 24, "Slack token"},
	{"xoxp-", isWordByte, 24, "Slack token"},
	{"xoxa-", isWordByte, 24, "Slack token"},
	{"xoxs-", isWordByte, 24, "Slack token"},
	{"xapp-", isWordByte, 24, "Slack token"},
	{"SG.", isDotted, 60, "SendGrid key"},
	{"npm_", isAlnum, 36, "npm token"},
	{"pypi-AgE", isWordByte, 50, "PyPI token"},
	{"rubygems_", isHex, 48, "RubyGems key"},
	{"dckr_pat_", isWordByte, 24, "Docker token"},
	{"dop_v1_", isHex, 64, "DigitalOcean token"},
	{"dapi", isHex, 32, "Databricks token"},
	{"shpat_", isHex, 32, "Shopify token"},
	{"shpss_", isHex, 32, "Shopify token"},
	{"sbp_", isHex, 40, "Supabase token"},
	{"sb_secret_", isWordByte, 24, "Supabase key"},
	{"lin_api_", isAlnum, 32, "Linear API key"},
	{"ntn_", isAlnum, 40, "Notion token"},
	{"sntrys_", isBase64, 40, "Sentry token"},
	{"sntryu_", isHex, 40, "Sentry token"},
	{"glsa_", isWordByte, 32, "Grafana token"},
	{"tskey-", isWordByte, 32, "Tailscale key"},
	{"hvs.", isWordByte, 24, "Vault token"},
	{"AGE-SECRET-KEY-1", isUpperAlnum, 58, "age secret key"},
	{"eyJ", isDotted, 60, webToken},
}

const webToken = "JSON Web Token"

// issuedToken looks for a token of a known format that starts within the word text[start:end].
func issuedToken(text string, start, end int) (Credential, bool) {
	// What may be glued before a token (emphasis, a flag, a variable's name) is short.
	for at := start; at < min(end, start+64); at++ {
		if !beginsPart(text, start, at) {
			continue
		}
		for i := range issuers {
			from := &issuers[i]
			if from.prefix[0] != text[at] || !strings.HasPrefix(text[at:], from.prefix) {
				continue
			}
			body := at + len(from.prefix)
			if from.couldHaveIssued(text[at:], sample(text, body, from.body)) {
				return Credential{at, valueEnd(text, body, from.body), from.kind}, true
			}
		}
	}
	return Credential{}, false
}

// beginsPart reports whether at is the start of the word, or follows a
// separator or an escape such as \n or %3D within it.
func beginsPart(text string, start, at int) bool {
	if at == start || !isAlnum(text[at-1]) {
		return true
	}
	return start > 0 && isEscapeTail(text[start-1], text[start:at])
}

// couldHaveIssued judges the token that text starts with, given a sample of what follows its prefix.
func (from *issuer) couldHaveIssued(text, body string) bool {
	if len(body) < from.least {
		return false
	}
	if from.kind == webToken {
		return isSignedWebToken(text)
	}
	return !isPlaceholder(body) && !isPhrase(body)
}

// isSignedWebToken reports whether text starts with a header, claims and a
// signature, which are none of the widely published samples.
func isSignedWebToken(text string) bool {
	var parts [3]string
	for i := range parts {
		parts[i] = text[:skip(text, 0, isWordByte)]
		text = strings.TrimPrefix(text[len(parts[i]):], ".")
	}
	if len(parts[2]) < 20 || isPlaceholder(parts[2]) {
		return false
	}
	claims, err := base64.RawURLEncoding.DecodeString(parts[1])
	return err == nil && !containsAny(string(claims), `"John Doe"`, `"supabase-demo"`)
}

// privateKey matches the key material of a PEM block, given the offset after
// the word PRIVATE. A header that is only mentioned has none.
func privateKey(text string, at int) (Credential, bool) {
	const (
		shortestLine = 40  // PEM wraps at 64 and OpenSSH at 70
		longestGap   = 200 // room for the headers of an encrypted key
	)
	rest, ok := strings.CutPrefix(text[at:], " KEY")
	if !ok || !strings.Contains(text[max(0, at-40):at], "BEGIN ") {
		return Credential{}, false
	}
	if rest, ok = strings.CutPrefix(strings.TrimPrefix(rest, " BLOCK"), "-----"); !ok {
		return Credential{}, false
	}
	match := Credential{Kind: "private key"}
	last := len(text) - len(rest)
	for at = last; at < len(text) && at-last < longestGap; at++ {
		if strings.HasPrefix(text[at:], "-----END") {
			if match.End > 0 { // the last line of a key is short
				match.End += len(strings.TrimRight(text[match.End:at], " \t\r\n>+-"))
			}
			break
		}
		if end := skip(text, at, isBase64); end-at >= shortestLine && !isPlaceholder(text[at:end]) {
			if match.End == 0 {
				match.Start = at
			}
			match.End, last, at = end, end, end-1
		} else if end > at {
			at = end - 1
		}
	}
	return match, match.End > 0
}
