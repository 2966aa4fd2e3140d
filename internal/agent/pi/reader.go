// Package pi reads the session logs of the Pi coding agent. A log is a tree of
// records, and a fork is a new log that starts with copies.
package pi

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/patch"
	"github.com/git-ctx/ctx/internal/agent/projects"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// Reader returns the reader for Pi.
func Reader() source.Reader {
	return source.Reader{
		Name: "pi", DisplayName: "Pi", Settings: ".pi/settings.json",
		SessionVars: []string{"PI_SESSION_ID"}, MarkerVars: []string{"PI_CODING_AGENT"},

		Locate: locate, Identify: projects.Flat(originOf).Identify,
		Scan: source.Lines(func(b *source.Builder) decoder { return decoder{b: b} }),
	}
}

func originOf(header lazyjson.Value) source.Origin {
	if !isHeader(header) {
		return source.Origin{}
	}
	return source.Origin{Session: header.Get("id").String(), Dir: source.AbsPath("", header.Get("cwd").String())}
}

func isHeader(record lazyjson.Value) bool {
	return record.Get("type").Is("session") && record.Get("id").IsString() && record.Get("cwd").IsString()
}

func locate(s *source.Search) []source.Log {
	root := source.Under(s.Dir("PI_CODING_AGENT_DIR", ".pi", "agent"), "sessions")
	if s.Var("PI_CODING_AGENT_SESSION_DIR") != "" {
		root = s.Dir("PI_CODING_AGENT_SESSION_DIR")
	}
	// Other agents' sessions are not worth a search of every project.
	own, wanted := s.Var("PI_SESSION_FILE"), s.Sessions
	s.Sessions = slices.DeleteFunc(slices.Clone(wanted), func(id string) bool { return !isTimedUUID(id) })
	logs := projects.Flat(originOf).Locate(s, root)
	// A flag or a setting can move the logs too. The agent's own shell is told where to.
	if own != "" && !slices.ContainsFunc(logs, func(log source.Log) bool { return filepath.Base(log.Path) == filepath.Base(own) }) {
		opened, _ := Reader().Open(own) // it is only a hint
		logs = append(logs, slices.DeleteFunc(opened, func(log source.Log) bool { return !slices.Contains(wanted, log.Session) })...)
	}
	return logs
}

func isTimedUUID(id string) bool { return len(id) == 36 && id[14] == '7' }

// isKept reports whether the log that a fork was made from is still there. Once it
// has been deleted, the copies are the only evidence.
func isKept(original, fork string) bool {
	beside := filepath.Join(filepath.Dir(fork), path.Base(source.AbsPath("", original)))
	return slices.ContainsFunc([]string{beside, beside + source.Compressed, original}, func(path string) bool {
		return path != fork && source.Existing(path) != nil
	})
}

type decoder struct {
	b *source.Builder

	Forked time.Time `json:"forked,omitzero"` // earlier records are copies
	Last   string    `json:"last,omitempty"`  // the id of the record before
	// Detours are records, such as a summary, that stand between a rewind and its
	// prompt, each with the place that was gone back to.
	Detours [][2]string `json:"detours,omitempty"`
}

func (d *decoder) Decode(record lazyjson.Value) (known bool) {
	id, kind, message := record.Get("id").String(), record.Get("type"), record.Get("message")
	if d.b.Time = record.Get("timestamp").Time(); isHeader(record) {
		d.b.ID, d.b.Dir = cmp.Or(d.b.ID, id), source.AbsPath("", record.Get("cwd").String())
		if original := record.Get("parentSession").String(); original != "" && isKept(original, d.b.Log.Path) {
			d.Forked = d.b.Time
		}
		return true
	}
	if !message.Get("role").IsString() && (!kind.IsString() || record.Get("parentId").Raw() == nil) {
		return false
	}
	role := message.Get("role")
	if d.b.Follows = d.place(record, role.Is("user")); d.b.Time.Before(d.Forked) {
		return true
	}
	switch {
	case role.Is("user"):
		d.b.Hear(id, typed(source.Text(message.Get("content"))))
	case role.Is("assistant"):
		d.response(id, message)
	case role.Is("toolResult"):
		d.result(message)
	case kind.Is("session_info"):
		d.b.Title = record.Get("name").String()
	}
	usage := cmp.Or(message.Get("usage"), record.Get("usage"))
	tokens := source.Tokens(usage, "input", "output", "cacheRead", "cacheWrite")
	d.b.Use(provenance.Usage{ID: id, Model: record.Get("model").String(), USD: usage.Get("cost", "total").Float(), Tokens: tokens})
	return true
}

