package readonly

import (
	"errors"
	"sync"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// maxMemory is what SQLite may allocate while a query runs.
const maxMemory = 128 << 20

// SQLite enforces a limit only if it counts its memory, and can be told to count
// only before its first use anywhere in the process.
var countsMemory = func() bool {
	tls := libc.NewTLS()
	defer tls.Close()
	on := libc.NewVaList(int32(1))
	defer libc.Xfree(tls, on)
	return sqlite3.Xsqlite3_config(tls, sqlite3.SQLITE_CONFIG_MEMSTATUS, on) == sqlite3.SQLITE_OK
}()

// limited is held while the limit, which is the whole process's, is in force.
var limited sync.Mutex

func limitMemory() (release func(), err error) {
	if !countsMemory {
		return nil, errors.New("cannot limit the query's memory: SQLite was started too early")
	}
	limited.Lock()
	tls := libc.NewTLS()
	sqlite3.Xsqlite3_hard_heap_limit64(tls, sqlite3.Xsqlite3_memory_used(tls)+maxMemory)
	return func() {
		sqlite3.Xsqlite3_hard_heap_limit64(tls, 0)
		tls.Close()
		limited.Unlock()
	}, nil
}
