package detect

import (
	"cmp"
	"strings"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// A program takes secrets in flags whose names do not give them away.
type program struct {
	names    string
	joined   string // flags that the password follows with no space
	separate string // flags whose next word is the password
	pair     string // flags whose next word is user:password
	divider  string // what parts such a pair, if not a colon
	host     string // flags whose next word is a database's host
	given    string // what the command must hold for any of this to be so
}

var programs = [...]program{
	{names: "mysql mysqldump mysqladmin mysqlimport mysqlsh mariadb mariadb-dump", joined: "-p", host: "-h --host"},
	{names: "mysqladmin nmcli", separate: "password"},
	{names: "useradd usermod unlock-keychain create-keychain add-generic-password", separate: "-p -w"},
	{names: "psql pg_dump pg_dumpall pg_restore pg_isready", host: "-h --host"},
	{names: "redis-cli valkey-cli", separate: "-a AUTH", host: "-h"},
	{names: "mongo mongosh mongodump mongorestore mongoexport mongoimport", separate: "-p", host: "-h --host"},
	{names: "sqlcmd bcp", joined: "-P", separate: "-P", host: "-S"},
	{names: "curl", joined: "-u", pair: "-u --user -U --proxy-user"},
	{names: "curl", pair: "-b --cookie", divider: "="},
	{names: "smbclient rpcclient smbget smbcacls smbtree winexe samba-tool", joined: "-U", pair: "-U --user", divider: "%"},
	{names: "lftp", pair: "-u", divider: ","},
	{names: "http https xh", pair: "-a --auth"},
	{names: "sshpass", joined: "-p", separate: "-p"},
	{names: "login cqlsh cypher-shell twine smbmap evil-winrm rdesktop", separate: "-p"}, // docker, podman, helm, az, oc
	{names: "ldapsearch ldapmodify ldapadd", separate: "-w"},
	{names: "zip unzip mosquitto_pub mosquitto_sub ipmitool", separate: "-P"}, //nolint:misspell // the MQTT broker
	{names: "7z rar unrar", joined: "-p"},
	{names: "snmpwalk snmpget snmpset snmpbulkwalk", separate: "-c -A -X"},
	{names: "ssh-keygen", separate: "-N -P"},
	{names: "openssl", separate: "-k -K"},
	{names: "secret", separate: "--body -b --value", pair: "--from-literal", divider: "="}, // gh, az, kubectl
	{names: "put-parameter", separate: "--value", given: "SecureString"},
	{names: "etcdctl", pair: "--user"},
}

// maxCommand bounds how much of a command is searched for flags.
const maxCommand = 1024

func (p program) detect(s *Scan, start, end int) {
	text := s.text
	end += len(lex.PrefixIn(text[end:], `.exe ", ',`))
	if lex.At(text, end) != ' ' || !lex.StartsWord(text, start) || lex.IsOneOf(lex.At(text, start-1), "-_") {
		return
	}
	text = text[:min(len(text), end+maxCommand)]
	if !strings.Contains(text[end:], p.given) {
		return
	}
	quoteEnd := 0 // up to which a separator is only text
	for i := end; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], "\\\n"):
			i++
		case i >= quoteEnd && (lex.IsOneOf(text[i], "\n|;") || strings.HasPrefix(text[i:], "&&")):
			return
		case text[i] == ' ':
			word := i + 1
			if first, last, ok := lex.QuotedValue(text, word); ok && i >= quoteEnd {
				word, quoteEnd = first, last
			}
			if lex.IsOneOf(lex.At(text, word), "-Ap") && p.flag(s, word) && p.names == "sshpass" {
				return // any later -p is ssh's port
			}
		}
	}
}

// flag hides the value of the flag at i, and reports whether it is one of p's.
func (p program) flag(s *Scan, i int) bool {
	text := s.text
	end := lex.SkipUpTo(text, i, 16, lex.IsToken)
	flag := text[i:end]
	end += len(lex.PrefixIn(text[end:], `", ',`)) // in a list of arguments
	spaced := lex.IsOneOf(lex.At(text, end), " =")
	isCluster := flag[0] == '-' && lex.ConsistsOf(flag[1:], lex.IsLetter) // -fsSLu
	switch {
	case spaced && lex.HasWord(p.separate, flag):
		s.shellValue(end+1, "")
	case spaced && (lex.HasWord(p.pair, flag) || isCluster && lex.HasWord(p.pair, "-"+flag[len(flag)-1:])):
		s.shellValue(end+1, p.pairDivider())
	case spaced && lex.HasWord(p.host, flag):
		s.databaseHost(end + 1)
	case p.joined != "" && strings.HasPrefix(flag, p.joined):
		s.shellValue(i+len(p.joined), p.pairDivider())
	default:
		return false
	}
	return true
}

func (p program) pairDivider() string {
	if p.pair == "" {
		return ""
	}
	return cmp.Or(p.divider, ":")
}

// shellValue hides the password at i, which follows a user if there is a divider.
func (s *Scan) shellValue(i int, divider string) {
	start, end := lex.ShellWord(s.text, i)
	if divider == "," && lex.At(s.text, end) == ',' { // which ends a bare word
		s.shellValue(end+1, "")
		return
	}
	if divider != "" {
		user, rest, found := strings.Cut(s.text[start:end], divider)
		if rest == "" && judge.IsOpaque(user) {
			s.Hide(start, start+len(user), Secret)
		}
		if !found {
			return
		}
		if start += len(user) + 1; lex.IsQuote(lex.At(s.text, start)) && start < end {
			start, end = lex.ShellWord(s.text, start)
		}
	}
	if value := s.text[start:end]; value != "" && value[0] != '-' && !namesInput(value) && !lex.HasWord(judge.ProseWords, value) && (!judge.IsPlaceholder(value) || value == "password") {
		s.Hide(start, end, Secret)
	}
}

