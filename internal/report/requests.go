package report

import (
	"strings"

	"example.com/jvmsa/sa"
)

// Requests prints a line for each, and names a thread once.
func Requests(p *Printer, list *sa.RequestList) {
	if len(list.Requests) == 0 {
		p.Printf("No thread is in a request of Tomcat, Jetty or the JDK's server, " +
			"or in a statement of H2, PostgreSQL or MariaDB.\n")
		return
	}
	t := newTable("THREAD", ">AGE", "REQUEST")
	for i, r := range list.Requests {
		name, age, text := threadName(r.Thread), "-", strings.Join(strings.Fields(r.Text), " ")
		if i > 0 && r.Thread == list.Requests[i-1].Thread {
			name = ""
		}
		if r.Age > 0 {
			age = Duration(r.Age)
		}
		if len(r.Values) > 0 {
			text += "  [" + strings.Join(r.Values, ", ") + "]"
		}
		if r.Gap != "" {
			text = "<incomplete: " + r.Gap + ">"
		}
		t.row(name, age, text)
	}
	t.print(p)
}
