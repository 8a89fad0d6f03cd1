package heap

import (
	"encoding/binary"
	"testing"

	"example.com/jvmsa/internal/satest"
)

// Readers hang a frame's variables on its id. Deadlock has several threads at the same line of Thread.run.
func TestNoTwoFramesOfADumpShareAnID(t *testing.T) {
	t.Parallel()
	const fileHeader, recordHeader, tagTrace, traceHeader, idSize = 31, 9, 5, 12, 8
	seen := map[uint64]bool{}
	for data := []byte(satest.Text(t, "heapdump", satest.Recorded(21), "-o", "-"))[fileHeader:]; len(data) > 0; {
		end := recordHeader + int(binary.BigEndian.Uint32(data[5:]))
		for at := recordHeader + traceHeader; data[0] == tagTrace && at < end; at += idSize {
			id := binary.BigEndian.Uint64(data[at:])
			if seen[id] {
				t.Fatalf("frame %d is in two places", id)
			}
			seen[id] = true
		}
		data = data[end:]
	}
	if len(seen) < 20 {
		t.Errorf("there are only %d frames", len(seen))
	}
}
