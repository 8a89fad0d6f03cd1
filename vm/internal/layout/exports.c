// The symbols through which a debugger finds the type database. They are defined
// in C, so that they are dynamic symbols and survive stripping.

#include <stdint.h>

#define TABLE(table, entry, stride) \
	void *gHotSpotVM##table;    \
	uint64_t gHotSpotVM##entry##EntryArrayStride = stride;
#define COLUMN(entry, name, offset) uint64_t gHotSpotVM##entry##Entry##name##Offset = offset;

// These describe the entry structs of tables.go.
TABLE(Structs, Struct, 48)
COLUMN(Struct, TypeName, 0)
COLUMN(Struct, FieldName, 8)
COLUMN(Struct, TypeString, 16)
COLUMN(Struct, IsStatic, 24)
COLUMN(Struct, Offset, 32)
COLUMN(Struct, Address, 40)

TABLE(Types, Type, 40)
COLUMN(Type, TypeName, 0)
COLUMN(Type, SuperclassName, 8)
COLUMN(Type, IsOopType, 16)
COLUMN(Type, IsIntegerType, 20)
COLUMN(Type, IsUnsigned, 24)
COLUMN(Type, Size, 32)

TABLE(IntConstants, IntConstant, 16)
COLUMN(IntConstant, Name, 0)
COLUMN(IntConstant, Value, 8)

TABLE(LongConstants, LongConstant, 16)
COLUMN(LongConstant, Name, 0)
COLUMN(LongConstant, Value, 8)

void jvm_publish_tables(uintptr_t structs, uintptr_t types, uintptr_t ints, uintptr_t longs) {
	gHotSpotVMStructs = (void *)structs;
	gHotSpotVMTypes = (void *)types;
	gHotSpotVMIntConstants = (void *)ints;
	gHotSpotVMLongConstants = (void *)longs;
}

// A debugger tells an object's type by its first word, which in C++ points two
// words into the type's vtable. These stand in for vtables, under the same names.
#define VTABLE(length, type) const void *_ZTV##length##type[3] = {0, 0, #type};

VTABLE(10, JavaThread)
VTABLE(14, CompilerThread)
VTABLE(13, ServiceThread)
VTABLE(20, TrainingReplayThread)
VTABLE(13, InstanceKlass)
VTABLE(16, InstanceRefKlass)
VTABLE(19, InstanceMirrorKlass)
VTABLE(24, InstanceClassLoaderKlass)
VTABLE(14, TypeArrayKlass)
VTABLE(13, ObjArrayKlass)
VTABLE(6, Method)
VTABLE(12, ConstantPool)
VTABLE(16, GenerationalHeap)
