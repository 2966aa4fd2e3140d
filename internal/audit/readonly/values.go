package readonly

import (
	"encoding/hex"
	"fmt"
	"math"
)

// simplify turns a row's values into ones that JSON can hold, and returns about
// how much memory they take.
func simplify(row []any) (size int) {
	const overhead = 24
	for i, value := range row {
		switch value := value.(type) {
		case []byte:
			row[i] = hex.EncodeToString(value)
		case float64:
			if math.IsInf(value, 0) {
				row[i] = fmt.Sprint(value)
			}
		}
		text, _ := row[i].(string)
		size += overhead + len(text)
	}
	return size
}
