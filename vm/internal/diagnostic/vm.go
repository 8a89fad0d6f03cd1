package diagnostic

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/vmlog"
)

func vmCommands() []Command {
	return []Command{
		{Name: "VM.version", Description: "Print the version of the VM.", Impact: "Low", run: version},
		{Name: "VM.command_line", Description: "Print how the VM was started.", Impact: "Low", run: commandLine},
		{
			Name: "VM.system_properties", Description: "Print the system properties.", Impact: "Low",
			run: printing("jdk/internal/vm/VMSupport", "serializePropertiesToByteArray"),
		},
		{
			Name: "VM.info", Description: "Print the version, the command line, the flags and the use of memory.",
			Impact: "Low", run: info,
		},
		{Name: "VM.dynlibs", Description: "Print what is mapped into the process.", Impact: "Low", run: mappings},
		{
			Name: "VM.classloader_stats", Description: "Print the classes and the metadata of each class loader.",
			Impact: "Low", run: loaderStatistics,
		},
		{
			Name: "VM.metaspace", Description: "Print the use of memory for classes.", Impact: "Low", run: metaspace,
			Parameters: []Parameter{flag("basic", "Accepted; there is one form")},
		},
		{Name: "Compiler.codecache", Description: "Print the use of the code cache.", Impact: "Low", run: codeCache},
		{
			Name: "VM.uptime", Description: "Print how long the VM has run.", Impact: "Low", run: uptime,
			Parameters: []Parameter{flag("-date", "Put the date first")},
		},
		{
			Name: "VM.flags", Description: "Print the flags that have been set.", Impact: "Low", run: flags,
			Parameters: []Parameter{flag("-all", "Print every flag of this VM")},
		},
		{
			Name: "VM.set_flag", Description: "Set a manageable flag.", Impact: "Low", run: setFlag,
			Parameters: []Parameter{argument("flag name", "The flag", true), argument("string value", "Its new value", false)},
		},
		{
			Name: "VM.native_memory", Description: "Say that native memory is not tracked.", Impact: "Low",
			run:        func(c *call) { c.printf("Native memory tracking is not enabled\n") },
			Parameters: []Parameter{flag("summary", "Ignored"), flag("detail", "Ignored"), option("scale", "Ignored")},
		},
		{
			Name: "VM.log", Description: "List or change what is logged, as -Xlog does.", Impact: "Low", run: configureLog,
			Parameters: []Parameter{
				option("what", "The tags and levels"), option("output", "stdout, stderr or a file"),
				option("decorators", "What starts each line"),
				option("output_options", "filecount and filesize"),
				flag("disable", "Switch all logging off"), flag("list", "List the outputs"),
			},
		},
	}
}

// printing makes a command that prints the bytes which a static method returns.
func printing(className, method string) func(*call) {
	return func(c *call) { c.out.Write(obj.Elements[byte](c.CallStatic(className, method, "()[B").Ref())) }
}

func version(c *call) {
	c.printf("%s version %s\nJDK %s\n", config.VMName, c.VM.JDK.FullVersion, c.VM.JDK.Version)
}

func commandLine(c *call) {
	options := c.VM.Options
	command, _ := options.Property("sun.java.command")
	classPath, _ := options.Property("java.class.path")
	c.printf("VM Arguments:\n")
	if len(options.InputArguments) > 0 {
		c.printf("jvm_args: %s \n", strings.Join(options.InputArguments, " "))
	}
	c.printf("java_command: %s\njava_class_path (initial): %s\nLauncher Type: SUN_STANDARD\n",
		command, cmp.Or(classPath, "<not set>"))
}

func info(c *call) {
	for _, section := range []func(*call){version, commandLine, flags, heapInfo, codeCache, mappings} {
		section(c)
		c.printf("\n")
	}
}

func mappings(c *call) {
	text, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		text = []byte(err.Error() + "\n")
	}
	c.printf("%s", text)
}

func uptime(c *call) {
	if c.is("-date") {
		c.printf("%s: ", time.Now().Format("2006-01-02T15:04:05.000-0700"))
	}
	c.printf("%.3f s\n", c.VM.Uptime().Seconds())
}

func flags(c *call) {
	if c.is("-all") {
		c.printf("%s", c.VM.Options.FlagTable())
	} else {
		c.printf("%s\n", c.VM.Options.ChangedFlags())
	}
}

func setFlag(c *call) {
	if err := c.SetFlag(c.values["flag name"], c.values["string value"], config.Management); err != nil {
		c.printf("%v\n", err)
	}
}

func configureLog(c *call) {
	setting := fmt.Sprintf("%s:%s:%s:%s",
		c.values["what"], c.values["output"], c.values["decorators"], c.values["output_options"])
	if c.is("disable") {
		setting = "disable"
	} else if c.is("list") || setting == ":::" {
		c.printf("Log output configuration:\n")
		for i, line := range c.VM.Log.Outputs() {
			c.printf(" #%d: %s\n", i, line)
		}
		return
	}
	parsed, err := vmlog.Parse(setting)
	if err == nil {
		err = c.VM.Log.Apply(parsed)
	}
	if err != nil {
		c.printf("%v\n", err)
	} else if unserved := parsed.Unserved(); unserved != nil {
		c.printf("This VM logs nothing for %s\n", strings.Join(unserved, ","))
	}
}

func loaderStatistics(c *call) {
	const row = "%-18s  %7v  %10v  %s\n"
	c.printf(row, "ClassLoader", "Classes", "ChunkSz", "Type")
	loaders, total := c.VM.Loaders(), 0
	for _, l := range loaders {
		kind, count := "<boot class loader>", len(l.Classes())
		if !l.IsBoot() {
			kind = meta.TypeOf(l.Object()).ExternalName()
		}
		c.printf(row, fmt.Sprintf("%#016x", uintptr(l.Object().Oop())), count, l.Arena.Size(), kind)
		total += count
	}
	c.printf(row, fmt.Sprint("Total = ", len(loaders)), total, layout.MetaspaceUsage(), "")
}

func metaspace(c *call) {
	c.printf("Metaspace        used %dK, of which %dK can be unloaded\n", layout.MetaspaceUsage()>>10, layout.ArenaUsage()>>10)
}

func codeCache(c *call) {
	usage, work := code.Usage(), c.VM.CompilerWork()
	c.printf("CodeCache: size=%dKb used=%dKb free=%dKb\n", usage.Max>>10, usage.Used>>10, (usage.Max-usage.Used)>>10)
	c.printf(" compiled=%d, skipped=%d, invalidated=%d\n", work.Compiled, work.Failed, work.Invalidated)
}
