package web

import (
	"context"
	"net"
	"net/http"
	"os"
	"syscall"
	"testing"
)

func TestAConnectionIsTracedToItsUser(t *testing.T) {
	listener, err := Listen(0)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	const someone = 4711
	user, dialer, gitDir := os.Geteuid(), net.Dialer{}, t.TempDir()
	// Root is always answered, so it gives its files and socket away, unless its container has no other users.
	if user == 0 && os.Chown(gitDir, someone, someone) == nil {
		user = someone
		dialer.Control = func(_, _ string, c syscall.RawConn) error {
			return c.Control(func(fd uintptr) { _ = syscall.Fchown(int(fd), user, user) })
		}
	}
	conn, err := dialer.DialContext(t.Context(), "tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, known := socketOwner(conn.LocalAddr().(*net.TCPAddr).AddrPort(), conn.RemoteAddr().(*net.TCPAddr).AddrPort()); !known {
		t.Skip("this kernel cannot tell who owns a socket")
	}
	request := (&http.Request{RemoteAddr: conn.LocalAddr().String()}).WithContext(context.WithValue(t.Context(), http.LocalAddrContextKey, listener.Addr()))
	if isFromAnotherUser(request, trustedUsers(gitDir)) {
		t.Error("the repository's owner is refused")
	}
	if !isFromAnotherUser(request, []int{user + 1}) {
		t.Error("another user is answered")
	}
}
