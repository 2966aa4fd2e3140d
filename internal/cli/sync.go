package cli

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/audit/index"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/hint"
	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/terminal"
	"github.com/git-ctx/ctx/internal/wording"
	"github.com/git-ctx/ctx/notes"
)

type syncOptions struct {
	dryRun, json bool
	level        string
}

func (a *App) syncCommand() *cobra.Command {
	var options syncOptions
	cmd := &cobra.Command{
		Use:   "sync [REMOTE]",
		Short: "Fetch teammates' notes, and publish yours",
		Long: "Fetch a remote's notes. If you agreed to share with that remote, also publish your notes\n" +
			"on the commits that it has. Text that a teammate has forgotten is removed here too.",
		Example: "  ctx sync\n  ctx sync --dry-run\n  ctx sync --dry-run --level prompts",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runSync(cmd.Context(), strings.Join(args, ""), options)
		},
	}
	cmd.Flags().BoolVarP(&options.dryRun, "dry-run", "n", false, "print every record that would leave, and send nothing")
	cmd.Flags().StringVar(&options.level, "level", "", "with --dry-run, act as if sharing at `level`: lines, prompts or full")
	cmd.Flags().BoolVar(&options.json, "json", false, "print the result as JSON")
	return cmd
}

func (a *App) runSync(ctx context.Context, remote string, o syncOptions) error {
	options := privacy.SyncOptions{Remote: remote, DryRun: o.dryRun}
	if o.level != "" {
		if !o.dryRun {
			return hint.Wrap(errors.New("--level needs --dry-run"), "ctx init --share=LEVEL sets the level")
		}
		var err error
		if options.Level, err = notes.ParseLevel(o.level); err != nil {
			return err
		}
	}
	l, err := a.openLookup(ctx)
	if err != nil {
		return err
	}
	result, err := privacy.Sync(ctx, l.repo, l.cfg, options)
	if result.Erased {
		a.say("removed forgotten text that this clone still had")
		err = errors.Join(err, index.Forget(ctx, a.Env, result.Tombstones))
	}
	if result.Remains != nil {
		a.report(result.Remains)
	}
	switch {
	case err != nil:
		return err
	case o.json:
		return a.printJSON(syncDocumentOf(result, o.dryRun))
	case o.dryRun:
		err = a.page(ctx, l.cfg, func(out screen) error { return drawPublication(out, result.Published) })
	}
	a.describeSync(l.cfg, result, o.dryRun)
	return err
}

func (a *App) describeSync(cfg config.Config, result privacy.SyncResult, dryRun bool) {
	remote := result.Destination.Name()
	a.say("fetched %s from %s", wording.Count(result.Fetched, "new or changed note"), remote)
	sent := wording.Count(len(result.Published.Notes), "note")
	if tombstones := result.Published.Tombstones.Len(); tombstones > 0 {
		sent += " and " + wording.Count(tombstones, "tombstone")
	}
	switch {
	case result.Level == "" && cfg.Share != "":
		a.say("nothing is published there: you share with %s only", cfg.ShareRemote)
	case result.Level == "":
		a.say("%v", privacy.ErrNotShared)
		a.suggest("ctx sync --dry-run --level full shows what ctx init --share would publish")
	case dryRun:
		a.say("would publish %s to %s, at level %s", sent, result.Destination.URL, result.Level)
	default:
		a.say("published %s to %s, at level %s", sent, remote, result.Level)
	}
}

// drawPublication prints the records as they are stored: a summary could hide something.
func drawPublication(out screen, publication notes.Publication) error {
	section := func(title string, note *notes.Note) {
		out.printf("%s\n", out.Paint(terminal.Yellow, title))
		for _, record := range note.Records() {
			out.printf("    %s\n", terminal.Escape(record.Line))
		}
	}
	for _, commit := range slices.Sorted(maps.Keys(publication.Notes)) {
		section("commit "+commit, publication.Notes[commit])
	}
	if publication.Tombstones.Len() > 0 {
		section("tombstones", publication.Tombstones)
	}
	return nil
}

type syncDocument struct {
	Version    int               `json:"version"`
	Remote     string            `json:"remote"`
	URL        string            `json:"url"`
	Level      notes.Level       `json:"level"` // empty without consent
	DryRun     bool              `json:"dry_run"`
	Fetched    int               `json:"fetched"`
	Notes      []syncedNote      `json:"notes"`
	Tombstones []json.RawMessage `json:"tombstones"`
}

type syncedNote struct {
	Commit  string            `json:"commit"`
	Records []json.RawMessage `json:"records"`
}

func syncDocumentOf(result privacy.SyncResult, dryRun bool) syncDocument {
	records := func(note *notes.Note) []json.RawMessage {
		lines := []json.RawMessage{}
		for _, record := range note.Records() {
			lines = append(lines, json.RawMessage(record.Line))
		}
		return lines
	}
	document := syncDocument{
		Version: jsonVersion, Remote: result.Destination.Name(), URL: result.Destination.URL, Level: result.Level,
		DryRun: dryRun, Fetched: result.Fetched, Notes: []syncedNote{}, Tombstones: records(result.Published.Tombstones),
	}
	for _, commit := range slices.Sorted(maps.Keys(result.Published.Notes)) {
		document.Notes = append(document.Notes, syncedNote{commit, records(result.Published.Notes[commit])})
	}
	return document
}
