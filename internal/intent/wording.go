package intent

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/intent/prose"
)

var (
	// opening is the words with which a sentence warms up.
	opening = prose.NewLexicon(`ok okay so now and also then well hmm hi hey nice great good perfect cool thanks right alright actually but
		please pls yes yeah can_you could_you would_you can_we could_we i_want_you_to i'd_like_you_to i_need_you_to
		let_me let's i'll i_will i'm_going_to i_need_to want_me_to do_you_want_me_to would_you_like_me_to shall_i should_i if_you_want i_can
		需要我 要不要 请 帮我 麻烦 好的 现在 接下来 我来 让我 まず では 次に`)
	making = prose.NewLexicon(`add adds added adding create created creating implement implemented implementing write wrote writing
		fix fixed fixing update updated updating change changed changing remove removed removing delete deleted replace replaced replacing
		rename renamed move moved moving refactor refactored refactoring make build convert extract migrate switch switching
		support improve allow prevent introduce rewrite simplify inline open launching reviewing reviewed
		加 新增 实现 修复 修改 删除 重构 创建 改成 改为 修正 作成 実装 削除 変更 改善 更新 置き換 レビューし`)
	wanting = prose.NewLexicon(`please pls can_you could_you can_we could_we should i_want i'd_like i_need we_need let's
		请 帮我 希望 ください 下さい たい ほしい 欲しい`)
	// persona opens the rules that a program, or a person's template, puts before every request.
	persona = prose.NewLexicon(`you_are you're you_will your_role act_as あなたは 你是`)
	// routine is what an agent says of any work.
	routine = prose.NewLexicon(`read reading look looking check checking explore understand examine inspect inspecting search find verify run running
		pass passes passed passing green clean lint committed commit pushed push todo todos summary catch question right
		看看 查看 检查 阅读 通过 提交 確認 読み 調べ 調査 パス 完了 コミット`)
)

func trimOpening(sentence string) string {
	for {
		rest, found := opening().CutPrefix(sentence)
		if !found || rest == "" {
			return sentence
		}
		sentence = rest
	}
}

// spoken returns a sentence as a line of its own.
func spoken(sentence string) string {
	plain := shortPaths(prose.Plain(strings.TrimPrefix(sentence, prose.Ellipsis)))
	rest := plain
	if first, after, found := strings.Cut(plain, " then "); found && isChore(first) {
		rest = after
	} else if first, after, found := strings.Cut(plain, " and "); found && isChore(first) && !saysSomething(first) && !isChore(after) {
		rest = after
	}
	if rest = trimOpening(rest); rest != plain {
		// Without "can you", it is no longer a question.
		if cut := strings.TrimSuffix(plain, rest); wanting().In(cut) || offering().In(cut) {
			rest = strings.TrimSuffix(strings.TrimRight(rest, "?？"), "吗")
		}
	}
	if first, size := utf8.DecodeRuneInString(rest); rest != plain && !strings.ContainsAny(firstWords(rest, 2), "_ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
		return string(unicode.ToUpper(first)) + rest[size:]
	}
	return rest
}

// shortPaths keeps only the name of a file that is deep in folders, to leave room for the words.
func shortPaths(line string) string {
	words := strings.Split(line, " ")
	for i, word := range words {
		name := strings.TrimLeft(word, "@`(")
		if slash := strings.LastIndexByte(name, '/'); strings.Count(name, "/") > 1 && len(name) > 24 && len(name) == utf8.RuneCountInString(name) &&
			strings.Contains(name[slash:], ".") && !strings.Contains(name, "://") {
			words[i] = word[:len(word)-len(name)] + name[slash+1:]
		}
	}
	return strings.Join(words, " ")
}

// firstLine returns the first line of a text that has words.
func firstLine(text string) string {
	for line := range strings.Lines(prose.Shorten(strings.TrimSpace(text), 4*maxReply)) {
		if line = prose.Plain(line); len(prose.Words(line)) > 0 && !strings.HasPrefix(line, "```") {
			return line
		}
	}
	return ""
}
