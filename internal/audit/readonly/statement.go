package readonly

import (
	"errors"
	"strings"
)

// onlyStatement returns the one statement in text, without its semicolon. The
// driver would run every one.
func onlyStatement(text string) (string, error) {
	if strings.ContainsRune(text, 0) {
		return "", errors.New("the query has a NUL byte")
	}
	end, ended := 0, false
	for i := 0; i < len(text); {
		size, matters := token(text[i:])
		switch {
		case text[i] == ';':
			ended = true
		case matters && ended:
			return "", errors.New("a query can have only one statement")
		case matters:
			end = i + size
		}
		i += size
	}
	if end == 0 {
		return "", errors.New("the query is empty")
	}
	return text[:end], nil
}

// token returns the size of the comment, quoted text or single byte at the start
// of text, and whether it is more than a comment or white space.
func token(text string) (size int, matters bool) {
	for _, pair := range [...][2]string{{"--", "\n"}, {"/*", "*/"}, {"'", "'"}, {`"`, `"`}, {"`", "`"}, {"[", "]"}} {
		if inside, opens := strings.CutPrefix(text, pair[0]); opens {
			_, rest, _ := strings.Cut(inside, pair[1])
			return len(text) - len(rest), len(pair[0]) == 1
		}
	}
	return 1, !strings.ContainsRune(" \t\n\r\f", rune(text[0]))
}
