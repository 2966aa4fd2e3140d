package disk

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

// Rename is [os.Rename], except that it tries again for half a second on Windows,
// which refuses while a reader or a virus scanner has either file open.
func Rename(from, to string) error {
	if runtime.GOOS != "windows" {
		return os.Rename(from, to)
	}
	return whileInUse(func() error { return os.Rename(from, to) }, time.Sleep)
}

// The errors with which Windows says that a file is in use.
const (
	accessDenied     syscall.Errno = 5
	sharingViolation syscall.Errno = 32
)

func whileInUse(try func() error, sleep func(time.Duration)) error {
	const longestPause = 256 * time.Millisecond
	for pause := time.Millisecond; ; pause *= 2 {
		err := try()
		if pause > longestPause || !errors.Is(err, accessDenied) && !errors.Is(err, sharingViolation) {
			return err
		}
		sleep(pause)
	}
}
