package web

import (
	"encoding/binary"
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"syscall"
)

// trustedUsers returns those who can read a repository's notes anyway. Its owner is
// not the user who started the server under sudo, or in a container that runs as root.
func trustedUsers(gitDir string) []int {
	const root = 0
	users := []int{root, os.Geteuid()}
	var info syscall.Stat_t
	if syscall.Stat(gitDir, &info) == nil {
		users = append(users, int(info.Uid))
	}
	return users
}

// isFromAnotherUser reports whether the kernel names someone who is not trusted as
// the owner of a request's connection. It names nobody for one that comes from
// outside, as from Windows into WSL.
func isFromAnotherUser(r *http.Request, trusted []int) bool {
	server, isTCP := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	client, err := netip.ParseAddrPort(r.RemoteAddr)
	if !isTCP || err != nil {
		return false
	}
	user, known := socketOwner(client, server.AddrPort())
	return known && !slices.Contains(trusted, user)
}

// The structures of sock_diag(7).
type (
	socketID struct {
		SourcePort, DestinationPort [2]byte
		Source, Destination         [16]byte
		Interface                   uint32
		Cookie                      [2]uint32
	}
	socketQuery struct {
		Header                          syscall.NlMsghdr
		Family, Protocol, Extensions, _ uint8
		States                          uint32
		ID                              socketID
	}
	socketReport struct {
		Header syscall.NlMsghdr
		_      [4]uint8
		ID     socketID
		_      [3]uint32
		User   uint32
	}
)

const (
	diagByFamily  = 20
	loopbackIndex = 1
	anything      = ^uint32(0)
)

// socketOwner looks up one IPv4 socket. A search of /proc/net/tcp could miss it
// while others open and close.
func socketOwner(from, to netip.AddrPort) (user int, known bool) {
	query := socketQuery{Family: syscall.AF_INET, Protocol: syscall.IPPROTO_TCP, States: anything}
	query.Header = syscall.NlMsghdr{Len: uint32(binary.Size(query)), Type: diagByFamily, Flags: syscall.NLM_F_REQUEST}
	query.ID = socketID{Interface: loopbackIndex, Cookie: [2]uint32{anything, anything}}
	binary.BigEndian.PutUint16(query.ID.SourcePort[:], from.Port())
	binary.BigEndian.PutUint16(query.ID.DestinationPort[:], to.Port())
	copy(query.ID.Source[:], from.Addr().Unmap().AsSlice())
	copy(query.ID.Destination[:], to.Addr().Unmap().AsSlice())
	var report socketReport
	err := askKernel(query, &report)
	return int(report.User), err == nil && report.Header.Type == diagByFamily
}

func askKernel(query socketQuery, report *socketReport) error {
	kernel, err := syscall.Socket(syscall.AF_NETLINK, syscall.SOCK_DGRAM|syscall.SOCK_CLOEXEC, syscall.NETLINK_INET_DIAG)
	if err != nil {
		return err
	}
	defer func() { _ = syscall.Close(kernel) }()
	message, err := binary.Append(nil, binary.NativeEndian, query)
	if err != nil {
		return err
	}
	if _, err := syscall.Write(kernel, message); err != nil {
		return err
	}
	reply := make([]byte, 1024)
	if _, err := syscall.Read(kernel, reply); err != nil {
		return err
	}
	_, err = binary.Decode(reply, binary.NativeEndian, report)
	return err
}
