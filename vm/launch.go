package vm

import (
	"fmt"
	"os"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/jit"
	"example.com/jvmsa/vm/internal/launcher"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// helper is the part of the launcher that the class library has.
const helper = "sun/launcher/LauncherHelper"

func launch(t *rt.Thread, command *launcher.Command) {
	toStderr := obj.Bool(true)
	if command.ShowSettings != "" {
		t.CallStatic(helper, "showSettings", "(ZLjava/lang/String;JJJ)V", toStderr, t.NewString(command.ShowSettings).Value(),
			obj.Long(command.InitialHeap), obj.Long(command.MaxHeap), obj.Long(int64(command.ThreadStackSize(0))))
	}
	if command.Version != launcher.Nowhere {
		t.CallStatic("java/lang/VersionProps", "print", "(Z)V", obj.Bool(command.Version == launcher.Stderr))
	}
	switch command.Action {
	case launcher.ReplayCompile:
		if err := jit.Replay(t); err != nil {
			fmt.Fprintf(os.Stderr, "Error: cannot replay %s: %v\n", command.Compiler.ReplayFile, err)
			t.Halt(1)
		}
	case launcher.ListModules:
		t.CallStatic(helper, "listModules", "()V")
	case launcher.DescribeModule:
		t.CallStatic(helper, "describeModule", "(Ljava/lang/String;)V", platformString(t, command.Main).Value())
	case launcher.RunMain, launcher.DryRun:
		main := t.CallStatic(helper, "checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;",
			toStderr, obj.Int(int32(command.Mode)), platformString(t, command.Main).Value())
		if command.Action == launcher.RunMain {
			callMain(t, meta.ClassOf(main.Ref()), command.Arguments)
		}
	}
}

// platformString decodes an argument in the locale's encoding.
func platformString(t *rt.Thread, text string) obj.Ref {
	if classfile.IsASCII(text) {
		return t.NewString(text)
	}
	return t.CallStatic(helper, "makePlatformString", "(Z[B)Ljava/lang/String;",
		obj.Bool(true), t.NewBytes([]byte(text)).Value()).Ref()
}

// callMain calls whichever of the four forms of main the helper has chosen.
func callMain(t *rt.Thread, class *meta.Class, arguments []string) {
	chosen := func(form string) bool { return t.BootClass(helper).Field(form).Get(t, obj.Null).Bool() }
	t.Initialize(class)
	call, descriptor, values := t.Call, "()V", []obj.Value(nil)
	if !chosen("isStaticMain") {
		object := t.New(class).Value()
		t.Call(class.DeclaredMethod(classfile.ConstructorName, "()V"), object)
		call, values = t.CallVirtual, append(values, object)
	}
	if !chosen("noArgMain") {
		array := rt.NewArrayOf(t, "java/lang/String", arguments, func(argument string) obj.Ref {
			return platformString(t, argument)
		})
		descriptor, values = "([Ljava/lang/String;)V", append(values, array.Value())
	}
	call(class.LookupMethod("main", descriptor), values...)
}
