package launcher

const helpHint = "Run jvm --help for the options."

// Usage is the help text.
const Usage = `Usage: jvm [options] CLASS [arguments]
       jvm [options] -jar FILE [arguments]
       jvm [options] -m MODULE[/CLASS] [arguments]
       jvm [options] FILE.java [arguments]

Runs a Java program on the class library of a JDK 25.

  --java-home DIR            the JDK; by default JAVA_HOME, or an installed one
  --make-home DIR            make DIR a JAVA_HOME whose java and tools are this VM
  -cp, --class-path PATH     directories and jars, separated by ":"; DIR/* is its jars
  -DNAME=VALUE               set a system property
  -ea[:NAME], -da[:NAME]     switch assertions on or off; NAME is a class or PACKAGE...
  -esa, -dsa                 the same for the system classes
  -XmxSIZE                   the largest heap size, as in -Xmx512m
  -XmsSIZE                   the size that the heap reaches without a full collection
  -XssSIZE                   the stack size of a thread
  -verbose:class, -verbose:gc
                             report each class loaded, or each collection
  -Xlog:WHAT[:FILE[:DECORATORS[:filecount=N,filesize=SIZE]]]
                             log gc, gc*, safepoint, class+load or class+unload
  -javaagent:JAR[=OPTIONS]   start a java.lang.instrument agent
  -XX:+PrintFlagsFinal       list the -XX: flags that take effect; HotSpot's others are ignored
  --enable-preview           allow the preview features of Java 25
  --source RELEASE           run the file as source code of that release
  --dry-run                  load the main class, and do not run it
  -version, --version        print the version and exit
  @FILE                      read more arguments from a file

The compiler:
  -Xint, -Xcomp              compile nothing, or each method at its first call
  -XX:+PrintCompilation      report each compilation; -XX:+PrintInlining adds its calls
  -XX:AOTCacheOutput=FILE    record this run as training data
  -XX:AOTCache=FILE          warm up sooner with that data
  -XX:CompileCommand=DumpReplay,CLASS::METHOD
                             write a replay file for a compilation
  -XX:+ReplayCompiles -XX:ReplayDataFile=FILE
                             repeat that compilation, and do not run the program

Modules:
  -p, --module-path PATH     --upgrade-module-path PATH  --patch-module MODULE=PATH
  --add-modules MODULES      --limit-modules MODULES     --enable-native-access MODULES
  --add-exports, --add-opens MODULE/PACKAGE=MODULES      --add-reads MODULE=MODULES
  --list-modules             --describe-module MODULE    --validate-modules
`
