package debugger

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"io"
)

// maxApportLine is many times the megabyte that apport compresses for each line.
const maxApportLine = 64 << 20

// An apportCore is in a report whose fields are as in a mail's header. It is compressed, and in lines of base64
// that each start with a space and are each encoded alone.
type apportCore struct {
	lines   *bufio.Scanner
	decoded []byte
	ended   bool
}

func openApport(report io.Reader) (io.Reader, error) {
	lines := bufio.NewScanner(report)
	lines.Buffer(nil, maxApportLine)
	for lines.Scan() {
		if lines.Text() == "CoreDump: base64" {
			return &apportCore{lines: lines}, nil
		}
	}
	return nil, cmp.Or(lines.Err(), errors.New("it is an apport report without a core"))
}

func (a *apportCore) Read(into []byte) (n int, err error) {
	for len(a.decoded) == 0 {
		if a.ended = a.ended || !a.lines.Scan() || !bytes.HasPrefix(a.lines.Bytes(), []byte(" ")); a.ended {
			return 0, cmp.Or(a.lines.Err(), io.EOF)
		}
		if a.decoded, err = base64.StdEncoding.AppendDecode(nil, a.lines.Bytes()[1:]); err != nil {
			return 0, err
		}
	}
	n = copy(into, a.decoded)
	a.decoded = a.decoded[n:]
	return n, nil
}
