package provenance

import "time"

// SlimOptions says which part of a session to keep, and how much of it.
type SlimOptions struct {
	Roots []string // as in [Input]
	Home  string   // shown as "~"
	// Budget is the most prose to keep, in bytes. Zero is no limit.
	Budget int
	// Since and Until bound the work to keep; zero is no bound. The turns of
	// the calls in Keep are kept even if they are earlier, and the turn that is
	// under way at Until keeps its closing message.
	Since, Until time.Time
	// Keep holds the ids of the calls that wrote the commit's lines.
	Keep map[string]bool
	// Exclude reports whether a relative path's text must be left out. It may be nil.
	Exclude func(path string) bool
	// Clean removes secrets. It sees each text before the text is cut, and may be nil.
	Clean func(string) string
}

// Slim returns the part of a session that belongs in a note.
func Slim(session Session, opts SlimOptions) Session {
	clean := opts.Clean
	if clean == nil {
		clean = func(text string) string { return text }
	}
	slim := Session{Agent: session.Agent, ID: session.ID, Version: session.Version, Title: clean(session.Title), Usage: session.Usage}
	for _, step := range session.Steps {
		if step.Time.Before(opts.Since) && !opts.Keep[step.ID] {
			continue
		}
		step.Text = clean(step.Text)
		if call := step.Call; call != nil {
			target := call.Target
			if rel, ok := relative(opts.Roots, target); ok {
				target = rel
			}
			step.Call = &Call{Tool: call.Tool, Action: call.Action, Target: clean(target), Outcome: call.Outcome, Ended: call.Ended, ExitCode: call.ExitCode, Commit: call.Commit}
			if call.Outcome == Failed {
				step.Call.Output = clean(call.Output)
			}
		}
		slim.Steps = append(slim.Steps, step)
	}
	return slim
}
