package oops

import (
	"cmp"

	"example.com/jvmsa/sa/types"
)

type instanceKlass struct {
	_          types.Struct `vm:"InstanceKlass"`
	Constants  Address      `vm:"_constants"`
	Methods    Address      `vm:"_methods"`
	Interfaces Address      `vm:"_local_interfaces"`
	LoaderData Address      `vm:"_class_loader_data"`
	Arrays     Address      `vm:"_array_klasses,optional"`

	FieldStream Address `vm:"_fieldinfo_stream,optional"`
	FieldArray  Address `vm:"_fields,optional"`

	State      uint8   `vm:"_init_state"`
	InitThread Address `vm:"_init_thread,optional"`
	SourceFile int     `vm:"_source_file_name_index,optional"`

	Loaded           uint8 `vm:"InstanceKlass::loaded"`
	Linked           uint8 `vm:"InstanceKlass::linked"`
	BeingInitialized uint8 `vm:"InstanceKlass::being_initialized"`
	Initialized      uint8 `vm:"InstanceKlass::fully_initialized"`
}

func (k *Klass) instance() (instanceKlass, error) {
	if k.IsArray() {
		return instanceKlass{}, corrupt("%s is an array type, which has no members", k.Name)
	}
	if k.u.Store != nil {
		return instanceKlass{}, errNotStored
	}
	return types.Read[instanceKlass](k.u.DB, k.Address)
}

// Constants returns the class's constant pool.
func (k *Klass) Constants() (*ConstantPool, error) {
	raw, err := k.instance()
	if err != nil {
		return nil, err
	}
	return k.u.constantPool(raw.Constants)
}

// Methods returns the methods that the class declares.
func (k *Klass) Methods() ([]*Method, error) {
	raw, err := k.instance()
	if err != nil {
		return nil, err
	}
	return readEach(k.u, raw.Methods, k.u.Method)
}

// Interfaces returns the ones that the class names itself.
func (k *Klass) Interfaces() ([]*Klass, error) {
	raw, err := k.instance()
	if err != nil {
		return nil, err
	}
	return readEach(k.u, raw.Interfaces, k.u.Klass)
}

// SourceFile returns the name of the class's source file, or "".
func (k *Klass) SourceFile() (string, error) {
	raw, err := k.instance()
	if err != nil {
		return "", err
	}
	pool, err := k.u.constantPool(raw.Constants)
	if err != nil {
		return "", err
	}
	if index := cmp.Or(raw.SourceFile, pool.SourceFile); index != 0 {
		return pool.Text(index)
	}
	return "", nil
}

// An InitState is how far a class's initialisation has come.
type InitState string

// The states of a class.
const (
	Allocated    InitState = "allocated"
	Loaded       InitState = "loaded"
	Initializing InitState = "initializing"
	Initialized  InitState = "initialized"
	InitFailed   InitState = "failed"
)

// InitState also returns the VM thread that is initialising the class, if any.
func (k *Klass) InitState() (InitState, Address, error) {
	if k.IsArray() {
		return Initialized, 0, nil
	}
	switch raw, err := k.instance(); {
	case err != nil:
		return "", 0, err
	case raw.State < raw.Loaded:
		return Allocated, 0, nil
	case raw.State < raw.BeingInitialized:
		return Loaded, 0, nil
	case raw.State == raw.BeingInitialized:
		return Initializing, raw.InitThread, nil
	case raw.State == raw.Initialized:
		return Initialized, 0, nil
	}
	return InitFailed, 0, nil
}

// IsLinked reports whether the class has been verified and prepared.
func (k *Klass) IsLinked() (bool, error) {
	raw, err := k.instance()
	return err == nil && raw.State >= raw.Linked, err
}

// Bottom returns the class of an array's innermost elements, which is nil for
// primitives. For any other class it returns the class itself.
func (k *Klass) Bottom() (*Klass, error) {
	if !k.IsArray() {
		return k, nil
	}
	if k.Element != Reference {
		return nil, nil
	}
	array, err := types.Read[struct {
		Bottom Address `vm:"ObjArrayKlass::_bottom_klass"`
	}](k.u.DB, k.Address)
	if err != nil {
		return nil, err
	}
	bottom, err := k.u.Klass(array.Bottom)
	if err != nil || bottom.IsArray() {
		return nil, err
	}
	return bottom, nil
}

// Loader returns the class's loader, which is null for the boot loader.
func (k *Klass) Loader() (Object, error) {
	loader, err := k.LoaderAddress()
	if err != nil {
		return Object{}, err
	}
	return k.u.Object(loader)
}

// LoaderAddress is Loader, for where the object itself is not needed.
func (k *Klass) LoaderAddress() (Address, error) { return k.u.backing.loader(k) }

// A Module is a named module. The zero value is none.
type Module struct{ Name, Version string }

// String is as stack traces have it.
func (m Module) String() string {
	if m.Version == "" {
		return m.Name
	}
	return m.Name + "@" + m.Version
}

// Module returns the class's module.
func (k *Klass) Module() (Module, error) { return k.module() }

func (k *Klass) readModule() (Module, error) {
	mirror, err := k.Mirror()
	if err != nil || !mirror.Has("module") {
		return Module{}, err
	}
	module := mirror.Get("module")
	name, err1 := module.Get("name").Text()
	version, err2 := module.Get("descriptor").Get("version").Get("version").Text()
	return Module{name, version}, cmp.Or(err1, err2)
}
