//go:build !linux

package git

import "io"

func widen(io.Reader) {}

func preferLargePages([]byte) {}
