package debugger

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"syscall"
	"time"

	"example.com/jvmsa/sa/internal/arch"
	"example.com/jvmsa/sa/internal/host"
)

const (
	noteAuxv   elf.NType = 6
	noteFile   elf.NType = 0x46494c45
	noteSignal elf.NType = 0x53494749

	snapshotOwner             = "JVMSA"
	noteSnapshot    elf.NType = 0x534e4150
	snapshotVersion           = 1
)

// threadStatus is the front of the kernel's elf_prstatus. The registers follow, and then one word.
type threadStatus struct {
	_            [3]int32
	Signal, _    int16
	_            [2]uint64
	ID, _, _, _  int32
	User, System timeval
	_            [2]timeval
}

type timeval struct{ Seconds, Microseconds int64 }

func (t timeval) duration() time.Duration {
	return time.Duration(t.Seconds)*time.Second + time.Duration(t.Microseconds)*time.Microsecond
}

// signalStop is Linux's SIGSTOP.
const signalStop = 19

// processInfo is the kernel's elf_prpsinfo.
type processInfo struct {
	_            [24]byte
	PID, _, _, _ int32
	Name         [16]byte
	Arguments    [80]byte
}

// fileEntry is a row of the NT_FILE note.
type fileEntry struct {
	Range
	Page uint64
}

// snapshotNote holds what a core has no standard place for. Its keys are a stored format.
type snapshotNote struct {
	Version   int                     `json:"version"`
	Time      time.Time               `json:"time"`
	Mappings  []Mapping               `json:"mappings"`
	Threads   map[ThreadID]ThreadStat `json:"threads"`
	Caveats   []string                `json:"caveats,omitempty"`
	Resources *Resources              `json:"resources,omitempty"`
	Kernel    *Kernel                 `json:"kernel,omitempty"`
}

type notes struct {
	arch        *arch.Arch
	pid         int
	threads     []Thread
	stats       map[ThreadID]ThreadStat
	mappedFiles []Mapping
	auxiliary   map[Address]Address
	snapshot    *snapshotNote
}

// parse takes what it can: a note that is cut or damaged costs only itself and those after it.
func (n *notes) parse(data []byte) error {
	const headerSize = 12
	for len(data) >= headerSize {
		nameSize, size := int(binary.LittleEndian.Uint32(data)), int(binary.LittleEndian.Uint32(data[4:]))
		start := headerSize + (nameSize+3)&^3
		if start+size > len(data) {
			break
		}
		owner := host.CString(data[headerSize:start])
		kind, body := elf.NType(binary.LittleEndian.Uint32(data[8:])), data[start:start+size]
		switch {
		case owner == "CORE" && kind == elf.NT_PRSTATUS:
			n.addThread(body)
		case owner == "CORE" && kind == elf.NT_PRPSINFO:
			var info processInfo
			if _, err := binary.Decode(body, binary.LittleEndian, &info); err == nil {
				n.pid = int(info.PID)
			}
		case owner == "CORE" && kind == noteSignal && len(n.threads) == 1 && n.threads[0].Signal != 0:
			n.threads[0].Cause = decodeSignalInfo(body)
		case owner == "CORE" && kind == noteAuxv:
			n.auxiliary = map[Address]Address{}
			for ; len(body) >= 2*WordSize; body = body[2*WordSize:] {
				n.auxiliary[Address(DecodeUint(body[:WordSize]))] = Address(DecodeUint(body[WordSize : 2*WordSize]))
			}
		case owner == "CORE" && kind == noteFile:
			n.mappedFiles = parseFileNote(body)
		case owner == "LINUX":
			n.addRegisters(kind, body)
		case owner == snapshotOwner && kind == noteSnapshot:
			if err := n.addSnapshot(body); err != nil {
				return err
			}
		}
		data = data[min(start+(size+3)&^3, len(data)):]
	}
	slices.SortFunc(n.threads, func(a, b Thread) int { return cmp.Compare(a.ID, b.ID) })
	return nil
}

func (n *notes) addThread(body []byte) {
	var status threadStatus
	used, err := binary.Decode(body, binary.LittleEndian, &status)
	if err != nil || len(body) < used+n.arch.StatusWords*WordSize {
		return
	}
	thread := Thread{ID: ThreadID(status.ID)}
	if registers := n.arch.FromStatus(body[used:]); registers.SP() != 0 {
		thread.setCPU((*CPU)(registers))
	}
	// Every thread's note repeats the signal, but the one that took it comes first.
	// gcore records the signal that it stopped the process with.
	if signal := syscall.Signal(status.Signal); len(n.threads) == 0 && signal != signalStop {
		thread.Signal = signal
	}
	n.threads = append(n.threads, thread)
	if n.stats == nil {
		n.stats = map[ThreadID]ThreadStat{}
	}
	n.stats[thread.ID] = ThreadStat{CPU: status.User.duration() + status.System.duration()}
}

// addRegisters is for the notes that follow a thread's first.
func (n *notes) addRegisters(kind elf.NType, body []byte) {
	i := slices.IndexFunc(n.arch.Notes, func(note arch.Note) bool { return note.Type == kind })
	if last := len(n.threads) - 1; i >= 0 && last >= 0 && n.threads[last].cpu != nil {
		n.threads[last].cpu.registers().SetNote(n.arch.Notes[i], body)
	}
}

func (n *notes) addSnapshot(body []byte) error {
	n.snapshot = &snapshotNote{}
	if err := json.Unmarshal(body, n.snapshot); err != nil {
		return fmt.Errorf("the snapshot's description is damaged: %w", err)
	}
	if n.snapshot.Version > snapshotVersion {
		return fmt.Errorf("this snapshot has format %d, and this sa reads up to %d; use a newer sa",
			n.snapshot.Version, snapshotVersion)
	}
	return nil
}

func parseFileNote(body []byte) []Mapping {
	var header struct{ Count, PageSize uint64 }
	used, err := binary.Decode(body, binary.LittleEndian, &header)
	if err != nil || header.Count > uint64(len(body)/binary.Size(fileEntry{})) {
		return nil
	}
	entries := make([]fileEntry, header.Count)
	more, err := binary.Decode(body[used:], binary.LittleEndian, entries)
	if err != nil {
		return nil
	}
	names := body[used+more:]
	mappings := make([]Mapping, len(entries))
	for i, entry := range entries {
		var name []byte
		name, names, _ = bytes.Cut(names, []byte{0})
		mappings[i] = Mapping{Range: entry.Range, Path: string(name), Offset: int64(entry.Page * header.PageSize)}
	}
	slices.SortFunc(mappings, func(a, b Mapping) int { return cmp.Compare(a.Start, b.Start) })
	return mappings
}
