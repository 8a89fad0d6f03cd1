package perfdata

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// AddNatives adds the methods of jdk.internal.perf.Perf, through which Java code makes counters and reads other JVMs'.
func AddNatives(all rt.NativeTable) {
	all.Add("jdk/internal/perf/Perf", rt.NativeTable{
		"highResCounter":   func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Long(int64(t.VM.Uptime())) },
		"highResFrequency": rt.Returning(obj.Long(int64(time.Second))),
		"createLong": func(t *rt.Thread, a rt.Args) obj.Value {
			data := create(t, a, 0)
			*data.I64() = a.Long(4)
			return newBuffer(t, data, layout.WordSize)
		},
		"createByteArray": func(t *rt.Thread, a rt.Args) obj.Value {
			length := max(int(a.Int(5)), 1)
			data := create(t, a, length)
			copy(data.Bytes(length), obj.Elements[byte](a.NonNull(4)))
			return newBuffer(t, data, length)
		},
		"attach0": attach,
		"detach": func(t *rt.Thread, a rt.Args) obj.Value {
			if start := layout.Address(t.Get(a.NonNull(1), "address").Long()); start != layout.AddressOf(counters.prologue) {
				_ = unix.Munmap(start.Bytes(int(t.Get(a.Ref(1), "capacity").Int()))) // which refuses what attach did not map
			}
			return obj.Void
		},
	})
}

func create(t *rt.Thread, a rt.Args, length int) layout.Address {
	<-counters.ready
	if a.Int(2) < int32(constant) || a.Int(2) > int32(variable) || a.Int(3) < int32(plain) || a.Int(3) > int32(inHertz) {
		t.Throw(rt.IllegalArgumentException, "")
	}
	return counters.add(obj.StringOf(a.NonNull(1)), unit(a.Int(3)), variability(a.Int(2)), length)
}

func newBuffer(t *rt.Thread, start layout.Address, size int) obj.Value {
	return t.Construct("java/nio/DirectByteBuffer", "(JJ)V", obj.Long(int64(start)), obj.Long(int64(size))).Value()
}

func attach(t *rt.Thread, a rt.Args) obj.Value {
	pid := int(a.Int(1))
	if <-counters.ready; pid == 0 || pid == os.Getpid() {
		return newBuffer(t, layout.AddressOf(counters.prologue), areaSize)
	}
	paths, _ := filepath.Glob(fmt.Sprint(directoryPrefix, "*/", pid)) // the pattern is valid
	if paths == nil || errors.Is(unix.Kill(pid, 0), unix.ESRCH) {
		t.Throw(rt.IllegalArgumentException, "Process not found")
	}
	memory, err := mapOther(paths[0])
	if err != nil {
		t.Throw(rt.IllegalArgumentException, "Could not map %s: %v", paths[0], err)
	}
	return newBuffer(t, layout.AddressOf(&memory[0]), len(memory))
}

func mapOther(path string) ([]byte, error) {
	file, err := unix.Open(path, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(file)
	var info unix.Stat_t
	if err := unix.Fstat(file, &info); err != nil {
		return nil, err
	}
	return unix.Mmap(file, 0, int(info.Size), unix.PROT_READ, unix.MAP_SHARED)
}
