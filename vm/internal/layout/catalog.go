package layout

import (
	"reflect"
	"unsafe"
)

// This file lists what the type database holds beyond the tagged fields.

var structTypes = []reflect.Type{
	reflect.TypeFor[Metadata](), reflect.TypeFor[Symbol](), reflect.TypeFor[AccessFlags](),
	reflect.TypeFor[Klass](), reflect.TypeFor[InstanceKlass](), reflect.TypeFor[ArrayKlass](), reflect.TypeFor[ObjArrayKlass](),
	reflect.TypeFor[ClassLoaderData](), reflect.TypeFor[ConstantPool](),
	reflect.TypeFor[ConstMethod](), reflect.TypeFor[Method](),
	reflect.TypeFor[Instruction](), reflect.TypeFor[Frame](), reflect.TypeFor[Anchor](), reflect.TypeFor[ChunkHeader](),
	reflect.TypeFor[OopHandle](), reflect.TypeFor[HandleBlock](), reflect.TypeFor[HandleArea](),
	reflect.TypeFor[ObjectMonitor](), reflect.TypeFor[LockStack](),
	reflect.TypeFor[Space](), reflect.TypeFor[CollectedHeap](), reflect.TypeFor[GenerationalHeap](), reflect.TypeFor[TLAB](),
	reflect.TypeFor[OSThread](), reflect.TypeFor[Thread](), reflect.TypeFor[JavaThread](), reflect.TypeFor[ThreadsList](),
	reflect.TypeFor[Flag](),
	reflect.TypeFor[CompiledMethod](), reflect.TypeFor[Site](), reflect.TypeFor[ScopeHeader](),
	reflect.TypeFor[VirtualObject](),
	reflect.TypeFor[Link](), reflect.TypeFor[CompileTask](),
	reflect.TypeFor[ReplayText](),
}

var renamedTypes = map[reflect.Type]string{
	reflect.TypeFor[Address]():     "address",
	reflect.TypeFor[Oop]():         "oop",
	reflect.TypeFor[CString]():     "const char*",
	reflect.TypeFor[Frame]():       "InterpretedFrame",
	reflect.TypeFor[Anchor]():      "FrameAnchor",
	reflect.TypeFor[ChunkHeader](): "StackChunkHeader",
	reflect.TypeFor[Space]():       "ContiguousSpace",
	reflect.TypeFor[TLAB]():        "ThreadLocalAllocBuffer",
	reflect.TypeFor[Flag]():        "JVMFlag",
	reflect.TypeFor[Site]():        "CodeSite",
	reflect.TypeFor[Link]():        "FrameLink",
}

var scalarTypes = map[reflect.Kind]string{
	reflect.Bool: "bool", reflect.Uint8: "u1", reflect.Uint16: "u2", reflect.Uint32: "u4", reflect.Uint64: "uint64_t",
	reflect.Int32: "int", reflect.Int64: "int64_t",
}

var integerTypes = []struct {
	name     string
	size     uintptr
	unsigned bool
}{
	{"bool", 1, true}, {"u1", 1, true}, {"u2", 2, true}, {"u4", 4, true}, {"uint64_t", 8, true},
	{"int", 4, false}, {"int64_t", 8, false}, {"intx", 8, false}, {"size_t", 8, true}, {"uintptr_t", 8, true},
	{"address", 8, true}, {"markWord", 8, true}, {"narrowKlass", 4, true}, {"JavaThreadState", 4, true},
	{"InstanceKlass::ClassState", 1, true}, {"OSThread::thread_id_t", 4, false}, {"JVMFlag::Flags", 4, true},
}

var subtypes = []struct {
	name, super string
	size        uintptr
}{
	{"InstanceRefKlass", "InstanceKlass", unsafe.Sizeof(InstanceKlass{})},
	{"InstanceMirrorKlass", "InstanceKlass", unsafe.Sizeof(InstanceKlass{})},
	{"InstanceClassLoaderKlass", "InstanceKlass", unsafe.Sizeof(InstanceKlass{})},
	{"TypeArrayKlass", "ArrayKlass", unsafe.Sizeof(ArrayKlass{})},
	{string(CompilerThread), "JavaThread", unsafe.Sizeof(JavaThread{})},
	{string(ServiceThread), "JavaThread", unsafe.Sizeof(JavaThread{})},
	{string(TrainingReplayThread), "JavaThread", unsafe.Sizeof(JavaThread{})},
	{"WeakHandle", "", WordSize},
	{"HeapWord", "", WordSize},
	{"JNIEnv", "", WordSize},
	{"CheckedExceptionElement", "", 2},
	{"ExceptionTableElement", "", 8},
	{"LocalVariableTableElement", "", 12},
}