// namesInput recognises the ways to have a program read a value from a file.
func namesInput(value string) bool {
	return lex.HasAnyPrefix(value, "file:// fileb://") || value[0] == '@' && judge.NamesFile(value[1:])
}

// flagValue hides the word after a flag such as --password, which ends at i.
func (s *Scan) flagValue(i int, c judge.Class) {
	i = lex.SkipUpTo(s.text, i, 8, lex.IsBlank)
	start, end := lex.ShellWord(s.text, i)
	value := s.text[start:end]
	if c == judge.Credential && len(value) >= 6 {
		c = judge.Password
	}
	if judge.IsSecretLiteral(value, c) && (start > i || value[0] != '-' && !judge.IsCommonWord(strings.TrimRight(value, ".:")) && !judge.NamesFile(value) &&
		(!judge.IsUpperName(value) || lex.ContainsAny(value, lex.IsDigit))) {
		s.Hide(start, end, Secret)
	}
}

// A positionalCommand takes a secret as its last argument.
type positionalCommand struct {
	start     string
	arguments int // with this many after start, even a plain word is the secret
}

var positionalCommands = [...]positionalCommand{
	{"mosquitto_passwd -b ", 3}, //nolint:misspell // the MQTT broker
	{"htpasswd -", 4}, {"net user ", 2}, {"net use ", 5}, {"mc alias set ", 4}, {"wpa_passphrase ", 2},
	{"rabbitmqctl add_user ", 2}, {"rabbitmqctl change_password ", 2}, {"set-initial-password ", 1}, {"vault login ", 1}, {"wandb login ", 1},
	{"openssl passwd ", 2}, {"encrypt_string ", 1}, {"user-secrets set ", 2}, {"config set --secret ", 2},
}

// detect hides the password in "htpasswd -b file bob hunter2".
func (c positionalCommand) detect(s *Scan, start, end int) {
	rest := s.text[end:lex.SkipUpTo(s.text, end, 256, func(c byte) bool { return lex.IsInLine(c) && !lex.IsOneOf(c, "|;`>") })]
	rest, _, _ = strings.Cut(rest, " &&")
	rest = strings.TrimSuffix(strings.TrimSpace(rest), " /add")
	last := strings.LastIndexByte(rest, ' ') + 1
	value, given := strings.Trim(rest[last:], `"'`), len(strings.Fields(rest))
	if lex.StartsWord(s.text, start) && (given == c.arguments && !judge.IsCommonWord(value) || given >= min(2, c.arguments) && judge.LooksLikePassword(value)) {
		s.shellValue(end+strings.Index(s.text[end:], rest)+last, "")
	}
}

// windowsSwitch hides the password in "xfreerdp /u:bob /p:hunter2".
func (s *Scan) windowsSwitch(start, end int) {
	if strings.Contains(s.text[lex.SkipBack(s.text, start, 256, lex.IsInLine):start], "freerdp") { // for MSBuild it sets a property
		s.shellValue(end, "")
	}
}

// passwordReaders, between commas, read a secret from their input.
const passwordReaders = "--password-stdin,--with-token,--passphrase-fd,chpasswd,passwd --stdin,sudo -S,kinit ,cryptsetup ," +
	"secret create ,secrets create ,secret set ,secret put ,secrets versions add "

// pipedPassword hides what is echoed to a command that reads a password.
func (s *Scan) pipedPassword(start, end int) {
	if strings.HasSuffix(s.text[start:end], " -s") { // keywords match in any case
		return
	}
	divider := ""
	if s.text[start:end] == "chpasswd" {
		divider = ":"
	}
	after := s.text[end:lex.SkipUpTo(s.text, end, 256, lex.IsInLine)]
	if here := strings.Index(after, "<<<"); here >= 0 {
		s.shellValue(lex.SkipUpTo(s.text, end+here+len("<<<"), 1, lex.IsBlank), divider)
	}
	from := lex.SkipBack(s.text, start, 256, lex.IsInLine)
	before := s.text[from:start]
	if printer := max(strings.LastIndex(before, "echo "), strings.LastIndex(before, "printf ")); printer >= 0 && isPiped(before[printer:]) {
		i := lex.Skip(s.text, from+printer, lex.IsLetter) + 1
		if option := lex.PrefixIn(s.text[i:], `-n -e %s '%s' "%s" '%s\n' "%s\n"`); option != "" {
			i += len(option) + 1
		}
		s.shellValue(i, divider)
	}
}

// isPiped reports whether the first command of a line feeds the last.
func isPiped(line string) bool { return strings.Contains(line, "|") && !strings.Contains(line, " && ") }

// login hides the password in "log in with admin / Hunter22".
func (s *Scan) login(start, end int) {
	if !lex.StartsWord(s.text, start) || !lex.IsOneOf(lex.At(s.text, end), " :") {
		return
	}
	previous, named := "", strings.HasPrefix(s.text[end:], " as ")
	for range 7 {
		word, ok := nextWord(s.text, end)
		if !ok {
			return
		}
		user := strings.IndexAny(word.text, "/:") + 1
		value := word.text[user:]
		if judge.LooksLikePassword(value) && !judge.IsCommitID(value) && !judge.IsNumberedName(value) && !strings.ContainsAny(value, "/:=.") && !judge.IsEnvName(value) &&
			(previous == "/" || user > 1 && lex.HasWord("with as using is are :", previous) ||
				lex.HasWord("with and", previous) && (named || !lex.ConsistsOf(value, lex.IsToken))) {
			s.Hide(word.start+user, word.end, Secret)
			return
		}
		previous, end = word.text, word.next
	}
}
