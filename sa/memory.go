package sa

import (
	"context"

	"example.com/jvmsa/sa/debugger"
)

// A MemoryArea is one owner's share of the process. All are bytes, and 0 where unknown or without a limit.
type MemoryArea struct {
	// Name is "heap", "metaspace", "code", "stacks", "direct buffers", "files" or "other".
	Name     string `json:"name"`
	Resident int64  `json:"resident"`
	// Committed is what could be resident without the JVM asking for more.
	Committed int64 `json:"committed"`
	Used      int64 `json:"used,omitempty"`
	Limit     int64 `json:"limit,omitempty"`
}

// MemoryUse is the result of Memory.
type MemoryUse struct {
	// Resident is the sum over the Areas.
	Resident int64        `json:"resident"`
	Areas    []MemoryArea `json:"areas"`
	// Estimated is true for a core that is not a snapshot. Pages that hold anything then stand for resident ones.
	Estimated bool             `json:"estimated"`
	Cgroup    *debugger.Cgroup `json:"cgroup,omitempty"`
	// Files are the open descriptors, where they are known.
	Files []debugger.OpenFile `json:"files,omitempty"`
	Partial
}

// Memory splits the process's resident memory by owner.
func (j *JVM) Memory(ctx context.Context) (*MemoryUse, error) {
	use, resources := &MemoryUse{}, j.target.Resources()
	if use.Estimated = resources == nil; resources != nil {
		use.Cgroup, use.Files = resources.Cgroup, resources.Files
	}
	return whole(use, j.examine(ctx, &use.Partial, func(m *moment) error {
		subject := j.subject(m)
		subject.Resources = resources
		areas, err := subject.Areas()
		for _, area := range areas {
			use.Areas, use.Resident = append(use.Areas, MemoryArea(area)), use.Resident+area.Resident
		}
		return err
	}))
}
