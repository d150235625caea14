package search

import "strings"

// everyday holds words that people use whatever they are talking about. A store
// is too small a sample of the language to show that they are common: "tell" may
// be in fewer lessons than "mutex".
const everyday = " " +
	"able about above across actual actually add after again against ago ahead all allow almost alone along already " +
	"alright always amount another answer anybody anyone anything anyway anywhere appear around ask available away " +
	"awesome back bad basic become before begin behind believe below best better between big bit both bottom bring " +
	"bunch bye came care careful carry case certain chance change cheers choose clear come complete consider " +
	"continue cool correct couple course create current currently day decent decide different difference done down " +
	"during each earlier early easy either else end enough entire especially even ever every everybody everyone " +
	"everything everywhere exactly example except explain extra fact fair far feel few figure final find fine " +
	"finish first five fix follow forget forward found four front full further gave get give given go goes going " +
	"gone good got great guess half happen happy hard hear hello help hey hi hmm hold hope however idea implement " +
	"important improve include inside instead itself job keep kept kind know last late later least leave left less " +
	"let like likely little long look lot love made make many matter maybe mean mind moment more morning most much " +
	"must myself near nearly need neither never new next nice nobody none nope normal nothing now obvious off often " +
	"oh ok okay old once one only other otherwise out outside over own part people perfect perhaps person piece " +
	"place plus point possible prefer pretty probably problem proper properly provide put question quick quickly " +
	"quite rather ready real really reason recent remember rest right said same saw say second see seem seen sense " +
	"set several short show side simple simply since single small somebody somehow someone something sometimes " +
	"somewhere soon sorry sort sound start stay still stop stuff suggest suppose sure take talk tell ten thank " +
	"thanks thing think third thought three through time today together told tomorrow took top toward tried true " +
	"try turn twice two under understand unless until up upon use useful usual usually wait want way week well went " +
	"whatever whenever whole wish within without wonder word work worth write wrong yeah year yep yes yesterday yet " +
	"一个 一下 一样 不是 东西 为什 什么 今天 可以 好的 帮我 怎么 我们 时候 是不 没有 然后 现在 继续 能不 不能 谢谢 这个 这些 这样 那个 问题 看看 "

// listed reports whether a word, given with its stem, is a form of one in a list.
func listed(list, word, stem string) bool {
	for _, form := range [...]string{word, stem, stem + "e", strings.TrimSuffix(stem, "i") + "y"} {
		if strings.Contains(list, " "+form+" ") {
			return true
		}
	}
	return false
}
