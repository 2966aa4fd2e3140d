package withhold

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/redact/lex"
	"github.com/git-ctx/ctx/internal/slim"
)

// A Verdict says which of a call's text may not be kept.
type Verdict struct {
	Input  bool     // what the agent wrote in it, and so the output too
	Output bool     // all of the output
	Quoted []string // the files whose lines in the output must go
	Secret bool     // the cause is a file that is excluded or encrypted
}

// Any reports whether anything must go.
func (v Verdict) Any() bool { return v.Output || len(v.Quoted) > 0 }

// Judge returns a verdict for each call, whose paths it reads by the options' Roots
// and Home. Any mention of a secret file counts. Builds and tests mention unshared
// files all the time, so those count only where their text is at stake.
func (p *Paths) Judge(ctx context.Context, calls []*provenance.Call, where slim.Options) []Verdict {
	p.mu.Lock()
	defer p.mu.Unlock()
	stakes := make([]stake, len(calls))
	var mentioned, atStake []string
	for i, call := range calls {
		s := p.stakeOf(call, slim.ReachOf(call, where))
		mentioned = append(append(mentioned, s.Named...), s.mentioned...)
		stakes[i], atStake = s, append(append(append(atStake, s.input...), s.output...), s.quoted...)
	}
	p.findEncrypted(ctx, mentioned)
	p.findUnshared(ctx, atStake)
	verdicts := make([]Verdict, len(calls))
	for i, s := range stakes {
		v := s.verdict(func(name string) bool { return p.unshared[name] })
		// Slimming sees to this for a note. A backfill needs the call that also writes.
		v.Output = v.Output || p.ForArchive && s.Blind && len(s.Written) == 0
		if p.HasSecrets() {
			named := slices.ContainsFunc(s.Named, p.isSecret)
			v.Secret = named || s.Walks || s.Indirect && len(p.exclude) > 0 || slices.ContainsFunc(s.mentioned, p.isSecret)
			v.Input, v.Output = v.Input || named, v.Output || v.Secret
		}
		verdicts[i] = v
	}
	return verdicts
}

// Unshared is [Paths.Judge] for a call from a note, when the files that its commit
// lacks are known.
func Unshared(call *provenance.Call, files map[string]bool) Verdict {
	const root = "/root-of-the-repository"
	placed := *call
	placed.Dir = path.Join(root, call.Dir)
	reach := slim.ReachOf(&placed, slim.Options{Roots: []string{root}})
	return newStake(&placed, reach, isData).verdict(func(name string) bool { return files[name] })
}

// A stake lists the files whose text each part of a call may hold.
type stake struct {
	slim.Reach
	input, output, quoted []string
	mentioned             []string // anywhere; only where there are secret files
}

func (p *Paths) stakeOf(call *provenance.Call, reach slim.Reach) stake {
	if call.Action == provenance.ActionCommand && call.Output != "" {
		reach.Printed, reach.Given = p.expand(reach.Printed), p.expand(reach.Given)
	}
	s := newStake(call, reach, func(name string) bool {
		if hasExtension(name) {
			return isData(name)
		}
		info := p.stat(name)
		return info != nil && info.Mode().IsRegular() && info.Mode()&0o100 == 0
	})
	if p.HasSecrets() {
		s.mentioned = slices.Concat(reach.Printed, reach.Given, reach.PathsIn(call.Target+"\n"+call.Output))
	}
	return s
}

func newStake(call *provenance.Call, reach slim.Reach, isData func(string) bool) stake {
	data := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isData(name) })
	}
	s := stake{Reach: reach, input: append(data(reach.Told), reach.Written...)}
	if call.Output == "" && call.Action != provenance.ActionRead {
		return s
	}
	s.output = append(data(reach.Given), reach.Printed...)
	// Tools write a file's name, a colon, and then its text.
	for line := range strings.Lines(call.Output) {
		if before, after, _ := strings.Cut(line, ":"); reach.Walks {
			if after != "" && strings.ContainsAny(before, "./") {
				s.quoted = append(s.quoted, reach.PathsIn(before)...)
			}
		} else if end := strings.LastIndex(line, ":"); end > 0 && !strings.Contains(line, "o such file") {
			s.quoted = append(s.quoted, slices.DeleteFunc(reach.PathsIn(line[:end]), func(name string) bool { return !hasExtension(name) || !isData(name) })...)
		}
	}
	return s
}

func (s stake) verdict(unshared func(string) bool) Verdict {
	v := Verdict{Input: slices.ContainsFunc(s.input, unshared)}
	v.Output = v.Input || slices.ContainsFunc(s.output, unshared)
	v.Quoted = slices.DeleteFunc(s.quoted, func(name string) bool { return !unshared(name) })
	return v
}

// isData tells a file that a program reads from one that is built or run. The
// errors of the latter explain the work, wherever it lies.
func isData(name string) bool {
	const programs = ".go .py .pyc .js .mjs .cjs .jsx .ts .mts .tsx .vue .svelte .rb .rs .java .kt .kts .scala .groovy .clj .swift .m .mm " +
		".c .h .cc .cpp .hpp .cs .fs .php .pl .lua .r .jl .ex .exs .erl .hs .ml .dart .zig .sh .bash .ps1 .bat .cmake .make .ninja .csproj .sln " +
		".jar .class .dll .exe .o .a .so .dylib .wasm .test"
	return hasExtension(name) && !lex.HasWord(programs, strings.ToLower(path.Ext(name)))
}

// Apply takes from a step what may not be kept. A command keeps its program's name.
func (v Verdict) Apply(step *provenance.Step) {
	call := step.Call
	if v.Input {
		step.Text, call.Edits, call.Excerpts = "", nil, nil
		if call.Action == provenance.ActionCommand {
			call.Target = slim.ProgramOnly(call.Target)
		}
	}
	if v.Output {
		call.Output, call.Shown = "", ""
	} else if len(v.Quoted) > 0 {
		call.Shown = ""
		call.Output = strings.Join(slices.DeleteFunc(strings.Split(call.Output, "\n"), func(line string) bool {
			return slices.ContainsFunc(v.Quoted, func(file string) bool { return strings.Contains(line, path.Base(file)) })
		}), "\n")
	}
}
