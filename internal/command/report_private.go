package command

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/jvmsa/internal/report/page"
	"example.com/jvmsa/sa"
)

// privateKinds are the data that a report has only when asked.
var privateKinds = []string{"args", "props", "secrets", "strings"}

// commandProperty repeats the program's arguments.
const commandProperty = "sun.java.command"

var archive = regexp.MustCompile(`^[^-]*?\.[jw]ar\b`)

// mainOf takes the arguments from a command. The launcher joins all with spaces, which a jar's path may have too.
// That path is then the class path, where that is known.
func mainOf(command, classPath string) string {
	main, _, _ := strings.Cut(command, " ")
	switch {
	case classPath != "" && strings.HasPrefix(command+" ", classPath+" "):
		return classPath
	case classPath == "" && !archive.MatchString(main) && strings.Contains(archive.FindString(command), "/") &&
		!strings.Contains(main, "."):
		return archive.FindString(command)
	}
	return main
}

func titleFor(main string) string { return cmp.Or(main[strings.LastIndexAny(main, `/\`)+1:], "JVM") }

// withhold takes from the page the private data that was not asked for.
func withhold(p *page.Page, included map[string]bool) {
	main := mainOf(p.Info.Command, p.Properties["java.class.path"])
	p.Title = titleFor(main)
	if !included["args"] {
		p.Info.Command, p.Info.Options, p.LeftOut = main, nil, append(p.LeftOut, "arguments")
		if p.Properties[commandProperty] != "" {
			p.Properties[commandProperty] = main
		}
	}
	if p.PropertyValues = included["props"]; !p.PropertyValues {
		for name := range p.Properties {
			p.Properties[name] = ""
		}
		p.LeftOut = append(p.LeftOut,
			map[bool]string{false: "property values", true: "the values of properties that no option sets"}[included["args"]])
	}
	if !included["strings"] {
		p.LeftOut = append(p.LeftOut, "strings from the heap")
		if p.Requests != nil {
			p.Requests.Requests = slices.DeleteFunc(p.Requests.Requests, func(r sa.Request) bool { return r.Kind == "sql" })
		}
	}
	if !included["secrets"] && len(included) > 0 {
		maskSecrets(p)
		p.LeftOut = append(p.LeftOut, "what looks like a secret, which is shown as "+mask)
	}
}

const (
	mask       = "***"
	secretName = `[\w.-]*(?i:passw|passphrase|pwd|secret|token|credential` +
		`|(?:api|access|private)[._-]?key|authorization)[\w.-]*` +
		`|[\w.-]*[._-](?i:pass|key)\b`
)

var (
	isSecretName = regexp.MustCompile(`^(?:` + secretName + `)$`)
	// secretsInText are the value of a setting, the word after an option, and the password of a URL.
	secretsInText = []*regexp.Regexp{
		regexp.MustCompile(`((?:` + secretName + `)=)[^\s&;]+`),
		regexp.MustCompile(`((?:^|\s)--?(?:` + secretName + `) )[^\s-]\S*`),
		regexp.MustCompile(`(://[^\s/:@]*:)[^\s/]+(@)`),
	}
)

func masked(text string) string {
	for _, secret := range secretsInText {
		text = secret.ReplaceAllString(text, "${1}"+mask+"${2}")
	}
	return text
}

func maskedSetting(name, value string) string {
	if isSecretName.MatchString(name) && value != "" {
		return mask
	}
	return masked(value)
}

func maskSecrets(p *page.Page) {
	p.Info.Command = masked(p.Info.Command)
	for i, option := range p.Info.Options {
		if name, value, isSetting := strings.Cut(option, "="); isSetting {
			p.Info.Options[i] = name + "=" + maskedSetting(name, value)
		}
	}
	for name, value := range p.Properties {
		p.Properties[name] = maskedSetting(name, value)
	}
	if p.Dump == nil {
		return
	}
	for _, group := range p.Dump.Groups {
		for _, frame := range group.Frames {
			for i, v := range frame.Locals {
				frame.Locals[i].Value = maskedSetting(v.Name, v.Value)
			}
		}
	}
}
