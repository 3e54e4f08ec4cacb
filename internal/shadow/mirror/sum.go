package mirror

import (
	"crypto/sha256"
	"io"
	"os"
	"sync"
)

var copyBuffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func textSum(text string) string {
	sum := sha256.Sum256([]byte(text))
	return string(sum[:])
}

// fileSum returns "" for a file that cannot be read.
func fileSum(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	sum, err := readSum(file)
	if err != nil {
		return ""
	}
	return sum
}

func readSum(content io.Reader) (string, error) {
	buffer, _ := copyBuffers.Get().(*[64 << 10]byte)
	defer copyBuffers.Put(buffer)
	hash := sha256.New()
	// The wrapper hides a file's WriteTo, which would allocate a buffer of its own.
	_, err := io.CopyBuffer(hash, struct{ io.Reader }{content}, buffer[:])
	return string(hash.Sum(nil)), err
}
