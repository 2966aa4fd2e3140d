package redact

import (
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const (
	base62    = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	hexDigits = "0123456789abcdef"
)

// fake makes up a key, so that none has to be in the repository.
func fake(alphabet string, length int) string {
	random := rand.New(rand.NewPCG(uint64(len(alphabet)), uint64(length)))
	key := make([]byte, length)
	for i := range key {
		key[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(key)
}

func newRedactor(t rapid.TB, opts Options) *Redactor {
	t.Helper()
	r, err := New(opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// checkHidden puts each value in place of the § in each template, and wants
// exactly the marker there afterwards.
func checkHidden(t *testing.T, marker string, values, templates []string) {
	t.Helper()
	r := newRedactor(t, Options{})
	for _, template := range templates {
		for _, value := range values {
			text, want := strings.ReplaceAll(template, "§", value), strings.ReplaceAll(template, "§", marker)
			if got := r.Text(text); got != want {
				t.Errorf("Text(%q) = %q", text, got)
			}
		}
	}
}

var anywhere = []string{"§", "use § here", "it is §.", `("§")`, "a\n§\nb", `x\n§\n`, "`§`", "看§了"}

func TestProviderKeys(t *testing.T) {
	checkHidden(t, Marker, []string{
		"ghp" + "_" + fake(base62, 36), "ghp" + "_" + strings.Repeat("a", 36), "ghp" + "_" + fake(base62, 10),
		"github" + "_pat_" + fake(base62, 22) + "_" + fake(base62, 59), "glpat" + "-" + fake(base62, 20),
		"sk-" + "ant-api03-" + fake(base62, 93) + "AA", "sk-" + "proj-" + fake(base62, 40), "sk-" + fake(hexDigits, 32),
		"sk_" + "live_" + fake(base62, 24), "AKIA" + "IOSFODNN7EXAMPLE", "AIza" + fake(base62, 35),
		"xoxb" + "-123456789012-123456789012-" + fake(base62, 24), "hf" + "_" + fake(base62[:52], 34), "npm" + "_" + fake(base62, 36),
		"SG" + "." + fake(base62, 22) + "." + fake(base62, 43), "SK" + fake(hexDigits, 32), "pul" + "-" + fake(hexDigits, 40),
		"rubygems" + "_" + fake(hexDigits, 48), "PMAK" + "-" + fake(hexDigits, 24) + "-" + fake(hexDigits, 34),
		"eyJ" + fake(base62, 33) + ".eyJ" + fake(base62, 40) + "." + fake(base62, 43),
		"wJalrXUtnFEMI/K7MDENG/" + "bPxRfiCYEXAMPLEKEY", fake(base62, 32), fake(base62+"+/", 86) + "==",
		"https://hooks.slack" + ".com/services/T" + fake(base62[:26], 8) + "/B" + fake(base62[:26], 10) + "/" + fake(base62, 24),
	}, anywhere)
}

func TestNearlyAllRandomKeysAreFoundWithoutContext(t *testing.T) {
	r, random := newRedactor(t, Options{}), rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{base62, base62 + "+/", base62 + "-_"} {
		const trials = 2000
		found, key := 0, make([]byte, 40)
		for range trials {
			for i := range key {
				key[i] = alphabet[random.IntN(len(alphabet))]
			}
			if r.Text(string(key)) == Marker {
				found++
			}
		}
		t.Logf("%d of %d with %q", found, trials, alphabet[62:])
		if found < trials*97/100 {
			t.Errorf("found only %d of %d keys with %q", found, trials, alphabet[62:])
		}
	}
}

func TestLabelledKeys(t *testing.T) {
	checkHidden(t, Marker, []string{fake(hexDigits, 32), fake(hexDigits, 40), fake(base62, 20)}, []string{
		"the API key is §", "use token § for now", "my key: §", "Authorization: Bearer §", "Authorization: token §",
		"curl -H 'X-Api-Key: §' localhost", "https://example.com/v1?key=§&page=2", "https://§@github.com/a/b.git",
		"Cookie: theme=dark; session=§; lang=en", "//registry.example.org/:_authToken=§", "curl -u §: localhost",
		"aws configure set aws_secret_access_key §", `{"auth": "§"}`, "here's the token for staging: §", "AccountKey=§;Suffix=x",
	})
	checkHidden(t, Marker, []string{fake(hexDigits, 32)}, []string{"algolia = '§'", "ADAFRUIT: §"})
}

var passwordTemplates = []string{
	"DB_PASSWORD=§", "export API_TOKEN='§'", "PGPASSWORD=§ psql", "docker run -e MYSQL_ROOT_PASSWORD=§ mysql", "SECRET_KEY_BASE=§\n",
	"password: §", "  db_password: \"§\"", "POSTGRES_PASSWORD: §\n", "password = §\n", "spring.datasource.password=§", "password: |\n  §\nnext: 1",
	`{"password":"§"}`, `{\"client_secret\": \"§\"}`, `dbPassword := "§"`, `password: str = "§"`, `'password' => '§',`, `connect(password="§")`,
	`if password == "§" {`, `config["password"] = "§"`, `user.setPassword("§")`, `os.Setenv("DB_PASSWORD", "§")`, `auth=("bob", "§")`,
	`secret = process.env.SECRET || "§"`, `req.SetBasicAuth("bob", "§")`, "${DB_PASSWORD:-§}", "<password>§</password>",
	`<add key="DbPassword" value="§" />`, "- name: DB_PASSWORD\n  value: §\n", "User Id=sa;Password=§;Encrypt=true", "Uid=sa;Pwd=§;",
	"postgres://app:§@localhost:5432/app", "redis://:§@localhost", "https://bob:§@example.com/x", "root:§@tcp(localhost:3306)/app",
	"run --password § --verbose", "run --db-password=§", "run --token '§'", "mysql -u root -p§ app", "mysql -uroot -p'§'", "curl -s -u bob:§ localhost",
	"smbclient -U bob%§ //box/share", "smbclient //box/share --user=bob%§", "lftp -u bob,§ box", "xfreerdp /u:bob /p:§ /v:box",
	"ipmitool -U bob -P §", "snmpwalk -c § box", "twine upload -u bob -p §",
	"sshpass -p § ssh -p 2222 box", "docker login -u bob -p §", "redis-cli -a § ping", "echo § | sudo -S ls", "ENV DB_PASSWORD §",
	"CREATE USER bob IDENTIFIED BY '§';", "ALTER ROLE bob WITH PASSWORD '§';", "machine example.com login bob password §", "requirepass §",
	"the password is §", "The password is §.", "my password is \"§\", thanks", "the password for the staging database is § and it works",
	"I changed the password to §.", "**Password:** §", "the password is `§`", "the password is: §",
	"数据库密码是§，请连接", "密码：§", "把密码改成 § 吧", "パスワードは§です", "das Passwort ist §", "pass=§", "username bob and password §",
}

func TestPasswords(t *testing.T) {
	checkHidden(t, Marker, []string{"hunter" + "2", "Tr0ub4" + "dor&3", "sword" + "fish", "P@ss" + "w0rd!", "correct-horse" + "-battery", "84629" + "173"}, passwordTemplates)
	checkHidden(t, Marker, []string{"hunter" + "22", "S3cr3t" + "!x"}, []string{
		"use password § to get in", "use § as the password", "§ is the admin password", "log in with admin / §", "| password | § |",
		"password is §. I typed § twice", "user bob, pass: §", "密码 §", "Password:\n§\n", "the db pass is §",
		"my pw is §", "creds are admin / §", "credentials: admin / §", "the password, §, should work", "it has a password, try §", "password是§",
		"mot de passe : §", "the passwords are §", `ConvertTo-SecureString "§" -AsPlainText`, "sqlplus scott/§@orcl", "htpasswd -b users bob §",
		"net user bob § /add", `login("bob", "§")`,
	})
	checkHidden(t, Marker, []string{"p/a#s" + "s@1"}, []string{"mysql://bob:§@localhost/app", "PASSWORD=§"})
	checkHidden(t, Marker, []string{"correct horse" + " battery staple"}, []string{`password = "§"`, "passphrase: §\n", "the passphrase is '§'", "the passphrase is §."})
	checkHidden(t, Marker, []string{"my.pass" + ".w0rd", "Pa(ss)" + "w0rd"}, []string{"password: §", "PASSWORD=§"})
	checkHidden(t, Marker, []string{"$2b$" + "12$" + fake(base62, 53)}, []string{"bob:§:19000"})
}

func TestLabelledHexKeys(t *testing.T) {
	checkHidden(t, Marker, []string{fake(hexDigits, 32), fake(hexDigits, 40), fake(hexDigits, 64)}, []string{
		"key: §", "the key is §", "https://example.com/maps?key=§&zoom=3", "here is the API key:\n\n§", "the token:\n```\n§\n```", "§ is my api key",
	})
}

func TestPrivateKeys(t *testing.T) {
	begin, end := "-----BEGIN RSA "+"PRIVATE KEY-----", "-----END RSA "+"PRIVATE KEY-----"
	lines := []string{begin, fake(base62+"+/", 64), fake(base62, 64), "Zm9v" + "YQ==", end}
	var keys []string
	for _, separator := range []string{"\n", "\r\n", `\n`, " ", "\n    ", "\n   12→", "\\n\" +\n\t\""} {
		keys = append(keys, strings.Join(lines, separator), strings.Join(lines[:3], separator), strings.Join(lines[1:], separator))
	}
	keys = append(keys, begin+"\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,"+fake(hexDigits, 32)+"\n\n"+strings.Join(lines[1:], "\n"))
	checkHidden(t, Marker, keys, []string{"§", "It printed:\n§\nThat is all.", `{"pem":"§"}`})
}

func TestAddresses(t *testing.T) {
	checkHidden(t, "[REDACTED-EMAIL]", []string{"ann@example.com", "ann.o'lee+ci@mail.example.co.uk", "ANN@EXAMPLE.COM", "ann%40example.com", "josé@example.com"},
		append([]string{"Ann <§>", "mailto:§"}, anywhere...))
	checkHidden(t, "[REDACTED-IP]", []string{"10.1.2.3", "172.31.0.9", "192.168.1.20", "100.64.3.2", "fd12:3456:789a::1", "fe80::1ff:fe23:4567"},
		append([]string{"http://[§]:80/", "ssh root@§"}, anywhere...))
	checkHidden(t, "[REDACTED-HOST]", []string{
		"db1.internal", "prod-db.acme.com", "wiki.corp.acme.com", "orders.abc.us-east-1.rds.amazonaws.com", "api.default.svc.cluster.local", "ip-10-0-1-23",
	}, anywhere)
	checkHidden(t, "[REDACTED-HOST]", []string{"billing.internal"}, []string{"connect to §", "the database host is §."})
	checkHidden(t, "[REDACTED-HOST]", []string{"orders.acme.com", "orders-01"}, []string{
		"postgres://§:5432/app", "mongodb://§:1,§:2/app", "DB_HOST=§", "psql -h § app", "host=§ dbname=app", "Server=tcp:§,1433;Database=app",
	})
}

var readable = []string{
	"fix token refresh in " + fake(hexDigits, 40), "commit " + fake(hexDigits, 40), "the token bug is in a1b2c3d", "sha256:" + fake(hexDigits, 64),
	"550e8400-e29b-41d4-a716-446655440000", "toolu_01" + fake(base62, 22), "call_" + fake(base62, 24), "h1:" + fake(base62, 43) + "=",
	`"integrity": "sha512-` + fake(base62, 86) + `=="`, "v10.2.3.4", "version 10.0.0.1", "10.0.19041.1", "127.0.0.1:8080", "8.8.8.8", "10.0.0.0/8", "::1",
	"token = getToken()", "password: string", "password?: string;", "password: Optional[str] = None", "token := r.Header.Get(\"Authorization\")",
	"self.password = password", "password = request.form['password']", "connect(password=password, user=user)", "apiKey: process.env.API_KEY,",
	"The secret is to cache aggressively.", "the password is plain text", "password: z.string().min(8),", "password = userInput", "conn.trafficSecret = secret", "aesKey [16]byte", "privateKey = MarshalPKCS1PrivateKey(k)",
	"0123456789abcdefghijklmnopqrstuvwxyz", "secret: SecretStr", "PASSWORD=$DB_PASSWORD", "token: ${{ secrets.GITHUB_TOKEN }}", "API_KEY=<your-key>", "API_KEY=your_key_here",
	"API_KEY = os.getenv('API_KEY')", "PASSWORD=", "max_tokens=4096", `"input_tokens": 123456`, "id-token: write", `"password": "Password is required"`,
	`url = "a?token=" + token + "&b"`, "key: name", "--- PASS: TestLogin2 (0.00s)", "PWD=/srv/app", "if token == nil {", "password_file: /run/secrets/db",
	"the password is wrong", "The password is hashed with argon2id.", "the password is stored in the database", "the token is expired.", "password reset flow",
	"the password must be 12 characters", "pass the token to the server", "send the password to the API", "use the --password flag", "invalid password: try again",
	"密码是否正确", "密码使用 bcrypt 加密", "mysql -u root -p app", "docker run -p 8080:80 -u 1000:1000 app", "mkdir -p src", "Bearer token", "Basic authentication",
	"git@github.com:a/b.git", "react@18.2.0", "icon@2x.png", "+@pytest.fixture", "actions/checkout@v4", "http://localhost:3000/@vite/client",
	"postgres://localhost/app", "postgres://user:${PASSWORD}@db:5432/app", ".env.local", "settings.local.json", "threading.local()", "time.Local", "dev.mysql.com",
	"host = config.host", "sk-learn-compatible-estimators", "task_live_updates", "TestParseHTTP2FrameWithSHA256Checksum", "internal/agent/source/v2/ReadJSONL2",
	"TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", `strings.HasPrefix(s, "-----BEGIN ` + `PRIVATE KEY-----")`, `"jsonwebtoken": "^9.0.2"`, `credentials: "include"`,
	"data:image/png;base64," + fake(base62+"+/", 100_000),
}

func TestOrdinaryTextStaysReadable(t *testing.T) {
	r := newRedactor(t, Options{})
	for _, text := range readable {
		if got := r.Text(text); got != text {
			t.Errorf("Text(%.100q) = %.100q", text, got)
		}
	}
}

func TestUsersOwnRules(t *testing.T) {
	r := newRedactor(t, Options{
		Patterns: []string{`ACME-\d+`, `badge (?P<secret>\d+)`, `RED`, `z*`},
		Names:    []string{"Ann Lee", "Émile", "王伟", "host", ""},
		Home:     "/home/al/",
	})
	for text, want := range map[string]string{
		"ACME-12, badge 34":                         "[REDACTED], badge [REDACTED]",
		"ANN LEE, ann_lee.go, getAnnLee, Ann Leeds": "[REDACTED-NAME], [REDACTED-NAME].go, get[REDACTED-NAME], Ann Leeds",
		"émile 和王伟说":                                "[REDACTED-NAME] 和[REDACTED-NAME]说",
		"db1.internal":                              "[REDACTED-HOST]",
		"/home/al /home/al/x -I/home/al/y":          "~ ~/x -I~/y",
		"/home/alice /mnt/home/al":                  "/home/alice /mnt/home/al",
		"projects/-home-al-app":                     "projects/[REDACTED-NAME]-app",
	} {
		if got := r.Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWindowsHome(t *testing.T) {
	got := newRedactor(t, Options{Home: `C:\Users\Al`}).Text(`C:\Users\Al\x c:/users/al/y C:\\Users\\Al\\z`)
	if want := `~\x ~/y ~\\z`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInvalidPatternIsNamed(t *testing.T) {
	if _, err := New(Options{Patterns: []string{"ok", "a(b"}}); err == nil || !strings.Contains(err.Error(), `"a(b"`) {
		t.Errorf("got %v", err)
	}
}
