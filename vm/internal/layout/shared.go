package layout

// A Flag is an option's current value.
type Flag struct {
	Value  Address `vm:"_addr,void*"`
	Name   CString `vm:"_name"`
	Origin int32   `vm:"_flags,JVMFlag::Flags"`
	Type   int32   `vm:"_type"`
}

// MaxInjectedSymbols bounds the names and descriptors of injected fields.
const MaxInjectedSymbols = 32

// Globals are the VM's static variables. A tag names the type that owns one.
type Globals struct {
	Heap            *CollectedHeap   `vm:"Universe::_collectedHeap"`
	Threads         *ThreadsList     `vm:"ThreadsSMRSupport::_java_thread_list"`
	LoaderData      *ClassLoaderData `vm:"ClassLoaderDataGraph::_head"`
	BootLoaderData  *ClassLoaderData `vm:"ClassLoaderData::_the_null_class_loader_data"`
	GlobalHandles   *HandleBlock     `vm:"JNIHandles::_global_blocks"`
	WeakHandles     *HandleBlock     `vm:"JNIHandles::_weak_global_blocks"`
	VMHandles       *HandleBlock     `vm:"Universe::_vm_global_blocks"`
	InternedStrings *HandleBlock     `vm:"StringTable::_weak_blocks"`
	// PendingReferences are cleared and wait for the reference handler.
	PendingReferences Oop `vm:"Universe::_reference_pending_list"`
	// SafepointCounter is odd from when a safepoint is requested until it ends.
	SafepointCounter uint32 `vm:"SafepointSynchronize::_safepoint_counter"`

	MirrorKlassOffset       int32 `vm:"java_lang_Class::_klass_offset"`
	MirrorArrayKlassOffset  int32 `vm:"java_lang_Class::_array_klass_offset"`
	MirrorSizeOffset        int32 `vm:"java_lang_Class::_oop_size_offset"`
	MirrorStaticCountOffset int32 `vm:"java_lang_Class::_static_oop_field_count_offset"`
	MirrorStaticsOffset     int32 `vm:"InstanceMirrorKlass::_offset_of_static_fields"`
	LoaderDataOffset        int32 `vm:"java_lang_ClassLoader::_loader_data_offset"`
	StringValueOffset       int32
	StringCoderOffset       int32
	ReferentOffset          int32
	NextOffset              int32
	DiscoveredOffset        int32

	CodeStart Address `vm:"CodeCache::_low_bound"`
	CodeEnd   Address `vm:"CodeCache::_high_bound"`
	// CodeMap has, for each granule, the 32-bit address of the CompiledMethod that is there, or 0.
	CodeMap Address `vm:"CodeCache::_granule_map,u4*"`
	// ReturnStub is the return address that stands below a Link.
	ReturnStub Address `vm:"StubRoutines::_call_stub_return_address"`
	// The stubs between these two keep saved registers below the return address, but for their first and last instruction.
	SavingStubsStart   Address `vm:"StubRoutines::_saving_begin"`
	SavingStubsEnd     Address `vm:"StubRoutines::_saving_end"`
	SavedRegistersSize int32   `vm:"StubRoutines::_saved_bytes"`

	TrainingRecorded int32 `vm:"TrainingData::_recorded_compilations"`
	TrainingWaiting  int32 `vm:"TrainingData::_waiting_compilations"`

	InjectedSymbols [MaxInjectedSymbols]*Symbol `vm:"Symbol::_vm_symbols[0],Symbol*"`

	ObjectKlass      *Klass `vm:"vmClasses::_klasses[static_cast<int>(vmClassID::Object_klass_knum)],InstanceKlass*"`
	StringKlass      *Klass `vm:"vmClasses::_klasses[static_cast<int>(vmClassID::String_klass_knum)],InstanceKlass*"`
	ClassKlass       *Klass `vm:"vmClasses::_klasses[static_cast<int>(vmClassID::Class_klass_knum)],InstanceKlass*"`
	ClassLoaderKlass *Klass `vm:"vmClasses::_klasses[static_cast<int>(vmClassID::ClassLoader_klass_knum)],InstanceKlass*"`
	SystemKlass      *Klass `vm:"vmClasses::_klasses[static_cast<int>(vmClassID::System_klass_knum)],InstanceKlass*"`
	ThreadKlass      *Klass `vm:"vmClasses::_klasses[static_cast<int>(vmClassID::Thread_klass_knum)],InstanceKlass*"`
	ThreadGroupKlass *Klass `vm:"vmClasses::_klasses[static_cast<int>(vmClassID::ThreadGroup_klass_knum)],InstanceKlass*"`
	FillerKlass      *Klass `vm:"Universe::_fillerArrayKlass"`

	OopBase    Address `vm:"CompressedOops::_base"`
	KlassBase  Address `vm:"CompressedKlassPointers::_base"`
	OopShift   int32   `vm:"CompressedOops::_shift"`
	KlassShift int32   `vm:"CompressedKlassPointers::_shift"`

	Flags         *Flag   `vm:"JVMFlag::flags"`
	FlagCount     uint64  `vm:"JVMFlag::numFlags,size_t"`
	Arguments     Address `vm:"Arguments::_jvm_args_array,char**"`
	Command       CString `vm:"Arguments::_java_command"`
	ArgumentCount int32   `vm:"Arguments::_num_jvm_args"`
	Release       CString `vm:"Abstract_VM_Version::_s_vm_release"`
	Description   CString `vm:"Abstract_VM_Version::_s_internal_vm_info_string"`
	MajorVersion  int32   `vm:"Abstract_VM_Version::_vm_major_version"`
}

// Shared holds the static variables. A process has one VM.
var Shared = New[Globals]()
