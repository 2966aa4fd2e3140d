package redact

import (
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
)

// A later commit learns only from the parts of a session that have a step which teaches.
func TestSecretsAreLearntFromTheStepsThatTeach(t *testing.T) {
	for line, secret := range map[string]string{
		"message: What is the password for staging? ¶ prompt: §":       "Tiger" + "fk4821",
		"closing: Please enter the sudo password. ¶ prompt: §":         "sword" + "fish",
		"question: 数据库密码是什么？\n- 跳过: 不连接 ¶ answer: §":                   "mysql" + "123",
		"question: What is the passphrase? ¶ refusal: §":               "orbit maple" + " canyon",
		"message: I set the admin password to §.":                      "marmot" + "42",
		"plan: 1. Sign in with the password §":                         "marmot" + "42",
		"brief: The password is §":                                     "marmot" + "42",
		"command: mysql -uroot -p§":                                    "marmot" + "42",
		"command: ./install ¶ output: Generated admin password: §\nok": "Heron" + "5520kp",
	} {
		r := newRedactor(t, Options{})
		for _, step := range conversation(strings.ReplaceAll(line, "§", secret)).Steps {
			if Teaches(step) {
				r.Learn(provenance.Session{Steps: []provenance.Step{step}})
			}
		}
		if got := r.Text("./connect " + secret); got != "./connect "+Marker {
			t.Errorf("after %q: %q", line, got)
		}
	}
}

func TestOrdinaryStepsDoNotTeach(t *testing.T) {
	const line = "prompt: Fix the password reset page ¶ message: The token expires too early. Shall I change it? ¶ prompt: yes ¶ " +
		"command: go test ./auth ¶ output: --- FAIL: TestPassword2"
	for _, step := range conversation(line).Steps {
		if Teaches(step) {
			t.Errorf("%+v teaches", step)
		}
	}
}

func TestOnlyTheNextWordsOfThePersonAreAReply(t *testing.T) {
	const word = "build" + "7741"
	late := conversation("message: What is the password? ¶ prompt: skip ¶ prompt: " + word)
	early := conversation("message: What is the password? ¶ prompt: " + word)
	early.Steps[0].Time = time.Unix(100, 0)
	for _, session := range []provenance.Session{late, early} {
		r := newRedactor(t, Options{})
		if r.Learn(session); r.Text(word) != word {
			t.Errorf("learnt from %s", spelled(session))
		}
	}
}

func TestTasksTeachAndAreCleaned(t *testing.T) {
	const secret = "marmot" + "42"
	step := provenance.Step{Kind: provenance.Tasks, List: &[]provenance.Item{{Text: "Set the password to " + secret}, {Text: "Try " + secret}}}
	session, r := provenance.Session{Steps: []provenance.Step{step}}, newRedactor(t, Options{})
	r.Learn(session)
	if got := r.Session(session).Steps[0].Items()[1].Text; got != "Try "+Marker || !Teaches(step) || step.Items()[1].Text != "Try "+secret {
		t.Errorf("got %q from %+v", got, step)
	}
}
