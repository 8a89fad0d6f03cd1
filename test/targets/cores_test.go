package targets

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// An image is a core's bytes, for changing.
type image struct {
	data     []byte
	header   elf.Header64
	programs []elf.Prog64
}

func parseImage(t testing.TB, data []byte) *image {
	t.Helper()
	c := &image{data: data}
	jdktest.Must(binary.Decode(data, binary.LittleEndian, &c.header))(t)
	c.programs = make([]elf.Prog64, c.header.Phnum)
	jdktest.Must(binary.Decode(data[c.header.Phoff:], binary.LittleEndian, c.programs))(t)
	return c
}

// offset returns -1 for memory that the file does not hold.
func (c *image) offset(addr sa.Address) int {
	for _, p := range c.programs {
		if elf.ProgType(p.Type) == elf.PT_LOAD && uint64(addr)-p.Vaddr < p.Filesz {
			return int(p.Off + uint64(addr) - p.Vaddr)
		}
	}
	return -1
}

func TestAnotherBuildIsNeverRead(t *testing.T) {
	t.Parallel()
	jdk, root := jdktest.Require(t, 8).Copy(t, filepath.Join(t.TempDir(), "jdk")), t.TempDir()
	core, library := jdk.Start(t, "Deadlock").Abort(t), jdk.Libjvm(t)
	jdktest.Check(t, os.MkdirAll(filepath.Dir(root+library), 0o700))
	jdktest.Check(t, os.Rename(library, root+library))
	jdktest.Check(t, os.Symlink(jdktest.Require(t, 11).Libjvm(t), library))
	satest.Run(t, "stack", core).Fails(t, command.NoAnswer, "another build", "--sysroot")
	satest.Contains(t, satest.Text(t, "stack", core, "--sysroot", root), "Found 1 deadlock")
}

func TestNarrowerFilter(t *testing.T) {
	t.Parallel()
	dump := func(filter string) satest.Outcome {
		p := jdktest.Require(t, 25).Start(t, "Deadlock")
		jdktest.Check(t, os.WriteFile(fmt.Sprintf("/proc/%d/coredump_filter", p.PID), []byte(filter), 0))
		return satest.Run(t, "stack", p.Abort(t))
	}
	if outcome := dump("0x33"); outcome.Status != command.Whole || !strings.Contains(outcome.Stdout, "Found 1 deadlock") {
		t.Errorf("with the kernel's default filter: %v: %s", outcome.Status, outcome.Stderr)
	}
	dump("0x3").Fails(t, command.NoAnswer, "coredump_filter")
	dump("0x32").Fails(t, command.NoAnswer, "coredump_filter")
}

func TestCutShort(t *testing.T) {
	t.Parallel()
	core := jdktest.Require(t, 21).Start(t, "Deadlock").Abort(t)
	size := jdktest.Must(os.Stat(core))(t).Size()
	jdktest.Check(t, os.Truncate(core, size-20_000))
	outcome := satest.Run(t, "stack", core)
	outcome.Fails(t, command.PartialAnswer, fmt.Sprintf("20000 of its %d bytes are missing", size))
	satest.Contains(t, outcome.Stdout, "Found 1 deadlock")
	for _, keep := range []int64{size / 2, 100_000, 20_000} {
		jdktest.Check(t, os.Truncate(core, keep))
		satest.Run(t, "stack", core).Fails(t, command.NoAnswer, "cut short")
	}
	packed := jdktest.Must(os.ReadFile(satest.Recorded(21)))(t)
	satest.Contains(t, satest.Run(t, "stack", write(t, packed[:len(packed)*9/10])).Stderr, "cut short")
}

