package facts

import "strings"

// modelsDiffer reports whether a model is other than the one requested. An
// alias, a provider's prefix and a snapshot's date make no difference.
func modelsDiffer(requested, used string) bool {
	if requested == "" || used == "" || requested == used {
		return false
	}
	requested, used = plainModel(requested), plainModel(used)
	isAlias := !strings.ContainsAny(requested, "0123456789") && strings.Contains(used, requested)
	if isAlias || requested == "auto" || requested == "default" || requested == "inherit" {
		return false
	}
	return !endsWithName(requested, used) && !endsWithName(used, requested)
}

func endsWithName(long, short string) bool {
	prefix, found := strings.CutSuffix(long, short)
	return found && (prefix == "" || !isAlphanumeric(rune(prefix[len(prefix)-1])))
}

// plainModel cuts a name before its options, such as "[1m]", or its date.
func plainModel(name string) string {
	name, _, _ = strings.Cut(strings.ToLower(name), "[")
	words := strings.Split(strings.NewReplacer(".", "-", "@", "-").Replace(name), "-")
	for i, word := range words {
		isDate := (len(word) == len("2006") || len(word) == len("20060102")) && strings.HasPrefix(word, "20") && strings.Trim(word, "0123456789") == ""
		if i > 0 && (isDate || word == "latest") {
			return strings.Join(words[:i], "-")
		}
	}
	return strings.Join(words, "-")
}
