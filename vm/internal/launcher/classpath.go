package launcher

import (
	"os"
	"strings"
)

const (
	classPathProperty = "java.class.path"
	classPathOption   = "-D" + classPathProperty + "="
)

func (p *parser) setClassPath(path string) { p.SetProperty(classPathProperty, expandClassPath(path)) }

// expandClassPath replaces each entry DIR/* by the jars in DIR.
func expandClassPath(path string) string {
	var entries []string
	for entry := range strings.SplitSeq(path, ":") {
		if jars := jarsMatching(entry); jars != nil {
			entries = append(entries, jars...)
		} else {
			entries = append(entries, entry)
		}
	}
	return strings.Join(entries, ":")
}

func jarsMatching(entry string) (jars []string) {
	if entry != "*" && !strings.HasSuffix(entry, "/*") || exists(entry) {
		return nil
	}
	dir := strings.TrimSuffix(entry, "*")
	files, _ := os.ReadDir(dir + ".") // a missing directory is an entry with no classes
	for _, file := range files {
		name := file.Name()
		if (strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".JAR")) && !strings.Contains(name, ":") {
			jars = append(jars, dir+name)
		}
	}
	return jars
}
