package search

import "strings"

// The two lists here stand in for a corpus of other projects. They keep recall silent on
// unrelated prompts; docs/search.md has the figures with and without each.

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

// softwareTerms holds words that come up in any software project, and so do not show that
// a prompt is about this one.
const softwareTerms = " " +
	"abort absent absolute accept access account action active address adjust admin affect agent agree alert align " +
	"alternative analysis anchor api app append application apply approach approve architecture area arg argument " +
	"array assert assign assume async attach attempt audit auth author auto automatic avoid aware backend background " +
	"bar bare base baseline bash batch behavior behaviour block blocker body boolean bound boundary box branch break " +
	"brief broad broke broken browser bug build built bump button bypass byte cache call caller cap capture card " +
	"carry catch category caught cause chain character check checklist ci claim class claude clean cleanup cli click " +
	"client close code codebase collapse collect color colour column combine command comment commit common compare " +
	"compile component compose compute concern concrete condition config configuration configure confirm conflict " +
	"connect connection consistent console const constant constraint consume consumer contain container content " +
	"context contract control convention convert copy core cost count cover coverage crash critical cross custom cut " +
	"cycle data database date db dead debug decision declare deep default defect defer define definition delete " +
	"deliberate deliver depend dependency deploy derive describe description design detail detect dev develop " +
	"developer development diff dir direct directly directory disable discover disk display distinct doc document " +
	"documentation domain double download draft drift drive drop dry due duplicate dynamic edge edit effect element " +
	"else email emit empty enable endpoint enforce engine ensure enter entry enum env environment equal error escape " +
	"event evidence exact exception exclude execute exist exit expand expect explicit export expose extend extension " +
	"external extract fail failure fall fallback false fast feature feedback fetch field file fill filter finding " +
	"fire fit fixture flag flip flow focus fold folder force form format forever free fresh frontend function future " +
	"gap gate general generate generic genuine git github global go goal graph green grep group grow guard guess " +
	"guide hand handle handler hardcode hash head header health heavy helper hidden hide high hint history hit home " +
	"hook host hour html http human icon id identical identify ignore image immediate impact implementation import " +
	"independent index info information init initial inject inline input insert inspect install instance instruction " +
	"intact integration intend intent intentional interface internal introduce invalid invariant invoke isolate issue " +
	"item iteration join js json key kill label land language large latest launch layer layout lead leak learn legacy " +
	"length lesson level lib library lifecycle light limit line link lint list literal live load local location lock " +
	"log logic login loop lose loss lost low main maintain major manage manual map mark markdown marker match max md " +
	"measure mechanism medium memory mention menu merge message meta method middle migrate migration min minimal " +
	"minor minute mirror mismatch miss missing mistake mix mock mode model modify module month mount move multi " +
	"multiple name narrow native nest network node non note notice npm null number object observe offer omit op open " +
	"operation option optional order origin original output override owner package page pair panel parallel param " +
	"parameter parent parse partial pass past patch path pattern pause payload pending per perform performance " +
	"permission persist phase pick pin pipeline plain plan platform play plugin policy pool port position positive " +
	"post pr practice pre precise present preserve prevent preview previous primary principle print prior priority " +
	"private probe proceed process prod produce product production profile progress project prompt proof prop " +
	"property propose prose protect prove provider public publish pull pure purpose push py python quality query " +
	"queue quote race raise ran range rate raw re reach react read reader readme receive recommend record recover " +
	"recur red reduce ref refactor refer reference reflect refresh refuse regardless regex register registry " +
	"regression reject relate relative release relevant reliable rely remain remote remove rename render repeat " +
	"replace reply repo report repository reproduce request require requirement reset resolution resolve resource " +
	"respect respond response restart restore result resume retry return reuse reveal reverse revert review reviewer " +
	"rewrite risk role root round route row rule run runner runtime safe safety sample save scale scan scenario " +
	"schedule schema scope screen script search secret section security seed select self send sent sentence separate " +
	"sequence serve server service session setting setup shape share shell shift ship sibling sign signal signature " +
	"silent similar site size skill skip slice slot slow software source space spec special specific specify speed " +
	"split spot src stable stack staff stage stale standard state statement static status step storage store strategy " +
	"stream strict string strip strong structure stub style sub subject submit succeed success suffix suite summary " +
	"supply support surface survive swap switch symptom sync syntax system tab table tag target task team technical " +
	"temp template term terminal test text threshold throw ticket tier timeout timestamp tiny title todo toggle token " +
	"tool topic total touch trace track transition trap treat tree trigger trust truth ts tsx type typescript ui " +
	"unchanged unique unit unknown unrelated unused update upgrade upload upstream url usage user util valid validate " +
	"validation value var variable variant verdict verification verify version view violation visible visual walk " +
	"warn warning watch web website weight wide window wire worker workflow wrap wrapper written wrote yaml yml zero "
