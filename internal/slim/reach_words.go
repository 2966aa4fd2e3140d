package slim

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// This file sorts a command's words by what is done to the files that they may
// name. Each program's arguments are split into words again, so that it also sees
// into inline scripts and into commands for other machines.

const (
	copiers  = "cat head tail Get-Content Import-Csv readalltext readalllines"
	printers = copiers + " less more nl tac bat grep egrep rg ag ack sed awk cut sort uniq column strings jq yq diff base64 xxd od " +
		"Select-String Format-Hex findstr"
	spellers = "echo printf Write-Output -replace -creplace -ireplace .replace"
	savers   = "Set-Content Add-Content Out-File Tee-Object [io.file]::writealltext [io.file]::writealllines [io.file]::appendalltext"
	// These name files without showing or changing their text.
	quietPrograms = "cd ls rm cp mv ln mkdir touch chmod stat wc test [ source . export git echo printf " +
		"Set-Location Push-Location Get-ChildItem Remove-Item Copy-Item Move-Item Test-Path Write-Host Write-Output"

	maxComputed = 256 // words
)

type uses struct {
	words                         []string // all of them
	written, printed, given, told []string
	captured                      []string // hold only what the command's own programs put out
	shownFirst                    []string // by the first program of a pipeline
	walks, blind, goesHome        bool
}

// A feed is what a program gets as its input.
type feed struct {
	body    []string // the words of a here-document, or of a here-string
	spelled bool     // text from the command itself
	listed  bool     // files, which PowerShell's cmdlets then open
}

func usesOf(command shell.Command) uses {
	var u uses
	programs, whole := command.Programs()
	feeds := map[*shell.Program]feed{}
	var computed []string // what went into the next program's words
	for _, p := range programs {
		in, out, args, saves := feeds[p], feeds[p.Into], p.Args, hasAny([]string{p.Name}, savers)
		if p.Name == "Write-Output" && p.Into != nil {
			out.body, args = append(out.body, wordsIn(args)...), nil
		} else if saves {
			args = slices.DeleteFunc(slices.Clone(args), isBody)
		}
		words := append(wordsIn(slices.Concat([]string{p.Path}, p.Before, args, p.Reads, computed)), p.Name)
		if computed = nil; p.Captured {
			computed = without(words, []string{p.Path, p.Name})
			computed = computed[:min(len(computed), maxComputed)]
		}
		in.body = append(in.body, pathWords(p.Input)...)
		in.spelled = in.spelled || hasAny(words, spellers) || !p.Piped && (saves || p.Quotes && hasAny(words, printers+" -c -e")) ||
			p.Input != "" && (!isBody(strings.TrimSpace(p.Input)) || hasAny(words, printers+" tee"))
		u.addProgram(p, words, in)
		if out.spelled, out.listed = out.spelled || in.spelled, out.listed || in.listed || p.Name == "Get-ChildItem"; p.Into != nil {
			feeds[p.Into] = out
		}
	}
	u.blind = u.blind || slices.ContainsFunc(without(u.shownFirst, u.captured), func(word string) bool { return strings.HasPrefix(word, "$") })
	u.printed, u.given, u.told = without(u.printed, u.captured), without(u.given, u.captured), without(u.told, u.captured)
	if !whole {
		// Anything may be done to any file that it names, and it may show others.
		words := pathWords(command.Text)
		u.written, u.printed = append(u.written, words...), append(u.printed, words...)
		u.blind = u.blind || hasAny(words, printers+" git cd gc type")
	}
	return u
}

func isBody(text string) bool { return strings.Contains(text, "\n") }

