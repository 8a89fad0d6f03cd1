package oops

// A LineEntry says that the code of a line starts at a bytecode index.
type LineEntry struct{ BCI, Line int }

// Lines returns the line number table. The caller must not change it.
func (m *Method) Lines() ([]LineEntry, error) { return m.lines() }

// Line returns the source line of a bytecode index, or 0 if the class does not say.
func (m *Method) Line(bci int) (int, error) {
	table, err := m.lines()
	var best LineEntry
	for _, entry := range table {
		if entry.BCI == bci {
			return entry.Line, nil
		}
		if entry.BCI < bci && entry.BCI >= best.BCI {
			best = entry
		}
	}
	return best.Line, err
}

// readLines decodes steps of both numbers: five bits and three in one byte, or in full after an escape.
func (m *Method) readLines() ([]LineEntry, error) {
	if !m.has("linenumber_table") {
		return nil, nil
	}
	data, err := m.afterCode()
	if err != nil {
		return nil, err
	}
	const end, escape = 0, 0xff
	var table []LineEntry
	var entry LineEntry
	r := m.Pool.u.encoding.NewReader(data, 0)
	for step := r.Byte(); step != end; step = r.Byte() {
		if step == escape {
			entry.BCI += r.Int()
			entry.Line += r.Int()
		} else {
			entry.BCI += int(step >> 3)
			entry.Line += int(step & 7)
		}
		table = append(table, entry)
	}
	return table, r.Err()
}
