package types

import (
	"maps"
	"slices"

	"example.com/jvmsa/sa/debugger"
)

// maxFlags is far above the 1,400 or so that a real VM has.
const maxFlags = 20_000

// A FlagEntry is a row of the VM's table of -XX options. Some of them decide how objects are laid out.
type FlagEntry struct {
	_    Struct `vm:"JVMFlag|Flag"`
	Name string `vm:"_name"`
	// Value is the address of the flag's variable.
	Value Address `vm:"_addr"`
	// Type is the address of its name in older VMs, and an index in newer ones.
	Type Address `vm:"_type"`
	Bits uint32  `vm:"_flags"`
}

// Flags lists the VM's flags by name.
func (db *Database) Flags() ([]FlagEntry, error) {
	var flags []FlagEntry
	for _, name := range slices.Sorted(maps.Keys(db.flags)) {
		// A flag's origin can change while the VM runs.
		entry, err := Read[FlagEntry](db, db.flags[name].row)
		if err != nil {
			return nil, err
		}
		flags = append(flags, entry)
	}
	return flags, nil
}

type flagPlaces struct{ row, value Address }

func (db *Database) loadFlags() error {
	table, err := Globals[struct {
		_     Struct  `vm:"JVMFlag|Flag"`
		First Address `vm:"flags"`
		Count int     `vm:"numFlags"`
		Size  int     `vm:"sizeof JVMFlag|sizeof Flag"`
	}](db)
	if err != nil {
		return err
	}
	if table.Count < 0 || table.Count > maxFlags {
		return debugger.Errorf(debugger.Corrupt, "the JVM claims to have %d flags", table.Count)
	}
	db.flags = make(map[string]flagPlaces, table.Count)
	for i := range table.Count {
		row := table.First.Plus(i * table.Size)
		entry, err := Read[FlagEntry](db, row)
		if err != nil {
			return err
		}
		if entry.Name != "" && entry.Value != 0 {
			db.flags[entry.Name] = flagPlaces{row, entry.Value}
		}
	}
	return nil
}

// Enabled reads a boolean flag. One that this VM does not have is off.
func (db *Database) Enabled(flag string) (bool, error) {
	value, err := db.flagValue(flag, 1)
	return value != 0, err
}

// IntFlag reads a flag that fits 32 bits. One that this VM does not have is zero.
func (db *Database) IntFlag(flag string) (int, error) { return db.flagValue(flag, 4) }

// SizeFlag reads a flag of 64 bits. One that this VM does not have is zero.
func (db *Database) SizeFlag(flag string) (int, error) { return db.flagValue(flag, 8) }

func (db *Database) flagValue(flag string, width int) (int, error) {
	entry, exists := db.flags[flag]
	if !exists {
		return 0, nil
	}
	return db.memory.Int(entry.value, width)
}
