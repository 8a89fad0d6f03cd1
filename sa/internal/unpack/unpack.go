// Package unpack reads files that may be compressed, with gzip, zstd, lz4 or xz.
package unpack

import (
	"bufio"
	"bytes"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"
)

// ApportMagic starts a report of Ubuntu's crash handler, which is text with a packed core in it.
const ApportMagic = "ProblemType: "

// maxZstdWindow is that of zstd --long=31. It takes only as much memory as there is to decompress.
const maxZstdWindow = 1 << 31

func unzstd(r io.Reader) (io.Reader, error) {
	return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
}

func unlz4(r io.Reader) (io.Reader, error) { return lz4.NewReader(r), nil } //nolint:unparam // as the others

const longestMagic = 6

var decompressors = map[string]func(io.Reader) (io.Reader, error){
	"\x28\xb5\x2f\xfd": unzstd,
	"\x50\x2a\x4d\x18": unzstd, // the skippable frame that pzstd starts with
	"\x04\x22\x4d\x18": unlz4,
	"\x02\x21\x4c\x18": unlz4, // its legacy format
	"\xfd7zXZ\x00":     func(r io.Reader) (io.Reader, error) { return xz.NewReader(r) },
	"\x1f\x8b":         func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
}

// Reader returns the contents of r, and whether they have to be decompressed.
func Reader(r io.Reader) (plain io.Reader, compressed bool, err error) {
	input := bufio.NewReaderSize(r, 1<<16)
	head, _ := input.Peek(longestMagic) // an error comes again with the first read
	for magic, decompress := range decompressors {
		if bytes.HasPrefix(head, []byte(magic)) {
			plain, err = decompress(input)
			return plain, true, err
		}
	}
	return input, false, nil
}
