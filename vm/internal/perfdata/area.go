// Package perfdata keeps the counters that jps and jstat read, in the file /tmp/hsperfdata_USER/PID.
//
// The format is version 2.0 of the one that the JDK's sun.jvmstat.perfdata.monitor package parses.
package perfdata

import (
	"errors"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
)

const areaSize = 64 << 10

type prologue struct {
	magic                                  [4]byte
	littleEndian, major, minor, accessible uint8
	used, overflow                         int32
	modified                               int64
	firstEntry, entries                    int32
}

// An entry is followed by its name and its data.
type entry struct {
	length, nameOffset, vectorLength int32
	dataType, supported              uint8
	units                            unit
	variability                      variability
	dataOffset                       int32
}

type (
	unit        uint8
	variability uint8
)

const (
	plain unit = iota + 1
	inBytes
	inTicks
	inEvents
	asText
	inHertz
)

const (
	constant variability = iota + 1
	monotonic
	variable
)

// An area holds counters. It is shared with other processes if it has a path.
type area struct {
	mu sync.Mutex
	*prologue
	path string
}

// newArea makes a private area if it is not to be shared, or cannot be.
func newArea(shared bool) *area {
	a := &area{}
	var memory []byte
	if shared {
		a.path, memory = mapFile()
	}
	if memory == nil {
		memory = layout.Allocate(areaSize).Bytes(areaSize)
	}
	size := int32(layout.SizeOf[prologue]())
	a.prologue = layout.At[prologue](layout.AddressOf(&memory[0]))
	*a.prologue = prologue{
		magic: [4]byte{0xca, 0xfe, 0xc0, 0xc0}, littleEndian: 1, major: 2, minor: 0, used: size, firstEntry: size,
	}
	return a
}

// add makes a long, if the length is 0, or else a vector of bytes.
func (a *area) add(name string, units unit, how variability, length int) layout.Address {
	dataType, dataSize := byte('B'), length
	if length == 0 {
		dataType, dataSize = 'J', layout.WordSize
	}
	nameOffset := layout.SizeOf[entry]()
	dataOffset := layout.AlignUp(nameOffset+len(name)+1, layout.WordSize)
	size := layout.AlignUp(dataOffset+dataSize, layout.WordSize)
	a.mu.Lock()
	defer a.mu.Unlock()
	if int(a.used)+size > areaSize {
		a.overflow += int32(size)
		return layout.Allocate(dataSize)
	}
	at := layout.AddressOf(a.prologue).Plus(int(a.used))
	*layout.At[entry](at) = entry{
		length: int32(size), nameOffset: int32(nameOffset), vectorLength: int32(length), dataOffset: int32(dataOffset),
		dataType: dataType, units: units, variability: how, supported: uint8(obj.Bool(!strings.HasPrefix(name, "sun."))),
	}
	copy(at.Plus(nameOffset).Bytes(len(name)), name)
	a.used += int32(size)
	a.modified++
	atomic.AddInt32(&a.entries, 1)
	return at.Plus(dataOffset)
}

// A text is a string counter with room for its longest value.
type text []byte

func (a *area) addText(name string, how variability, room int) text {
	return a.add(name, asText, how, room+1).Bytes(room + 1)
}

func (t text) set(value string) { clear(t[copy(t[:len(t)-1], value):]) }

const directoryPrefix = "/tmp/hsperfdata_"

// mapFile returns nil if there is no safe place for the file. As with HotSpot, the VM then runs without.
func mapFile() (path string, memory []byte) {
	owner, err := user.LookupId(strconv.Itoa(os.Geteuid()))
	if err != nil {
		return "", nil
	}
	dir := directoryPrefix + owner.Username
	_ = unix.Mkdir(dir, 0o755) // it is usually there
	var info unix.Stat_t
	if unix.Lstat(dir, &info) != nil || info.Mode&unix.S_IFMT != unix.S_IFDIR || int(info.Uid) != os.Geteuid() ||
		info.Mode&0o022 != 0 {
		return "", nil
	}
	path = filepath.Join(dir, strconv.Itoa(os.Getpid()))
	file, err := unix.Open(path, unix.O_RDWR|unix.O_CREAT|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return "", nil
	}
	defer unix.Close(file)
	// The lock lasts as long as the mapping. Whoever has it is a JVM of the same id in another container.
	if unix.Flock(file, unix.LOCK_EX|unix.LOCK_NB) != nil {
		return "", nil
	}
	// Writing claims the blocks, so that a full disk cannot cause a fault later.
	if n, _ := unix.Write(file, make([]byte, areaSize)); n == areaSize {
		memory, _ = unix.Mmap(file, 0, areaSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	if memory == nil {
		_ = unix.Unlink(path)
		return "", nil
	}
	return path, memory
}

// removeStale deletes the files that killed JVMs have left in a directory.
func removeStale(dir string) {
	entries, _ := os.ReadDir(dir) // it has just been used
	for _, e := range entries {
		pid, err := strconv.Atoi(e.Name())
		if err != nil || pid <= 0 || !errors.Is(unix.Kill(pid, 0), unix.ESRCH) {
			continue
		}
		path := filepath.Join(dir, e.Name())
		if file, err := unix.Open(path, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
			if unix.Flock(file, unix.LOCK_EX|unix.LOCK_NB) == nil {
				_ = unix.Unlink(path)
			}
			unix.Close(file)
		}
	}
}
