package detect

import (
	"net/netip"
	"strings"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

const databaseSchemes = "postgres postgresql mysql mariadb mongodb redis rediss amqp amqps mssql sqlserver oracle clickhouse " +
	"cockroachdb cassandra neo4j bolt couchdb snowflake redshift libsql valkey nats kafka ldap ldaps"

// url hides the password of a URL, and the host of a database.
func (s *Scan) url(start, end int) {
	text := s.text
	stop := lex.SkipUpTo(text, end, lex.MaxValue, func(c byte) bool { return c > ' ' && c != '"' && c != '`' })
	rest := text[end:stop]
	if next := strings.Index(rest, "://"); next >= 0 {
		rest = rest[:next]
	}
	hostStart := end
	if sign := userEnd(rest); sign >= 0 {
		s.userInfo(end, end+sign)
		hostStart += sign + 1
	}
	s.keyInPath(end, rest)
	if lex.ContainsWord(text[lex.SkipBack(text, start, 32, func(c byte) bool { return lex.IsAlnum(c) || c == '+' }):start], databaseSchemes) {
		if hostStart == end {
			s.cutPassword(end, rest)
		}
		for hosts := 0; hosts < 8; hosts++ {
			hostStart = lex.Skip(text, s.databaseHost(hostStart), func(c byte) bool { return c == ':' || lex.IsDigit(c) })
			if lex.At(text, hostStart) != ',' {
				break
			}
			hostStart++
		}
	}
}

// keyInPath hides the last part of a webhook's address, or of another that is its own
// credential. The address, from its host on, is at i.
func (s *Scan) keyInPath(i int, address string) {
	path := strings.TrimRight(address[:lex.Skip(address, 0, func(c byte) bool { return lex.IsDotted(c) || c == '/' })], "/.")
	slash := strings.LastIndexByte(path, '/')
	if key := path[slash+1:]; slash > 0 && len(key) >= 16 && judge.IsOpaque(key) && !strings.Contains(key, ".") && !strings.Contains(path, "github.com/") &&
		lex.ContainsWord(path[:slash], "hook hooks webhook webhooks infura alchemy alchemyapi quiknode") {
		s.Hide(i+slash+1, i+len(path), Secret)
	}
}

// cutPassword hides what is left of the password in an address at i that was cut
// short before its @.
func (s *Scan) cutPassword(i int, address string) {
	user, rest, _ := strings.Cut(address, ":")
	value := strings.TrimRight(rest[:lex.Skip(rest, 0, func(c byte) bool { return lex.IsVisible(c) && !lex.IsOneOf(c, `/[\'`) })], ".")
	isPort := !lex.IsLetter(lex.At(value, 0)) || strings.EqualFold(value, "port") || strings.Contains(rest, "/")
	if !isPort && lex.ConsistsOf(user, lex.IsToken) && len(value) >= 4 && !judge.IsCommonWord(value) {
		s.Hide(i+len(user)+1, i+len(user)+1+len(value), Secret)
	}
}

// pgpassLine hides the password in host:5432:database:user:password.
func (s *Scan) pgpassLine(_, end int) {
	rest := s.text[end:lex.SkipUpTo(s.text, end, lex.MaxValue, func(c byte) bool { return lex.IsVisible(c) && !lex.IsQuote(c) })]
	if fields := strings.SplitN(rest, ":", 3); len(fields) == 3 && !lex.IsDigit(lex.At(rest, 0)) && !judge.IsPlaceholder(fields[2]) {
		s.Hide(end+len(rest)-len(fields[2]), end+len(rest), Secret)
	}
}

// userEnd returns the index of the @ before a URL's host, or -1. People leave
// @, / and # unescaped in passwords.
func userEnd(rest string) int {
	authority := strings.IndexAny(rest+"/", "/?#")
	if sign := strings.LastIndexByte(rest[:authority], '@'); sign >= 0 && !strings.Contains(rest[authority:], "@") {
		return sign
	}
	user, secret, found := strings.Cut(rest[:authority], ":")
	if sign := strings.LastIndexByte(secret, '@'); sign >= 0 && strings.ContainsAny(secret[sign:], ".:") {
		return len(user) + 1 + sign
	}
	if !found || user != "" && user[0] == '[' || secret != "" && lex.ConsistsOf(secret, lex.IsDigit) ||
		strings.ContainsAny(secret, "${,") && !strings.Contains(rest, "@") {
		return strings.LastIndexByte(rest[:authority], '@') // the colon is a port's
	}
	if sign := strings.IndexByte(rest[authority:], '@'); sign >= 0 {
		hostEnd := authority + sign + strings.IndexAny(rest[authority+sign:]+"/", "/?")
		return strings.LastIndexByte(rest[:hostEnd], '@')
	}
	return -1
}

// userInfo hides the password in user:password, and a token used as a user.
func (s *Scan) userInfo(start, end int) {
	user, secretText, _ := strings.Cut(s.text[start:end], ":")
	if len(user) >= 16 && judge.IsOpaque(user) {
		s.Hide(start, start+len(user), Secret)
	}
	if !judge.IsPlaceholder(secretText) {
		s.Hide(end-len(secretText), end, Secret)
	}
}

// atSigns hides e-mail addresses, and passwords before a host without a scheme.
func (s *Scan) atSigns() {
	for i := range lex.Indexes(s.text, "@") {
		if !s.hostPassword(i) {
			s.emailAddress(i, i+1)
		}
	}
}

// hostPassword handles user:password@tcp(host) and user:password@host:5432. It
// reports whether the @ at i follows a password or a URL's user.
func (s *Scan) hostPassword(i int) bool {
	text := s.text
	start := lex.SkipBack(text, i, 128, func(c byte) bool { return lex.IsVisible(c) && !lex.IsQuote(c) && !lex.IsOneOf(c, "(=<,") })
	if scheme := strings.LastIndex(text[start:i], "://"); scheme >= 0 {
		return !strings.ContainsAny(text[start+scheme+3:i], "/?")
	}
	user, value, found := strings.Cut(text[start:i], ":")
	if _, oracle, ok := strings.Cut(text[start:i], "/"); ok && (user == "jdbc" || lex.ContainsWord(lex.LineBefore(text, start), "sqlplus sqlldr expdp impdp rman")) {
		s.Hide(i-len(oracle), i, Secret)
		return true
	}
	if !found || !lex.ConsistsOf(user, lex.IsDotted) || lex.HasFoldedWord("mailto email e-mail to from cc npm sip", user) {
		return false
	}
	hostEnd := lex.SkipUpTo(text, i+1, 255, lex.IsDotted)
	if strings.HasPrefix(text[i:], "@tcp(") {
		s.databaseHost(hostEnd + 1)
		s.userInfo(start, i)
		return true
	}
	name, hasPort := text[i+1:hostEnd], lex.At(text, hostEnd) == ':' && lex.IsDigit(lex.At(text, hostEnd+1))
	isRelease := name == "sha256" || judge.IsVersion(name) && strings.Count(name, ".") < 3 // image:tag@digest, group:package@1.2
	if lex.IsAlnum(lex.At(name, 0)) && !isRelease && (hasPort || judge.LooksLikePassword(value)) {
		s.userInfo(start, i)
	}
	return false
}

// emailAddress hides the address whose @ is text[start:end].
func (s *Scan) emailAddress(start, end int) {
	text := s.text
	first := lex.SkipBack(text, start, 64, func(c byte) bool { return lex.IsDotted(c) || c == '+' })
	for first > 1 && start-first < 64 && text[first-2]&0xe0 == 0xc0 { // an accented, Greek or Cyrillic letter
		first = lex.SkipBack(text, first-2, 64, lex.IsDotted)
	}
	for first > 1 && first < start && text[first-1] == '\'' && lex.IsLetter(text[first-2]) && lex.IsLetter(text[first]) && start-first < 64 {
		first = lex.SkipBack(text, first-1, 64, lex.IsDotted) // o'brien
	}
	first = lex.Skip(text[:start], first, func(c byte) bool { return lex.IsOneOf(c, ".+-") })
	domain := strings.TrimRight(text[end:lex.SkipUpTo(text, end, 255, isHostByte)], ".-")
	dot := strings.LastIndexByte(domain, '.')
	if first == start || dot <= 0 || text[first:start] == "git" || lex.At(text, end+len(domain)) == '(' {
		return
	}
	zone := domain[dot+1:]
	isRelease := judge.IsVersion(domain[:dot]) || domain[0] == 'v' && lex.IsDigit(domain[1]) && judge.IsVersion(domain[:min(4, dot)])
	isFile := lex.IsDigit(domain[0]) && judge.IsFileExtension(domain[dot:]) || lex.HasWord("go js ts json yml yaml service", zone)
	if len(zone) >= 2 && lex.ConsistsOf(zone, lex.IsLetter) && !isRelease && !isFile {
		s.Hide(first, end+len(domain), email)
		s.userAndPassword(end + len(domain))
	}
}

func isHostByte(c byte) bool { return lex.IsAlnum(c) || c == '.' || c == '-' }

// ipv4 hides a private, link-local or carrier-grade address.
func (s *Scan) ipv4(start, _ int) {
	text := s.text
	if !lex.StartsWord(text, start) && !strings.HasSuffix(text[:start], "-h") || lex.At(text, start-1) == '.' && lex.IsDigit(lex.At(text, start-2)) {
		return
	}
	written := strings.TrimRight(text[start:lex.SkipUpTo(text, start, 20, func(c byte) bool { return lex.IsDigit(c) || c == '.' })], ".")
	if strings.Count(written, ".") != 3 {
		return
	}
	addr, err := netip.ParseAddr(written)
	if err != nil || lex.HasAnyPrefix(text[start:], "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 169.254.169.254") ||
		lex.HasFoldedWord("section version ver build assemblyversion fileversion", lex.WordBefore(text, start)) || strings.HasSuffix(text[:start], "==") {
		return
	}
	if octets := addr.As4(); addr.IsPrivate() || addr.IsLinkLocalUnicast() || octets[0] == 100 && octets[1]&0xc0 == 64 {
		s.Hide(start, start+len(written), ipAddress)
	}
}

// ipv6 hides a unique local or link-local address.
func (s *Scan) ipv6(start, _ int) {
	text := s.text
	if lex.At(text, start+4) != ':' || !lex.StartsWord(text, start) || lex.At(text, start-1) == ':' && lex.IsHex(lex.At(text, start-2)) {
		return
	}
	written := text[start:lex.SkipUpTo(text, start, 40, func(c byte) bool { return lex.IsHex(c) || c == ':' })]
	if !strings.HasSuffix(written, "::") {
		written = strings.TrimSuffix(written, ":")
	}
	if addr, err := netip.ParseAddr(written); err == nil && len(written) > len("fc00::") && (addr.IsPrivate() || addr.IsLinkLocalUnicast()) {
		s.Hide(start, start+len(written), ipAddress)
	}
}

// cloudHost hides a machine that is named after its address: ip-10-0-1-23.
func (s *Scan) cloudHost(start, _ int) {
	end := lex.SkipUpTo(s.text, start+len("ip"), 16, func(c byte) bool { return lex.IsDigit(c) || c == '-' })
	if lex.StartsWord(s.text, start) && strings.Count(s.text[start:end], "-") == 4 {
		s.Hide(start, end, host)
	}
}
