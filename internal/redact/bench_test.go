package redact

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

const prose = "The refresh handler in internal/auth/session.go drops the token when two requests race, so I moved the " +
	"check under the lock and added a test. All 42 tests pass with `go test ./...`; the remaining work is to update " +
	"the documentation and to decide whether an expired entry should be removed from the cache at once or later.\n"

func fill(unit string, size int) string { return strings.Repeat(unit, size/len(unit)) }

func benchmarkText(b *testing.B, text string) {
	b.Helper()
	r := newRedactor(b, Options{Home: "/home/al"})
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		r.Text(text)
	}
}

func BenchmarkText(b *testing.B) { benchmarkText(b, fill(prose, 64<<10)) }

func BenchmarkJSON(b *testing.B) {
	record, err := json.Marshal(map[string]any{"type": "message", "id": "msg_" + fake(base62, 24), "text": fill(prose, 4<<10)})
	if err != nil {
		b.Fatal(err)
	}
	r := newRedactor(b, Options{Home: "/home/al"})
	b.SetBytes(int64(len(record)))
	for b.Loop() {
		r.JSON(record)
	}
}

// BenchmarkRepeatedKeyword shows that time is linear: each pair of sizes has
// about the same throughput.
func BenchmarkRepeatedKeyword(b *testing.B) {
	for _, unit := range []string{
		"token=", `token="a `, "password ", "a@", "a://", "sk-1x", "curl -u ", "a.com", "cookie:a=", "10.", "okta9z-",
		"a,password\n", "password) VALUES (", "login(", "aB1!", "%22key%3A", "<password ", "clé ", "密码a1 ", "user a1 ", "connect(", " -p ", "kv put a=", "password for a1b2c3x9 ",
		"-----END " + "PRIVATE KEY-----",
	} {
		for _, size := range []int{16 << 10, 256 << 10} {
			b.Run(fmt.Sprintf("%.10s/%d", unit, size), func(b *testing.B) { benchmarkText(b, fill(unit, size)) })
		}
	}
}
