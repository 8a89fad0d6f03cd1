package attach

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/diagnostic"
	"example.com/jvmsa/vm/internal/instrument"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/snapshot"
)

const argumentCount = 3

// The statuses of a reply.
const (
	succeeded  = 0
	failed     = -1
	badRequest = 101
)

func answer(t *rt.Thread, operation string, args [argumentCount]string) (status int, reply string) {
	defer t.Release(t.Mark())
	var err error
	if thrown := t.Try(func() { reply, err = perform(t, operation, args) }); thrown != obj.Null {
		reply = meta.TypeOf(thrown).ExternalName()
		t.Try(func() { // else the class must do
			reply = obj.TextOf(t.CallMethod(thrown, "toString", "()Ljava/lang/String;").Ref())
		})
		return failed, reply + "\n"
	}
	if err != nil {
		return failed, err.Error() + "\n"
	}
	return succeeded, reply
}

//nolint:staticcheck,revive // the errors have HotSpot's wording
func perform(t *rt.Thread, operation string, args [argumentCount]string) (string, error) {
	all := "-all=" + strconv.FormatBool(slices.Contains(args[:], "-all"))
	switch operation {
	case "jcmd":
		return diagnostic.Execute(t, args[0], diagnostic.Attached), nil
	case "threaddump":
		return snapshot.Dump(t, strings.Contains(args[0], "l")), nil
	case "datadump":
		diagnostic.PrintOnQuit(t)
		return "", nil
	case "properties":
		return diagnostic.Run(t, "VM.system_properties")
	case "agentProperties":
		serialized := t.CallStatic("jdk/internal/vm/VMSupport", "serializeAgentPropertiesToByteArray", "()[B")
		return string(obj.Elements[byte](serialized.Ref())), nil
	case "dumpheap":
		if args[2] != "" {
			args[2] = "-gz=" + args[2]
		}
		return diagnostic.Run(t, "GC.heap_dump", all, args[2], args[0])
	case "inspectheap":
		histogram, err := diagnostic.Run(t, "GC.class_histogram", all)
		if err != nil || args[1] == "" {
			return histogram, err
		}
		return "Heap inspection file created: " + args[1] + "\n", os.WriteFile(args[1], []byte(histogram), 0o666)
	case "printflag":
		if f := t.VM.Options.Flag(args[0]); f != nil {
			return f.String() + "\n", nil
		}
		return fmt.Sprintf("no such flag '%s'\n", args[0]), nil
	case "setflag":
		return "", t.SetFlag(args[0], args[1], config.Attach)
	case "load":
		if args[0] != "instrument" {
			return diagnostic.NoNativeAgents, nil
		}
		return instrument.Attach(t, args[2]), nil
	}
	return "", fmt.Errorf("Operation %s not recognized!", operation)
}
