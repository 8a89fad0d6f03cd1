package report

import (
	"fmt"

	"example.com/jvmsa/sa"
)

// A Position is the shell's current thread and frame.
type Position struct {
	Thread sa.ThreadStack `json:"thread"`
	// Frame indexes the thread's frames.
	Frame   int `json:"frame"`
	Feature int `json:"feature"`
	sa.Partial
}

// CurrentThread prints the thread's heading and its current frame.
func CurrentThread(p *Printer, at *Position) {
	at.heading(p)
	if len(at.Thread.Frames) > 0 {
		at.frame(p, at.Frame, "")
	}
}

// Backtrace prints the thread's frames with their numbers, and marks the current one.
func Backtrace(p *Printer, at *Position) {
	at.heading(p)
	for i := range at.Thread.Frames {
		mark := "  "
		if i == at.Frame {
			mark = "> "
		}
		at.frame(p, i, mark)
	}
	p.gap("\t", at.Thread.Gap)
}

// CurrentFrame prints all that is known of the current frame.
func CurrentFrame(p *Printer, at *Position) {
	at.frame(p, at.Frame, "")
	frame := &at.Thread.Frames[at.Frame]
	p.Printf("\t%s\n", p.paint(faint, fmt.Sprintf("%s, bci %d, pc %v, sp %v", frame.Kind, frame.BCI, frame.PC, frame.SP)))
}

func (at *Position) heading(p *Printer) {
	t := &at.Thread
	p.Printf("%s %s\n", p.paint(bold, `"`+t.Name+`"`), dumpLayout{Printer: p, feature: at.Feature}.heading(t))
}

func (at *Position) frame(p *Printer, i int, mark string) {
	p.Printf("%s#%d", mark, i)
	dumpLayout{Printer: p, feature: at.Feature}.frames(at.Thread.Frames[i : i+1])
}
