package unpack

import (
	"context"
	"errors"
	"fmt"
	"io"

	"example.com/jvmsa/sa/internal/host"
)

// ToMemory maps what a reader gives, by way of a nameless temporary file. An archive that is cut short or damaged gives
// what comes before that, and says why in broken.
func ToMemory(ctx context.Context, plain io.Reader) (data []byte, broken, err error) {
	temp, err := host.TempFile("")
	if err != nil {
		return nil, nil, fmt.Errorf("there is no place to decompress it; set TMPDIR: %w", err)
	}
	defer temp.Close()
	for block := make([]byte, 1<<20); broken == nil; {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		var n int
		n, broken = plain.Read(block)
		if _, err := temp.Write(block[:n]); err != nil {
			return nil, nil, fmt.Errorf("cannot decompress it; set TMPDIR to a place with room: %w", err)
		}
	}
	if errors.Is(broken, io.EOF) {
		broken = nil
	}
	data, err = host.MapFile(temp)
	return data, broken, err
}
