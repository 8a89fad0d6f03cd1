package oops

import (
	"cmp"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// A Field is a field of a Java class.
type Field struct {
	Name, Descriptor string
	Type             BasicType
	Access           AccessFlags
	// Offset is into an instance, or for a static field into the class's mirror.
	Offset int
	// Injected fields are added by the VM, and Java code cannot see them.
	Injected bool
	Indexes  FieldIndexes
}

// FieldIndexes are a field's entries in the constant pool, or 0.
type FieldIndexes struct{ Name, Descriptor, Value, Generic int }

// Static reports whether the field belongs to the class.
func (f Field) Static() bool { return f.Access.Has(AccStatic) }

// Fields returns the fields that the class declares. The caller must not change the list.
func (k *Klass) Fields() ([]Field, error) { return k.fields() }

// Field finds a field in the class or its superclasses.
func (k *Klass) Field(name string) (Field, *Klass, error) {
	for holder := k; holder != nil; holder = holder.Super {
		fields, err := holder.Fields()
		if err != nil {
			return Field{}, nil, err
		}
		for i := range fields {
			if fields[i].Name == name {
				return fields[i], holder, nil
			}
		}
	}
	return Field{}, nil, debugger.Errorf(debugger.NotFound, "%s has no field %s", k.Name, name)
}

func (k *Klass) readFields() ([]Field, error) {
	if k.IsArray() {
		return nil, nil
	}
	raw, err := k.instance()
	if err != nil {
		return nil, err
	}
	var fields []Field
	if k.u.DB.Has("InstanceKlass::_fieldinfo_stream") {
		fields, err = k.u.fieldsFromStream(raw.FieldStream)
	} else if err = k.u.DB.Require("InstanceKlass::_fields"); err == nil {
		fields, err = k.u.fieldsFromArray(raw.FieldArray)
	}
	pool, poolErr := k.u.constantPool(raw.Constants)
	if err := cmp.Or(err, poolErr); err != nil {
		return nil, err
	}
	for i := range fields {
		f, text := &fields[i], pool.Text
		if f.Injected {
			text = k.u.vmSymbol
		}
		var nameErr error
		f.Name, nameErr = text(f.Indexes.Name)
		f.Descriptor, err = text(f.Indexes.Descriptor)
		if err := cmp.Or(nameErr, err); err != nil {
			return nil, err
		}
		f.Type = TypeOf(f.Descriptor)
		if f.Type == 0 || !f.Static() && f.Offset+k.u.SizeOf(f.Type) > k.Base {
			return nil, corrupt("the field %s of %s makes no sense", f.Name, k.Name)
		}
	}
	return fields, nil
}

func (u *Universe) fieldsFromStream(addr Address) ([]Field, error) {
	data, err := u.metaArray(addr, 1)
	if err != nil {
		return nil, err
	}
	bit, err := types.Globals[struct {
		Initialized uint8 `vm:"FieldInfo::FieldFlags::_ff_initialized"`
		Injected    uint8 `vm:"FieldInfo::FieldFlags::_ff_injected"`
		Generic     uint8 `vm:"FieldInfo::FieldFlags::_ff_generic"`
		Contended   uint8 `vm:"FieldInfo::FieldFlags::_ff_contended"`
		Flat        uint8 `vm:"FieldInfo::FieldFlags::_ff_flat,optional"`
	}](u.DB)
	if err != nil {
		return nil, err
	}
	r := u.encoding.NewReader(data, 0)
	declared, injected := r.Count(), r.Count()
	fields := make([]Field, declared+injected)
	for i := range fields {
		f := &fields[i]
		f.Indexes.Name, f.Indexes.Descriptor = r.Uint(), r.Uint()
		f.Offset, f.Access = r.Uint(), AccessFlags(r.Uint())
		flags := r.Uint()
		if u.valueClasses && flags>>bit.Flat&1 != 0 {
			return nil, errFlat
		}
		f.Injected = flags>>bit.Injected&1 != 0
		if flags>>bit.Initialized&1 != 0 {
			f.Indexes.Value = r.Uint()
		}
		if flags>>bit.Generic&1 != 0 {
			f.Indexes.Generic = r.Uint()
		}
		if flags>>bit.Contended&1 != 0 {
			r.Uint() // its group
		}
	}
	return fields, r.Err()
}

// fieldsFromArray reads six shorts a field. The generic signatures follow the last field.
func (u *Universe) fieldsFromArray(addr Address) ([]Field, error) {
	const slots, offsetTagBits, internal, hasGeneric = 6, 2, 0x0400, 0x0800
	data, err := u.shortArray(addr)
	var fields []Field
	end := len(data)
	for at := 0; at+slots <= end; at += slots {
		row := data[at:]
		if row[0]&hasGeneric != 0 {
			end--
		}
		fields = append(fields, Field{
			Access: AccessFlags(row[0]), Injected: row[0]&internal != 0,
			Indexes: FieldIndexes{Name: int(row[1]), Descriptor: int(row[2]), Value: int(row[3])},
			Offset:  (int(row[5])<<16 | int(row[4])) >> offsetTagBits,
		})
	}
	for i := range fields {
		if fields[i].Access.Has(hasGeneric) {
			fields[i].Indexes.Generic, end = int(data[end]), end+1
		}
	}
	return fields, err
}
