package vmlog

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestSelections(t *testing.T) {
	for text, want := range map[string][]Topic{
		"gc":                   {GC},
		"gc=debug":             {GC},
		"gc=warning":           nil,
		"gc*,gc+heap=off":      {GC, GCStart, GCInit, GCMetaspace},
		"load+class,safepoint": {Safepoint, ClassLoad},
		"class+load*":          {ClassLoad, Redefinition},
		"all=off,gc+age*":      nil,
	} {
		log := New(time.Now())
		if err := log.Configure(text); err != nil {
			t.Fatal(err)
		}
		var got []Topic
		for topic := range topicCount {
			if log.On(topic) {
				got = append(got, topic)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s chooses %v, not %v", text, got, want)
		}
	}
}

func TestBadSettings(t *testing.T) {
	for _, text := range []string{"gcc", "gc=loud", "gc+", "gc::colour", "gc:f::filecount=x", "gc:f::filesize=1q", "gc:f::rotate=1"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%s is accepted", text)
		}
	}
}

func TestFilesRotate(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a:b.log")
	for _, messages := range [][]string{{"run 1"}, {"one...", "two...", "three.", "four..", "five"}} {
		log := New(time.Now())
		if err := log.Configure(`gc:file="` + path + `":none:filecount=3,filesize=10`); err != nil {
			t.Fatal(err)
		}
		for _, message := range messages {
			log.Printf(GC, "%s", message)
		}
	}
	for suffix, want := range map[string]string{".0": "run 1\n", ".1": "one...\ntwo...\n", ".2": "three.\nfour..\n", "": "five\n"} {
		if got, err := os.ReadFile(path + suffix); string(got) != want {
			t.Errorf("file %q has %q, not %q: %v", suffix, got, want, err)
		}
	}
}
