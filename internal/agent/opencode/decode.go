package opencode

import (
	"cmp"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// A decoder converts a session's messages, one turn at a time.
type decoder struct {
	b          *source.Builder
	session    session
	effects    effects
	responding bool // the latest response is unfinished
	personActs bool // the next response holds a command that the person ran
	damaged    int
}

// ranByPerson is the user's message before a command that they ran with "!".
const ranByPerson = "The following tool was executed by the user"

// briefPreface is what OpenCode 2 puts before a subagent's brief.
const briefPreface = "You are a subagent spawned by another session.\n"

func newDecoder(log source.Log, s session) *decoder {
	d := &decoder{b: source.NewBuilder(log), session: s}
	d.b.Dir, d.b.Version = source.AbsPath("", s.Directory), s.Version
	return d
}

func (d *decoder) endTurn(turn source.Segment) source.Segment {
	d.effects.credit()
	// Until the model has named a session, its title is a placeholder.
	if d.session.Parent == "" && !strings.HasPrefix(d.session.Title, "New session - ") {
		d.b.Title = d.session.Title
	}
	turn.Session, turn.Damaged, d.damaged = d.b.Session(), d.damaged, 0
	return turn
}

func (d *decoder) message(m message, info lazyjson.Value) {
	created := info.Get("time", "created")
	// A fork starts with copies of another session's messages, older than itself.
	if created.Exists() && created.Int() < d.session.Time.Created {
		return
	}
	if !info.IsObject() {
		d.damaged++
	}
	var parts []parsedPart
	for _, p := range m.parts {
		if value := lazyjson.Parse(p.data); value.IsObject() {
			parts = append(parts, parsedPart{p.id, value})
		} else {
			d.damaged++
		}
	}
	d.b.Time, d.b.Model = cmp.Or(created.Time(), d.b.Time), cmp.Or(info.Get("modelID").String(), info.Get("model", "id").String())
	switch role := info.Get("role"); {
	case role.Is("user"):
		d.effects.credit()
		d.personActs = false
		d.effects.diffs = info.Get("summary", "diffs")
		d.prompt(m.id, parts)
	case role.Is("assistant") || !role.Exists():
		d.response(m.id, info, parts)
	default: // a note by OpenCode 2, a command that the person ran, or compaction
		d.b.Use(provenance.Usage{ID: m.id, Tokens: tokens(info), USD: info.Get("cost").Float()})
	}
}

type parsedPart struct {
	id string
	lazyjson.Value
}

func (d *decoder) prompt(id string, parts []parsedPart) {
	var typed []string
	for _, p := range parts {
		d.personActs = d.personActs || p.Get("synthetic").Bool() && p.Get("text").Is(ranByPerson)
		if p.Get("type").Is("text") && !p.Get("synthetic").Bool() && !p.Get("ignored").Bool() {
			typed = append(typed, source.Typed(unquoted(p.Get("text").String())))
		}
	}
	if text := strings.Join(typed, "\n"); d.session.Parent != "" {
		d.b.Instruct(strings.TrimPrefix(text, briefPreface))
	} else {
		d.b.Hear(id, text)
	}
}

// unquoted undoes the quoting that "opencode run" gives to an argument with a
// space in it.
func unquoted(prompt string) string {
	inner, opened := strings.CutPrefix(strings.TrimSpace(prompt), `"`)
	inner, closed := strings.CutSuffix(inner, `"`)
	if !opened || !closed || !strings.Contains(inner, " ") || strings.Count(inner, `"`) != strings.Count(inner, `\"`) {
		return prompt
	}
	return strings.ReplaceAll(inner, `\"`, `"`)
}

func (d *decoder) response(id string, info lazyjson.Value, parts []parsedPart) {
	d.responding = !info.Get("time", "completed").Exists()
	d.b.Use(provenance.Usage{ID: id, Tokens: tokens(info), USD: info.Get("cost").Float()})
	// Compaction's summary only restates the session.
	if info.Get("summary").Bool() || d.personActs {
		d.personActs = false
		return
	}
	dir := cmp.Or(source.AbsPath("", info.Get("path", "cwd").String()), d.b.Dir)
	says := provenance.Message
	if isNew(info) && info.Get("agent").Is("plan") && info.Get("finish").Is("stop") {
		says = provenance.Plan // there is no tool for proposing one
	}
	var calls []*provenance.Call
	var changed []string
	for _, p := range parts {
		switch string(p.Get("type").Word()) {
		case "text":
			// Without its message, text could be the person's or the model's.
			if info.Get("role").Is("assistant") && !p.Get("synthetic").Bool() {
				d.b.Say(says, p.id, p.Get("text").String())
			}
		case "reasoning":
			d.b.Say(provenance.Reasoning, p.id, p.Get("text").String())
		case "tool":
			if call := d.tool(p, dir); call != nil {
				calls = append(calls, call)
			}
		case "patch":
			for file := range p.Get("files").Items() {
				changed = append(changed, source.AbsPath(dir, file.String()))
			}
		}
	}
	d.effects.add(source.AbsPath("", info.Get("path", "root").String()), calls, changed)
}

// tokens converts a response's usage. Older versions count reasoning as a part
// of output, and newer ones beside it, which their total shows.
func tokens(info lazyjson.Value) provenance.Tokens {
	usage := info.Get("tokens")
	counted := provenance.Tokens{
		Input: usage.Get("input").Int(), Output: usage.Get("output").Int(),
		CacheRead: usage.Get("cache", "read").Int(), CacheWrite: usage.Get("cache", "write").Int(),
	}
	if reasoning := usage.Get("reasoning").Int(); isNew(info) || usage.Get("total").Int() > counted.Total() || reasoning > counted.Output {
		counted.Output += reasoning
	}
	return counted
}
