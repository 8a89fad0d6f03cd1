package launcher

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"example.com/jvmsa/vm/internal/config"
)

const allModules = "--add-modules=ALL-DEFAULT "

// tools are the programs in a JDK's bin directory that run a main class, with their options.
var tools = map[string]string{
	"jar":         "-m jdk.jartool/sun.tools.jar.Main",
	"jarsigner":   "-m jdk.jartool/sun.security.tools.jarsigner.Main",
	"javac":       allModules + "-m jdk.compiler/com.sun.tools.javac.Main",
	"javadoc":     allModules + "-m jdk.javadoc/jdk.javadoc.internal.tool.Main",
	"javap":       "-m jdk.jdeps/com.sun.tools.javap.Main",
	"jcmd":        "-m jdk.jcmd/sun.tools.jcmd.JCmd",
	"jdeprscan":   "-m jdk.jdeps/com.sun.tools.jdeprscan.Main",
	"jdeps":       "-m jdk.jdeps/com.sun.tools.jdeps.Main",
	"jimage":      "-m jdk.jlink/jdk.tools.jimage.Main",
	"jinfo":       "-m jdk.jcmd/sun.tools.jinfo.JInfo",
	"jlink":       allModules + "-m jdk.jlink/jdk.tools.jlink.internal.Main",
	"jmap":        "-m jdk.jcmd/sun.tools.jmap.JMap",
	"jmod":        "-m jdk.jlink/jdk.tools.jmod.Main",
	"jnativescan": "-m jdk.jdeps/com.sun.tools.jnativescan.Main",
	"jps":         "-m jdk.jcmd/sun.tools.jps.Jps",
	"jrunscript":  allModules + "-m java.scripting/com.sun.tools.script.shell.Main",
	"jshell":      "-m jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider",
	"jstack":      "-m jdk.jcmd/sun.tools.jstack.JStack",
	"jstat":       "-m jdk.jcmd/sun.tools.jstat.Jstat",
	"jwebserver":  "-m jdk.httpserver/sun.net.httpserver.simpleserver.JWebServer",
	"keytool":     "-m java.base/sun.security.tools.keytool.Main",
	"rmiregistry": "-m java.rmi/sun.rmi.registry.RegistryImpl",
	"serialver":   "-m jdk.compiler/sun.tools.serialver.SerialVer",
}

// AsTool returns the launcher's arguments for a program that was started under a name, such as javac.
// Under any name that is no tool's, they are those that it was given.
func AsTool(program string, args []string, getenv func(string) string) []string {
	main, isTool := tools[filepath.Base(program)]
	if !isTool {
		return args
	}
	options, rest := []string{"-Denv.class.path=" + expandClassPath(getenv("CLASSPATH"))}, []string(nil)
	if getenv("CLASSPATH") == "" {
		options = nil
	}
	for i, arg := range args {
		if option, forVM := strings.CutPrefix(arg, "-J"); forVM && option != "" {
			options = append(options, option)
		} else if i > 0 && slices.Contains([]string{"-cp", "-classpath", "--class-path"}, args[i-1]) {
			rest = append(rest, expandClassPath(arg))
		} else {
			rest = append(rest, arg)
		}
	}
	return slices.Concat(options, strings.Fields(main), rest)
}

// MakeJavaHome makes a directory that is a JDK's twin, but that its java and its tools are the running program.
// All else is a link to the JDK. The directory appears whole or not at all.
func MakeJavaHome(dir string, jdk config.JDK) error {
	dir = filepath.Clean(dir)
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return errorf("Error: %s is not empty; remove it, or name another directory", dir)
	}
	staging := fmt.Sprintf("%s.%d.partial", dir, os.Getpid())
	defer os.RemoveAll(staging)
	err := fillHome(staging, jdk.Home)
	if err == nil {
		err = syscall.Rename(staging, dir) // which, unlike os.Rename, replaces an empty directory
	}
	if err != nil {
		return errorf("Error: cannot make %s: %v", dir, err)
	}
	return nil
}

func fillHome(dir, jdk string) error {
	// lib is a real directory, so that a tool which resolves links on its way there stays in this home.
	for _, part := range []string{".", "bin", "lib"} {
		entries, err := os.ReadDir(filepath.Join(jdk, part))
		if err = errors.Join(err, os.MkdirAll(filepath.Join(dir, part), 0o777)); err != nil {
			return err
		}
		for _, entry := range entries {
			name := filepath.Join(part, entry.Name())
			target := filepath.Join(jdk, name)
			if name == "bin" || name == "lib" || name == "bin/java" {
				continue
			}
			if part == "bin" && tools[entry.Name()] != "" {
				target = "java"
			}
			if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
				return err
			}
		}
	}
	program, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "bin", "java"), program, 0o777)
}
