package command

import (
	"fmt"
	"time"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

const (
	// noticeablePause is the shortest that is reported afterwards, and longPause the shortest that is announced.
	noticeablePause = 100 * time.Millisecond
	longPause       = 2 * time.Second
)

// pauses tells the user what a command costs a live JVM.
type pauses struct {
	console *Console
	// way is that of the stop to come, if it has a plan.
	way sa.Way

	longest    time.Duration
	longestWay sa.Way
}

func (p *pauses) planned(plan sa.Plan) {
	p.way = plan.Way
	switch {
	case plan.NoRoom == nil:
	case plan.Way == sa.InPlace:
		p.console.Warn(fmt.Sprintf("%v, so the JVM is read in place, which stops it for longer", plan.NoRoom))
	default:
		p.console.Warn(fmt.Sprintf("%v, so the JVM is copied to disk, which stops it for longer", plan.NoRoom))
	}
	if plan.Pause <= longPause {
		return
	}
	length, size := plan.Pause.Round(time.Second), report.Size(plan.Bytes)
	if plan.Way == sa.InPlace {
		p.console.Warn(fmt.Sprintf("the JVM will be stopped for up to about %v, to read %s in place", length, size))
	} else {
		p.console.Warn(fmt.Sprintf("the JVM will be stopped for about %v, to copy %s", length, size))
	}
}

func (p *pauses) ended(pause time.Duration) {
	if pause > p.longest {
		p.longest, p.longestWay = pause, p.way
	}
	p.way = ""
}

func (p *pauses) report() {
	if p.longest <= noticeablePause {
		return
	}
	why := map[sa.Way]string{
		sa.InPlace:      ", while it was read in place",
		sa.CopyInMemory: ", while it was copied",
		sa.CopyOnDisk:   ", while it was copied to disk",
	}[p.longestWay]
	p.console.Warn("the JVM was stopped for " + report.Duration(p.longest) + why)
}
