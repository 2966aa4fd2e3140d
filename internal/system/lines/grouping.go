package lines

import (
	"slices"
	"strings"
)

// Regrouped reports whether two lines have the same [Essence], but differ in a
// comma or parenthesis that bears on their meaning, which no formatter touches.
func Regrouped(a, b string) bool {
	return KeyOf(a) != KeyOf(b) && Essence(a) == Essence(b) && grouping(a) != grouping(b)
}

// RegroupedLines is [Regrouped] for text that may also be split or joined.
func RegroupedLines(a, b []string) bool {
	x, y := balanced(strings.Join(a, " ")), balanced(strings.Join(b, " "))
	if max(len(a), len(b)) > 1 && (strings.Contains(x, ";") || strings.Contains(y, ";")) {
		// A semicolon may stand for a line's end as well as for a comma.
		separators := strings.NewReplacer(";", " ", ",", " ")
		x, y = separators.Replace(x), separators.Replace(y)
	}
	return Regrouped(x, y)
}

// balanced adds the parentheses that the lines before and after a text must have.
func balanced(text string) string {
	unopened, unclosed := 0, 0
	for i := range len(text) {
		switch {
		case text[i] == '(':
			unclosed++
		case text[i] == ')' && unclosed > 0:
			unclosed--
		case text[i] == ')':
			unopened++
		}
	}
	return strings.Repeat("(", unopened) + text + strings.Repeat(")", unclosed)
}

// grouping returns a line without the punctuation that is a matter of taste.
func grouping(line string) string {
	all := tokens(respell(line))
	kept := slices.Clone(all)
	var open []group
	for i, t := range all {
		top := len(open) - 1
		switch {
		case t == "(":
			open = append(open, group{start: i, call: isCall(all, i), loosest: tightest})
			if !open[top+1].call {
				kept[i] = ""
			}
		case t == ")" && top < 0:
			kept[i] = ""
		case t == ")":
			if g := open[top]; g.call || g.matters(all, i) {
				kept[g.start] = "("
			} else {
				kept[i] = ""
			}
			open = open[:top]
		case t == "," && strings.Contains(")]}", at(all, i+1)):
			kept[i] = ""
		}
		if top >= 0 && t != "(" && t != ")" {
			open[top].add(t)
		}
	}
	// What closes a line may have gone to the next one.
	return strings.Trim(strings.Join(kept, ""), ",)")
}

// tokens returns the words and punctuation of a line, without white space, quotes and backslashes. A semicolon is a comma.
func tokens(line string) (all []string) {
	for i := 0; i < len(line); {
		end := i + 1
		for end < len(line) && (isWordByte(line[i]) && isWordByte(line[end]) || isPair(line[i:end+1])) {
			end++
		}
		switch t := line[i:end]; {
		case t == ";":
			all = append(all, ",")
		case !isSpace(t[0]) && !strings.Contains(`"'\`, t):
			all = append(all, t)
		}
		i = end
	}
	return all
}

func isPair(text string) bool {
	return text == "&&" || text == "||" || text == "==" || text == "!=" || text == "=>"
}

func at(all []string, i int) string {
	if i < 0 || i >= len(all) {
		return ""
	}
	return all[i]
}

// isCall reports whether the parenthesis at i opens a list of arguments.
func isCall(all []string, i int) bool {
	switch name := at(all, i-1); name {
	case "", "if", "elif", "else", "while", "for", "in", "of", "is", "not", "and", "or", "with", "as", "assert", "del",
		"return", "yield", "await", "async", "raise", "throw", "except", "case", "switch", "range", "typeof",
		"import", "default", "extends":
		return false
	default:
		// Formatters add the empty list in "new Cart()", and drop it in "class Cart():".
		optional := at(all, i+1) == ")" && slices.ContainsFunc(all[max(0, i-8):i], func(t string) bool { return t == "new" || t == "class" })
		return !optional && (name == ")" || name == "]" || isWordByte(name[0]))
	}
}

// A group is what stands in a pair of parentheses.
type group struct {
	start   int
	call    bool
	loosest int // the least precedence among its operators
	commas  int
}

func (g *group) add(t string) {
	if rank := precedence(t); rank > 0 {
		g.loosest = min(g.loosest, rank)
	} else if t == "," {
		g.commas++
	}
}

// matters reports whether the line would mean something else without the
// group's parentheses, of which end is the closing one.
func (g group) matters(all []string, end int) bool {
	before, after := at(all, g.start-1), at(all, end+1)
	switch {
	case g.commas == 1 && all[end-1] == "," && after != "=>" && before != "import": // a tuple of one
		return true
	case g.commas > 0 && after != "=>" && (before == "(" || before == ","):
		return true
	}
	return g.loosest < max(precedence(before), precedence(after)) || (before == "-" || before == "/") && g.loosest == precedence(before)
}

const tightest = 7

// precedence ranks the operators on which most languages agree. Any other token has 0.
func precedence(t string) int {
	switch t {
	case "or", "||":
		return 1
	case "and", "&&":
		return 2
	case "not":
		return 3
	case "==", "!=", "<", ">":
		return 4
	case "+", "-":
		return 5
	case "*", "/", "%":
		return 6
	case "!", ".", "[":
		return tightest
	}
	return 0
}