func TestSegmentsSplitAnywhere(t *testing.T) {
	t.Parallel()
	c := parseImage(t, recorded(t, 21))
	// Pieces this small split structures too, which mprotect's pages do only now and then.
	const piece = 200
	var split []elf.Prog64
	for _, p := range c.programs {
		for elf.ProgType(p.Type) == elf.PT_LOAD && p.Filesz > piece {
			front := p
			front.Filesz, front.Memsz = piece, piece
			p.Off, p.Vaddr, p.Filesz, p.Memsz = p.Off+piece, p.Vaddr+piece, p.Filesz-piece, p.Memsz-piece
			split = append(split, front)
		}
		split = append(split, p)
	}
	if len(split) <= 0xffff {
		t.Fatalf("there are only %d segments", len(split))
	}
	c.header.Phnum, c.header.Shoff, c.header.Phoff = 0xffff, uint64(len(c.data)), uint64(len(c.data)+binary.Size(elf.Section64{}))
	jdktest.Must(binary.Encode(c.data, binary.LittleEndian, c.header))(t)
	file := bytes.NewBuffer(c.data)
	jdktest.Check(t, binary.Write(file, binary.LittleEndian, elf.Section64{Info: uint32(len(split))}))
	jdktest.Check(t, binary.Write(file, binary.LittleEndian, split))
	const script = "stack --all; histo; verify"
	if got := satest.Text(t, "shell", write(t, file.Bytes()), "-c", script); got != satest.Text(t, "shell", satest.Recorded(21), "-c", script) {
		t.Errorf("the answers differ:\n%s", got)
	}
}

func TestSnapshotWithManySegments(t *testing.T) {
	t.Parallel()
	p, snapshot := jdktest.Require(t, 17).Start(t, "-XX:MaxDirectMemorySize=1g", "Awkward", "sparse"), filepath.Join(t.TempDir(), "snapshot")
	satest.Text(t, "snapshot", p.Target(), "-o", snapshot)
	var header elf.Header64
	file := jdktest.Must(os.Open(snapshot))(t)
	defer file.Close()
	if jdktest.Check(t, binary.Read(file, binary.LittleEndian, &header)); header.Phnum != 0xffff {
		t.Errorf("there are only %d segments", header.Phnum)
	}
	satest.SameDump(t, satest.Text(t, "stack", p.Target()), satest.Text(t, "stack", snapshot))
}

func TestSnapshotKeepsAwkwardPages(t *testing.T) {
	t.Parallel()
	for mode, fillings := range map[string]map[string]byte{
		"holes": {"before-the-end": 7, "before-the-guard": 7, "after-the-guard": 7},
		"twins": {"ones": 1, "twos": 2},
	} {
		p, snapshot := jdktest.Require(t, 17).Start(t, "Awkward", mode, jdktest.Library(t, "awkward")), filepath.Join(t.TempDir(), "snapshot")
		satest.Text(t, "snapshot", p.Target(), "-o", snapshot)
		target := jdktest.Must(debugger.OpenCore(t.Context(), snapshot, debugger.Options{}))(t)
		defer target.Close()
		for page, filling := range fillings {
			data, err := target.Memory(t.Context()).Bytes(jdktest.Must(debugger.ParseAddress(p.Fact(t, page)))(t), 4096)
			if !bytes.Equal(data, bytes.Repeat([]byte{filling}, 4096)) {
				t.Errorf("the page %s has %.8x: %v", page, data, err)
			}
		}
	}
}

func TestInTheMiddleOfACollection(t *testing.T) {
	t.Parallel()
	// The program does nothing but collect, so nearly every core is such a one.
	for range 10 {
		p := jdktest.Require(t, 21).Start(t, "-XX:+UseSerialGC", "Awkward", "collecting")
		// It says READY before its first collection, which a busy machine is slow to start.
		time.Sleep(300 * time.Millisecond)
		core := p.Abort(t)
		if outcome := satest.Run(t, "shell", core, "-c", "stack; histo; retained"); outcome.Status != command.Whole {
			satest.Contains(t, outcome.Stderr, "in the middle of a garbage collection")
			return
		}
	}
	t.Error("no core was said to be from the middle of a collection")
}

func TestCorruptedStackCostsOneThread(t *testing.T) {
	t.Parallel()
	c := parseImage(t, recorded(t, 17))
	audit := satest.JSON[sa.ThreadDump](t, "stack", satest.Recorded(17), "--thread", "audit").Threads[0]
	copy(c.data[c.offset(audit.LastJavaSP):], bytes.Repeat([]byte{0x41}, 160))
	outcome := satest.Run(t, "stack", write(t, c.data))
	satest.Contains(t, outcome.Stdout, "<incomplete: ", "at Deadlock.transfer(Deadlock.java:15)", "Found 1 deadlock")
	if outcome.Status != command.PartialAnswer || !strings.Contains(outcome.Stderr, `thread "audit"`) || strings.Contains(outcome.Stderr, "transfer") {
		t.Errorf("%v: %s", outcome.Status, outcome.Stderr)
	}
}

