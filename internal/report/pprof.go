package report

import (
	"io"

	pprof "github.com/google/pprof/profile"

	"example.com/jvmsa/sa"
)

// Pprof writes a profile as pprof's protocol buffer, not compressed.
func Pprof(w io.Writer, profile *sa.Profile) error {
	spent := &pprof.ValueType{Type: map[bool]string{false: "cpu", true: "wall"}[profile.Wall], Unit: "nanoseconds"}
	// It tells pprof not to look for a binary to take names from.
	named := &pprof.Mapping{ID: 1, File: "java", HasFunctions: true, HasFilenames: true, HasLineNumbers: true}
	out := &pprof.Profile{
		SampleType: []*pprof.ValueType{{Type: "samples", Unit: "count"}, spent},
		PeriodType: spent, Period: int64(profile.Interval),
		TimeNanos: profile.Start.UnixNano(), DurationNanos: int64(profile.Duration),
		Mapping: []*pprof.Mapping{named}, Comments: NotesOnProfile(profile),
	}
	functions, locations := map[sa.ProfileFrame]*pprof.Function{}, map[sa.ProfileFrame]*pprof.Location{}
	functionOf := func(frame sa.ProfileFrame) *pprof.Function {
		if frame.Line = 0; functions[frame] == nil {
			functions[frame] = &pprof.Function{
				ID: uint64(len(functions) + 1), Name: Safe(frame.Name), Filename: Safe(frame.File),
			}
			out.Function = append(out.Function, functions[frame])
		}
		return functions[frame]
	}
	for _, stack := range profile.Stacks {
		sample := &pprof.Sample{Value: []int64{int64(stack.Count), int64(stack.Count) * int64(profile.Interval)}}
		for _, frame := range stack.Frames {
			if locations[frame] == nil {
				line := pprof.Line{Function: functionOf(frame), Line: int64(frame.Line)}
				locations[frame] = &pprof.Location{ID: uint64(len(locations) + 1), Mapping: named, Line: []pprof.Line{line}}
				out.Location = append(out.Location, locations[frame])
			}
			sample.Location = append(sample.Location, locations[frame])
		}
		out.Sample = append(out.Sample, sample)
	}
	return out.WriteUncompressed(w)
}
