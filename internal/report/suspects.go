package report

import (
	"fmt"
	"strconv"

	"example.com/jvmsa/sa"
)

// Suspects prints each with its holders below it.
func Suspects(p *Printer, list *sa.SuspectList) {
	p.Printf("%s is live in %s objects", Size(list.Live), grouped(list.Objects))
	if list.Compared {
		p.Printf(", a change of %s", SignedSize(list.Growth))
	}
	p.Printf(".\n")
	if len(list.Suspects) == 0 && list.Compared {
		p.Printf("Nothing has grown by 4 KiB or more.\n")
	}
	for i, s := range list.Suspects {
		amount := fmt.Sprintf("%s (%s)", Size(s.Bytes), percent(s.Bytes, list.Live))
		count := grouped(s.Count)
		if list.Compared {
			amount = fmt.Sprintf("%s, to %s", SignedSize(s.Growth), Size(s.Bytes))
			count += " (" + signed(s.Added) + ")"
		}
		p.Printf("\n%2d. %s  %s %s%s\n", i+1, p.paint(bold, amount), count, p.paint(bold, SourceName(s.Class)), Remark(s))
		for i, holder := range s.HeldBy {
			p.Printf("    %s %s\n", []string{"held by", " and by"}[min(i, 1)], holder)
		}
		if part := s.Mostly; part != nil {
			p.Printf("     mostly %s %s in %s\n", grouped(part.Count), SourceName(part.Class), part.HeldBy)
		}
	}
	if len(list.Suspects) > 0 {
		p.Printf("\n%s\n", p.paint(faint,
			fmt.Sprintf("`inspect %#x` shows one of the first.", uint64(list.Suspects[0].Example))))
	}
}

// Remark follows a suspect's class, and says what its kind means.
func Remark(s sa.Suspect) string {
	switch s.Kind {
	case "thread-local":
		return ", in " + plural(int(s.Threads), "thread")
	case "backlog":
		return ", waiting in a queue"
	case "class-loader":
		return ": class loaders that are closed or have twins, and are still alive"
	case "soft":
		return ", which the collector frees when memory is short"
	case "finalizable":
		return ", dead but not yet finalized"
	}
	return ""
}

// grouped has a comma between thousands.
func grouped(n int64) string {
	if n < 0 {
		return "-" + grouped(-n)
	}
	text := strconv.FormatInt(n, 10)
	for at := len(text) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

func signed(n int64) string {
	if n < 0 {
		return grouped(n)
	}
	return "+" + grouped(n)
}

// SignedSize is Size with a sign.
func SignedSize(bytes int64) string {
	if bytes < 0 {
		return "-" + Size(-bytes)
	}
	return "+" + Size(bytes)
}
