package redact

import "strings"

const (
	internalZones = ".internal .local .localdomain .lan .corp .intranet .intra .private .consul .svc .home.arpa"
	publicZones   = ".com .net .org .io .co .dev .cloud .tech .app .cn .de .uk .ai .us .eu"
	// Every name in databaseZones belongs to one customer.
	databaseZones = ".rds.amazonaws.com .cache.amazonaws.com .redshift.amazonaws.com .docdb.amazonaws.com .es.amazonaws.com " +
		".mongodb.net .database.windows.net .database.azure.com .documents.azure.com .redis.cache.windows.net .supabase.co " +
		".neon.tech .psdb.cloud .redislabs.com .upstash.io .db.ondigitalocean.com .aivencloud.com .cockroachlabs.cloud " +
		".snowflakecomputing.com .clickhouse.cloud .turso.io .rlwy.net .rds.aliyuncs.com .tencentcdb.com .ts.net"
	databaseWords = "db database pg postgres postgresql mysql mariadb mongo mongodb redis rds sql mssql oracle replica " +
		"pghost dbhost dbname cassandra elasticsearch clickhouse rabbitmq kafka memcached"
	machineWords = "api app web cache vault git gitlab jenkins ci registry staging prod dev auth mail nas proxy gateway wiki " +
		"jira grafana bastion vpn admin build queue"
	// localHosts name no machine in particular.
	localHosts = "localhost host hostname 127.0.0.1 0.0.0.0 host.docker.internal metadata.google.internal cluster.local svc.cluster.local example.com"
)

// hostname hides the name that ends in the zone at text[start:end], if it is
// that of an internal machine or of a database.
func (s *scan) hostname(start, end int) {
	text := s.text
	if isToken(at(text, end)) || at(text, end) == '(' || at(text, end) == '.' && isAlnum(at(text, end+1)) {
		return
	}
	first := skip(text[:start], skipBack(text, start, 255, isHostByte), func(c byte) bool { return !isAlnum(c) })
	if at(text, first-2) == ' ' && at(text, first-1) == '-' && at(text, first) == 'h' {
		first++ // mysql -hHOST
	}
	name, zone := text[first:end], text[start:end]
	if first >= start || hasWord(localHosts, name) || containsAny(zone, isUpper) && containsAny(name, isLower) {
		return
	}
	addressed := isOneOf(at(text, first-1), "@") || strings.HasSuffix(text[:first], "//") || at(text, end) == ':' && isDigit(at(text, end+1))
	labels := strings.ToLower(text[first:start])
	if hasFoldedWord(internalZones, zone) {
		inProse := at(text, first-1) == ' ' && !containsAny(name, isUpper) && hasWord("to at on from is or and ssh ping host", wordBefore(text, first))
		if addressed || at(text, first-1) != '.' && (isMachineName(labels) || inProse && !hasWord("settings config env", labels)) && !hasAnyPrefix(labels, "docker-compose com. org. self. this.") {
			s.hide(first, end, host)
		}
	} else if isPrivateInPublicZone(name, labels) {
		s.hide(first, end, host)
	}
}

// isMachineName tells db1.internal from settings.local and options.internal.
func isMachineName(labels string) bool {
	return strings.Contains(labels, "-") || containsAny(labels, isDigit) || strings.Contains(labels, ".svc") ||
		containsWord(labels, databaseWords) || containsWord(labels, machineWords) || containsWord(labels, "corp internal")
}

// isPrivateInPublicZone recognises a hosted database, prod-db.acme.com and
// wiki.corp.acme.com, but not dev.mysql.com.
func isPrivateInPublicZone(name, labels string) bool {
	dot := strings.LastIndexByte(labels, '.')
	return dot > 0 && (containsWord(labels[:dot], databaseWords) || containsWord(labels[:dot], "internal corp intranet") || hasAnySuffix(name, databaseZones))
}

// hostSetting hides the value of DB_HOST, and of "host" or "Server" amid other
// settings of a database.
func (s *scan) hostSetting(start, end int) {
	text := s.text
	end = skipUpTo(text, end, len("name"), isLetter)
	operator := skipUpTo(text, end, 4, func(c byte) bool { return isQuote(c) || c == ' ' || c == '\\' })
	spoken := at(text, operator-1) == ' ' && hasAnyPrefix(text[operator:], "is at") && at(text, operator+2) == ' '
	if spoken {
		operator++
	} else if !isOneOf(at(text, operator), "=:") {
		return
	}
	i := skipUpTo(text, operator+1, 4, isBlank)
	if strings.HasPrefix(text[i:], "tcp:") {
		i += len("tcp:")
	}
	name := text[skipBack(text, start, maxName, isDotted):end]
	first, last := shellWord(text, i)
	value := text[first:skip(text[:last], first, isHostByte)]
	if value == "" || !strings.ContainsAny(value, ".-") && !containsAny(value, isDigit) ||
		first == i && !isEnvName(name) && isCode(text[first:last]) && !hasAnySuffix(strings.TrimRight(value, "."), publicZones) && !hasAnySuffix(value, internalZones) {
		return
	}
	if spoken && !strings.Contains(strings.TrimRight(value, "."), ".") {
		return
	}
	around := text[max(0, start-80):min(len(text), last+80)]
	if containsWord(name, databaseWords) || len(name) <= len("hostname") && (containsWord(around, databaseWords) || strings.Contains(around, "5432") || strings.Contains(around, "3306")) {
		s.databaseHost(i)
	}
}

// databaseHost hides the host at i, and returns its end. A plain word, such as
// "db" in a Compose file, tells nothing and stays.
func (s *scan) databaseHost(i int) int {
	start := skipUpTo(s.text, i, 2, func(c byte) bool { return isQuote(c) || c == '\\' })
	name := strings.TrimRight(s.text[start:skipUpTo(s.text, start, 255, isDotted)], ".")
	end := start + len(name)
	if name == "" || !isAlnum(name[0]) || hasWord(localHosts, name) || consistsOf(name, isDigit) ||
		!strings.ContainsAny(name, ".-") && !containsAny(name, isDigit) {
		return end
	}
	if isVersion(name) {
		s.hide(start, end, ipAddress)
	} else {
		s.hide(start, end, host)
	}
	return end
}
