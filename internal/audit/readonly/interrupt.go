package readonly

import (
	"context"
	"database/sql"
	"errors"
	"reflect"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// interruptWhenDone stops the connection's query when ctx ends. The driver does
// that only until the first row, and has no accessor for the handle that it takes.
// The caller must call release before it closes the connection.
func interruptWhenDone(ctx context.Context, conn *sql.Conn) (release func(), err error) {
	var handle uintptr
	err = conn.Raw(func(driver any) error {
		field := reflect.ValueOf(driver).Elem().FieldByName("db")
		if field.Kind() != reflect.Uintptr {
			return errors.New("cannot limit the query's time with this version of the SQLite driver")
		}
		handle = uintptr(field.Uint())
		return nil
	})
	if err != nil {
		return nil, err
	}
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(interrupted)
		tls := libc.NewTLS()
		defer tls.Close()
		sqlite3.Xsqlite3_interrupt(tls, handle)
	})
	return func() {
		if !stop() {
			<-interrupted
		}
	}, nil
}
