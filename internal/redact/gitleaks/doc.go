// Package gitleaks holds the secret patterns of gitleaks
// (https://github.com/gitleaks/gitleaks) as a table that costs nothing at
// start-up. They are Copyright (c) 2019 Zachary Rice, under the MIT licence in
// the LICENSE file beside this one.
package gitleaks

//go:generate go -C gen run . ..

// A Rule finds one kind of secret.
type Rule struct {
	ID       string
	Keywords string // separated by spaces; every match has one, in any case
	Pattern  string // a regular expression
	Group    int    // the group of Pattern that is the secret
	Shortest int    // no secret is shorter
	Labelled bool   // the keyword names the secret, rather than being part of it
}
