package toolcall

import (
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
	"github.com/git-ctx/ctx/internal/system/wording"
)

func attachTasks(b *source.Builder, id string, items ...provenance.Item) {
	b.Attach(id, "tasks", provenance.Step{Kind: provenance.Tasks, List: &items})
}

// taskList reads a list of entries, or a checklist in Markdown.
func taskList(input lazyjson.Value) (items []provenance.Item, found bool) {
	list := input.Any("todos", "newTodos", "todoList", "plan")
	for line := range strings.Lines(list.String()) {
		box, text, _ := strings.Cut(strings.TrimLeft(line, " \t-*+.0123456789"), "] ")
		if len(box) == 2 && box[0] == '[' || box == "[pending" || box == "[in_progress" || box == "[completed" {
			items = append(items, provenance.Item{Text: wording.OneLine(text), Done: strings.EqualFold(box, "[x") || box == "[completed"})
		}
	}
	for entry := range list.Items() {
		item := task(entry)
		if !input.Get("merge").Exists() { // only a tool that can merge refers to its entries later
			item.Key = ""
		}
		if item.Text != "" || item.Key != "" {
			items = append(items, item)
		}
	}
	return items, len(items) > 0 || list.IsArray() && !input.Get("merge").Bool()
}

func task(entry lazyjson.Value) provenance.Item {
	item := provenance.Item{Key: key(entry.Any("taskId", "task_id", "id"))}
	text := entry.Any("subject", "content", "step", "title")
	if !text.Exists() && !entry.Any("taskId", "task_id").Exists() {
		text = entry.Get("description")
	}
	item.Text = wording.OneLine(text.String())
	switch strings.TrimPrefix(strings.ToLower(entry.Get("status").String()), "todo_status_") {
	case "completed", "done":
		item.Done = true
	case "cancelled", "deleted":
		item.Dropped = true
	}
	return item
}

// key returns an id that is a string or a number.
func key(id lazyjson.Value) string {
	if id.Int() != 0 {
		return string(id.Raw())
	}
	return id.String()
}

// numberAfterHash returns the 7 of "Task #7 created".
func numberAfterHash(output string) string {
	_, rest, _ := strings.Cut(output, "#")
	return strings.Clone(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))])
}