var arrayTypes = []struct {
	name, element string
	layout        reflect.Type
}{
	{"Array<u1>", "u1", reflect.TypeFor[Array[uint8]]()},
	{"Array<u2>", "u2", reflect.TypeFor[Array[uint16]]()},
	{"Array<int>", "int", reflect.TypeFor[Array[int32]]()},
	{"Array<Klass*>", "Klass*", reflect.TypeFor[Array[Address]]()},
	{"Array<InstanceKlass*>", "InstanceKlass*", reflect.TypeFor[Array[Address]]()},
	{"Array<Method*>", "Method*", reflect.TypeFor[Array[Address]]()},
}

// The tags in the low bits of a jobject.
const (
	LocalTag  = 0
	WeakTag   = 1
	GlobalTag = 2
	TagMask   = 3
)

// The bits of a field's flags in the field stream.
const (
	FieldInitializedBit = iota
	FieldInjectedBit
	FieldGenericBit
)

type constant struct {
	name  string
	value int64
}

var intConstants = []constant{
	{"oopSize", WordSize}, {"BytesPerWord", WordSize}, {"HeapWordSize", WordSize}, {"LogHeapWordSize", 3},
	{"_thread_new", int64(ThreadNew)}, {"_thread_in_native", int64(InNative)},
	{"_thread_in_Java", int64(InJava)}, {"_thread_blocked", int64(Blocked)},
	{"InstanceKlass::allocated", int64(Allocated)}, {"InstanceKlass::loaded", int64(Loaded)},
	{"InstanceKlass::linked", int64(Linked)},
	{"InstanceKlass::being_initialized", int64(BeingInitialized)},
	{"InstanceKlass::fully_initialized", int64(FullyInitialized)},
	{"InstanceKlass::initialization_error", int64(InitializationError)},
	{"REF_NONE", int64(NoReference)}, {"REF_SOFT", int64(SoftReference)}, {"REF_WEAK", int64(WeakReference)},
	{"REF_FINAL", int64(FinalReference)}, {"REF_PHANTOM", int64(PhantomReference)},
	{"Klass::_lh_instance_slow_path_bit", SlowAllocation},
	{"Klass::_lh_log2_element_size_shift", 0}, {"Klass::_lh_log2_element_size_mask", 63},
	{"Klass::_lh_element_type_shift", 8}, {"Klass::_lh_element_type_mask", 255},
	{"Klass::_lh_header_size_shift", 16}, {"Klass::_lh_header_size_mask", 255},
	{"Klass::_lh_array_tag_shift", 30}, {"Klass::_lh_array_tag_type_value", -1}, {"Klass::_lh_array_tag_obj_value", -2},
	{"ConstMethodFlags::_misc_has_linenumber_table", HasLineTable},
	{"ConstMethodFlags::_misc_has_checked_exceptions", HasCheckedExceptions},
	{"ConstMethodFlags::_misc_has_localvariable_table", HasLocalTable},
	{"ConstMethodFlags::_misc_has_exception_table", HasExceptionTable},
	{"FieldInfo::FieldFlags::_ff_initialized", FieldInitializedBit},
	{"FieldInfo::FieldFlags::_ff_injected", FieldInjectedBit},
	{"FieldInfo::FieldFlags::_ff_generic", FieldGenericBit},
	{"FieldInfo::FieldFlags::_ff_stable", 3}, {"FieldInfo::FieldFlags::_ff_contended", 4},
	{"vmSymbols::FIRST_SID", 1}, {"vmSymbols::SID_LIMIT", MaxInjectedSymbols},
	{"LockStack::CAPACITY", LockStackCapacity}, {"LM_LIGHTWEIGHT", 2},
	{"JNIHandles::tag_mask", TagMask}, {"JNIHandles::TypeTag::local", LocalTag},
	{"JNIHandles::TypeTag::weak_global", WeakTag}, {"JNIHandles::TypeTag::global", GlobalTag},
	{"HandleBlock::free_slot", int64(FreeSlot)},
	{"ThreadLocalAllocBuffer::reserve_bytes", TLABReserve},
	{"FrameAnchor::interpreted_pc", int64(InterpretedPC)}, {"FrameAnchor::entry_pc", int64(EntryPC)},
	{"FrameAnchor::running_pc", int64(RunningPC)}, {"CodeCache::granule_shift", CodeGranuleShift},
	{"ScopeHeader::in_handle", InHandle}, {"ScopeHeader::in_frame", InFrame},
	{"ScopeHeader::small_constant", SmallConstant}, {"ScopeHeader::wide_constant", WideConstant},
}

var longConstants = []constant{
	{"markWord::lock_mask_in_place", LockMask}, {"markWord::locked_value", FastLocked}, {"markWord::unlocked_value", Unlocked},
	{"markWord::monitor_value", HasMonitor}, {"markWord::marked_value", Forwarded},
	{"markWord::age_shift", AgeShift}, {"markWord::age_mask", AgeMask},
	{"markWord::hash_shift", HashShift}, {"markWord::hash_mask", HashMask},
	{"ObjectMonitor::NO_OWNER", NoOwner}, {"ObjectMonitor::ANONYMOUS_OWNER", AnonymousOwner},
}
