package flame

import (
	"crypto/sha256"
	_ "embed" // for the page
	"encoding/base64"
	"html/template"
	"io"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

//go:embed page.html
var markup string

// WritePage writes a profile as one file that loads nothing.
func WritePage(w io.Writer, profile *sa.Profile, title string) error {
	graph, err := Graph(profile.Stacks, "sample")
	if err != nil {
		return err
	}
	page, err := template.New("page").Parse(markup)
	if err != nil {
		return err
	}
	hash := sha256.Sum256([]byte(Script))
	return page.Execute(w, struct {
		Title, Summary string
		Notes          []string
		Graph          template.HTML
		Style          template.CSS
		Script         template.JS
		// ScriptHash lets the browser run that script and no other, whatever the target's names hold.
		ScriptHash string
	}{
		Title: report.Safe(title), Summary: report.ProfileSummary(profile),
		Notes: append(report.NotesOnProfile(profile), profile.Gaps...), Graph: graph,
		Style: template.CSS(Style), Script: template.JS(Script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	})
}
