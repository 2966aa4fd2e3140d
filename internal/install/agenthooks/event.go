package agenthooks

import (
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
)

// An event is a moment at which an agent runs hooks.
type event struct{ name, matcher string }

func (e event) path() string { return "hooks." + e.name }

// find returns the paths of our hook and of the group that holds it, or empty strings.
func (e event) find(doc document, ours func(gjson.Result) bool) (group, hook string) {
	for i, candidate := range doc.get(e.path()).Array() {
		for j, entry := range candidate.Get("hooks").Array() {
			group = fmt.Sprintf("%s.%d", e.path(), i)
			hook = fmt.Sprintf("%s.hooks.%d", group, j)
			if ours(entry) && doc.get(hook+".command").Exists() {
				return group, hook
			}
		}
	}
	return "", ""
}

// add makes our hook run a command. The format gives a new hook, with the command for its verb.
func (e event) add(doc document, ours func(gjson.Result) bool, format, command string) (document, error) {
	if hooks := doc.get("hooks"); hooks.Exists() && !hooks.IsObject() {
		return doc, errors.New(`"hooks" is not an object`)
	}
	group := fmt.Sprintf(`{"matcher":%q,"hooks":[%s]}`, e.matcher, fmt.Sprintf(format, quoted(command)))
	switch _, hook := e.find(doc, ours); {
	case hook != "":
		if current := doc.get(hook + ".command"); current.Str != command {
			doc = doc.replace(current, quoted(command))
		}
		return doc, nil
	case !doc.get("hooks").Exists():
		return doc.add(doc.get(""), "hooks", fmt.Sprintf("{%q:[%s]}", e.name, group)), nil
	case !doc.get(e.path()).Exists():
		return doc.add(doc.get("hooks"), e.name, "["+group+"]"), nil
	case doc.get(e.path()).IsArray():
		return doc.add(doc.get(e.path()), "", group), nil
	}
	return doc, fmt.Errorf("%q is not a list", e.path())
}

func (e event) remove(doc document, ours func(gjson.Result) bool) document {
	for group, hook := e.find(doc, ours); hook != ""; group, hook = e.find(doc, ours) {
		if doc.get(group+".hooks.#").Int() == 1 {
			hook = group
		}
		doc = doc.remove(doc.get(hook)).removeIfEmpty(e.path()).removeIfEmpty("hooks")
	}
	return doc
}
