package management

import (
	"fmt"

	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/diagnostic"
	"example.com/jvmsa/vm/internal/hprof"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

const flagClass = "com/sun/management/internal/Flag"

func addFlags(all table) {
	setting := func(text func(rt.Args) string) rt.Native {
		return func(t *rt.Thread, a rt.Args) obj.Value {
			if err := t.SetFlag(obj.TextOf(a.NonNull(0)), text(a), config.Management); err != nil {
				t.Throw(rt.IllegalArgumentException, "%v", err)
			}
			return obj.Void
		}
	}
	all.Add(flagClass, table{
		"initialize":           rt.Returning(obj.Void),
		"getInternalFlagCount": figure(func(vm *rt.VM) int64 { return int64(len(vm.Options.Flags)) }),
		"getAllFlagNames": func(t *rt.Thread, _ rt.Args) obj.Value {
			return rt.NewArrayOf(t, "java/lang/String", t.VM.Options.Flags, func(f *config.Flag) obj.Ref {
				return t.NewString(f.Name)
			}).Value()
		},
		"getFlags":        getFlags,
		"setLongValue":    setting(func(a rt.Args) string { return fmt.Sprint(a.Long(1)) }),
		"setDoubleValue":  setting(func(a rt.Args) string { return fmt.Sprint(a.Double(1)) }),
		"setBooleanValue": setting(func(a rt.Args) string { return fmt.Sprint(a.Bool(1)) }),
		"setStringValue":  setting(func(a rt.Args) string { return obj.TextOf(a.Ref(1)) }),
	})
	all.Add("com/sun/management/internal/HotSpotDiagnostic", table{"dumpHeap0": dumpHeap})
}

// getFlags describes the flags of some names, or all if there is no array of names.
func getFlags(t *rt.Thread, a rt.Args) obj.Value {
	flags := t.VM.Options.Flags
	if names := a.Ref(0); names != obj.Null {
		flags = nil
		for i := range names.Len() {
			if t.Element(names, i) == obj.Null {
				t.Throw(rt.NullPointerException, "flag name is null.")
			}
			if f := t.VM.Options.Flag(obj.TextOf(t.Element(names, i))); f != nil {
				flags = append(flags, f)
			}
		}
	}
	flags = flags[:min(len(flags), a.NonNull(1).Len())]
	for i, f := range flags {
		t.SetElement(a.Ref(1), i, newFlag(t, f))
	}
	return obj.Int(int32(len(flags)))
}

func newFlag(t *rt.Thread, f *config.Flag) obj.Ref {
	const originClass = "com/sun/management/VMOption$Origin"
	var boxed obj.Ref
	switch value := f.Value.(type) {
	case *bool:
		boxed = t.Box('Z', obj.Bool(*value))
	case *int:
		boxed = t.Box('J', obj.Long(int64(*value)))
	case *int64:
		boxed = t.Box('J', obj.Long(*value))
	case *float64:
		boxed = t.Box('D', obj.Double(*value))
	case *string:
		boxed = t.NewText(*value)
	}
	names := map[config.Origin]string{
		config.Default: "DEFAULT", config.CommandLine: "VM_CREATION", config.Management: "MANAGEMENT",
		config.Ergonomic: "ERGONOMIC", config.Attach: "ATTACH_ON_DEMAND",
	}
	origin := t.CallStatic(originClass, "valueOf", "(Ljava/lang/String;)L"+originClass+";",
		t.NewString(names[f.Origin]).Value())
	manageable := obj.Bool(f.Access == config.Manageable)
	return t.Construct(flagClass, "(Ljava/lang/String;Ljava/lang/Object;ZZL"+originClass+";)V",
		t.NewString(f.Name).Value(), boxed.Value(), manageable, manageable, origin)
}

func dumpHeap(t *rt.Thread, a rt.Args) obj.Value {
	if a.Bool(2) {
		t.Collect(diagnostic.HeapDumpCause)
	}
	if _, err := hprof.Write(t, obj.TextOf(a.NonNull(1)), hprof.Options{}); err != nil {
		t.Throw("java/io/IOException", "%s", diagnostic.Reason(err))
	}
	return obj.Void
}

func addCommands(all table) {
	const infoClass = "com/sun/management/internal/DiagnosticCommandInfo"
	all.Add("com/sun/management/internal/DiagnosticCommandImpl", table{
		"setNotificationEnabled": rt.Returning(obj.Void), // the commands never change
		"getDiagnosticCommands": func(t *rt.Thread, _ rt.Args) obj.Value {
			return rt.NewArrayOf(t, "java/lang/String", diagnostic.Commands(diagnostic.Remote),
				func(c diagnostic.Command) obj.Ref { return t.NewString(c.Name) }).Value()
		},
		"getDiagnosticCommandInfo": func(t *rt.Thread, a rt.Args) obj.Value {
			var wanted []diagnostic.Command
			for i := range a.NonNull(1).Len() {
				wanted = append(wanted, diagnostic.Find(t, obj.TextOf(t.Element(a.Ref(1), i)), diagnostic.Remote))
			}
			return rt.NewArrayOf(t, infoClass, wanted, func(c diagnostic.Command) obj.Ref {
				return t.Construct(infoClass, "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZLjava/util/List;)V",
					t.NewString(c.Name).Value(), t.NewString(c.Description).Value(),
					t.NewString(c.Impact).Value(), obj.Bool(true), parameterList(t, c))
			}).Value()
		},
		"executeDiagnosticCommand": func(t *rt.Thread, a rt.Args) obj.Value {
			return t.NewText(diagnostic.Execute(t, obj.TextOf(a.NonNull(1)), diagnostic.Remote)).Value()
		},
	})
}

func parameterList(t *rt.Thread, c diagnostic.Command) obj.Value {
	const className, text = "com/sun/management/internal/DiagnosticCommandArgumentInfo", "Ljava/lang/String;"
	positional := int32(0)
	infos := rt.NewArrayOf(t, className, c.Parameters, func(p diagnostic.Parameter) obj.Ref {
		position, usual := int32(-1), obj.Null
		if p.Positional {
			position, positional = positional, positional+1
		}
		if p.Default != "" {
			usual = t.NewString(p.Default)
		}
		return t.Construct(className, "("+text+text+text+text+"ZZZI)V",
			t.NewString(p.Name).Value(), t.NewString(p.Description).Value(),
			t.NewString(string(p.Type)).Value(), usual.Value(), obj.Bool(p.Mandatory),
			obj.Bool(!p.Positional), obj.Bool(false), obj.Int(position))
	})
	return t.CallStatic("java/util/Arrays", "asList", "([Ljava/lang/Object;)Ljava/util/List;", infos.Value())
}
