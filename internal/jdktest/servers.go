package jdktest

import (
	"os/exec"
	"strings"
	"testing"
)

// ServerCommand runs a program of testdata/servers, with the libraries that scripts/setup-servers has unpacked.
func ServerCommand(t testing.TB, line string) *exec.Cmd {
	t.Helper()
	jdk := Require(t, 21)
	path := jdk.ClassPath(t) + ":" + Jars(t, strings.Fields(`
		tomcat10-annotations-api tomcat10-api tomcat10-catalina tomcat10-coyote tomcat10-dbcp tomcat10-jaspic-api tomcat10-jni
		tomcat10-juli tomcat10-servlet-api tomcat10-util tomcat10-util-scan
		jetty9-util jetty9-io jetty9-http jetty9-server servlet-api HikariCP slf4j-api slf4j-nop
		h2 postgresql mariadb-java-client
		netty-buffer netty-common netty-transport netty-codec netty-codec-http netty-handler netty-resolver jctools-core`)...)
	path += ":" + jdk.Compile(t, "servers", path)
	return jdk.Command(t, append([]string{"-Xmx128m", "-XX:TieredStopAtLevel=1", "-cp", path}, strings.Fields(line)...)...)
}

// StartServer runs such a program until it prints READY.
func StartServer(t testing.TB, line string) *Process {
	t.Helper()
	p := Require(t, 21).Launch(t, ServerCommand(t, line))
	p.Await(t, "READY")
	return p
}
