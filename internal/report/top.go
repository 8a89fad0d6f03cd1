package report

import (
	"regexp"
	"slices"
	"time"

	"example.com/jvmsa/sa"
)

// A Screen is what top shows of one interval.
type Screen struct {
	Time  time.Time `json:"time"`
	Title string    `json:"title"`
	// CPU is how long the JVM ran during the Interval, and Collections counts those in it.
	Interval    time.Duration      `json:"intervalNanos"`
	CPU         time.Duration      `json:"cpuNanos"`
	Collections int                `json:"collections"`
	Heap        *sa.HeapUsage      `json:"heap"`
	Threads     []sa.ProfileThread `json:"threads"`
	Samples     int                `json:"samples"`
	Methods     []sa.HotMethod     `json:"methods"`
	Findings    []sa.Finding       `json:"findings"`
	sa.Partial
}

// Top prints a screen.
func Top(p *Printer, s *Screen) {
	p.Printf("%s  %s  CPU %s", s.Time.Format(time.TimeOnly), p.paint(bold, s.Title), percent(int64(s.CPU), int64(s.Interval)))
	if h := s.Heap; h != nil {
		p.Printf("  %s heap %s of %s, %s", h.GC, Size(h.Used), Size(h.Max), plural(s.Collections, "collection"))
	}
	p.Printf("\n")
	for _, f := range s.Findings {
		p.Printf("%s %s\n", p.paint(red, f.Severity+" "+f.Kind+":"), f.Summary)
	}
	for _, gap := range s.Gaps {
		p.gap("", gap)
	}
	threads := newTable(">CPU", ">NID", "THREAD", "MOSTLY IN")
	for _, t := range s.Threads {
		threads.row(percent(int64(t.CPU), int64(s.Interval)), t.NID, t.Name, whereabouts(t.Frames))
	}
	p.Printf("\n")
	threads.print(p)
	if s.Samples > 0 {
		p.Printf("\n")
		hotMethods(p, s.Methods, s.Samples)
	}
}

var ofJDK = regexp.MustCompile(`^(java|javax|jdk|sun|com\.sun)\.`)

// whereabouts names the innermost frame, and the innermost of the program's own if that is another.
func whereabouts(frames []sa.ProfileFrame) string {
	if len(frames) == 0 {
		return "-"
	}
	own := slices.IndexFunc(frames, func(f sa.ProfileFrame) bool {
		return f.Kind == sa.JavaFrame && !ofJDK.MatchString(f.Name)
	})
	if own > 0 {
		return frames[0].Name + ", from " + frames[own].Name
	}
	return frames[0].Name
}
