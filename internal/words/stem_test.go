package words_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "memo/internal/seeded"
	"memo/internal/words"
)

func TestFormsOfAWordShareAStemInOtherScripts(t *testing.T) {
	seen := map[string]string{}
	for _, forms := range []string{
		"ошибка Ошибки ошибкой ошибками",
		"новый новая новые новой",
		"версия версии версий",
		"запускать запускайте запускает",
		"отчёт отчеты",
		"مكتبة المكتبة بالمكتبة",
		"கோப்பு கோப்புகள்",
	} {
		first := words.Stem(words.Fold(strings.Fields(forms)[0]))
		if other, taken := seen[first]; taken {
			t.Errorf("%q and %q share the stem %q", forms, other, first)
		}
		seen[first] = forms
		for form := range strings.FieldsSeq(forms) {
			if stem := words.Stem(words.Fold(form)); stem != first {
				t.Errorf("%s gives %q, want %q", form, stem, first)
			}
		}
	}
}

func TestEveryWordHasAStemThatIsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		script := rapid.SampledFrom([]*unicode.RangeTable{unicode.Cyrillic, unicode.Arabic, unicode.Tamil}).Draw(t, "script")
		for _, token := range words.Tokens(rapid.StringOf(rapid.RuneFrom(nil, script)).Draw(t, "text")) {
			if stem := words.Stem(token.Text); stem == "" || !utf8.ValidString(stem) {
				t.Fatalf("%q gives %q", token.Text, stem)
			}
		}
	})
}
