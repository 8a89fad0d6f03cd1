package heap

import (
	"fmt"
	"slices"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
)

func TestHandles(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		// The first passes arguments through the interpreter, and the second through a compiled wrapper.
		modes := [][]string{{"-XX:+UseG1GC"}, {"-Xcomp", "-XX:CompileCommand=compileonly,Handles::*", "-XX:+UseSerialGC"}}
		if jdk.Release >= 17 {
			modes[1][2] = "-XX:+UseZGC"
		}
		for _, mode := range modes {
			p := jdk.Start(t, append(mode, "Handles", jdktest.Library(t, "handles"))...)
			checkHandles(t, p, p.Target())
			dump := p.Jcmd(t, "Thread.print")
			satest.SameDump(t, dump, satest.Text(t, "stack", "--all", p.Target()))
			core := p.Abort(t)
			checkHandles(t, p, core)
			checkHandleCounts(t, jdk, satest.JSON[sa.HandleList](t, "handles", core), satest.ParseDump(dump).JNI)
		}
	})
}

func checkHandles(t *testing.T, p *jdktest.Process, target string) {
	t.Helper()
	global := jdktest.Must(debugger.ParseAddress(p.Fact(t, "global")))(t)
	cases := []struct{ value, want string }{
		{p.Fact(t, "global"), "global Handles$Global"},
		{p.Fact(t, "weak"), "weak Handles$Weak"},
		{p.Fact(t, "cleared"), "weak"},
		{p.Fact(t, "deleted"), "invalid deleted"},
		{p.Fact(t, "local"), "local Handles$Local native"},
		{p.Fact(t, "outer"), "local Handles$Outer native"},
		{p.Fact(t, "argument"), "local Handles$Argument native"},
		{p.Fact(t, "deleted-local"), "invalid deleted"},
		{(global&^3 | 1).String(), "invalid"},
		{(global | 3).String(), "invalid"},
		{"0", "invalid"},
		{"0x1000", "invalid"},
	}
	args := []string{"handles", target}
	for _, c := range cases {
		args = append(args, c.value)
	}
	decoded := satest.JSON[sa.HandleList](t, args...).Handles
	if len(decoded) != len(cases) {
		t.Fatalf("%d of %d values are decoded", len(decoded), len(cases))
	}
	for i, h := range decoded {
		got := string(h.Kind)
		if h.Deleted {
			got += " deleted"
		}
		if h.Object != nil {
			got += " " + *h.Class
		}
		if h.Thread != nil {
			got += " " + h.Thread.Name
		}
		if got != cases[i].want {
			t.Errorf("%s is %q; want %q", cases[i].value, got, cases[i].want)
		}
	}
	weak := satest.JSON[sa.HandleList](t, "handles", target, p.Fact(t, "weak")).Handles[0]
	if want := satest.JSON[sa.Inspection](t, "inspect", target, "Handles.weak").Value.Address; weak.Object == nil || *weak.Object != want {
		t.Errorf("the weak handle does not lead to %v", want)
	}
}

func checkHandleCounts(t *testing.T, jdk jdktest.JDK, list sa.HandleList, jcmd string) {
	t.Helper()
	counts, uncleared := map[runtime.HandleKind]int{}, 0
	for _, h := range list.Handles {
		if counts[h.Kind]++; h.Kind == runtime.WeakHandle && h.Object != nil {
			uncleared++
		}
	}
	got := fmt.Sprintf("JNI global refs: %d, weak refs: %d", counts[runtime.GlobalHandle], counts[runtime.WeakHandle])
	if jdk.Release == 8 {
		got = fmt.Sprint("JNI global references: ", counts[runtime.GlobalHandle]+uncleared)
	}
	if got != jcmd {
		t.Errorf("jcmd says %q, and the list makes it %q", jcmd, got)
	}
	for _, want := range []sa.HandleGroup{{Kind: "global", Class: "Handles$Global", Count: 100}, {Kind: "local", Class: "Handles$Local", Count: 40}} {
		if !slices.Contains(list.Groups, want) {
			t.Errorf("%v is not among %v", want, list.Groups)
		}
	}
}
