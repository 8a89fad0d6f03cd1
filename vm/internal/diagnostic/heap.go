package diagnostic

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/fatal"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/hprof"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// HeapDumpCause is that of the collection before a dump of the live objects.
const HeapDumpCause = "Heap Dump Initiated GC"

func heapCommands() []Command {
	const high = "High: Depends on the size of the heap."
	all := flag("-all", "Include dead objects, and do not collect first")
	parallel := Parameter{Name: "-parallel", Description: "Accepted; one thread does the work", Type: Integer}
	return []Command{
		{
			Name: "GC.run", Description: "Collect the whole heap.", Impact: high,
			run: func(c *call) { c.Collect("Diagnostic Command") },
		},
		{Name: "GC.heap_info", Description: "Print the use of the heap.", Impact: "Low", run: heapInfo},
		{Name: "GC.finalizer_info", Description: "Print what waits for its finalizer.", Impact: "Medium", run: finalizerInfo},
		{Name: "GC.run_finalization", Description: "Call System.runFinalization.", Impact: "Medium", run: func(c *call) {
			c.CallStatic("java/lang/System", "runFinalization", "()V")
		}},
		{
			Name: "GC.class_histogram", Description: "Print the instances and bytes of each class.",
			Impact: high, run: histogram, Parameters: []Parameter{all, parallel},
		},
		{
			Name: "GC.heap_dump", Description: "Write the heap in the HPROF format.",
			Impact: high, localOnly: true, run: heapDump,
			Parameters: []Parameter{
				all, parallel, {Name: "-gz", Description: "Compress with gzip, at a level from 1 to 9", Type: Integer},
				flag("-overwrite", "Replace the file if it exists"), argument("filename", "The file", true),
			},
		},
	}
}

func heapInfo(c *call) {
	usage := c.VM.Heap.Usage()
	space := func(name string, u heap.PoolUsage) {
		c.printf(" %s space %dK, %3d%% used\n", name, u.Committed>>10, 100*u.Used/max(u.Committed, 1))
	}
	c.printf("DefNew     total %dK, used %dK\n", usage.Young().Committed>>10, usage.Young().Used>>10)
	space("eden", usage.Eden)
	space("from", usage.Survivor)
	c.printf("Tenured    total %dK, used %dK\n", usage.Old.Committed>>10, usage.Old.Used>>10)
	space("the ", usage.Old)
	metaspace(c)
}

func finalizerInfo(c *call) {
	const className = "java/lang/ref/FinalizerHistogram"
	entries := c.CallStatic(className, "getFinalizerHistogram", "()[L"+className+"$Entry;").Ref()
	if entries.Len() == 0 {
		c.printf("No instances waiting for finalization found\n")
		return
	}
	c.printf("Unreachable instances waiting for finalization\n#instances  class name\n-----------------------\n")
	for i := range entries.Len() {
		entry := c.Element(entries, i)
		c.printf("%10d  %s\n", c.Get(entry, "instanceCount").Int(), obj.TextOf(c.Get(entry, "className").Ref()))
	}
}

func histogram(c *call) {
	type row struct {
		name         string
		count, bytes int
	}
	if !c.is("-all") {
		c.Collect("Heap Inspection Initiated GC")
	}
	rows, total := map[*layout.Klass]*row{}, row{}
	c.AtSafepoint("GC_HeapInspection", func() {
		c.VM.EachObject(func(o layout.Oop) {
			r := rows[o.Klass()]
			if r == nil {
				r = &row{name: nameWithModule(meta.ClassOfKlass(o.Klass()))}
				rows[o.Klass()] = r
			}
			r.count++
			r.bytes += o.Size()
		})
	})
	c.printf(" num     #instances         #bytes  class name (module)\n%s\n", strings.Repeat("-", 55))
	for i, r := range slices.SortedFunc(maps.Values(rows), func(a, b *row) int {
		return cmp.Or(b.bytes-a.bytes, strings.Compare(a.name, b.name))
	}) {
		c.printf("%4d: %13d %14d  %s\n", i+1, r.count, r.bytes, r.name)
		total.count += r.count
		total.bytes += r.bytes
	}
	c.printf("Total %13d %14d\n", total.count, total.bytes)
}

func nameWithModule(c *meta.Class) string {
	name := classfile.ToUTF8(c.ExternalName())
	if c.Module.Name == "" {
		return name
	}
	return fmt.Sprintf("%s (%s)", name, strings.TrimSuffix(c.Module.Name+"@"+c.Module.Version, "@"))
}

func heapDump(c *call) {
	level, _ := strconv.Atoi(c.values["-gz"]) // it is a number, or absent
	if c.values["-gz"] != "" && (level < gzip.BestSpeed || level > gzip.BestCompression) {
		c.printf("Compression level out of range (1-9): %d\n", level)
		return
	}
	if !c.is("-all") {
		c.Collect(HeapDumpCause)
	}
	writeDump(c.Thread, &c.out, fatal.WithPid(c.values["filename"]),
		hprof.Options{GzipLevel: level, Overwrite: c.is("-overwrite")})
}

func writeDump(t *rt.Thread, out io.Writer, path string, options hprof.Options) {
	fmt.Fprintf(out, "Dumping heap to %s ...\n", path)
	start := time.Now()
	if size, err := hprof.Write(t, path, options); err != nil {
		fmt.Fprintf(out, "Unable to create %s: %s\n", path, Reason(err))
	} else {
		fmt.Fprintf(out, "Heap dump file created [%d bytes in %.3f secs]\n", size, time.Since(start).Seconds())
	}
}

// Reason words an error as the C library does, with a capital.
func Reason(err error) string {
	text := err.Error()
	return strings.ToUpper(text[:1]) + text[1:]
}
