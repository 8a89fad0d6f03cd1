package sa

// Partial is part of every result.
type Partial struct {
	// Gaps say what the answer lacks. Without any, it is whole.
	Gaps []string `json:"gaps,omitempty"`
}

// Missing returns the gaps.
func (p Partial) Missing() []string { return p.Gaps }

// gap notes that something could not be read, if err says so.
func (p *Partial) gap(what string, err error) {
	if err != nil {
		p.Gaps = append(p.Gaps, what+": "+err.Error())
	}
}

// Written is the result of a call that writes a file.
type Written struct {
	// Bytes counts what was written, before any compression.
	Bytes int64 `json:"bytes"`
	Partial
}

// whole drops a result that an error has left half made.
func whole[T any](result *T, err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	return result, nil
}
