package runtime

import (
	"math"
	"strconv"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// A Flag is one of the VM's -XX options.
type Flag struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Value string `json:"value"`
	// Origin is "default", "command line", "ergonomic", and so on.
	Origin string `json:"origin"`
}

// The order of both lists is the VM's.
var (
	flagTypes   = []string{"bool", "int", "uint", "intx", "uintx", "uint64_t", "size_t", "double", "ccstr", "ccstrlist"}
	flagOrigins = []string{
		"default", "command line", "environment", "config file", "management", "ergonomic", "attach", "internal", "jimage",
	}
)

// Flags returns every flag, by name.
func Flags(db *types.Database) ([]Flag, error) {
	const originMask = 0xf
	entries, err := db.Flags()
	if err != nil {
		return nil, err
	}
	flags := make([]Flag, len(entries))
	for i, entry := range entries {
		f := &flags[i]
		f.Name, f.Origin = entry.Name, "unknown"
		if origin := int(entry.Bits & originMask); origin < len(flagOrigins) {
			f.Origin = flagOrigins[origin]
		}
		if entry.Type < Address(len(flagTypes)) {
			f.Type = flagTypes[entry.Type]
		} else if f.Type, err = db.Memory().CString(entry.Type); err != nil {
			return nil, err
		}
		if f.Value, err = flagValue(db.Memory(), f.Type, entry.Value); err != nil {
			return nil, err
		}
	}
	return flags, nil
}

func flagValue(memory *debugger.Memory, flagType string, addr Address) (string, error) {
	width := debugger.WordSize
	switch flagType {
	case "bool":
		width = 1
	case "int", "uint":
		width = 4
	}
	bits, err := memory.Uint(addr, width)
	switch flagType {
	case "bool":
		return strconv.FormatBool(bits != 0), err
	case "int":
		return strconv.Itoa(int(int32(bits))), err
	case "intx":
		return strconv.Itoa(int(bits)), err
	case "double":
		return strconv.FormatFloat(math.Float64frombits(bits), 'f', 6, 64), err
	case "ccstr", "ccstrlist":
		if bits == 0 {
			return "", err
		}
		return memory.CString(Address(bits))
	}
	return strconv.FormatUint(bits, 10), err
}
