//go:build !linux

package web

import "net/http"

// isFromAnotherUser cannot tell on this system.
func isFromAnotherUser(*http.Request, int) bool { return false }
