package config

import (
	"slices"
	"strings"
)

// Assertions are the -ea and -da options.
type Assertions struct {
	User, System bool // the defaults, outside and inside the boot loader
	// Later rules win. Names have dots, and the unnamed package is "".
	Classes, Packages []AssertionRule
}

// An AssertionRule switches the assertions of a class or of a package tree.
type AssertionRule struct {
	Name    string
	Enabled bool
}

func (a *Assertions) Add(scope string, enabled bool) {
	switch pkg, isPackage := strings.CutSuffix(scope, "..."); {
	case scope == "":
		a.User = enabled
	case isPackage:
		a.Packages = append(a.Packages, AssertionRule{pkg, enabled})
	default:
		a.Classes = append(a.Classes, AssertionRule{scope, enabled})
	}
}

// Enabled reports whether a class, named with dots, checks its assertions.
func (a *Assertions) Enabled(class string, system bool) bool {
	if enabled, ok := lastRule(a.Classes, class); ok {
		return enabled
	}
	for pkg := class; ; {
		pkg = pkg[:max(0, strings.LastIndexByte(pkg, '.'))]
		if enabled, ok := lastRule(a.Packages, pkg); ok {
			return enabled
		}
		if !strings.Contains(pkg, ".") {
			break
		}
	}
	if system {
		return a.System
	}
	return a.User
}

func lastRule(rules []AssertionRule, name string) (enabled, ok bool) {
	for _, rule := range slices.Backward(rules) {
		if rule.Name == name {
			return rule.Enabled, true
		}
	}
	return false, false
}
