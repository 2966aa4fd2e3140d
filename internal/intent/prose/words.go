package prose

import (
	"strings"
	"sync"
)

// common is the words that could be said of any piece of work.
var common = NewLexicon(`
	an the this that these those it it's its them they their there here me my we we're we've our us you you're your i'm i've i'll i'd he she
	is are was were be been being am do does did done doing don't doesn't didn't have has had can can't could should would will won't shall
	may might must let let's lets that's what's there's here's we'll isn't aren't
	and or but so if then than as at by for from in into of on onto to with without about after before over under up out off via per
	not no nope nor all any both each every some other others another more most less much many few rest same such only also too just still
	already again back now next first last second third top one ones two three four five six what which who whom whose when where why how
	yes yeah yep yup ya ok okay kk sure fine good great nice perfect cool excellent awesome lgtm right correct agreed agree approved approve
	sounds looks seems please pls plz thanks thank thx sorry hi hey hello hmm oops ah oh well actually really very maybe exactly definitely
	go going ahead proceed continue resume carry keep try start begin finish want wants need needs like think know see look check sense
	make makes making get got take use apply implement fix fixes fixed address handle change changes changed work works working
	thing things stuff something anything everything way approach idea plan option options item items point points step steps part
	issue issues problem problems suggestion suggestions suggested recommendation recommended proposal proposed following above below
	implementation implemented remaining accordingly possible needed current context summary overview since because while until instead etc
	ja oui si sí sim da да hazlo dale weiter bitte mach vale 네 응 좋아 진행 진행해 진행해줘 계속`)

// commonUnspaced blanks the same in Chinese and Japanese. Longer entries come first.
var commonUnspaced = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for entry := range strings.FieldsSeq(`
		没问题 大丈夫 可以 继续 开始 按照 这个 那个 这样 那样 这些 那些 一下 一个 我们 你们 帮我 麻烦 谢谢 同意 确认 确定 执行 实施 实现 修改 修复 处理
		进行 建议 方案 选项 选择 计划 全部 所有 现在 然后 接着 需要 是否 问题 直接 以下 上面 下面 刚才 不错 请 好 的 了 吧 吗 呢 啊 嗯 是 就 都 也 把 和 与 你 我 它 第
		了解 承知 修正 対応 実装 実行 実施 続行 確認 提案 推奨 方針 方法 内容 変更 両方 以上 上記 適用 採用 反映 作業 お願 進 続 案 番目 番`) {
		pairs = append(pairs, entry, " ")
	}
	return strings.NewReplacer(pairs...)
})

// reasons mark a sentence that gives a cause or a decision.
var reasons = NewLexicon(`
	because since otherwise therefore instead avoid avoids prevent prevents ensures must cannot
	so_that so_the so_it so_we so_they in_order rather_than root_cause the_cause caused_by due_to the_reason that's_why which_means
	the_problem the_issue the_bug the_fix turns_out no_longer
	因为 由于 所以 因此 为了 原因 导致 否则 避免 ため ので から、 理由 なぜなら 必要があ`)

// GivesReason reports whether a text says why.
func GivesReason(text string) bool { return strings.Contains(text, ", so ") || reasons().In(text) }
