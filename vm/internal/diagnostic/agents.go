package diagnostic

import (
	"strings"

	"example.com/jvmsa/vm/internal/instrument"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

const managementAgent = "jdk/internal/agent/Agent"

// managementOptions are the properties of com.sun.management that ManagementAgent.start takes.
const managementOptions = `config.file jmxremote.host jmxremote.port jmxremote.rmi.port jmxremote.ssl jmxremote.registry.ssl
jmxremote.authenticate jmxremote.password.file jmxremote.access.file jmxremote.login.config jmxremote.ssl.enabled.cipher.suites
jmxremote.ssl.enabled.protocols jmxremote.ssl.need.client.auth jmxremote.ssl.config.file jmxremote.autodiscovery
jdp.port jdp.address jdp.source_addr jdp.ttl jdp.pause jdp.name`

func agentCommands() []Command {
	var options []Parameter
	for name := range strings.FieldsSeq(managementOptions) {
		options = append(options, option(name, "Sets com.sun.management."+name))
	}
	calling := func(method string) func(*call) { return func(c *call) { callManagementAgent(c.Thread, method, "()V") } }
	return []Command{
		{
			Name: "ManagementAgent.start", Description: "Start remote JMX.", Impact: "Low",
			localOnly: true, run: startRemote, Parameters: options,
		},
		{
			Name: "ManagementAgent.start_local", Description: "Start local JMX.", Impact: "Low",
			localOnly: true, run: calling("startLocalManagementAgent"),
		},
		{
			Name: "ManagementAgent.stop", Description: "Stop remote JMX.", Impact: "Low",
			localOnly: true, run: calling("stopRemoteManagementAgent"),
		},
		{Name: "ManagementAgent.status", Description: "Print the state of JMX.",
			Impact: "Low", localOnly: true, run: func(c *call) {
				c.printf("%s\n", obj.TextOf(callManagementAgent(c.Thread,
					"getManagementAgentStatus", "()Ljava/lang/String;").Ref()))
			}},
		{
			Name: "JVMTI.agent_load", Description: "Load a Java agent.", Impact: "Low", run: loadAgent,
			Parameters: []Parameter{
				argument("library path", "The agent's jar", true), argument("agent option", "Its options", false),
			},
		},
	}
}

func callManagementAgent(t *rt.Thread, method, descriptor string, args ...obj.Value) obj.Value {
	t.LoadModule("jdk.management.agent")
	return t.CallStatic(managementAgent, method, descriptor, args...)
}

// StartManagementAgent starts JMX as the system properties say.
func StartManagementAgent(t *rt.Thread) { t.CallStatic(managementAgent, "startAgent", "()V") }

func startRemote(c *call) {
	var settings []string
	for name, value := range c.values {
		if value != "" {
			settings = append(settings, "com.sun.management."+name+"="+value)
		}
	}
	callManagementAgent(c.Thread, "startRemoteManagementAgent", "(Ljava/lang/String;)V",
		c.NewText(strings.Join(settings, ",")).Value())
}

// NoNativeAgents is the reply to a tool that wants to load a JVMTI library.
const NoNativeAgents = "This VM has no JVMTI, and loads only Java agents.\n"

func loadAgent(c *call) {
	jar := c.values["library path"]
	if !strings.HasSuffix(jar, ".jar") {
		c.printf(NoNativeAgents)
	} else if options := c.values["agent option"]; options != "" {
		c.printf("%s", instrument.Attach(c.Thread, jar+"="+options))
	} else {
		c.printf("%s", instrument.Attach(c.Thread, jar))
	}
}