// locate returns where a recorded core has a field of a C++ structure.
func locate(t *testing.T, release jdktest.Release, structure sa.Address, field string) sa.Address {
	t.Helper()
	target := jdktest.Must(debugger.OpenCore(t.Context(), satest.Recorded(release), debugger.Options{}))(t)
	defer target.Close()
	found, ok := jdktest.Must(types.Load(t.Context(), target))(t).Field(field)
	if !ok {
		t.Fatalf("there is no field %s", field)
	}
	return structure.Plus(found.Offset)
}

func TestLoopAmongClassesIsAGap(t *testing.T) {
	t.Parallel()
	c := parseImage(t, recorded(t, 17))
	class := satest.JSON[sa.ClassList](t, "classes", satest.Recorded(17), "Deadlock$Ledger").Loaders[0].Classes[0].Address
	binary.LittleEndian.PutUint64(c.data[c.offset(locate(t, 17, class, "Klass::_next_link")):], uint64(class))
	satest.Run(t, "classes", write(t, c.data)).Fails(t, command.PartialAnswer, "the list of classes loops")
}

func TestUnreadableVariableIsAGap(t *testing.T) {
	t.Parallel()
	// Deadlock's two methods end with monitorexit, aload_3, athrow and return.
	// Without their code, no variable is known for a reference.
	data := bytes.ReplaceAll(recorded(t, 17), []byte{0xc3, 0x2d, 0xbf, 0xb1}, []byte{0xc3, 0x2d, 0xbf, 0xff})
	outcome := satest.Run(t, "stack", "--locals", "--thread", "audit", write(t, data))
	outcome.Fails(t, command.PartialAnswer, "the bytecode of Deadlock.audit makes no sense")
	satest.Contains(t, outcome.Stdout, "<unreadable>")
}

func TestCorruptedHeapCostsOneObject(t *testing.T) {
	t.Parallel()
	c, whole := parseImage(t, recorded(t, 17)), satest.JSON[sa.Histogram](t, "histo", satest.Recorded(17))
	ledger := satest.JSON[sa.Inspection](t, "inspect", satest.Recorded(17), "Deadlock.ledger").Value
	copy(c.data[c.offset(ledger.Address):], bytes.Repeat([]byte{0x42}, ledger.Size))
	core := write(t, c.data)
	outcome := satest.Run(t, "histo", "--json", core)
	outcome.Fails(t, command.PartialAnswer, fmt.Sprintf("the 16 bytes at %v are not objects", ledger.Address))
	if got := satest.Decode[sa.Histogram](t, outcome.Stdout); got.Instances != whole.Instances-1 {
		t.Errorf("%d of %d objects are left", got.Instances, whole.Instances)
	}
	problems := satest.Decode[sa.Verification](t, satest.Run(t, "verify", "--json", core).Stdout).Problems
	if !slices.ContainsFunc(problems, func(p sa.Problem) bool { return strings.HasPrefix(p.What, "ledger of this java.lang.Class leads to") }) {
		t.Errorf("verify finds %v", problems)
	}
}

func TestLimitsAreRefused(t *testing.T) {
	t.Parallel()
	c := parseImage(t, recorded(t, 21)[:1<<20])
	c.header.Phnum, c.header.Shoff = 0xffff, 4096
	jdktest.Must(binary.Encode(c.data, binary.LittleEndian, c.header))(t)
	jdktest.Must(binary.Encode(c.data[4096:], binary.LittleEndian, elf.Section64{Info: 1 << 30}))(t)
	satest.Run(t, "stack", write(t, c.data)).Fails(t, command.NoAnswer, "the limit is 8388608")

	huge := parseImage(t, recorded(t, 21)[:2<<20])
	huge.programs[1].Filesz = 5 << 40
	jdktest.Must(binary.Encode(huge.data[huge.header.Phoff:], binary.LittleEndian, huge.programs))(t)
	satest.Run(t, "stack", write(t, jdktest.Must(zstd.NewWriter(nil))(t).EncodeAll(huge.data, nil))).Fails(t, command.NoAnswer, "over 4 TB")

	newer := bytes.Replace(recorded(t, 21), []byte(`{"version":1,`), []byte(`{"version":2,`), 1)
	satest.Run(t, "stack", write(t, newer)).Fails(t, command.NoAnswer, "use a newer sa")
}
