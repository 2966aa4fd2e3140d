package notes

import (
	"encoding/binary"
	"encoding/json"
	"math/bits"
	"strings"

	"github.com/tidwall/gjson"
)

// isJSON reports whether a line is valid. Validators read a byte at a time, and
// most of a long line is strings, so those are checked apart.
func isJSON(line string) bool {
	const short = 256
	if len(line) <= short {
		return gjson.Valid(line)
	}
	skeleton, valid := emptyStrings(make([]byte, 0, short), line)
	// The fast validator recurses without bound. The standard one stops at this depth.
	const safeDepth = 10000
	if len(skeleton) > safeDepth {
		return valid && json.Valid(skeleton)
	}
	return valid && gjson.ValidBytes(skeleton)
}

// emptyStrings appends JSON text with nothing in its strings, if they are all valid.
func emptyStrings(skeleton []byte, text string) (_ []byte, valid bool) {
	for {
		between, rest, found := strings.Cut(text, `"`)
		if skeleton = append(skeleton, between...); !found {
			return skeleton, true
		}
		if text, valid = skipString(rest); !valid {
			return nil, false
		}
		skeleton = append(skeleton, `""`...)
	}
}

// skipString returns what follows a string whose opening quote has been read.
func skipString(text string) (rest string, valid bool) {
	for {
		switch text = skipPlain(text); {
		case text == "" || text[0] < ' ':
			return "", false
		case text[0] == '"':
			return text[1:], true
		case len(text) >= 2 && isShortEscape[text[1]]:
			text = text[2:]
		case len(text) >= 6 && text[1] == 'u' && strings.Trim(text[2:6], "0123456789abcdefABCDEF") == "":
			text = text[6:]
		default:
			return "", false
		}
	}
}

var isShortEscape = [256]bool{'"': true, '\\': true, '/': true, 'b': true, 'f': true, 'n': true, 'r': true, 't': true}

// skipPlain returns text from its first quote, backslash or control character on.
func skipPlain(text string) string {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; len(text) >= 8; text = text[8:] {
		// Of eight bytes at once, the first that is below what is subtracted gains a high bit.
		word := binary.LittleEndian.Uint64([]byte(text[:8]))
		if special := ((word - ' '*ones) | ((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones)) &^ word & highs; special != 0 {
			return text[bits.TrailingZeros64(special)/8:]
		}
	}
	for text != "" && text[0] >= ' ' && text[0] != '"' && text[0] != '\\' {
		text = text[1:]
	}
	return text
}
