package git

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Config is git's settings from all its files, as read at one moment.
type Config map[string][]string

// Config reads every setting.
func (r *Repo) Config(ctx context.Context) (Config, error) { return r.listConfig(ctx) }

// ConfigIn reads the settings of one file, and none that it includes.
func (r *Repo) ConfigIn(ctx context.Context, file string) (Config, error) {
	return r.listConfig(ctx, "--no-includes", "--file", file)
}

// ConfigInBlob is [Repo.ConfigIn] for a file that is committed.
func (r *Repo) ConfigInBlob(ctx context.Context, id string) (Config, error) {
	return r.listConfig(ctx, "--no-includes", "--blob", id)
}

func (r *Repo) listConfig(ctx context.Context, options ...string) (Config, error) {
	out, err := r.Run(ctx, append([]string{"config", "--null", "--list"}, options...)...)
	if err != nil {
		return nil, err
	}
	config := Config{}
	for entry := range strings.SplitSeq(string(out), "\x00") {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true" // git's meaning for a key that stands alone
		}
		if key != "" {
			config[key] = append(config[key], value)
		}
	}
	return config, nil
}

// All returns every value of key, in the order that git read them.
func (c Config) All(key string) []string {
	// Only a subsection keeps its case.
	first, last := strings.Index(key, "."), strings.LastIndex(key, ".")
	if first < 0 {
		return nil
	}
	return c[strings.ToLower(key[:first])+key[first:last]+strings.ToLower(key[last:])]
}

// Lookup returns the value of key that wins, and whether it is set.
func (c Config) Lookup(key string) (string, bool) {
	values := c.All(key)
	if len(values) == 0 {
		return "", false
	}
	return values[len(values)-1], true
}

// Get returns the value of key that wins, or "".
func (c Config) Get(key string) string {
	value, _ := c.Lookup(key)
	return value
}

// ParseBool reads a boolean by git's rules.
func ParseBool(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off", "":
		return false, nil
	}
	number, err := strconv.Atoi(value)
	if err != nil {
		return false, fmt.Errorf("%q is not true or false", value)
	}
	return number != 0, nil
}

// ParseSize reads a size by git's rules: a number, perhaps with k, m or g.
func ParseSize(value string) (int64, error) {
	digits, shift := strings.ToLower(value), 0
	for i, unit := range []string{"k", "m", "g"} {
		if rest, found := strings.CutSuffix(digits, unit); found {
			digits, shift = rest, 10*(i+1)
			break
		}
	}
	number, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || number < 0 || number > math.MaxInt64>>shift {
		return 0, fmt.Errorf("%q is not a size such as 64k", value)
	}
	return number << shift, nil
}
