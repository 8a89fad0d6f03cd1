package debugger

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"example.com/jvmsa/sa/internal/host"
	"example.com/jvmsa/sa/internal/unpack"
)

// maxDecompressed counts zeros too, which take no room on disk.
const maxDecompressed = 4 << 40

// decompressed returns nil for what is not compressed.
func decompressed(r io.Reader) (io.Reader, error) {
	input := bufio.NewReaderSize(r, 1<<16)
	head, _ := input.Peek(len(unpack.ApportMagic)) // a short file is told from a core later
	if string(head) == unpack.ApportMagic {
		core, err := openApport(input)
		if err != nil {
			return nil, err
		}
		input = bufio.NewReader(core)
	}
	plain, compressed, err := unpack.Reader(input)
	if !compressed {
		return nil, nil
	}
	return plain, err
}

// mapDecompressed maps a file's contents, by way of a nameless temporary file if it is compressed.
func mapDecompressed(ctx context.Context, file *os.File) ([]byte, error) {
	plain, err := decompressed(file)
	if err != nil {
		return nil, Errorf(NotACore, "cannot decompress %s: %w", file.Name(), err)
	}
	if plain == nil {
		return host.MapFile(file)
	}
	temp, err := host.TempFile("")
	if err != nil {
		return nil, fmt.Errorf("no place to decompress %s; set TMPDIR: %w", file.Name(), err)
	}
	defer temp.Close()
	if err := expand(ctx, file.Name(), plain, temp); err != nil {
		return nil, err
	}
	return host.MapFile(temp)
}

// expand copies a core, leaving holes for its zeros. An archive that is cut short gives a core that is.
func expand(ctx context.Context, name string, plain io.Reader, temp *os.File) error {
	block := make([]byte, 1<<20)
	for size, extent := int64(0), int64(0); size < maxDecompressed; {
		if err := ctx.Err(); err != nil {
			return err
		}
		n, readErr := io.ReadFull(plain, block)
		ended := errors.Is(readErr, io.EOF) || errors.Is(readErr, io.ErrUnexpectedEOF)
		if readErr != nil && !ended {
			return Errorf(NotACore, "cannot decompress %s: %w", name, readErr)
		}
		if size == 0 {
			var err error
			if extent, err = declaredSize(name, block[:n]); err != nil {
				return err
			}
		}
		for from, to := range nonZeroRuns(block[:n]) {
			if _, err := temp.WriteAt(block[from:to], size+int64(from)); err != nil {
				return fmt.Errorf("cannot decompress %s; set TMPDIR to a place with room: %w", name, err)
			}
		}
		if size += int64(n); ended || size >= extent {
			return temp.Truncate(size)
		}
	}
	return tooLarge(name)
}

// declaredSize lets the front of a core say how much there is to decompress, so that a wrong file is refused at once.
func declaredSize(name string, front []byte) (int64, error) {
	c := core{name: name, data: front}
	header, err := c.header()
	if err != nil {
		return 0, err
	}
	if int(header.Phnum)*programHeaderSize > len(front)/2 {
		return maxDecompressed, nil
	}
	programs, err := c.programHeaders()
	var size uint64
	for _, p := range programs {
		if size = max(size, p.Off, p.Filesz, p.Off+p.Filesz); size > maxDecompressed {
			return 0, tooLarge(name)
		}
	}
	return int64(size), err
}

func tooLarge(name string) error {
	return Errorf(NotACore, "%s decompresses to over %d TB, the limit", name, maxDecompressed>>40)
}
