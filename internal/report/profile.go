package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/jvmsa/sa"
)

// Profile prints the hottest methods, what the samples do not cover, and what they cost.
func Profile(p *Printer, profile *sa.Profile, most int) {
	p.Printf("%s\n", ProfileSummary(profile))
	if profile.Samples > 0 {
		p.Printf("\n")
		hotMethods(p, profile.Methods[:min(most, len(profile.Methods))], profile.Samples)
	}
	p.Printf("\n")
	ProfileNotes(p, profile)
}

// ProfileSummary is one sentence.
func ProfileSummary(profile *sa.Profile) string {
	of := map[bool]string{false: "CPU time", true: "wall-clock time"}[profile.Wall]
	until := map[sa.ProfileEnd]string{
		sa.EndedByInterrupt: ", until it was interrupted", sa.EndedByExit: ", until the JVM exited",
	}
	return fmt.Sprintf("%s of %s in %s%s. The JVM used %s of CPU.",
		plural(profile.Samples, "sample"), of, seconds(profile.Duration), until[profile.Ended], seconds(profile.CPU))
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }

func hotMethods(p *Printer, methods []sa.HotMethod, samples int) {
	t, all := newTable(">SELF", ">TOTAL", ">SAMPLES", "METHOD"), int64(samples)
	for _, m := range methods {
		if m.Self > 0 {
			t.row(percent(int64(m.Self), all), percent(int64(m.Total), all), m.Self, m.Name)
		}
	}
	t.print(p)
}

// ProfileNotes prints what the samples do not cover, and what they cost.
func ProfileNotes(p *Printer, profile *sa.Profile) {
	for _, note := range NotesOnProfile(profile) {
		p.Printf("%s\n", note)
	}
}

// NotesOnProfile are the sentences that ProfileNotes prints.
func NotesOnProfile(profile *sa.Profile) (notes []string) {
	// Below this share of the CPU time, what is not in the samples is within their error.
	const notable = 20
	if profile.Broken > 0 {
		notes = append(notes, fmt.Sprintf("%s (%s) could not be unwound to the end; see [not unwound].",
			plural(profile.Broken, "sample"), percent(int64(profile.Broken), int64(profile.Samples))))
	}
	unsampled := profile.CPU - time.Duration(profile.Samples)*profile.Interval
	if !profile.Mixed {
		if unsampled -= profile.VMCPU; profile.VMCPU*notable > profile.CPU && profile.VMCPU > profile.Interval {
			notes = append(notes, fmt.Sprintf("The VM's own threads, such as the collector's and the compilers, "+
				"used %s of the CPU time; --mixed samples them.",
				percent(int64(profile.VMCPU), int64(profile.CPU))))
		}
	}
	if !profile.Wall && unsampled*notable > 2*profile.CPU && unsampled > notable*profile.Interval {
		notes = append(notes, fmt.Sprintf(
			"%s of the CPU time fell between the samples, as on a crowded machine or with threads that soon end.",
			percent(int64(unsampled), int64(profile.CPU))))
	}
	cost := profile.Cost
	stops := "No thread was stopped."
	if cost.Stops > 0 {
		stops = fmt.Sprintf("Running threads were stopped %s, for %s in all: 99%% within %s, and at most %s.",
			plural(cost.Stops, "time"), Duration(cost.Stopped), Duration(cost.P99), Duration(cost.Longest))
	}
	return append(notes, fmt.Sprintf("Cost: %s sa used %s of one processor.",
		stops, percent(int64(cost.CPU), int64(profile.Duration))))
}

// Collapsed prints a line for each stack, as flame graph tools take it: the root first, ";" between frames, and a count.
func Collapsed(p *Printer, profile *sa.Profile) {
	var lines []string
	counts := map[string]int{}
	for _, stack := range profile.Stacks {
		var names []string
		for _, frame := range slices.Backward(stack.Frames) {
			names = append(names, strings.ReplaceAll(frame.Name, ";", ","))
		}
		line := strings.Join(names, ";")
		if counts[line] == 0 {
			lines = append(lines, line)
		}
		counts[line] += stack.Count
	}
	slices.Sort(lines)
	for _, line := range lines {
		p.Printf("%s %d\n", line, counts[line])
	}
}
