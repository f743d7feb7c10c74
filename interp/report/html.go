package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"

	"seq/interp/page"
)

var (
	//go:embed html/report.html
	pageTemplate string
	//go:embed html/report.css
	pageStyle string
)

// asHTML makes one page that needs no network. The report is in it as data, and the script builds elements from that, so
// a page's text is never read as markup. The policy, which its frames inherit, lets only our two scripts run, and nothing load.
func asHTML(r *Report) ([]byte, error) {
	shell, err := template.New("report").Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	script, viewer := page.ScriptNamed("report").Source, page.ScriptNamed("viewer").Source
	policy := "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'; "
	var out bytes.Buffer
	err = shell.Execute(&out, map[string]any{
		"Title":  r.Summary.String() + r.Summary.troubles(),
		"Policy": policy + "script-src " + hashSource(script) + " " + hashSource(viewer),
		"Style":  template.CSS(pageStyle),
		"Script": template.JS(script),
		"Viewer": viewer,
		"Report": r,
	})
	return out.Bytes(), err
}

func hashSource(script string) string {
	hash := sha256.Sum256([]byte(script))
	return "'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
}
