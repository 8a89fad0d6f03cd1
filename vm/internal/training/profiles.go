package training

import (
	"slices"

	"example.com/jvmsa/vm/internal/jit/frontend"
	"example.com/jvmsa/vm/internal/profile"
	"example.com/jvmsa/vm/internal/rt"
)

// mostReceivers is as many as the interpreter records.
const mostReceivers = 2

// trainedWorld adds the recorded profiles to those of this run.
type trainedWorld struct {
	frontend.World
	*index
}

// Guide returns a World with the recorded profiles.
func (r *Replay) Guide(live frontend.World) frontend.World {
	if x := r.index.Load(); x != nil {
		return trainedWorld{live, x}
	}
	return live
}

func (w trainedWorld) Profile(m *rt.Method) profile.Method {
	live := w.World.Profile(m)
	class, recorded := w.find(m.Class)
	method, trained := w.methods[methodKey{class, m.Name, m.Descriptor}]
	if !recorded || !trained {
		return live
	}
	var merged profile.Method
	for _, record := range w.Methods[method].Sites {
		for ; len(live) > 0 && live[0].BCI < record.BCI; live = live[1:] {
			merged = append(merged, live[0])
		}
		site := profile.Site{BCI: record.BCI}
		if len(live) > 0 && live[0].BCI == record.BCI {
			site, live = live[0], live[1:]
		}
		merged = append(merged, w.merge(site, record))
	}
	return append(merged, live...)
}

func (w trainedWorld) merge(site profile.Site, record siteRecord) profile.Site {
	site.Taken, site.NotTaken, site.Many = site.Taken+record.Taken, site.NotTaken+record.NotTaken, site.Many || record.Many
	cases := slices.Clone(record.Cases)
	for i := range min(len(cases), len(site.Cases)) {
		cases[i] += site.Cases[i]
	}
	site.Cases, site.Receivers = cases, slices.Clone(site.Receivers)
	for _, class := range record.Receivers {
		name := w.Classes[class].Key
		if c := w.loaders[name.Loader].Loaded(name.Name); c != nil && !slices.Contains(site.Receivers, c) {
			site.Receivers = append(site.Receivers, c)
		}
	}
	if len(site.Receivers) > mostReceivers {
		site.Receivers, site.Many = site.Receivers[:mostReceivers], true
	}
	return site
}
