package intent

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
)

// A Move is the way in which a prompt asks.
type Move uint8

// The moves.
const (
	Direct   Move = iota // it says what is wanted
	Planned              // it is a plan
	Command              // a slash command
	FollowUp             // it asks for more of the same, or answers in its own words: "test that too"
	Choice               // among the agent's options: "2"
	Assent               // to the agent's proposal: "go ahead"
	Nudge                // it only says to go on
	Chore                // work with git: "split the commit"
)

// A reading is what a request's prompt was found to mean.
type reading struct {
	move    Move
	offer   string
	on      *Request // that made the offer, or the plan
	resumes bool     // it asks for a further part of a plan
}

// Move returns the way in which the request asks.
func (r *Request) Move() Move { return r.read().move }

// Offer returns the part of the message before that the prompt chose or agreed to.
func (r *Request) Offer() string { return r.read().offer }

func (r *Request) read() *reading {
	if r.reading != nil {
		return r.reading
	}
	prompt := strings.TrimSpace(r.Asked())
	read := r.reply(prompt, moveOf(prompt))
	// A note has the offer, and perhaps not the message that made it.
	if stored := r.last(provenance.Offer, r.End); stored >= 0 {
		if read.offer, read.on = r.text(stored), cmp.Or(read.on, r.before); len(picksIn(prompt)) > 0 {
			read.move = Choice
		} else if read.move == Nudge {
			read.move = Assent
		} else if read.move == Direct {
			read.move = FollowUp
		}
	}
	r.reading = &read
	return r.reading
}

// reply reads a prompt against what was said before it.
func (r *Request) reply(prompt string, move Move) reading {
	if move == Chore || move == Command || move == Planned {
		return reading{move: move}
	}
	if r.onlyRedoes(prompt) {
		return reading{move: Chore}
	}
	if namesPlanPart(prompt) {
		if planner := r.earlier((*Request).hasPlan); planner != nil && (move != Assent || planner != r.before) {
			return reading{move: FollowUp, on: planner, resumes: true}
		}
	}
	message := r.before.closing()
	picks := picksIn(prompt)
	if picks == nil {
		picks = pickByName(prompt, message)
	}
	switch {
	case len(picks) > 0:
		menu := r.menu()
		if offer := chosen(menu.closing(), picks); offer != "" {
			return reading{move: Choice, offer: offer, on: menu}
		} else if move == Nudge || move == Assent {
			return reading{move: Choice, on: r.before}
		}
	case move == Assent:
		on := r.proposer()
		return reading{move: Assent, offer: proposal(on.closing()), on: on}
	case move == Nudge && offers(message) && !goOn().In(prompt) && !dissent().In(prompt),
		move != Nudge && approves(prompt) && offers(message):
		return reading{move: Assent, offer: proposal(message), on: r.before}
	case move != Nudge && r.onlyUrges():
		if offers(message) {
			return reading{move: Assent, offer: proposal(message), on: r.before}
		}
		return reading{move: FollowUp, on: r.before, resumes: true}
	case move == FollowUp && slices.ContainsFunc(clauses(prompt), saysGoOn):
		return reading{move: FollowUp, resumes: true}
	case move != Nudge && (answers(prompt, message) || len(prompt) <= maxReply && recalling().In(prompt) && message != ""):
		return reading{move: FollowUp, offer: proposal(message), on: r.before}
	}
	return reading{move: move}
}

// approves reports whether a prompt opens by praising a proposal, and sets no other task.
func approves(prompt string) bool {
	const few = 2 // terms
	if len(prompt) > maxReply {
		return false
	}
	parts := clauses(prompt)
	return len(parts) > 0 && approval().In(parts[0]) && !dissent().In(parts[0]) && countTerms(parts[0]) <= few && !slices.ContainsFunc(parts, turnsAway)
}

// turnsAway reports whether a clause starts on other work: "now fix the tax".
func turnsAway(clause string) bool {
	_, turns := turning().CutPrefix(clause)
	return turns && countTerms(clause) > 0
}

