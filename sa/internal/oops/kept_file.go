package oops

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// KeepsClassFiles reports whether the VM has each class's file as it was loaded, as this project's own does.
func (u *Universe) KeepsClassFiles() bool { return u.DB.Has("InstanceKlass::_class_file") }

// KeptFile returns that file.
func (k *Klass) KeptFile() ([]byte, error) {
	const largest = 1 << 28
	file, err := types.Read[struct {
		Start Address `vm:"InstanceKlass::_class_file"`
		Size  int     `vm:"InstanceKlass::_class_file_size"`
	}](k.u.DB, k.Address)
	if err != nil {
		return nil, err
	}
	if file.Size <= 0 || file.Size > largest {
		return nil, debugger.Errorf(debugger.Corrupt, "the class file of %s cannot have %d bytes", k.Name, file.Size)
	}
	return k.u.Memory.Bytes(file.Start, file.Size)
}
