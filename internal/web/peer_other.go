//go:build !linux

package web

import "net/http"

func trustedUsers(string) []int { return nil }

// isFromAnotherUser cannot tell on this system.
func isFromAnotherUser(*http.Request, []int) bool { return false }
