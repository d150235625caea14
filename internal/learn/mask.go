package learn

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"memo/internal/plain"
	"memo/internal/secret"
)

// mask hides secrets, and whose home folder a path is in.
func mask(text string) string { return secret.MaskHomes(maskPasswords(secret.Mask(text))) }

// maskPasswords hides what only its place marks as a password. Package secret lets that pass, since it
// refuses lessons, while a quotation loses little by a mask too many.
func maskPasswords(text string) string {
	var masked strings.Builder
	before, program := "", ""
	for piece := range strings.FieldsSeq(text) {
		at := strings.Index(text, piece)
		if masked.WriteString(text[:at]); strings.Contains(text[:at], "\n") {
			before = ""
		}
		text = text[at+len(piece):]
		word := strings.Trim(piece, `"'`+"`,;()")
		if password := passwordIn(word, before, program); password != "" && !strings.ContainsAny(password[:1], "$<[") {
			at = strings.LastIndex(piece, password)
			if host := strings.LastIndex(piece, ":"+password+"@"); host >= 0 {
				at = host + 1
			}
			piece = piece[:at] + secret.Masked + piece[at+len(password):]
		}
		masked.WriteString(piece)
		if name := path.Base(word); passwordFlag(name) != "" || strings.Trim(word, "&|") == "" {
			program = name
		}
		if word != "is" {
			before = word
		}
	}
	return masked.String() + text
}

// passwordFlag returns the short option by which a program takes a password.
func passwordFlag(program string) string {
	switch program {
	case "mysql", "mysqldump", "mysqladmin", "mariadb", "mongo", "mongosh", "sshpass", "login": // docker, az and others have a login
		return "-p"
	case "curl":
		return "-u"
	case "redis-cli":
		return "-a"
	case "sqlcmd":
		return "-P"
	}
	return ""
}

// passwordIn returns the part of a word that is a password, given the word before it and the program that it is for.
func passwordIn(word, before, program string) string {
	announces := func(name string) bool {
		name = strings.TrimSuffix(name, ":")
		return slices.ContainsFunc([]string{"password", "passwd", "_pass", "_pwd", "secret", "token", "api_key", "apikey", "api-key"},
			func(label string) bool { return strings.EqualFold(name[max(0, len(name)-len(label)):], label) })
	}
	flag := passwordFlag(program)
	name, value, assigns := strings.Cut(word, "=")
	_, address, isURL := strings.Cut(word, "://")
	switch {
	case strings.Trim(word, "&|") == "":
	case assigns && announces(name):
		return strings.Trim(value, `"'`)
	case isURL:
		authority, _, _ := strings.Cut(address, "/")
		_, password, _ := strings.Cut(authority[:max(0, strings.LastIndexByte(authority, '@'))], ":")
		return password
	case program == "curl" && (before == flag || before == "--user"):
		_, password, _ := strings.Cut(word, ":")
		return password
	case flag != "" && strings.HasPrefix(word, flag):
		return strings.Trim(word[len(flag):], `"'`)
	case word[0] == '-':
	case flag != "" && before == flag,
		announces(before) && before[0] == '-' && strings.TrimFunc(word, unicode.IsLower) != "", // not "--token is required"
		announces(before) && strings.ContainsAny(word, "0123456789") && strings.ContainsFunc(word, unicode.IsLetter):
		return word
	}
	return ""
}

// excerpt returns the start of a text, masked and safe to print, in memory of its own.
func excerpt(text string, characters int) string {
	// A secret that starts before the cut is seen whole, or of a private key, its first lines.
	const margin, longestToken = 256, 8 << 10
	end := min(len(text), 4*characters+margin)
	rest, _, _ := strings.Cut(text[end:min(len(text), end+longestToken)], " ")
	text = strings.TrimSpace(text[:end+len(rest)])
	return strings.Clone(plain.Text(plain.Cut(mask(text), characters)))
}
