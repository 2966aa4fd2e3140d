package disk

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"hash/crc32"
	"os"
)

// LoadJSON reads a file that [SaveJSON] wrote, and reports whether it was there and whole.
func LoadJSON(path string, value any) bool {
	content, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(content, value) == nil
}

// SaveJSON writes a value to a private file, in the way of [Replace].
func SaveJSON(path string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return Replace(path, content, Private)
}

// LoadCache returns what [SaveCache] wrote, or the zero value for a missing or damaged file.
func LoadCache[T any](path string) (value T) {
	content, _ := os.ReadFile(path)
	body := content[:max(0, len(content)-crc32.Size)]
	if !bytes.Equal(content[len(body):], checksum(body)) || gob.NewDecoder(bytes.NewReader(body)).Decode(&value) != nil {
		var none T
		return none
	}
	return value
}

// SaveCache writes a value and its checksum, in the way of [ReplaceCache].
func SaveCache(path string, value any) error {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(value); err != nil {
		return err
	}
	return ReplaceCache(path, append(body.Bytes(), checksum(body.Bytes())...))
}

func checksum(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(body))
}
