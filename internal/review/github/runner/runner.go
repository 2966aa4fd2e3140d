// Package runner speaks the GitHub Actions runner's protocol: inputs, outputs,
// the step summary and log commands. Its methods have the names of those in
// sethvargo/go-githubactions, so that a change to that module stays in this file.
package runner

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// An Action is one step of a job.
type Action struct {
	log    io.Writer
	getenv func(string) string
}

// New returns the step whose log and environment are given.
func New(log io.Writer, getenv func(string) string) *Action { return &Action{log, getenv} }

// GitHubContext says where the step runs, and why.
type GitHubContext struct {
	APIURL, ServerURL    string // without a final slash
	Repository           string // OWNER/REPO
	EventName, EventPath string
}

// Context reads the runner's variables.
func (a *Action) Context() (*GitHubContext, error) {
	var missing []string
	get := func(name string) string {
		if a.getenv(name) == "" {
			missing = append(missing, name)
		}
		return strings.TrimSuffix(a.getenv(name), "/")
	}
	context := &GitHubContext{
		APIURL: get("GITHUB_API_URL"), ServerURL: get("GITHUB_SERVER_URL"), Repository: get("GITHUB_REPOSITORY"),
		EventName: get("GITHUB_EVENT_NAME"), EventPath: get("GITHUB_EVENT_PATH"),
	}
	if missing != nil {
		return nil, fmt.Errorf("this is not a GitHub Actions runner: it lacks %s", strings.Join(missing, ", "))
	}
	return context, nil
}

// GetInput returns an input's value, or "".
func (a *Action) GetInput(name string) string {
	return strings.TrimSpace(a.getenv("INPUT_" + strings.ToUpper(strings.ReplaceAll(name, " ", "_"))))
}

// SetOutput sets an output of the step.
func (a *Action) SetOutput(name, value string) {
	delimiter := rand.Text() // 128 random bits, chosen after the value, which so cannot hold them
	a.appendTo("GITHUB_OUTPUT", name+"<<"+delimiter+"\n"+value+"\n"+delimiter+"\n")
}

// AddStepSummary adds Markdown to the run's summary page.
func (a *Action) AddStepSummary(markdown string) { a.appendTo("GITHUB_STEP_SUMMARY", markdown+"\n") }

// AddMask hides a value in the rest of the job's log.
func (a *Action) AddMask(value string) { a.command("add-mask", value) }

// Infof logs text, which may be untrusted.
func (a *Action) Infof(format string, args ...any) {
	text := terminal.Escape(fmt.Sprintf(format, args...))
	if strings.Contains(text, "::") || strings.Contains(text, "##[") {
		token := rand.Text()
		text = "::stop-commands::" + token + "\n" + text + "\n::" + token + "::"
	}
	_, _ = fmt.Fprintln(a.log, text)
}

// Warningf adds a warning to the run. The text may be untrusted.
func (a *Action) Warningf(format string, args ...any) { a.annotate("warning", format, args) }

// Errorf adds an error to the run. The text may be untrusted.
func (a *Action) Errorf(format string, args ...any) { a.annotate("error", format, args) }

func (a *Action) annotate(kind, format string, args []any) {
	// The older form of command counts anywhere in a line.
	a.command(kind, strings.ReplaceAll(terminal.Escape(fmt.Sprintf(format, args...)), "##[", "## ["))
}

func (a *Action) command(name, message string) {
	_, _ = fmt.Fprintf(a.log, "::%s::%s\n", name, strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(message))
}

func (a *Action) appendTo(variable, text string) {
	file, err := os.OpenFile(cmp.Or(a.getenv(variable), os.DevNull), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err == nil {
		_, err = file.WriteString(text)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		a.Warningf("cannot write to %s: %v", variable, err)
	}
}
