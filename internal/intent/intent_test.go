package intent_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
)

// read takes steps as "> prompt", "< message", "+ path lines", "$ command" or "kind: text".
func read(script ...string) (*intent.Conversation, map[string]intent.Change) {
	var steps []provenance.Step
	changes := map[string]intent.Change{}
	for i, line := range script {
		mark, text, _ := strings.Cut(line, " ")
		step := provenance.Step{ID: fmt.Sprint(i), Text: text}
		switch mark {
		case ">":
			step.Kind = provenance.Prompt
		case "<":
			step.Kind = provenance.Message
		case "$":
			step.Kind, step.Text, step.Call = provenance.ToolCall, "", &provenance.Call{Action: provenance.ActionCommand, Target: text}
		case "+":
			var path string
			var lines int
			_, _ = fmt.Sscan(text, &path, &lines)
			step.Kind, step.Text, step.Call = provenance.ToolCall, "", &provenance.Call{Action: provenance.ActionEdit, Target: path}
			if lines > 0 {
				changes[step.ID] = intent.Change{Added: lines, Paths: []string{path}}
			}
		default:
			kind, thread, _ := strings.Cut(strings.TrimSuffix(mark, ":"), "@")
			step.Kind, step.Thread = provenance.StepKind(kind), thread
		}
		steps = append(steps, step)
	}
	return intent.Read(steps), changes
}