// opensWithYes tells "yep ship it" from "yep add tax".
func opensWithYes(clause string) bool {
	rest, found := yes().CutPrefix(clause)
	return found && !making().In(rest)
}

// saysGoOn reports whether a clause is, or begins with, "continue" or the like.
func saysGoOn(clause string) bool {
	start := firstWords(clause, 3)
	return goOn().In(start) && !turning().In(start) && countTerms(start) == 0
}

func namesPlanPart(prompt string) bool { return len(prompt) <= maxReply/3 && planParts().In(prompt) }

const yesWords = `y yes yeah yep yup ya sure ja oui si sí sim da да 네 응 `

var (
	yes       = prose.NewLexicon(yesWords)
	agreement = prose.NewLexicon(yesWords + `agreed agree approved approve lgtm ahead proceed implement apply fix address
		do_it do_that do_this do_them do_so do_both do_all please_do sounds_good looks_good go_for go_with let's_go ship_it make_the make_those hazlo dale 좋아
		好 是 行 对 可以 同意 没问题 按 就这 执行 实施 实现 改吧 修复 开始 はい お願い おねがい それで 進めて やって 実装 修正 対応 適用`)
	bidding  = prose.NewLexicon(`write_it build_it code_it write_that build_that`)
	approval = prose.NewLexicon(`go_ahead sounds makes_sense good_idea i_agree 同意 有道理 いいですね 賛成`)
	turning  = prose.NewLexicon(`now next 现在 接下来 次は 次に 今度は`)
	// recalling words point to a discussion, and planParts to a plan.
	recalling = prose.NewLexicon(`we_discussed as_discussed as_agreed you_suggested you_proposed you_described 讨论的 你说的 その方針 話した`)
	planParts = prose.NewLexicon(`the_plan this_plan phase milestone next_step 计划 阶段 下一步 計画 フェーズ 次のステップ`)
	dissent   = prose.NewLexicon(`no nope not don't never nein non 不要 不用 不行 不对 别 いいえ やめ`)
	goOn      = prose.NewLexicon(`continue resume next again retry carry_on go_on keep_going weiter 계속 继续 接着 続け 続き 続行`)
	// backReference words have a meaning only after an earlier request.
	backReference = prose.NewLexicon(`it this that these those them too also same again there instead as_well
		这个 那个 它 也 同样 それ これ そちら 同様 同じ`)
	gitVerbs = prose.NewLexicon(`commit commits committing push pushing pull rebase squash amend stage unstage stash cherry reword merge
		コミット プッシュ マージ リベース 提交 推送 合并`)
	gitWords = prose.NewLexicon(`git pr prs mr request branch branches wrong move message messages main master origin remote upstream split separate
		create open new single individual logical atomic meaningful staged unstaged uncommitted pick force draft file files add run
		プルリク ブランチ メッセージ 分割 作成 別々 分け 分支 拆分 拆成 分成 分开 两个 两次 远程 代码 改动 信息 创建`)
)

// A reply is shorter than this. What follows in a longer prompt is not about the message before.
const maxReply = 600

func moveOf(prompt string) Move {
	if name, arguments, isCommand := cutCommand(prompt); isCommand {
		if gitVerbs().In(name) && !saysSomething(arguments) {
			return Chore
		}
		return Command
	}
	if IsPlan(prompt) {
		return Planned
	}
	if len(prompt) > maxReply {
		return Direct
	}
	parts, chores, said := clauses(prompt), 0, 0
	agrees := false
	for _, clause := range parts {
		switch terms := countTerms(clause); {
		case isChore(clause):
			chores++
		case terms == 0: // with a colon, it announces what is wanted
			agrees = agrees || said == 0 && agreement().In(clause) && !dissent().In(clause) && !strings.HasSuffix(clause, ":")
		case said == 0 && terms == 1 && (bidding().In(clause) || opensWithYes(clause)):
			agrees = !dissent().In(clause)
		case turnsAway(clause):
			agrees, said = false, said+terms
		case chores == 0 || terms > 1 || making().In(clause):
			said += terms
		}
	}
	const few = 5 // terms
	switch {
	case chores > 0 && said == 0:
		return Chore
	case agrees:
		return Assent
	case said == 0:
		return Nudge
	case said <= few && backReference().In(prompt), slices.ContainsFunc(parts, saysGoOn):
		return FollowUp
	}
	return Direct
}

