package detect

import (
	"strings"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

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
func (s *Scan) hostname(start, end int) {
	text := s.text
	if lex.IsToken(lex.At(text, end)) || lex.At(text, end) == '(' || lex.At(text, end) == '.' && lex.IsAlnum(lex.At(text, end+1)) {
		return
	}
	first := lex.Skip(text[:start], lex.SkipBack(text, start, 255, isHostByte), func(c byte) bool { return !lex.IsAlnum(c) })
	if lex.At(text, first-2) == ' ' && lex.At(text, first-1) == '-' && lex.At(text, first) == 'h' {
		first++ // mysql -hHOST
	}
	name, zone := text[first:end], text[start:end]
	if first >= start || lex.HasWord(localHosts, name) || lex.ContainsAny(zone, lex.IsUpper) && lex.ContainsAny(name, lex.IsLower) {
		return
	}
	addressed := lex.IsOneOf(lex.At(text, first-1), "@") || strings.HasSuffix(text[:first], "//") || lex.At(text, end) == ':' && lex.IsDigit(lex.At(text, end+1))
	labels := strings.ToLower(text[first:start])
	if lex.HasFoldedWord(internalZones, zone) {
		inProse := lex.At(text, first-1) == ' ' && !lex.ContainsAny(name, lex.IsUpper) && lex.HasWord("to at on from is or and ssh ping host", lex.WordBefore(text, first))
		isMachine := isMachineName(labels) || inProse && !lex.HasWord("settings config env", labels)
		if addressed || isMachine && lex.At(text, first-1) != '.' && !lex.HasAnyPrefix(labels, "docker-compose com. org. self. this.") {
			s.Hide(first, end, host)
		}
	} else if isPrivateInPublicZone(name, labels) {
		s.Hide(first, end, host)
	}
}

// isMachineName tells db1.internal from settings.local and options.internal.
func isMachineName(labels string) bool {
	return strings.Contains(labels, "-") || lex.ContainsAny(labels, lex.IsDigit) || strings.Contains(labels, ".svc") ||
		lex.ContainsWord(labels, databaseWords) || lex.ContainsWord(labels, machineWords) || lex.ContainsWord(labels, "corp internal")
}

// isPrivateInPublicZone recognises a hosted database, prod-db.acme.com and
// wiki.corp.acme.com, but not dev.mysql.com.
func isPrivateInPublicZone(name, labels string) bool {
	dot := strings.LastIndexByte(labels, '.')
	return dot > 0 && (lex.ContainsWord(labels[:dot], databaseWords) || lex.ContainsWord(labels[:dot], "internal corp intranet") ||
		lex.HasAnySuffix(name, databaseZones))
}

// hostSetting hides the value of DB_HOST, and of "host" or "Server" amid other
// settings of a database.
func (s *Scan) hostSetting(start, end int) {
	text := s.text
	end = lex.SkipUpTo(text, end, len("name"), lex.IsLetter)
	operator := lex.SkipUpTo(text, end, 4, func(c byte) bool { return lex.IsQuote(c) || c == ' ' || c == '\\' })
	spoken := lex.At(text, operator-1) == ' ' && lex.HasAnyPrefix(text[operator:], "is at") && lex.At(text, operator+2) == ' '
	if spoken {
		operator++
	} else if !lex.IsOneOf(lex.At(text, operator), "=:") {
		return
	}
	i := lex.SkipUpTo(text, operator+1, 4, lex.IsBlank)
	if strings.HasPrefix(text[i:], "tcp:") {
		i += len("tcp:")
	}
	name := text[lex.SkipBack(text, start, lex.MaxName, lex.IsDotted):end]
	first, last := lex.ShellWord(text, i)
	value := text[first:lex.Skip(text[:last], first, isHostByte)]
	if value == "" || !strings.ContainsAny(value, ".-") && !lex.ContainsAny(value, lex.IsDigit) ||
		first == i && !judge.IsEnvName(name) && judge.IsCode(text[first:last]) &&
			!lex.HasAnySuffix(strings.TrimRight(value, "."), publicZones) && !lex.HasAnySuffix(value, internalZones) {
		return
	}
	if spoken && !strings.Contains(strings.TrimRight(value, "."), ".") {
		return
	}
	around := text[max(0, start-80):min(len(text), last+80)]
	amidDatabase := lex.ContainsWord(around, databaseWords) || strings.Contains(around, "5432") || strings.Contains(around, "3306")
	if lex.ContainsWord(name, databaseWords) || len(name) <= len("hostname") && amidDatabase {
		s.databaseHost(i)
	}
}

// databaseHost hides the host at i, and returns its end. A plain word, such as
// "db" in a Compose file, tells nothing and stays.
func (s *Scan) databaseHost(i int) int {
	start := lex.SkipUpTo(s.text, i, 2, func(c byte) bool { return lex.IsQuote(c) || c == '\\' })
	name := strings.TrimRight(s.text[start:lex.SkipUpTo(s.text, start, 255, lex.IsDotted)], ".")
	end := start + len(name)
	if name == "" || !lex.IsAlnum(name[0]) || lex.HasWord(localHosts, name) || lex.ConsistsOf(name, lex.IsDigit) ||
		!strings.ContainsAny(name, ".-") && !lex.ContainsAny(name, lex.IsDigit) {
		return end
	}
	if judge.IsVersion(name) {
		s.Hide(start, end, ipAddress)
	} else {
		s.Hide(start, end, host)
	}
	return end
}