func TestTask(t *testing.T) {
	const menu = "< Left to do:\n1. Polish the basket screen\n2. **Reject expired coupons** at checkout\n3. Speed up the search\n\nWhich one?"
	rules := strings.Repeat("## Rule\n\nAnswer in the agreed form, and keep scratch files apart.\n\n", 20)
	for want, script := range map[string][]string{
		"Add a tax table":          {"> ok, can you add a tax table", "+ tax.py 5"},
		"Polish the basket screen": {"> What is left?", menu, "> option one", "+ a.py 5"},
		"把导入器改成流式处理。limit=10 → Streaming the importer in batches.": {"> 把导入器改成流式处理。 limit=10", "< Streaming the importer in batches.", "+ importer.py 5"},
		"Shard the orders":                   {"> Slow?", "< A) Add an index\nB) Shard the orders\n\nWhich?", "> the latter", "+ a.py 5"},
		"Translate the receipts into Danish": {"> What is left?", "< 1. Polish the basket\n2. Translate the receipts into Danish\n\nWhich one?", "> go with the Danish one", "+ a.py 5"},
		"Add a retry to the upload":          {"> Look at the job", "< Shall I add a retry to the upload?", "> +1", "+ a.py 5"},
		"The northern region is missing from the rates.": {
			"> Traceback (most recent call last):\n  File \"rates.py\", line 3, in <module>\n    rate = RATES[region]\nKeyError: 'north'", "< The northern region is missing from the rates.", "+ rates.py 5",
		},
		"The cart is null for a guest.": {
			"> java.lang.NullPointerException: cart\n\tat com.shop.Cart.total (Cart.java line 3)\n\t... 12 more frames here", "< The cart is null for a guest.", "+ cart.py 5",
		},
		"Reject expired coupons at checkout":            {"> What is left?", menu, "> 2", "+ coupon.py 5"},
		"Speed up the search":                           {"> What is left?", menu, "> let's do the third one, please", "+ search.py 5"},
		"Polish the basket screen; Speed up the search": {"> What is left?", menu, "> #1 and #3", "+ basket.py 5"},
		"add 2 tests for refunds":                       {"> What is left?", menu, "> add 2 tests for refunds", "+ refunds.py 5"},
		"7":                                             {"> What is left?", menu, "> 7", "+ a.py 5"},
		"Cache the rates in Redis":                      {"> Slow?", "< ### Option A: Add an index\nQuick.\n### Option B: Cache the rates in Redis\nSafer.", "> B", "+ rates.py 5"},
		"用缓存保存汇率":                                       {"> 怎么加速？", "< 方案一：给订单表加索引\n方案二：用缓存保存汇率", "> 用方案二", "+ rates.py 5"},
		"為替レートをキャッシュする":                                 {"> 遅いです", "< ① 索引を追加する\n② 為替レートをキャッシュする", "> ２でお願いします", "+ rates.py 5"},
		"Add a lock around the export":                  {"> Look at the job", "< It races. Shall I add a lock around the export?", "> yes please, and keep it small", "+ export_lock.py 5"},
		"给导出任务加锁":                                       {"> 看看定时任务", "< 需要我给导出任务加锁吗？", "> 好的，改吧", "< 我来给导出任务加锁。", "+ lock.py 5"},
		"Why are totals off by a cent?":                 {"> Why are totals off by a cent?", "< Floats drift.", "> fix it", "+ totals.py 5"},
		"Make refunds idempotent":                       {"> Implement the following plan:\n\n# Plan: Make refunds idempotent\n\n## Context\n\nRetries.", "+ ledger.py 5"},
		"Round in whole cents":                          {"> Something is off", "plan: # Round in whole cents\n\nSteps.", "+ a.py 5"},
		"Look into the drift":                           {"> Look into the drift", "plan: Use integers. Then test.", "+ a.py 5"},
		"/proofread guide.md":                           {"> How large is it?", "< 3 MB.", "> /proofread guide.md", "+ guide.md 5"},
		"Charge less on books":                          {"> Charge less on books", "+ books.py 0", "> Split this into two commits, then push", "+ books.py 5"},
		"图书按低税率计费":                                      {"> 图书按低税率计费", "+ books.py 0", "> 请拆成两个提交并推送", "+ books.py 5"},
		"Paginate the orders":                           {"> Commit this, then paginate the orders", "+ orders.py 5"},
		"Import the rates":                              {"> Import the rates", "+ rates.py 2", "< Half way.", "> continue", "+ rates.py 5"},
		"Filter webhooks by domain":                     {"> Filter webhooks by domain", "+ hooks.py 5", "< Done.", "> add tests for it too", "+ hooks_test.py 50"},
		"Share a basket":                                {"> Rename the linter's file", "+ lint.cfg 2", "> Share a basket", "+ share.py 40"},
		"Handle an empty basket":                        {"> Traceback (most recent call last):\n  File \"a.py\", line 3, in f(x):\nIndexError: out of range\nplease handle an empty basket", "+ a.py 5"},
		"Retry failed invoice exports.":                 {"> You are a worker.\n\n" + rules + "Do the next item.", "< I'll retry failed invoice exports.", "+ retry_export.py 5"},
		"Drop the legacy importer.":                     {"> You are a worker.\n\n" + rules + "## Your task\n\nDrop the legacy importer.", "+ importer.py 5"},
		"Added a cap on baskets.":                       {"+ cap.py 5", "< Added a cap on baskets."},
		"":                                              {"+ cap.py 5"},
	} {
		c, changes := read(script...)
		if got := intent.Main(c.Work(changes), "").Task(""); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTaskOfAReplyOrOfStoredMachineText(t *testing.T) {
	const menu, plan = "< 1. Polish the basket\n2. Reject expired coupons", "# Plan: Make refunds idempotent\n\nKeep ids."
	rules := strings.Repeat("- Never push to main, and always write your progress to the log.\n", 15)
	for _, c := range [][]string{ // the task, and then the steps before the edit
		{"Reject expired coupons", "> Review it", menu, "> fix 1", "+ basket.py 0", "< Fixed.", "> now 2"},
		{"Reject expired coupons", "> What is left?", menu, "> Which is quicker?", "< Neither.", "> do 2"},
		{"Reject expired coupons", "> ¿Qué falta?", menu, "> la opción 2, por favor"},
		{"Add a lock", "> Look at the job", "< It races. Shall I add a lock?", "> That sounds like a sensible approach, but spare the scheduler"},
		{"Add a lock", "> Speed it up", "+ b.py 0", "< Done. Shall I add a lock?", "> How old do seals get?", "< Thirty.", "> yes, go ahead"},
		{"ロックを追加しましょうか？", "> ジョブを見て", "< ロックを追加しましょうか？", "> はい、お願いします。できるだけ小さくしてください"},
		{"修复税率的舍入", "> 起草名单", "< 需要我把名单发给人事吗？", "> 好的，现在修复税率的舍入"},
		{"Make refunds idempotent", "> Refunds double", "< Here is my plan.\n\n" + plan, "> yes"},
		{"Make refunds idempotent → Do phase 3", "> Refunds double", "plan: " + plan, "+ b.py 0", "> Rename the log", "+ c.py 0", "> Now do phase 3"},
		{"Keep event ids.", "> Implement the following plan:\n\nKeep event ids.\n\nIf you need specific details from before exiting plan mode, read x.jsonl"},
		{"Charge less on books", "> You are an engineer.\n\n" + rules + "\nTask: Charge less on books"},
		{"Charge less on books", "> Charge less on books", "+ a.py 0", "> Oops, wrong branch. Move these changes to a new branch"},
		{"Commit the transaction after the payment succeeds", "> Add a cart", "+ b.py 1", "> Commit the transaction after the payment succeeds"},
		{"Add a tax table", "> Add a tax table", "$ make", `> {"task_id": "b1", "description": "Build"}`},
		{"Add a tax table", "> Add a tax table", "$ make", "> Another Claude session sent a message: lint is clean"},
		{"Add a tax table", "> Add a tax table", "$ make", `> <teammate-message teammate_id="a">lint is clean</teammate-message>`},
		{`Rename to "steps". Keep reading the old name.`, `> ok, let's rename to "steps". Keep reading the old name.`},
		{"/commit", "> /commit", "< Let me check the untracked files."},
		{"Extract structured output.", "> Start", "< Shall I mend the retry bug?", "> yes", "< Now I'll extract structured output."},
	} {
		conversation, changes := read(append(c[1:], "+ a.py 5")...)
		if got := intent.Main(conversation.Work(changes), "").Task("Support structured output"); got != c[0] {
			t.Errorf("got %q, want %q", got, c[0])
		}
	}
}

// Each conversation ends in an edit of export_lock.py, which a commit "Guard the nightly export" holds.
func TestTaskByWhatTheTurnDid(t *testing.T) {
	const ask, found = "> Stop the nightly export from racing", "< Two jobs overlap. Shall I go ahead?"
	const working = "< The nightly export still races, as both jobs open the same batch file at midnight."
	review := "> A strong piece of work, and a pleasure to read. " + strings.Repeat("Everything is clear and well laid out. ", 15) +
		"\n\n### 1. A heading has a typo\nIn the guide.\n\n### 2. Two jobs can overlap\nThe nightly export has no guard."
	for _, c := range [][]string{ // the task, and then the steps before the edit
		{"Stop the nightly export from racing", ask, "$ cat job.py", found, "> yep ship it"},
		{"Stop the nightly export from racing", ask, "$ cat job.py", found, "> passt, leg los", working},
		{"Stop the nightly export from racing", ask, "$ cat job.py", "< It looks sound.", "> dig deeper", working},
		{"Add a lock", "> Speed it up", "+ b.py 0", "< Done. Shall I add a lock?", "> давай"},
		{"Stop the nightly export from racing", ask, "$ cat job.py", "> you got stuck, continue"},
		{"Stop the nightly export from racing", ask, "$ cat job.py", "> y keep going till the end"},
		{"Stop the nightly export from racing", ask, "$ cat job.py", "> te has quedado parado", working},
		{"Stop the nightly export from racing", ask, "+ export_lock.py 0", "> Teile das bitte in zwei Commits auf", "$ git stash"},
		{"Stop the nightly export from racing", ask, "+ export_lock.py 0", "> sepáralo en dos commits y súbelo", "$ rm export_lock.py"},
		{"Runde ab und pushe", ask, "+ export_lock.py 0", "> Runde ab und pushe"},
		{"Protege la exportación → Add a guard to the nightly export.", "> Protege la exportación", "< I'll add a guard to the nightly export."},
		{"Stop the nightly export from racing", ask, "$ cat job.py", "< Mended. Shall I commit it and add it to the pull request?", "> yes"},
		{"Any faults?", "> Any faults?", "$ cat job.py", "< Two jobs overlap.", "> fix it", "< Branch: fix/guard-nightly-export-lock"},
		{"ah there's a shiny new linter one", "> Any news?", "< No. Shall I mark the export ready?", "> ah there's a shiny new linter one", "< The linter is right, so it is not ready."},
		{"Add a guard to the nightly job", "> Look", "< Done. Shall I commit this and add a guard to the nightly job?", "> yes"},
		{"Guard the nightly export; Tidy the log", "> Look", "< 1. Polish\n2. Speed up", "> Please address these:\n1. Guard the nightly export\n2. Tidy the log"},
		{"Commit the transaction and guard the export", "> Commit the transaction and guard the export"},
		{"Round down", ask, "+ export_lock.py 0", "< Done. Shall I commit?", "> Round down"},
		{"Add a guard to the nightly export.", "> dig deeper", working, "< I'll add a guard to the nightly export."},
		{"Exempt books → Add a guard to the nightly export.", "> Exempt books", "< I'll add a guard to the nightly export."},
		{"address the PR comment → Add a guard to the nightly export.", "> address the PR comment", "< The comment is fair. I'll add a guard to the nightly export."},
		{"Add a guard to the nightly export.", "> Plan it", "< 1. Use helper agents\n2. Work alone\n\nWhich?", "> 1", "< I'll add a guard to the nightly export."},
		{"Add a guard to the nightly export.", "> /commit", "< Three files are untracked.", "< I'll add a guard to the nightly export."},
		{"Lock the batch file", "> How?", "< Option 1: Retry\nOption 2: Lock the batch file\n\nOption 2 is cleaner. Which?", "> 2"},
		{"Rename the nightly job", "> Rename the nightly job", "< To which?\n- Export\n- Dump\n- Backup", "> Dump"},
		{"Two jobs can overlap", review},
	} {
		conversation, changes := read(append(c[1:], "+ export_lock.py 5")...)
		const subject = "Guard the nightly export"
		if got := intent.Main(conversation.Work(changes), subject).Task(subject); got != c[0] {
			t.Errorf("after %.40q: got %q, want %q", c[len(c)-1], got, c[0])
		}
	}
}

func TestTheRequestThatASubjectEchoesLeads(t *testing.T) {
	c, changes := read("> Record the branch in the manifest", "+ manifest.py 30", "< Done.", "> Write a unit test", "+ a_test.py 70")
	for subject, want := range map[string]string{"Put the branch in the manifest": "Record the branch in the manifest", "wip": "Write a unit test"} {
		if got := intent.Main(c.Work(changes), subject).Task(subject); got != want {
			t.Errorf("for %q, got %q", subject, got)
		}
	}
}

func TestABecauseConcernsTheLine(t *testing.T) {
	for want, script := range map[string][]string{
		"A set will do, because ids are short.":        {"reasoning: A set will do, because ids are short."},
		"The ledger needs ids, because events repeat.": {"reasoning: The ledger needs ids, because events repeat.", "$ ls", "reasoning: The build is slow because the cache is cold.", "$ make"},
		"": {"< The build is slow because the cache is cold.", "$ make", "< Let me read what is new since the release."},
	} {
		c, _ := read(slices.Concat([]string{"> Mend the refunds"}, script, []string{"+ ledger.py 5"})...)
		got := ""
		for _, quote := range c.Reason(len(c.Steps)-1, prose.Focus{Terms: prose.TermsOf("ledger events")}) {
			if quote.Role == intent.RoleBecause {
				got = quote.Text
			}
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAFindingStandsInForAReasonInOtherWords(t *testing.T) {
	const finding = "Jedes Webhook-Event kommt doppelt im Ledger an."
	c, _ := read("> Behebe die Erstattungen", "< "+finding, "$ ls", "< Ich schreibe jetzt die Sperre.", "+ a.py 5")
	if quotes := c.Reason(4, prose.Focus{Terms: prose.Terms{}.Add("ledger webhook event", 1.5)}); len(quotes) != 3 || quotes[1] != (intent.Quote{Role: intent.RoleFound, Step: 1, Text: finding}) {
		t.Errorf("got %v", quotes)
	}
}

func TestAReasonHasTheConclusionThatARequestTakesUp(t *testing.T) {
	c, _ := read("> Floats or integers?", "< Integer cents, as floats drift.", "> Write the tax module with integer cents",
		"reasoning: One table, because rates rarely\nchange.", "< Writing everything down.", "+ tax.py 5")
	var got []string
	for _, quote := range c.Reason(5, prose.Focus{}) {
		got = append(got, string(quote.Role)+": "+prose.Flowing(quote.Text))
	}
	want := []string{
		"earlier: Floats or integers?", "found: Integer cents, as floats drift.", "asked: Write the tax module with integer cents",
		"because: One table, because rates rarely change.", "said: Writing everything down.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAHugePromptGivesAShortTask(t *testing.T) {
	for _, filler := range []string{"at job 12: retry(3) = failed;\n", "x", "漢", "# \n", "1. a\n"} {
		c, changes := read("> Find why the export fails.\n"+strings.Repeat(filler, 1<<20/len(filler)), "+ export.py 5")
		if got := intent.Main(c.Work(changes), "").Task(""); !strings.HasPrefix(got, "Find why the export fails.") || len([]rune(got)) > 200 {
			t.Errorf("with %q, got %.300q", filler, got)
		}
	}
}

func TestReason(t *testing.T) {
	chatter := strings.Repeat("Let me go through the callers one by one. ", 20)
	plan := "plan: # Refunds\n\nSome were paid twice.\n\n" + strings.Repeat("### Tidy up\n\nRename the helpers.\n\n", 30) + "### `ledger.py`\n\nKeep ids for ninety days."
	c, _ := read("> Mend the refunds", "question: Keep how long?\n- A week", "answer: As long as disputes last", plan,
		"refusal: Not in the view", "reasoning: "+chatter+"A set will do, because ids are short. "+chatter, "+ ledger.py 5",
		"< Done.\n\n- view.py is as it was.\n- ledger.py remembers each id.")
	var got []string
	for _, quote := range c.Reason(6, prose.Focus{Names: []string{"ledger.py"}}) {
		got = append(got, string(quote.Role)+": "+prose.Plain(quote.Text))
	}
	want := []string{
		"asked: Mend the refunds", "plan: Some were paid twice. `ledger.py` Keep ids for ninety days.", "answered: Keep how long? → As long as disputes last",
		"refused: Not in the view", "because: Let me go through the callers one by one. A set will do, because ids are short.", "reported: ledger.py remembers each id.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestASubagentWorksForTheRequestThatStartedIt(t *testing.T) {
	c, _ := read("> Cap the basket", "brief@a: Refuse over 200 items", "brief@b: Rewrite the docs", "> What time is it in Oslo?", "+ cap.py 5")
	c.Steps[4].Thread = "a"
	c = intent.Read(c.Steps)
	if quotes := c.Reason(4, prose.Focus{}); len(quotes) != 2 || quotes[0].Text != "Cap the basket" || quotes[1].Text != "Refuse over 200 items" {
		t.Errorf("got %v", quotes)
	}
}

func TestConstraintsAreOrdersAndNotDescriptions(t *testing.T) {
	c, _ := read("> Add a cache. It only checks the name today. I don't see why it never hits. Keep the old keys, and never block. Entries must expire.")
	if got := c.Requests[0].Constraints(); !slices.Equal(got, []string{"Keep the old keys, and never block.", "Entries must expire."}) {
		t.Errorf("got %q", got)
	}
}

func TestGivenUp(t *testing.T) {
	const dropped = "The shared cache didn't work under load."
	c, _ := read("> Speed it up", "$ make", "< "+dropped, "< Tests added:\n- Undo and redo of a basket", "+ a.py 0", "< Let me try a different approach and write the whole section.")
	c.Steps[4].Call.Outcome = provenance.Failed
	if got := []string{c.GivenUp(2), c.GivenUp(3), c.GivenUp(5)}; !slices.Equal(got, []string{dropped, "", ""}) {
		t.Errorf("got %q", got)
	}
	c, _ = read("> Speed it up", "+ a.py 0", "$ sed -n 3p a.py", "< Let me try a different approach and write the whole section.", "$ pytest", "< "+dropped)
	c.Steps[1].Call.Outcome = provenance.Failed
	if got := []string{c.GivenUp(3), c.GivenUp(5)}; !slices.Equal(got, []string{"", dropped}) {
		t.Errorf("after a look at the file, got %q", got)
	}
}

func TestAGoalSaysWhyAPlanWasMade(t *testing.T) {
	c, changes := read("> Implement the following plan:\n\n# Plan: Idempotent refunds\n\n## Context\n\nThe provider retries webhooks, so customers were refunded twice.", "+ a.py 5")
	if got := c.Work(changes)[0].Goal(""); got != "Idempotent refunds → The provider retries webhooks, so customers were refunded twice." {
		t.Errorf("got %q", got)
	}
}

func TestAnAnswerAboutHowToCarryOnIsProcedural(t *testing.T) {
	c, _ := read("> Add tax", "question: Shall I commit each step?\n- Each step: often\n- Once", "answer: Each step", "question: How is tax rounded?\n- Up\n- Down", "answer: Down",
		"question: Where?\n- In files: simple\n- In Redis: shared", "answer: let's do 2, it scales")
	if got := c.Answered(6, 200); got != "Where? → In Redis: let's do 2, it scales" {
		t.Errorf("got %q", got)
	}
	if !c.IsProcedural(2) || c.IsProcedural(4) || c.Answered(4, 200) != "How is tax rounded? → Down" {
		t.Errorf("got %v, %v, %q", c.IsProcedural(2), c.IsProcedural(4), c.Answered(4, 200))
	}
}

func TestTaskList(t *testing.T) {
	var list intent.TaskList
	list.Apply([]provenance.Item{{Key: "1", Text: "Secret"}}, true)
	list.Apply([]provenance.Item{{Key: "2", Text: "Write"}, {Key: "3", Text: "Migrate"}, {Key: "4", Text: "Skip"}}, false)
	list.Apply([]provenance.Item{{Key: "2", Done: true}, {Key: "4", Dropped: true}}, false)
	if got := list.Checklist(); got != "- [x] Write\n- [ ] Migrate" {
		t.Errorf("got %q", got)
	}
	list.Apply([]provenance.Item{{Text: "Secret"}, {Text: "Release"}}, false)
	if c, _ := read("tasks: " + list.Checklist()); !slices.Equal(c.Open(), []string{"Release"}) {
		t.Errorf("open: %q", c.Open())
	}
}

func FuzzConversation(f *testing.F) {
	f.Add("1. a\n| 2 | b |\n(b) c\n① d", "２ and (b)")
	f.Add("```\n# 計画：x\n**İ**", "İ yes, /commit")
	f.Fuzz(func(t *testing.T, message, prompt string) {
		c, changes := read("> "+message, "< "+message, "> "+prompt, "reasoning: "+prompt, "+ a.py 1", "< "+message)
		if task := intent.Main(c.Work(changes), "").Task(prompt); strings.Contains(task, "\n") {
			t.Errorf("the task %q has two lines", task)
		}
		c.Reason(4, prose.Focus{Terms: prose.TermsOf(prompt)})
		if digest := prose.Digest(message, 40); len(digest) > 40 {
			t.Errorf("the digest %q is too long", digest)
		}
	})
}
