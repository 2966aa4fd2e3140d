package git

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// widen lets git write further ahead of its reader, so that the two seldom wait for each other.
func widen(pipe io.Reader) {
	if file, ok := pipe.(syscall.Conn); ok {
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, widePipe) }) // a narrow pipe works too
		}
	}
}

// preferLargePages spares a buffer of megabytes most of its page faults.
func preferLargePages(buffer []byte) { _ = unix.Madvise(buffer, unix.MADV_HUGEPAGE) } // small pages work too