// place returns the point of the conversation that a record goes on from.
func (d *decoder) place(record lazyjson.Value, isPrompt bool) string {
	const maxDetours, root = 32, "root"
	id, parent := record.Get("id").String(), cmp.Or(record.Get("parentId").String(), root)
	if id == "" {
		return "" // the first version's logs are lists
	}
	place, astray := parent, parent != cmp.Or(d.Last, root)
	if i := slices.IndexFunc(d.Detours, func(detour [2]string) bool { return detour[0] == parent }); i >= 0 {
		place, astray = d.Detours[i][1], true
	}
	if d.Last = id; astray && !isPrompt && !record.Get("message", "role").Is("assistant") {
		d.Detours = append(slices.Clip(d.Detours[max(0, len(d.Detours)-maxDetours):]), [2]string{id, place})
	}
	return place
}

// typed puts back the skill's command and the files' names that Pi replaced with their text.
func typed(text string) string {
	var named []string
	for again := true; again; {
		again = false
		for _, form := range [...][2]string{{"skill", "/skill:"}, {"file", "@"}} {
			rest, opened := strings.CutPrefix(strings.TrimSpace(text), "<"+form[0]+` name="`)
			name, _, _ := strings.Cut(rest, `"`)
			if _, after, closed := strings.Cut(rest, "</"+form[0]+">"); opened && closed {
				named, text, again = append(named, form[1]+name), after, true
			}
		}
	}
	return strings.Join(append(named, source.Typed(text)), " ")
}

func (d *decoder) response(id string, message lazyjson.Value) {
	d.b.Model = message.Get("model").String()
	d.b.SayBlocks(provenance.Message, id, message.Get("content"), func(_ string, block lazyjson.Value) {
		if stop := message.Get("stopReason"); !stop.Is("aborted") && !stop.Is("error") { // otherwise it never ran
			d.call(block.Get("id").String(), block)
		}
	})
}

func (d *decoder) call(id string, use lazyjson.Value) {
	call := toolcall.Parse(use.Get("name").String(), use.Get("arguments"), d.b.Dir)
	// Pi's own tools drop the sign with which people mention a file.
	if name, marked := strings.CutPrefix(use.Get("arguments", "path").String(), "@"); marked && call.Action != provenance.ActionSearch {
		call.Target = source.AbsPath(d.b.Dir, name)
		for i := range call.Edits {
			call.Edits[i].Path = call.Target
		}
	}
	call.Start(d.b, id)
}

func (d *decoder) result(message lazyjson.Value) {
	id, details := message.Get("toolCallId").String(), message.Get("details")
	result := source.Result{Failed: message.Get("isError").Bool(), Detail: details, Output: func() string { return source.Text(message.Get("content")) }}
	if result.Failed {
		result.ExitCode = source.ExitCodeAfter("Command exited with code ", result.Output())
	}
	call := toolcall.Finish(d.b, id, result)
	if call == nil {
		return
	}
	// The tool matches loosely, and each replacement against the file as it was.
	if hunks := patch.Hunks(details.Get("patch").String()); len(hunks) > 0 && len(call.Edits) == 1 {
		call.Edits[0].Hunks = hunks
	} else if len(hunks) > 0 && len(call.Edits) > 1 {
		call.Edits = []provenance.Edit{{Op: provenance.OpPatch, Path: call.Target, Hunks: hunks}}
	}
	d.nested(id, message)
}

// nested adds the calls that a script made, which are logged only once it has ended.
func (d *decoder) nested(script string, message lazyjson.Value) {
	ended, count := d.b.Time, 1
	for use := range message.Get("nestedCalls", "calls").Items() {
		count++
		id := script + "#" + strconv.Itoa(count)
		d.b.Time = ended.Add(-time.Duration(message.Get("durationMs").Int()) * time.Millisecond)
		if d.call(id, use); use.Get("status").Is("unfinished") {
			d.b.Release(id)
			continue
		}
		d.b.Finish(id, source.Result{Failed: !use.Get("status").Is("ok"), Ended: ended, Output: use.Get("error").String})
	}
	d.b.Time = ended
}
