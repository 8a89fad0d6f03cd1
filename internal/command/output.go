package command

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/zstd"
	"github.com/klauspost/pgzip"
	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/outfile"
	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

// An output is the file that a command's -o flag names.
type output struct {
	path  string
	force bool
}

func outputFlags(flags *pflag.FlagSet) *output {
	o := &output{}
	flags.StringVarP(&o.path, "output", "o", "", "write to `FILE`, or to stdout for -")
	flags.BoolVar(&o.force, "force", false, "replace the file if it exists")
	return o
}

var compressors = map[string]func(io.Writer) (io.WriteCloser, error){
	".zst": func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) },
	".gz":  func(w io.Writer) (io.WriteCloser, error) { return pgzip.NewWriterLevel(w, pgzip.BestSpeed) },
}

// writtenFile is the result of a command that writes one.
type writtenFile struct {
	File string `json:"file"`
	*sa.Written
}

// write runs fill into the file, compressed if its name says so.
func (o *output) write(ctx context.Context, call *Call, fill func(io.Writer) (*sa.Written, error)) (Result, error) {
	result := &writtenFile{File: o.path}
	plain := func(w io.Writer) (err error) {
		result.Written, err = fill(cancellable{ctx, w})
		return err
	}
	switch {
	case o.path == "":
		return Result{}, Usagef("say where to write with -o FILE")
	case o.path == "-" && call.OutIsTerminal:
		return Result{}, Usagef("stdout is a terminal; redirect it, or give -o a file")
	case o.path == "-":
		return Result{value: result}, plain(outfile.WithinRoom(call.Out))
	}
	err := outfile.Write(o.path, o.force, func(file io.Writer) error {
		compress := compressors[filepath.Ext(o.path)]
		if compress == nil {
			return plain(file)
		}
		packed, err := compress(file)
		if err != nil {
			return err
		}
		return cmp.Or(plain(packed), packed.Close())
	})
	return Show(func(p *report.Printer, w *writtenFile) { p.Printf("Wrote %s\n", w.File) })(result, err)
}

// scratchDir is a place on the file system that the output goes to, or "" for the default.
func (o *output) scratchDir() string {
	if info, err := os.Stat(o.path); o.path == "-" || err == nil && !info.Mode().IsRegular() {
		return ""
	}
	return filepath.Dir(o.path)
}

// cancellable lets Ctrl-C end a long write.
type cancellable struct {
	ctx context.Context
	io.Writer
}

func (c cancellable) Write(data []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Writer.Write(data)
}
