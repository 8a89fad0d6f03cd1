package runtime

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/host"
	"example.com/jvmsa/sa/types"
)

// A Counter is one of the VM's performance counters. It has either a Value or a Text.
type Counter struct {
	Name  string  `json:"name"`
	Value *int64  `json:"value,omitempty"`
	Text  *string `json:"text,omitempty"`
	// Unit is "bytes", "ticks", "events", "hertz", or empty.
	Unit string `json:"unit,omitempty"`
}

var counterUnits = map[int]string{2: "bytes", 3: "ticks", 4: "events", 6: "hertz"}

type perfDataEntry struct {
	_          types.Struct `vm:"PerfDataEntry"`
	Length     int          `vm:"entry_length"`
	NameOffset int          `vm:"name_offset"`
	Type       byte         `vm:"data_type"`
	Unit       int          `vm:"data_units"`
	DataOffset int          `vm:"data_offset"`
}

// Counters returns the counters by name. It needs no stopped target. With an
// error, it returns those that could be read.
func Counters(db *types.Database) (counters []Counter, err error) {
	err = eachCounter(db, func(counter Counter, _ Address) { counters = append(counters, counter) })
	slices.SortFunc(counters, func(a, b Counter) int { return cmp.Compare(a.Name, b.Name) })
	return counters, err
}

// eachCounter also gives the address of each one's value.
func eachCounter(db *types.Database, visit func(Counter, Address)) error {
	memory, err := types.Globals[struct {
		Prologue Address `vm:"PerfMemory::_prologue"`
	}](db)
	if err == nil && memory.Prologue == 0 {
		err = debugger.Errorf(debugger.Unsupported, "this JVM keeps no counters, as with -XX:-UsePerfData")
	}
	if err != nil {
		return err
	}
	prologue, err := types.Read[struct {
		First int `vm:"PerfDataPrologue::entry_offset"`
		Count int `vm:"PerfDataPrologue::num_entries"`
	}](db, memory.Prologue)
	at := memory.Prologue.Plus(prologue.First)
	for i := 0; i < prologue.Count && err == nil; i++ {
		var counter Counter
		var entry perfDataEntry
		if counter, entry, err = readCounter(db, at); err == nil {
			visit(counter, at.Plus(entry.DataOffset))
			at = at.Plus(entry.Length)
		}
	}
	return err
}

func readCounter(db *types.Database, at Address) (Counter, perfDataEntry, error) {
	entry, err := types.Read[perfDataEntry](db, at)
	if err == nil && (entry.NameOffset <= 0 || entry.DataOffset <= entry.NameOffset || entry.Length <= entry.DataOffset) {
		err = corrupt("the counter at %v makes no sense", at)
	}
	if err != nil {
		return Counter{}, entry, err
	}
	data, err := db.Memory().Bytes(at, entry.Length)
	if err != nil {
		return Counter{}, entry, err
	}
	counter := Counter{Name: host.CString(data[entry.NameOffset:]), Unit: counterUnits[entry.Unit]}
	if value := data[entry.DataOffset:]; entry.Type == 'J' && len(value) >= 8 {
		counter.Value = new(int64(debugger.DecodeUint(value[:8])))
	} else {
		counter.Text = new(host.CString(value))
	}
	return counter, entry, nil
}
