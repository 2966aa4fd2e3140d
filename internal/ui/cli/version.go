package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/store/archive"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
)

// release is set by the linker in a release build.
var release string

type versionJSON struct {
	Version       int    `json:"version"`
	Release       string `json:"release"`
	Commit        string `json:"commit"`
	Go            string `json:"go"`
	Platform      string `json:"platform"`
	NoteFormat    int    `json:"note_format"`
	ArchiveFormat int    `json:"archive_format"`
}

func thisVersion() versionJSON {
	v := versionJSON{jsondoc.Version, release, "", runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH, notes.Version, archive.Format}
	if build, known := debug.ReadBuildInfo(); known {
		v.Release = cmp.Or(release, strings.Trim(strings.TrimPrefix(build.Main.Version, "v"), "()"))
		for _, setting := range build.Settings {
			if setting.Key == "vcs.revision" {
				v.Commit = setting.Value
			}
		}
	}
	v.Release = cmp.Or(v.Release, "devel")
	return v
}

func (a *App) versionCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "version",
		Short: "Print ctx's version",
		Long:  "Print ctx's version. With --json, also its commit and the formats that it writes.",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return a.printVersion() },
	})
}

// addVersionFlag makes ctx --version another way to write ctx version.
func (a *App) addVersionFlag(root *cobra.Command) {
	wanted := root.Flags().Bool("version", false, "print ctx's version")
	root.Flags().BoolVar(&a.asJSON, "json", false, "with --version, print JSON")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*wanted {
			return cmd.Help()
		}
		return a.printVersion()
	}
}

func (a *App) printVersion() error {
	v := thisVersion()
	if a.asJSON {
		return a.printJSON(v)
	}
	_, err := fmt.Fprintf(a.Stdout, "ctx version %s (%s)\n", v.Release, v.Platform)
	return err
}
