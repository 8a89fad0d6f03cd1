package debugger

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"

	"example.com/jvmsa/sa/internal/host"
)

// maxDecompressed counts zeros too, which take no room on disk.
const maxDecompressed = 4 << 40

// maxZstdWindow is that of zstd --long=31. It takes only as much memory as there is to decompress.
const maxZstdWindow = 1 << 31

func unzstd(r io.Reader) (io.Reader, error) {
	return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
}

func unlz4(r io.Reader) (io.Reader, error) { return lz4.NewReader(r), nil } //nolint:unparam // as the others

var decompressors = map[string]func(io.Reader) (io.Reader, error){
	"\x28\xb5\x2f\xfd": unzstd,
	"\x50\x2a\x4d\x18": unzstd, // the skippable frame that pzstd starts with
	"\x04\x22\x4d\x18": unlz4,
	"\x02\x21\x4c\x18": unlz4, // its legacy format
	"\xfd7zXZ\x00":     func(r io.Reader) (io.Reader, error) { return xz.NewReader(r) },
	"\x1f\x8b":         func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
}

// decompressed returns nil for what is not compressed.
func decompressed(r io.Reader) (io.Reader, error) {
	input := bufio.NewReaderSize(r, 1<<16)
	head, _ := input.Peek(len(apportMagic)) // a short file is told from a core later
	if string(head) == apportMagic {
		core, err := openApport(input)
		if err != nil {
			return nil, err
		}
		input = bufio.NewReaderSize(core, 1<<16)
		head, _ = input.Peek(len(apportMagic)) // likewise
	}
	for magic, decompress := range decompressors {
		if bytes.HasPrefix(head, []byte(magic)) {
			return decompress(input)
		}
	}
	return nil, nil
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
