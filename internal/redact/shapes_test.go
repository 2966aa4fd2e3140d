package redact

import (
	"os"
	"strings"
	"testing"
)

// madeUp returns the values of a kind. They are put together here, so that no
// file holds what a scanner would take for a live secret.
func madeUp(t *testing.T, kind string) []string {
	hex := func(length int) string { return fake(hexDigits, length) }
	upper := base62[:26] + base62[52:]
	values, known := map[string][]string{
		"none":   {""},
		"strong": {"Kq7!" + "vRx2#mLp", "Summer" + "2024!", "Zhang" + "@1987x"},
		"weak":   {"marmot" + "42", "Winter" + "Lake88"},
		"word":   {"sword" + "fish"},
		"prose":  {"run" + "ning", "ele" + "phant", "butter" + "fly", "change" + "_me_now"},
		"phrase": {"orbit maple" + " canyon velvet thunder pilot", "the quick brown" + " fox is jumping"},
		"seed":   {"orbit maple" + " canyon velvet thunder pilot morning student jelly atom giant ladder"},
		"han":    {"芝麻" + "开门吧"},
		"hex7":   {hex(7)}, "hex12": {hex(12)}, "hex32": {hex(32)}, "hex40": {hex(40)}, "hex48": {hex(48)}, "hex64": {hex(64)},
		"uuid":     {hex(8) + "-" + hex(4) + "-4" + hex(3) + "-a" + hex(3) + "-" + hex(12)},
		"random20": {fake(base62, 20)},
		"eth":      {"0x" + hex(64)},
		"provider": {
			"LTAI" + fake(base62, 20), "AKID" + fake(base62, 32), "AKLT" + fake(base62, 43),
			hex(32) + "." + fake(base62, 16), hex(32) + "-us" + "14", "key" + "-" + hex(32), "dapi" + hex(32), "shpat" + "_" + hex(32),
			"xkeysib" + "-" + hex(64) + "-" + fake(base62, 16), "sk-" + "or-v1-" + hex(64), "fc" + "-" + hex(32), "sbp" + "_" + hex(40),
			"squ" + "_" + hex(40), "sntryu" + "_" + hex(64), "glsa" + "_" + fake(base62, 32) + "_" + hex(8), "NRAK" + "-" + fake(upper, 27),
			"AVNS" + "_" + fake(base62, 19), "npg" + "_" + fake(base62, 12), "pscale" + "_pw_" + fake(base62, 43), "rpa" + "_" + fake(upper, 40),
			"jina" + "_" + hex(32) + fake(base62, 28), "sk" + "_" + hex(48), "sk" + "-lf-" + hex(8) + "-" + hex(4) + "-" + hex(4) + "-" + hex(4) + "-" + hex(12),
			"lsv2" + "_pt_" + hex(32) + "_" + hex(10), "doo" + "_v1_" + hex(64), "whsec" + "_" + hex(64),
			"abc8Q" + "~" + fake(base62, 34), "M" + fake(base62, 25) + "." + fake(base62, 6) + "." + fake(base62, 38), "SEC" + hex(64),
			"pk" + ".eyJ" + fake(base62, 60) + "." + fake(base62, 22), "glpat" + "-" + fake(base62, 9), "bce" + "-v3/ALTAK-" + fake(base62, 21) + "/" + hex(40),
			"v1" + ".0-" + hex(24) + "-" + hex(146),
		},
	}[kind]
	if !known {
		t.Fatalf("no values of the kind %q", kind)
	}
	return values
}

// eachShape calls check with each text of a file in testdata, and the value in it.
func eachShape(t *testing.T, name string, check func(text, value string)) {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var values []string
	for line := range strings.Lines(string(data)) {
		line = strings.TrimRight(line, "\r\n")
		if kinds, isHeading := strings.CutPrefix(line, "== "); isHeading {
			values = nil
			for kind := range strings.FieldsSeq(kinds) {
				values = append(values, madeUp(t, kind)...)
			}
		} else if line != "" {
			for _, value := range values {
				check(strings.NewReplacer("§", value, "⏎", "\n", "␛", "\x1b").Replace(line), value)
			}
		}
	}
}

func TestShapesOfSecrets(t *testing.T) {
	r := newRedactor(t, Options{})
	eachShape(t, "hidden.txt", func(text, value string) {
		const piece = 6
		got := r.Text(text)
		for i := range len(value) - piece + 1 {
			if strings.Count(got, value[i:i+piece]) > strings.Count(strings.ReplaceAll(text, value, ""), value[i:i+piece]) {
				t.Errorf("%q", got)
				return
			}
		}
	})
}

func TestShapesOfOrdinaryText(t *testing.T) {
	r := newRedactor(t, Options{})
	eachShape(t, "readable.txt", func(text, _ string) {
		if got := r.Text(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	})
}

// A text may be cut anywhere, and a detector must not read past its end.
func TestShapesCutShort(t *testing.T) {
	r, last := newRedactor(t, Options{}), ""
	for _, name := range []string{"hidden.txt", "readable.txt"} {
		eachShape(t, name, func(text, value string) {
			if shape := strings.ReplaceAll(text, value, ""); shape != last {
				for i := range len(text) {
					r.Text(text[:i])
					r.Text(text[i:])
				}
				last = shape
			}
		})
	}
}
