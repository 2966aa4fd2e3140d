package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/git-ctx/ctx/internal/ui/cli"
)

func writeManual(dir string) error {
	var err error
	for name, text := range manual(new(cli.App).Root()) {
		err = errors.Join(err, write(filepath.Join(dir, "man", name+".1"), []byte(text)))
	}
	return err
}

// manual returns a page for each command, by name. Cobra's own generator reads
// help as Markdown, which loses the brackets and stars in usage and examples.
func manual(root *cobra.Command) map[string]string {
	// Git turns git ctx --help into a look-up of this page.
	pages := map[string]string{"git-ctx": page("git-ctx", root)}
	var add func(*cobra.Command)
	add = func(cmd *cobra.Command) {
		pages[pageName(cmd)] = page(pageName(cmd), cmd)
		for _, child := range cmd.Commands() {
			if child.IsAvailableCommand() {
				add(child)
			}
		}
	}
	add(root)
	return pages
}

func pageName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

func page(name string, cmd *cobra.Command) string {
	var out strings.Builder
	section := func(title, body string) {
		if body != "" {
			fmt.Fprintf(&out, ".SH %s\n%s\n", title, strings.TrimSuffix(body, "\n"))
		}
	}
	fmt.Fprintf(&out, ".TH %s 1 \"\" ctx \"ctx Manual\"\n.nh\n.ad l\n", strings.ToUpper(name))
	section("NAME", escape(name+" - "+cmd.Short))
	if cmd.HasParent() {
		section("SYNOPSIS", escape(cmd.UseLine()))
	} else {
		section("SYNOPSIS", "ctx COMMAND [flags]\n.br\ngit ctx COMMAND [flags]")
	}
	section("DESCRIPTION", escape(cmp.Or(cmd.Long, cmd.Short+".")))
	section("COMMANDS", commands(cmd))
	section("OPTIONS", options(cmd.LocalFlags())+options(cmd.InheritedFlags()))
	section("EXAMPLES", escape(cmd.Example))
	section("EXIT STATUS", "0 is success, 1 a negative answer, and 2 bad usage or a failure.")
	if cmd.HasParent() {
		section("SEE ALSO", ".BR "+escape(pageName(cmd.Parent()))+" (1)")
	}
	return out.String()
}

func commands(parent *cobra.Command) string {
	var out strings.Builder
	for _, cmd := range parent.Commands() {
		if cmd.IsAvailableCommand() {
			fmt.Fprintf(&out, ".TP\n.BR %s (1)\n%s\n", escape(pageName(cmd)), escape(cmd.Short))
		}
	}
	return out.String()
}

func options(flags *pflag.FlagSet) string {
	var out strings.Builder
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		names := "--" + flag.Name
		if flag.Shorthand != "" {
			names = "-" + flag.Shorthand + ", " + names
		}
		value, usage := pflag.UnquoteUsage(flag)
		switch {
		case value == "":
		case flag.NoOptDefVal != "":
			value = "[=" + value + "]"
		default:
			value = " " + value
		}
		fmt.Fprintf(&out, ".TP\n\\fB%s\\fI%s\\fR\n%s\n", escape(names), escape(value), escape(usage))
	})
	return out.String()
}

// escape keeps text from being read as roff. Indented lines keep their breaks.
func escape(text string) string {
	text = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`).Replace(text)
	return strings.NewReplacer("\n\n", "\n.PP\n\\&", "\n.", "\n\\&.").Replace(text)
}
