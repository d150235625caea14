package secret

import "strings"

// A label is the end of a name that announces a credential.
type label struct {
	suffix string // lower case, without separators
	kind   string
}

const password = "password"

// labels leaves out a bare "key": most keys are those of maps and caches.
var labels = [...]label{
	{"password", password}, {"passwd", password}, {"passphrase", password}, {"dbpass", password},
	{"secret", "secret key"}, {"secretkey", "secret key"}, {"secretkeybase", "secret key"},
	{"privatekey", "secret key"}, {"signingkey", "secret key"}, {"encryptionkey", "secret key"},
	{"masterkey", "secret key"}, {"accountkey", "secret key"}, {"accesskey", "secret key"},
	{"apikey", "API key"}, {"authkey", "API key"},
	{"token", "access token"}, {"bearer", "access token"},
}

// namedValue matches a credential that follows the name text[start:end], as in
// API_KEY=…, "password": "…", --token … or Bearer ….
func namedValue(text string, start, end int) (Credential, bool) {
	kind := announcedKind(text, start, end)
	if kind == "" {
		return Credential{}, false
	}
	at := skip(text, end, isPadding)
	assigned := at < len(text) && (text[at] == '=' || text[at] == ':')
	if assigned {
		at = skip(text, at, func(c byte) bool { return c == '=' || c == ':' || c == '>' || isPadding(c) })
	} else if strings.HasPrefix(text[at:], "is ") {
		at, assigned = skip(text, at+len("is "), isPadding), true
	}
	if at == end {
		return Credential{}, false
	}
	class := isTokenByte
	if kind == password {
		class = isPasswordByte
	}
	value := sample(text, at, class)
	if issued, ok := issuedToken(text, at, skip(text, at, isWordByte)); ok {
		return issued, true
	}
	if isReference(value) || isPlaceholder(value) || isPublic(value) {
		return Credential{}, false
	}
	// In running prose ("the token 3f2a… broke") a hash is a commit; after a flag or Bearer it is not.
	explicit := assigned || text[start] == '-' || strings.EqualFold(text[start:end], "bearer")
	switch {
	case kind == password && explicit && isChosenPassword(value):
	case isRandom(value) && (explicit || !isHash(value)):
	default:
		return Credential{}, false
	}
	return Credential{at, valueEnd(text, at, class), kind}, true
}

// announcedKind returns the kind of credential that the name text[start:end] stands for, if any.
func announcedKind(text string, start, end int) string {
	if end-start < len("key") {
		return ""
	}
	// Nearly every word is turned away here, by its last two letters.
	switch string([]byte{text[end-2] | 0x20, text[end-1] | 0x20}) {
	case "rd", "wd", "se", "ss", "et", "ey", "en", "er":
	case "ic":
		if strings.EqualFold(text[max(0, end-len(basicAuth)):end], basicAuth) {
			return "access token"
		}
		return ""
	default:
		return ""
	}
	for i := range labels {
		if endsInLetters(text[:end], labels[i].suffix) {
			return labels[i].kind
		}
	}
	return ""
}

const basicAuth = "authorization: basic"

// endsInLetters reports whether text ends in suffix, ignoring case and word separators.
func endsInLetters(text, suffix string) bool {
	for i := len(text) - 1; i >= 0; i-- {
		switch c := text[i]; {
		case c|0x20 == suffix[len(suffix)-1]:
			if suffix = suffix[:len(suffix)-1]; suffix == "" {
				return true
			}
		case c != '_' && c != '-' && c != ' ':
			return false
		}
	}
	return false
}

// urlCredential matches the password or webhook key of a URL, given the offset after its "://".
func urlCredential(text string, at int) (Credential, bool) {
	url := text[at:skip(text[:min(len(text), at+512)], at, func(c byte) bool { return c > ' ' && c != '`' && c != '"' })]
	if hasAnyPrefix(url, "hooks.slack.com/", "discord.com/api/webhooks/", "discordapp.com/api/webhooks/") {
		path := url[:skip(url, 0, func(c byte) bool { return isDotted(c) || c == '/' })]
		path = strings.TrimRight(path, "./")
		key := path[strings.LastIndexByte(path, '/')+1:]
		return Credential{at + len(path) - len(key), at + len(path), "webhook key"}, isRandom(key) && !isPlaceholder(key)
	}
	authority, _, _ := strings.Cut(url, "/")
	hostAt := strings.LastIndexByte(authority, '@')
	user, value, ok := strings.Cut(authority[:max(hostAt, 0)], ":")
	if !ok || value == user || isReference(value) || isPlaceholder(value) {
		return Credential{}, false
	}
	// A host without a domain is this machine or a container beside it, where
	// a memorable password is part of the recipe and guards nothing.
	host := authority[hostAt+1:]
	local := !strings.Contains(strings.TrimRight(host, "."), ".") || strings.HasPrefix(host, "127.") || strings.Contains(host, "example.")
	return Credential{at + len(user) + 1, at + hostAt, password}, isRandom(value) || !local && isChosenPassword(value)
}

// isPadding matches the spaces, quotes and emphasis around a name or value.
func isPadding(c byte) bool { return strings.IndexByte(" \t\"'`*|\\", c) >= 0 }

func isTokenByte(c byte) bool { return isBase64(c) || isDotted(c) || c == '~' }

func isPasswordByte(c byte) bool { return isTokenByte(c) || strings.IndexByte("!@#$%^&*?", c) >= 0 }
