package lazyjson

import (
	"bytes"
	"encoding/hex"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

func unescape(raw []byte) string {
	if !utf8.Valid(raw) {
		raw = bytes.ToValidUTF8(raw, []byte(string(utf8.RuneError)))
	}
	var text strings.Builder
	text.Grow(len(raw))
	for {
		i := 0
		if len(raw) == 0 || raw[0] != '\\' { // escapes come in runs, as in "\n\t\t"
			i = bytes.IndexByte(raw, '\\')
		}
		if i < 0 || i == len(raw)-1 {
			text.Write(raw)
			return text.String()
		}
		if i > 0 {
			text.Write(raw[:i])
		}
		if b := shortEscapes[raw[i+1]]; b != 0 {
			text.WriteByte(b)
			raw = raw[i+2:]
			continue
		}
		r, size := longEscape(raw[i:])
		text.WriteRune(r)
		raw = raw[i+size:]
	}
}

var shortEscapes = [256]byte{'n': '\n', 't': '\t', 'r': '\r', 'b': '\b', 'f': '\f', '"': '"', '\\': '\\', '/': '/'}

// longEscape decodes the \u escape that starts raw. Anything else stands for itself.
func longEscape(raw []byte) (r rune, size int) {
	r, ok := codeUnit(raw)
	if !ok {
		return '\\', 1
	}
	if !utf16.IsSurrogate(r) {
		return r, codeUnitSize
	}
	low, ok := codeUnit(raw[codeUnitSize:])
	if pair := utf16.DecodeRune(r, low); ok && pair != utf8.RuneError {
		return pair, 2 * codeUnitSize
	}
	return utf8.RuneError, codeUnitSize
}

const codeUnitSize = len(`\u0000`)

func codeUnit(raw []byte) (rune, bool) {
	if len(raw) < codeUnitSize || raw[0] != '\\' || raw[1] != 'u' {
		return 0, false
	}
	var unit [2]byte
	_, err := hex.Decode(unit[:], raw[2:codeUnitSize])
	return rune(unit[0])<<8 | rune(unit[1]), err == nil
}