func (u *uses) addProgram(p *shell.Program, words []string, in feed) {
	targets := targetsOf(p)
	u.words = append(append(u.words, words...), targets...)
	u.goesHome = u.goesHome || len(p.Args) == 0 && (p.Name == "cd" || p.Name == "Set-Location")
	if in.spelled {
		u.written = append(u.written, targets...)
	} else if p.Piped || !hasAny(words, printers) {
		u.captured = append(u.captured, targets...)
	}
	if !hasAny(words, "cat tee git "+savers) {
		u.given = append(u.given, in.body...) // a script
	}
	operands := without(words, append(targets, p.Path, p.Name))
	switch showsHistory := hasAny(words, "git") && hasAny(words, "diff show log grep blame"); {
	case hasAny(words, printers) || showsHistory:
		if hasAny(words, "sed yq awk") && (hasFlag(words, "i") || hasAny(words, "--in-place --inplace")) {
			u.written = append(u.written, operands...)
		}
		u.printed = append(u.printed, operands...)
		recursive := hasAny(words, "grep egrep diff") && (hasFlag(words, "rR") || hasAny(words, "--recursive")) ||
			p.Name == "findstr" && hasAny(words, "/s /S")
		fed := in.listed || hasAny(words, "xargs -exec") || p.Piped && p.Name == "Get-Content"
		u.walks = u.walks || showsHistory || recursive || fed || !p.Piped && hasAny(words, "rg ag ack")
		copies := hasAny(words, copiers)
		u.blind = u.blind || recursive && (hasFlag(words, "h") || hasAny(words, "--no-filename")) || copies && fed
		if copies && !p.Piped {
			u.shownFirst = append(u.shownFirst, operands...)
		}
	case !hasAny([]string{p.Name}, quietPrograms):
		u.given = append(u.given, operands...)
		if p.Quotes || hasAny(words, spellers) || p.Piped && in.spelled {
			u.told = append(u.told, operands...)
		}
	}
}

// targetsOf returns the files that get a program's output.
func targetsOf(p *shell.Program) []string {
	targets, saves := slices.Clone(p.Writes), p.Name == "tee" || hasAny([]string{p.Name}, savers)
	for i, arg := range p.Args {
		if option, value, _ := strings.Cut(arg, "="); takesOutput(option) {
			targets = append(targets, value)
		} else if saves && !isBody(arg) || i > 0 && takesOutput(p.Args[i-1]) && !strings.Contains(p.Args[i-1], "=") {
			targets = append(targets, arg)
		}
	}
	return wordsIn(targets)
}

// wordsIn returns each argument that could be a path, and each part of one that could.
func wordsIn(args []string) (words []string) {
	for _, arg := range args {
		words = append(words, pathWords(arg)...)
		if _, value, _ := strings.Cut(arg, "="); (strings.Contains(arg, " ") || strings.Contains(arg, `:\`) || pathname.HasDrive(cmp.Or(value, arg))) && !isBody(arg) {
			words = append(words, arg, cmp.Or(value, arg))
		}
	}
	return words
}

// takesOutput reports whether an option names a file that a build or a test run writes.
func takesOutput(option string) bool {
	return option == "-o" || strings.HasPrefix(option, "-") && slices.ContainsFunc(
		[]string{"output", "outfile", "report", "junit", "profile", "log-file", "logfile"},
		func(part string) bool { return strings.Contains(strings.ToLower(option), part) })
}

// hasAny reports whether one of the words is in a list that spaces divide.
func hasAny(words []string, list string) bool {
	for wanted := range strings.SplitSeq(list, " ") {
		if slices.Contains(words, wanted) {
			return true
		}
	}
	return false
}

// hasFlag reports whether one of the letters is among the short options.
func hasFlag(words []string, letters string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.ContainsAny(word, letters)
	})
}

func without(words, unwanted []string) []string {
	unwanted = slices.Sorted(slices.Values(unwanted))
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		_, found := slices.BinarySearch(unwanted, word)
		return found
	})
}

// pathWords returns each part of a text that could be a path, once: its words,
// and its quoted or escaped phrases, since a path may have spaces.
func pathWords(text string) []string {
	const escapedSpace = "\uE000"
	words := strings.FieldsFunc(strings.ReplaceAll(text, `\ `, escapedSpace), func(r rune) bool {
		return r <= ' ' || strings.ContainsRune("\"'`:;,=()<>|&", r)
	})
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, escapedSpace, " ")
	}
	for _, quote := range []string{`"`, `'`} {
		for i, phrase := range strings.Split(text, quote) {
			if i%2 == 1 && strings.Contains(phrase, " ") && !strings.Contains(phrase, "\n") {
				words = append(words, phrase)
			}
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
