package rt

import (
	"errors"
	"fmt"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

// ErrBootLayer means that the module system did not start. It has said why.
var ErrBootLayer = errors.New("the boot layer could not be initialised")

// Start boots the class library on the calling OS thread, which must be locked and becomes the main thread.
func (vm *VM) Start() (*Thread, error) {
	t, err := vm.newThread(layout.OrdinaryThread, 0)
	if err != nil {
		return nil, err
	}
	t.Register()
	t.Adopt()
	vm.lifecycle.started(t)

	defer t.Release(t.Mark())
	t.loadFirstClasses()
	thrown := t.Try(func() {
		t.initializeFirstClasses()
		if t.CallStatic("java/lang/System", "initPhase2", "(ZZ)I", obj.Bool(false), obj.Bool(false)).Int() != 0 {
			err = ErrBootLayer
			return
		}
		t.CallStatic("java/lang/System", "initPhase3", "()V")
		if vm.Compiler != nil {
			vm.Compiler.Start(t)
		}
	})
	if thrown != obj.Null {
		return nil, errors.New(t.describeEarly(thrown))
	}
	return t, err
}

// describeEarly prints a throwable without the help of the class library.
func (t *Thread) describeEarly(thrown obj.Ref) string {
	known := &t.VM.Known
	text := meta.TypeOf(thrown).ExternalName() + ": " + obj.StringOf(known.ThrowableMessage.Get(t, thrown).Ref())
	if backtrace := known.ThrowableBacktrace.Get(t, thrown).Ref(); backtrace != obj.Null {
		for _, at := range Locations(backtrace) {
			text += fmt.Sprintf("\n\tat %s.%s(line %d)", at.Method.Class, at.Method.Name, at.Method.Line(at.BCI))
		}
	}
	if cause := known.ThrowableCause.Get(t, thrown).Ref(); cause != obj.Null && !cause.Same(thrown) {
		text += "\nCaused by: " + t.describeEarly(cause)
	}
	return text
}

// loadFirstClasses breaks the circle in which a class needs a mirror and a mirror needs java.lang.Class.
func (t *Thread) loadFirstClasses() {
	vm, known, shared := t.VM, &t.VM.Known, layout.Shared
	known.Object = t.BootClass(classfile.ObjectClass)
	known.Cloneable, known.Serializable = t.BootClass("java/lang/Cloneable"), t.BootClass("java/io/Serializable")
	class := t.BootClass("java/lang/Class")
	shared.MirrorKlassOffset, shared.MirrorArrayKlassOffset = class.Field("klass").Offset, class.Field("array_klass").Offset
	shared.MirrorSizeOffset = class.Field("oop_size").Offset
	shared.MirrorStaticCountOffset = class.Field("static_oop_field_count").Offset
	shared.MirrorStaticsOffset = int32(class.Klass.InstanceSize())
	known.Class, known.ClassModule = class, class.Field("module")

	// Nothing may be collected until a TLAB's end can be filled.
	interval := vm.Options.ScavengeALotInterval
	vm.Options.ScavengeALotInterval = 0
	for _, c := range vm.unmirrored {
		t.newMirror(c, obj.Null, obj.Null)
	}
	for _, kind := range []byte(meta.PrimitiveKinds) {
		t.newMirror(meta.NewPrimitive(kind, vm.Boot), obj.Null, obj.Null)
	}
	shared.FillerKlass = t.ArrayOf(meta.Primitive('I')).Klass
	for _, kind := range []byte(meta.PrimitiveKinds[:len(meta.PrimitiveKinds)-1]) {
		t.ArrayOf(meta.Primitive(kind))
	}
	vm.Options.ScavengeALotInterval = interval
	t.findKnownFields()
}

func (t *Thread) findKnownFields() {
	known, shared := &t.VM.Known, layout.Shared
	find := func(className string, fields map[string]**meta.Field) *meta.Class {
		c := t.BootClass(className)
		for name, field := range fields {
			*field = c.Field(name)
		}
		return c
	}
	known.ByteArray = meta.PrimitiveArray(classfile.ArrayOfByte)
	known.String = find("java/lang/String", map[string]**meta.Field{"value": &known.StringValue, "coder": &known.StringCoder})
	shared.StringValueOffset, shared.StringCoderOffset = known.StringValue.Offset, known.StringCoder.Offset
	known.ClassLoader = t.BootClass("java/lang/ClassLoader")
	known.Thread = find("java/lang/Thread", map[string]**meta.Field{
		"eetop": &known.ThreadAddress, "tid": &known.ThreadID, "name": &known.ThreadName,
		"interrupted": &known.ThreadInterrupted, "holder": &known.ThreadHolder,
	})
	find("java/lang/Thread$FieldHolder", map[string]**meta.Field{
		"threadStatus": &known.ThreadStatus, "daemon": &known.ThreadDaemon,
	})
	find("java/lang/invoke/MemberName", map[string]**meta.Field{
		"clazz": &known.MemberClass, "name": &known.MemberName, "type": &known.MemberType,
		"flags": &known.MemberFlags, "vmindex": &known.MemberIndex,
	})
	find("java/lang/invoke/MethodHandle", map[string]**meta.Field{"form": &known.HandleForm})
	find("java/lang/invoke/LambdaForm", map[string]**meta.Field{"vmentry": &known.FormEntry})
	known.Throwable = find("java/lang/Throwable", map[string]**meta.Field{
		"backtrace": &known.ThrowableBacktrace, "depth": &known.ThrowableDepth,
		"cause": &known.ThrowableCause, "detailMessage": &known.ThrowableMessage,
	})

	reference := t.BootClass(meta.ReferenceClass)
	shared.ReferentOffset, shared.NextOffset = reference.Field("referent").Offset, reference.Field("next").Offset
	shared.DiscoveredOffset = reference.Field("discovered").Offset
	shared.LoaderDataOffset = known.ClassLoader.Field("loader_data").Offset
	shared.ObjectKlass, shared.StringKlass, shared.ClassKlass = known.Object.Klass, known.String.Klass, known.Class.Klass
	shared.ClassLoaderKlass, shared.ThreadKlass = known.ClassLoader.Klass, known.Thread.Klass
	shared.SystemKlass = t.BootClass("java/lang/System").Klass
	shared.ThreadGroupKlass = t.BootClass("java/lang/ThreadGroup").Klass
}

func (t *Thread) initializeFirstClasses() {
	vm := t.VM
	initialize := func(names ...string) {
		for _, name := range names {
			t.Initialize(t.BootClass(name))
		}
	}
	initialize("java/lang/String", "java/lang/System", "java/lang/Class", "jdk/internal/misc/UnsafeConstants")
	constants := t.BootClass("jdk/internal/misc/UnsafeConstants")
	constants.Field("ADDRESS_SIZE0").Set(obj.Null, obj.Int(layout.WordSize))
	constants.Field("PAGE_SIZE").Set(obj.Null, obj.Int(layout.PageSize))
	constants.Field("UNALIGNED_ACCESS").Set(obj.Null, obj.Bool(true))

	life := &vm.lifecycle
	life.systemGroup = vm.Boot.Keep(t.Construct("java/lang/ThreadGroup", "()V"))
	life.mainGroup = vm.Boot.Keep(t.Construct("java/lang/ThreadGroup", "(Ljava/lang/ThreadGroup;"+meta.StringType+")V",
		life.systemGroup.Value(), t.NewString("main").Value()))
	t.constructObject("main", life.mainGroup)

	initialize("java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer", OutOfMemoryError, StackOverflowError)
	vm.outOfMemory = vm.Boot.Keep(t.New(t.BootClass(OutOfMemoryError)))
	vm.Known.ThrowableMessage.Set(vm.outOfMemory, t.NewString("Java heap space").Value())
	t.CallStatic("java/lang/System", "initPhase1", "()V")
	initialize("java/lang/invoke/MethodHandle", "java/lang/invoke/MemberName", meta.LinkerClass)
}
