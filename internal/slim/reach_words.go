package slim

import (
	"slices"
	"strings"
)

// This file sorts a command's words by what is done to the files that they may
// name. It goes by words and not by syntax, so that it also sees into scripts, into
// other shells and into commands that do not parse.

const (
	printers = "cat head tail less more nl tac bat grep egrep rg ag ack sed awk cut sort uniq column strings jq yq diff base64 xxd od " +
		"Get-Content gc Select-String"
	spellers = "echo printf Write-Output Set-Content Add-Content"
	// These name files without showing or changing their text.
	quietPrograms = "cd ls rm cp mv ln mkdir touch chmod stat wc test [ [[ source . export git echo printf"
)

type uses struct {
	written, printed, given, told []string
	captured                      []string // hold only what the command's own programs put out
	shownFirst                    []string // by the first program of a pipeline
	walks, blind, runsScript      bool
}

func usesOf(command string) uses {
	var u uses
	plain := withoutHeredocs(command)
	for _, pipeline := range splitUnquoted(strings.NewReplacer("||", ";", "&&", ";").Replace(plain), ";\n") {
		spelled := false // whether text from the command itself flows down the pipeline
		for n, stage := range splitUnquoted(pipeline, "|") {
			words := pathWords(stage)
			spelled = spelled || hasAny(words, spellers) || strings.Contains(stage, "<<<") ||
				n == 0 && isQuoting(stage) && hasAny(words, printers+" -c -e")
			u.addStage(stage, words, n == 0, spelled)
			u.runsScript = u.runsScript || strings.Contains(stage, "<<") && !hasAny(words, "cat tee git")
		}
	}
	if u.runsScript {
		u.given = append(u.given, without(pathWords(command), pathWords(plain))...)
	}
	u.blind = u.blind || slices.ContainsFunc(without(u.shownFirst, u.captured), func(word string) bool { return strings.HasPrefix(word, "$") })
	u.printed, u.given, u.told = without(u.printed, u.captured), without(u.given, u.captured), without(u.told, u.captured)
	return u
}

func (u *uses) addStage(stage string, words []string, first, spelled bool) {
	program, targets := programAndTargets(stage)
	if spelled {
		u.written = append(u.written, targets...)
	} else if !first || !hasAny(words, printers) {
		u.captured = append(u.captured, targets...)
	}
	operands := without(words, append(targets, program))
	switch showsHistory := hasAny(words, "git") && hasAny(words, "diff show log grep blame"); {
	case hasAny(words, printers) || showsHistory:
		if hasAny(words, "sed yq awk") && (hasFlag(words, "i") || hasAny(words, "--in-place --inplace")) {
			u.written = append(u.written, operands...)
		}
		u.printed = append(u.printed, operands...)
		recursive := hasAny(words, "grep egrep diff") && (hasFlag(words, "rR") || hasAny(words, "--recursive"))
		fed := hasAny(words, "xargs -exec")
		u.walks = u.walks || showsHistory || recursive || fed || first && hasAny(words, "rg ag ack")
		copies := hasAny(words, "cat head tail")
		u.blind = u.blind || recursive && (hasFlag(words, "h") || hasAny(words, "--no-filename")) || copies && fed
		if copies && first {
			u.shownFirst = append(u.shownFirst, operands...)
		}
	case !hasAny([]string{program}, quietPrograms):
		u.given = append(u.given, operands...)
		if isQuoting(stage) || hasAny(words, spellers) {
			u.told = append(u.told, operands...)
		}
	}
}

// programAndTargets returns a simple command's program, and the files that get its output.
func programAndTargets(stage string) (program string, targets []string) {
	parts := splitUnquoted(stage, ">")
	for _, redirect := range parts[1:] {
		targets = append(targets, pathWords(splitUnquoted(strings.TrimSpace(redirect), " ")[0])...)
	}
	previous := ""
	for word := range strings.FieldsSeq(strings.TrimLeft(parts[0], " \t({")) {
		option, value, assigns := strings.Cut(word, "=")
		switch {
		case program == "" && !assigns && !hasAny([]string{word}, "sudo env time do then else if !"):
			program = strings.Trim(word, `"'`)
		case program == "tee" || program == "Out-File" || takesOutput(previous):
			targets = append(targets, pathWords(word)...)
		case takesOutput(option):
			targets = append(targets, pathWords(value)...)
		}
		if previous = word; assigns {
			previous = ""
		}
	}
	return program, targets
}

// takesOutput reports whether an option names a file that a build or a test run writes.
func takesOutput(option string) bool {
	return option == "-o" || strings.HasPrefix(option, "-") && slices.ContainsFunc(
		[]string{"output", "outfile", "report", "junit", "profile", "log-file", "logfile"},
		func(part string) bool { return strings.Contains(strings.ToLower(option), part) })
}

func isQuoting(stage string) bool { return strings.ContainsAny(stage, `"'`) }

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

// splitUnquoted returns at least one part.
func splitUnquoted(text, separators string) (parts []string) {
	start, quote := 0, byte(0)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quote != '\'':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case strings.IndexByte(separators, c) >= 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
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
