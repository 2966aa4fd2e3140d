package readonly

import (
	"encoding/hex"
	"fmt"
	"math"
)

// A rowCollector takes a row's values in turn, in forms that JSON can hold, and counts
// about how much memory they take.
type rowCollector struct {
	row  []any
	room int // bytes; below zero, the row is not whole
}

// Scan implements [database/sql.Scanner]. It stops within a row, since one can be
// larger than a whole result may be.
func (c *rowCollector) Scan(value any) error {
	const overhead = 24
	if c.room < 0 {
		return nil
	}
	switch typed := value.(type) {
	case []byte:
		value = hex.EncodeToString(typed)
	case float64:
		if math.IsInf(typed, 0) {
			value = fmt.Sprint(typed)
		}
	}
	text, _ := value.(string)
	c.row, c.room = append(c.row, value), c.room-overhead-len(text)
	return nil
}
