package redact

import (
	"net/netip"
	"strings"
)

const databaseSchemes = "postgres postgresql mysql mariadb mongodb redis rediss amqp amqps mssql sqlserver oracle clickhouse " +
	"cockroachdb cassandra neo4j bolt couchdb snowflake redshift libsql valkey nats kafka ldap ldaps"

// url hides the password of a URL, and the host of a database.
func (s *scan) url(start, end int) {
	text := s.text
	stop := skipUpTo(text, end, maxValue, func(c byte) bool { return c > ' ' && c != '"' && c != '`' })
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
	if containsWord(text[skipBack(text, start, 32, func(c byte) bool { return isAlnum(c) || c == '+' }):start], databaseSchemes) {
		if hostStart == end {
			s.cutPassword(end, rest)
		}
		for hosts := 0; hosts < 8; hosts++ {
			hostStart = skip(text, s.databaseHost(hostStart), func(c byte) bool { return c == ':' || isDigit(c) })
			if at(text, hostStart) != ',' {
				break
			}
			hostStart++
		}
	}
}

// keyInPath hides the last part of a webhook's address, or of another that is its own
// credential. The address, from its host on, is at i.
func (s *scan) keyInPath(i int, address string) {
	path := strings.TrimRight(address[:skip(address, 0, func(c byte) bool { return isDotted(c) || c == '/' })], "/.")
	slash := strings.LastIndexByte(path, '/')
	if key := path[slash+1:]; slash > 0 && len(key) >= 16 && isOpaque(key) && !strings.Contains(key, ".") && !strings.Contains(path, "github.com/") &&
		containsWord(path[:slash], "hook hooks webhook webhooks infura alchemy alchemyapi quiknode") {
		s.hide(i+slash+1, i+len(path), secret)
	}
}

// cutPassword hides what is left of the password in an address at i that was cut
// short before its @.
func (s *scan) cutPassword(i int, address string) {
	user, rest, _ := strings.Cut(address, ":")
	value := strings.TrimRight(rest[:skip(rest, 0, func(c byte) bool { return isVisible(c) && !isOneOf(c, `/[\'`) })], ".")
	if consistsOf(user, isToken) && len(value) >= 4 && isLetter(value[0]) && !strings.Contains(rest, "/") && !isCommonWord(value) && !strings.EqualFold(value, "port") {
		s.hide(i+len(user)+1, i+len(user)+1+len(value), secret)
	}
}

