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
		i := bytes.IndexByte(raw, '\\')
		if i < 0 || i == len(raw)-1 {
			text.Write(raw)
			return text.String()
		}
		text.Write(raw[:i])
		r, size := escape(raw[i:])
		text.WriteRune(r)
		raw = raw[i+size:]
	}
}

// escape decodes the escape that starts raw. An unknown one stands for itself.
func escape(raw []byte) (r rune, size int) {
	switch raw[1] {
	case 'n':
		return '\n', 2
	case 't':
		return '\t', 2
	case 'r':
		return '\r', 2
	case 'b':
		return '\b', 2
	case 'f':
		return '\f', 2
	case '"', '\\', '/':
		return rune(raw[1]), 2
	}
	r, ok := codeUnit(raw)
	if !ok {
		return '\\', 1
	}
	if !utf16.IsSurrogate(r) {
		return r, codeUnitSize
	}
	low, _ := codeUnit(raw[codeUnitSize:])
	if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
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
