package plain

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"memo/internal/secret"
)

// JSON encodes v with indentation and a closing newline. In every string, secrets
// are masked and the characters that Text replaces are escaped.
func JSON(v any) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		return nil, err
	}
	out := make([]byte, 0, encoded.Len())
	for rest := encoded.Bytes(); ; {
		start := bytes.IndexByte(rest, '"')
		if start < 0 {
			return append(out, rest...), nil
		}
		end := start + 1
		for ; rest[end] != '"'; end++ {
			if rest[end] == '\\' {
				end++
			}
		}
		out = appendEscaped(append(out, rest[:start]...), maskLiteral(rest[start:end+1]))
		rest = rest[end+1:]
	}
}

// maskLiteral looks for secrets in what a string literal stands for, since an
// escape next to one would hide where it starts.
func maskLiteral(literal []byte) []byte {
	text := string(literal[1 : len(literal)-1])
	if bytes.IndexByte(literal, '\\') >= 0 {
		_ = json.Unmarshal(literal, &text) // the encoder has just written it
	}
	if masked := secret.Mask(text); masked != text {
		literal, _ = json.Marshal(masked)
	}
	return literal
}

func appendEscaped(out, literal []byte) []byte {
	for _, c := range string(literal) {
		if !isUnsafe(c) {
			out = utf8.AppendRune(out, c)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}
