package diagnostic

import (
	"os"

	"example.com/jvmsa/vm/internal/fatal"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/snapshot"
)

func threadCommands() []Command {
	const virtualCommands = "jdk/internal/vm/JcmdVThreadCommands"
	return []Command{
		{
			Name: "Thread.print", Description: "Print the stack of each platform thread, and any deadlock.",
			Impact: "Medium: Depends on the number of threads.",
			run:    func(c *call) { c.printf("%s", snapshot.Dump(c.Thread, c.is("-l"))) },
			Parameters: []Parameter{
				flag("-l", "Add the java.util.concurrent locks"), flag("-e", "Accepted; there is nothing to add"),
			},
		},
		{
			Name: "Thread.dump_to_file", Description: "Write the stacks of all threads, virtual ones too.",
			Impact: "Medium: Depends on the number of threads.",
			run:    dumpThreads,
			Parameters: []Parameter{
				flag("-overwrite", "Replace the file if it exists"),
				{Name: "-format", Description: "plain or json", Type: Text, Default: "plain"},
				argument("filepath", "The file", true),
			},
		},
		{
			Name: "Thread.vthread_scheduler", Description: "Print the scheduler of virtual threads.",
			Impact: "Low", run: printing(virtualCommands, "printScheduler"),
		},
		{
			Name: "Thread.vthread_pollers", Description: "Print the pollers that virtual threads wait in.",
			Impact: "Low", run: printing(virtualCommands, "printPollers"),
		},
	}
}

func dumpThreads(c *call) {
	method := "dumpThreads"
	if c.values["-format"] == "json" {
		method = "dumpThreadsToJson"
	}
	path := c.NewText(fatal.WithPid(c.values["filepath"]))
	reply := c.CallStatic("jdk/internal/vm/ThreadDumper", method, "(Ljava/lang/String;Z)[B",
		path.Value(), obj.Bool(c.is("-overwrite")))
	c.out.Write(obj.Elements[byte](reply.Ref()))
}

// PrintOnQuit prints what SIGQUIT asks for.
func PrintOnQuit(t *rt.Thread) {
	os.Stdout.WriteString(snapshot.Dump(t, t.VM.Options.PrintConcurrentLocks))
	if t.VM.Options.PrintClassHistogram {
		os.Stdout.WriteString(Execute(t, "GC.class_histogram", Attached))
	}
}