// countTerms counts a path or an address as one term.
func countTerms(clause string) (count int) {
	words := slices.DeleteFunc(strings.Fields(clause), func(word string) bool {
		isPath := strings.Contains(word, "/") && len(word) == utf8.RuneCountInString(word)
		if isPath {
			count++
		}
		return isPath
	})
	return count + len(prose.TermsOf(strings.Join(words, " ")))
}

func cutCommand(prompt string) (name, arguments string, found bool) {
	end := strings.IndexAny(prompt+" ", " \n")
	name, found = strings.CutPrefix(prompt[:end], "/")
	return name, strings.TrimSpace(prompt[end:]), found && name != "" && !strings.ContainsAny(name, "/.") // else it is a path
}

func saysSomething(text string) bool { return len(prose.TermsOf(gitWords().Without(text))) > 1 }

// clauses splits a short prompt wherever another request could begin.
func clauses(prompt string) []string {
	marked := strings.NewReplacer(". ", "\n", " - ", "\n", " then ", "\n", " but ", "\n").Replace(prompt)
	var found []string
	for clause := range strings.FieldsFuncSeq(marked, func(r rune) bool { return strings.ContainsRune("\n,;!?，。、；！？—", r) }) {
		if clause = strings.TrimSpace(clause); clause != "" {
			found = append(found, clause)
		}
	}
	return found
}

// isChore reports whether a clause is about git alone, or tells git what to take.
func isChore(clause string) bool {
	const object = 2 // terms
	opensPR := strings.Contains(clause, "PR") && making().In(clause)
	if !gitVerbs().In(clause) && !strings.Contains(clause, "branch") && !opensPR {
		return false
	}
	if others := len(prose.TermsOf(gitVerbs().Without(gitWords().Without(clause)))); others == 0 {
		return true
	} else if others > object && !gitWords().In(clause) {
		return false
	}
	words := prose.Words(strings.ToLower(trimOpening(clause)))
	return len(words) > 1 && gitVerbs().Has(words[0]) && words[0] != "merge" && words[0] != "pull" &&
		len(prose.TermsOf(words[1])) == 0 && !making().In(clause)
}

// A title is among the first sentences.
const earlyTitle = 3

// IsPlan reports whether a message or a prompt is a plan with a title.
func IsPlan(text string) bool { return planHeading(text, true) != "" }

// planHeading returns the title of a plan. In a prompt, the words before it, or the
// title itself, must call it a plan.
func planHeading(text string, inPrompt bool) string {
	if !strings.Contains(text, "# ") && !strings.Contains(text, "**") {
		return ""
	}
	called := !inPrompt
	for i, s := range prose.Split(text[:min(len(text), 4*maxReply)]) {
		called = called || planWords().In(s.Text)
		if i == earlyTitle {
			break
		}
		if s.Form != prose.Heading {
			continue
		}
		title := prose.Plain(s.Text)
		if label, rest, found := strings.Cut(strings.Replace(title, "：", ":", 1), ":"); found && planWords().In(label) && len(prose.TermsOf(planWords().Without(label))) == 0 {
			title = strings.TrimSpace(rest)
		}
		if called && len(prose.TermsOf(sectionWords().Without(title))) > 0 {
			return title
		}
	}
	return ""
}

var (
	planWords    = prose.NewLexicon(`plan 计划 方案 計画 プラン`)
	sectionWords = prose.NewLexicon(`background goal goals objective task description requirements notes
		背景 概要 目的 目标 概述 計画 プラン`)
)
