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
	user, dialer := os.Geteuid(), net.Dialer{}
	if user == 0 { // root is always answered, so it gives its socket away
		user = 4711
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
	if isFromAnotherUser(request, user) {
		t.Error("the server's own user is refused")
	}
	if !isFromAnotherUser(request, user+1) {
		t.Error("another user is answered")
	}
}
