package training

import (
	"maps"
	"slices"
	"sync"

	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/interp"
	"example.com/jvmsa/vm/internal/meta"
)

// A Recording gathers the compilations of a training run.
type Recording struct {
	mu      sync.Mutex
	records records
	classes map[className]int
	methods map[*meta.Method]int
	entries map[meta.Location]int // the latest compilation of each
}

// NewRecording returns an empty one.
func NewRecording() *Recording {
	return &Recording{classes: map[className]int{}, methods: map[*meta.Method]int{}, entries: map[meta.Location]int{}}
}

// Add records a compilation, in place of an earlier one of the same code. The code assumes that some classes are initialised.
func (r *Recording) Add(request compilation.Request, assumed []*meta.Class, seen *Observer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	method, findable := r.method(request.Method)
	if !findable {
		return
	}
	for _, m := range seen.profiled {
		r.method(m)
	}
	initialized, loaded := map[int]bool{}, map[int]bool{}
	for _, c := range slices.Concat(assumed, seen.initialized, []*meta.Class{request.Method.Class}) {
		if i, findable := r.class(c); findable && c.Initialized() {
			initialized[i] = true
		}
	}
	for _, name := range seen.loaded {
		loaded[r.indexOf(name)] = true
	}
	entry := meta.Location{Method: request.Method, BCI: request.EntryBCI}
	if _, known := r.entries[entry]; !known {
		r.entries[entry] = len(r.records.Compilations)
		r.records.Compilations = append(r.records.Compilations, compilationRecord{})
	}
	r.records.Compilations[r.entries[entry]] = compilationRecord{
		method, request.EntryBCI, request.EntryLocks, slices.Sorted(maps.Keys(initialized)),
		slices.Sorted(maps.Keys(loaded)), seen.linked,
	}
}

func (r *Recording) indexOf(name className) int {
	if _, known := r.classes[name]; !known {
		r.classes[name], r.records.Classes = len(r.records.Classes), append(r.records.Classes, classRecord{Key: name})
	}
	return r.classes[name]
}

func (r *Recording) class(c *meta.Class) (index int, findable bool) {
	name, findable := nameOf(c)
	if findable {
		index = r.indexOf(name)
		r.records.Classes[index].Checksum = c.Checksum()
	}
	return index, findable
}

func (r *Recording) method(m *meta.Method) (index int, findable bool) {
	class, findable := r.class(m.Class)
	if _, known := r.methods[m]; findable && !known {
		r.methods[m] = len(r.records.Methods)
		r.records.Methods = append(r.records.Methods, methodRecord{Class: class, Name: m.Name, Descriptor: m.Descriptor})
	}
	return r.methods[m], findable
}

// Write saves the recording, with the profiles as they are now.
func (r *Recording) Write(path string, edenSize int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for m, index := range r.methods {
		record := &r.records.Methods[index]
		record.Sites = r.sitesOf(m)
		if compiled := m.Code.Load(); compiled != nil {
			record.CodeSize = compiled.Size()
		}
	}
	r.records.EdenSize = edenSize
	return r.records.write(path)
}

func (r *Recording) sitesOf(m *meta.Method) (sites []siteRecord) {
	for _, site := range interp.ProfileOf(m) {
		record := siteRecord{site.BCI, site.Taken, site.NotTaken, site.Cases, nil, site.Many}
		for _, receiver := range site.Receivers {
			if i, findable := r.class(receiver); findable {
				record.Receivers = append(record.Receivers, i)
			}
		}
		// Part of the receivers would be a wrong guess, where none is no guess.
		if len(record.Receivers) < len(site.Receivers) {
			record.Receivers = nil
		}
		sites = append(sites, record)
	}
	return sites
}
