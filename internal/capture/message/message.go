// Package message adds session trailers to a commit message as git hands it to a
// hook. It does what git interpret-trailers would, without the process.
package message

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/git-ctx/ctx/internal/git"
)

const scissors = " ------------------------ >8 ------------------------"

// Options are the settings that decide what git will drop from a message.
type Options struct {
	Edited   bool       // an editor was opened on it
	Cleanup  string     // commit.cleanup
	Comment  string     // core.commentChar
	Template string     // the content of commit.template
	Settings git.Config // for trailer.*
}

// A Message is the content of a message file.
type Message struct {
	lines    []string // with their line endings
	kept     []int    // the lines that git will keep, less blank ones at the end
	template string
	comment  string
	settings git.Config
}

// Parse works out which lines of a message file will be committed.
func Parse(content string, options Options) Message {
	m := Message{lines: slices.Collect(strings.Lines(content))}
	comment := cmp.Or(options.Comment, "#")
	if comment == "auto" {
		comment = guessComment(m.lines)
	}
	m.comment, m.settings = comment, options.Settings
	strips := options.Cleanup == "strip" || options.Edited && cmp.Or(options.Cleanup, "default") == "default"
	for i, line := range m.lines {
		if strings.TrimSpace(line) == comment+scissors {
			break
		}
		if !strips || !strings.HasPrefix(line, comment) {
			m.kept = append(m.kept, i)
		}
	}
	for len(m.kept) > 0 && isBlank(m.lines[m.kept[len(m.kept)-1]]) {
		m.kept = m.kept[:len(m.kept)-1]
	}
	if template := options.Template; template != "" {
		options.Template = ""
		m.template = Parse(template, options).substance()
	}
	return m
}

// guessComment finds the character that git chose: its help text has a line of nothing else.
func guessComment(lines []string) string {
	for _, line := range slices.Backward(lines) {
		if line = strings.TrimRight(line, "\r\n"); len(line) == 1 && strings.Contains("#;@!$%^&|:", line) {
			return line
		}
	}
	return "#"
}

// WithSessions returns the file with a trailer for each session that it does not
// name yet. It leaves alone a message that git would refuse as empty.
func (m Message) WithSessions(sessions []string) (content string, changed bool) {
	if substance := m.substance(); substance == "" || substance == m.template {
		return "", false
	}
	var trailers strings.Builder
	named := git.SessionsIn(m.text())
	for _, session := range sessions {
		// An id comes from a log, and must not be able to add lines of its own.
		if session != "" && !slices.Contains(named, session) && !strings.ContainsFunc(session, unicode.IsControl) {
			trailers.WriteString(git.SessionTrailer + ": " + session + "\n")
			named = append(named, session)
		}
	}
	before := m.body()
	end := before[len(before)-1] + 1
	body := strings.TrimSuffix(strings.Join(m.lines[:end], ""), "\n") + "\n"
	if !m.endsInTrailers(before) {
		body += "\n"
	}
	return body + trailers.String() + strings.Join(m.lines[end:], ""), trailers.Len() > 0
}

func (m Message) text() string {
	var text strings.Builder
	for _, i := range m.kept {
		text.WriteString(m.lines[i])
	}
	return text.String()
}

// substance returns the lines that make git count a message as written.
func (m Message) substance() string {
	var lines []string
	for line := range strings.Lines(m.text()) {
		if !isBlank(line) && !strings.HasPrefix(line, "Signed-off-by: ") {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return strings.Join(lines, "\n")
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }
