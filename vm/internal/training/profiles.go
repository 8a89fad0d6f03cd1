package training

import (
	"slices"

	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/profile"
)

// mostReceivers is as many as the interpreter records.
const mostReceivers = 2

// trainedWorld adds what the training run knew to what this run does.
type trainedWorld struct {
	compilation.World
	*index
}

// Guide returns a World with the recorded profiles.
func (r *Replay) Guide(live compilation.World) compilation.World {
	if x := r.index.Load(); x != nil {
		return trainedWorld{live, x}
	}
	return live
}

// CodeSize keeps a big callee from being inlined only because its own turn has not come.
func (w trainedWorld) CodeSize(m *meta.Method) int {
	if size := w.World.CodeSize(m); size > 0 {
		return size
	}
	if method := w.recordOf(m); method != nil {
		return method.CodeSize
	}
	return 0
}

func (w trainedWorld) Profile(m *meta.Method) profile.Method {
	live, method := w.World.Profile(m), w.recordOf(m)
	if method == nil {
		return live
	}
	merged := make(profile.Method, 0, len(method.Sites))
	for _, record := range method.Sites {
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
	site.Cases, site.Receivers = cases, slices.Clip(site.Receivers)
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