// pgpassLine hides the password in host:5432:database:user:password.
func (s *scan) pgpassLine(_, end int) {
	rest := s.text[end:skipUpTo(s.text, end, maxValue, func(c byte) bool { return isVisible(c) && !isQuote(c) })]
	if fields := strings.SplitN(rest, ":", 3); len(fields) == 3 && !isDigit(at(rest, 0)) && !isPlaceholder(fields[2]) {
		s.hide(end+len(rest)-len(fields[2]), end+len(rest), secret)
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
	if !found || user != "" && user[0] == '[' || secret != "" && consistsOf(secret, isDigit) || strings.ContainsAny(secret, "${,") && !strings.Contains(rest, "@") {
		return strings.LastIndexByte(rest[:authority], '@') // the colon is a port's
	}
	if sign := strings.IndexByte(rest[authority:], '@'); sign >= 0 {
		hostEnd := authority + sign + strings.IndexAny(rest[authority+sign:]+"/", "/?")
		return strings.LastIndexByte(rest[:hostEnd], '@')
	}
	return -1
}

// userInfo hides the password in user:password, and a token used as a user.
func (s *scan) userInfo(start, end int) {
	user, secretText, _ := strings.Cut(s.text[start:end], ":")
	if len(user) >= 16 && isOpaque(user) {
		s.hide(start, start+len(user), secret)
	}
	if !isPlaceholder(secretText) {
		s.hide(end-len(secretText), end, secret)
	}
}

// atSigns hides e-mail addresses, and passwords before a host without a scheme.
func (s *scan) atSigns() {
	for i := 0; ; i++ {
		next := strings.IndexByte(s.text[i:], '@')
		if next < 0 {
			return
		}
		i += next
		if !s.hostPassword(i) {
			s.emailAddress(i, i+1)
		}
	}
}

// hostPassword handles user:password@tcp(host) and user:password@host:5432. It
// reports whether the @ at i follows a password or a URL's user.
func (s *scan) hostPassword(i int) bool {
	text := s.text
	start := skipBack(text, i, 128, func(c byte) bool { return isVisible(c) && !isQuote(c) && !isOneOf(c, "(=<,") })
	if scheme := strings.LastIndex(text[start:i], "://"); scheme >= 0 {
		return !strings.ContainsAny(text[start+scheme+3:i], "/?")
	}
	user, value, found := strings.Cut(text[start:i], ":")
	if _, oracle, ok := strings.Cut(text[start:i], "/"); ok && (user == "jdbc" || containsWord(lineBefore(text, start), "sqlplus sqlldr expdp impdp rman")) {
		s.hide(i-len(oracle), i, secret)
		return true
	}
	if !found || !consistsOf(user, isDotted) || hasFoldedWord("mailto email e-mail to from cc npm sip", user) {
		return false
	}
	hostEnd := skipUpTo(text, i+1, 255, isDotted)
	if strings.HasPrefix(text[i:], "@tcp(") {
		s.databaseHost(hostEnd + 1)
		s.userInfo(start, i)
		return true
	}
	name, hasPort := text[i+1:hostEnd], at(text, hostEnd) == ':' && isDigit(at(text, hostEnd+1))
	isRelease := name == "sha256" || isVersion(name) && strings.Count(name, ".") < 3 // image:tag@digest, group:package@1.2
	if isAlnum(at(name, 0)) && !isRelease && (hasPort || looksLikePassword(value)) {
		s.userInfo(start, i)
	}
	return false
}

// emailAddress hides the address whose @ is text[start:end].
func (s *scan) emailAddress(start, end int) {
	text := s.text
	first := skipBack(text, start, 64, func(c byte) bool { return isDotted(c) || c == '+' })
	for first > 1 && start-first < 64 && text[first-2]&0xe0 == 0xc0 { // an accented, Greek or Cyrillic letter
		first = skipBack(text, first-2, 64, isDotted)
	}
	for first > 1 && first < start && text[first-1] == '\'' && isLetter(text[first-2]) && isLetter(text[first]) && start-first < 64 {
		first = skipBack(text, first-1, 64, isDotted) // o'brien
	}
	first = skip(text[:start], first, func(c byte) bool { return isOneOf(c, ".+-") })
	domain := strings.TrimRight(text[end:skipUpTo(text, end, 255, isHostByte)], ".-")
	dot := strings.LastIndexByte(domain, '.')
	if first == start || dot <= 0 || text[first:start] == "git" || at(text, end+len(domain)) == '(' {
		return
	}
	zone := domain[dot+1:]
	isRelease := isVersion(domain[:dot]) || domain[0] == 'v' && isDigit(domain[1]) && isVersion(domain[:min(4, dot)])
	isFile := isDigit(domain[0]) && isFileExtension(domain[dot:]) || hasWord("go js ts json yml yaml service", zone)
	if len(zone) >= 2 && consistsOf(zone, isLetter) && !isRelease && !isFile {
		s.hide(first, end+len(domain), email)
		s.userAndPassword(end + len(domain))
	}
}

func isHostByte(c byte) bool { return isAlnum(c) || c == '.' || c == '-' }

// ipv4 hides a private, link-local or carrier-grade address.
func (s *scan) ipv4(start, _ int) {
	text := s.text
	if !startsWord(text, start) && !strings.HasSuffix(text[:start], "-h") || at(text, start-1) == '.' && isDigit(at(text, start-2)) {
		return
	}
	written := strings.TrimRight(text[start:skipUpTo(text, start, 20, func(c byte) bool { return isDigit(c) || c == '.' })], ".")
	if strings.Count(written, ".") != 3 {
		return
	}
	addr, err := netip.ParseAddr(written)
	if err != nil || hasAnyPrefix(text[start:], "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 169.254.169.254") ||
		hasFoldedWord("section version ver build assemblyversion fileversion", wordBefore(text, start)) || strings.HasSuffix(text[:start], "==") {
		return
	}
	if octets := addr.As4(); addr.IsPrivate() || addr.IsLinkLocalUnicast() || octets[0] == 100 && octets[1]&0xc0 == 64 {
		s.hide(start, start+len(written), ipAddress)
	}
}

// ipv6 hides a unique local or link-local address.
func (s *scan) ipv6(start, _ int) {
	text := s.text
	if at(text, start+4) != ':' || !startsWord(text, start) || at(text, start-1) == ':' && isHex(at(text, start-2)) {
		return
	}
	written := text[start:skipUpTo(text, start, 40, func(c byte) bool { return isHex(c) || c == ':' })]
	if !strings.HasSuffix(written, "::") {
		written = strings.TrimSuffix(written, ":")
	}
	if addr, err := netip.ParseAddr(written); err == nil && len(written) > len("fc00::") && (addr.IsPrivate() || addr.IsLinkLocalUnicast()) {
		s.hide(start, start+len(written), ipAddress)
	}
}

// cloudHost hides a machine that is named after its address: ip-10-0-1-23.
func (s *scan) cloudHost(start, _ int) {
	end := skipUpTo(s.text, start+len("ip"), 16, func(c byte) bool { return isDigit(c) || c == '-' })
	if startsWord(s.text, start) && strings.Count(s.text[start:end], "-") == 4 {
		s.hide(start, end, host)
	}
}
