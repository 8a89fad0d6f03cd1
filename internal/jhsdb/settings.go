package jhsdb

import (
	"context"
	"maps"
	"slices"
	"strings"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/runtime"
)

// settings is the result of jinfo. What was not asked for is nil.
type settings struct {
	Properties map[string]string `json:"properties,omitzero"`
	Flags      []runtime.Flag    `json:"flags,omitzero"`
	Options    []string          `json:"options,omitzero"`
	sa.Partial
}

func readSettings(ctx context.Context, jvm *sa.JVM, properties, flags bool) (*settings, error) {
	s := &settings{}
	if properties {
		list, err := jvm.Properties(ctx)
		if err != nil {
			return nil, err
		}
		s.Properties, s.Gaps = list.Properties, list.Gaps
	}
	if !flags {
		return s, nil
	}
	list, err := jvm.Flags(ctx)
	if err != nil {
		return nil, err
	}
	info, err := jvm.Info(ctx)
	if err != nil {
		return nil, err
	}
	s.Flags = slices.DeleteFunc(list.Flags, func(f runtime.Flag) bool { return f.Origin == "default" })
	s.Options, s.Gaps = info.Options, append(s.Gaps, info.Gaps...)
	return s, nil
}

func printSettings(p *report.Printer, s *settings) {
	both := s.Properties != nil && s.Flags != nil
	if both {
		p.Printf("Java System Properties:\n\n")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		p.Printf("%s = %s\n", name, s.Properties[name])
	}
	if both {
		p.Printf("\nVM Flags:\n")
	}
	if s.Flags == nil {
		return
	}
	p.Printf("Non-default VM flags: ")
	for _, flag := range s.Flags {
		if flag.Type == "bool" {
			p.Printf("-XX:%s%s ", map[string]string{"true": "+", "false": "-"}[flag.Value], flag.Name)
		} else {
			p.Printf("-XX:%s=%s ", flag.Name, flag.Value)
		}
	}
	p.Printf("\nCommand line:  %s\n", strings.Join(s.Options, " "))
}

func readCounters(ctx context.Context, jvm *sa.JVM, all bool) (*sa.CounterList, error) {
	list, err := jvm.Counters(ctx)
	if err == nil && !all {
		list.Counters = slices.DeleteFunc(list.Counters, func(c runtime.Counter) bool {
			return !strings.HasPrefix(c.Name, "java.") && !strings.HasPrefix(c.Name, "com.sun.")
		})
	}
	return list, err
}

var units = map[string]string{"bytes": " byte(s)", "ticks": " tick(s)", "events": " event(s)", "hertz": " Hz"}

func printCounters(p *report.Printer, list *sa.CounterList) {
	for _, counter := range list.Counters {
		if counter.Text != nil {
			p.Printf("%s=%s\n", counter.Name, *counter.Text)
		} else {
			p.Printf("%s=%d%s\n", counter.Name, *counter.Value, units[counter.Unit])
		}
	}
}
