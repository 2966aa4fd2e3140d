package shellsyntax

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestWhatPrecedesAnErrorIsKept(t *testing.T) {
	for command, want := range map[string]int{"a; b\nc 'open": 2, "a\ncat <<EOF\ncut": 1, ")": 0} {
		if statements, whole := Parse(command); len(statements) != want || whole {
			t.Errorf("%q: %d statements, whole: %v", command, len(statements), whole)
		}
	}
}

func TestLargeButPlainCommandsAreWhole(t *testing.T) {
	for _, command := range []string{
		"cat >a.txt <<'EOF'\n" + strings.Repeat(":-( [{\n", 50_000) + "EOF",
		strings.Repeat("a && ", 2000) + "b",
		strings.Repeat("$(a ", 50) + strings.Repeat("b ", 2000) + strings.Repeat(")", 50),
		"{ " + strings.Repeat("a b; ", 20_000) + "}",
	} {
		if statements, whole := Parse(command); len(statements) != 1 || !whole {
			t.Errorf("%.30q: %d statements, whole: %v", command, len(statements), whole)
		}
	}
}

func TestNoKindOfNestingExhaustsTheStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(32 << 20))
	for _, kind := range [][2]string{
		{"", "("}, {"", "$("}, {"", `( ")"; `}, {"", "{ "}, {"", "${a:-"}, {"", `"$(`}, {"", "<("},
		{"", "if "}, {"", "while "}, {"", "time "}, {"", "coproc "}, {"", "f() "}, {"if a; then b; ", "elif a; then b; "},
		{"((", "!"}, {"((", "a="}, {"((", "1+"}, {"let ", "1+"}, {"[[ ", "! "}, {"[[ ", "a && "},
		{"", "a|"}, {"", "a&&"}, {"", "cat <<E\n$("},
	} {
		command := "first\n" + kind[0] + strings.Repeat(kind[1], (MaxSize-100)/len(kind[1])) + "1"
		if statements, whole := Parse(command); len(statements) != 1 || whole {
			t.Errorf("%q: %d statements, whole: %v", kind, len(statements), whole)
		}
	}
}
