package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
)

var (
	//go:embed html/report.html
	pageTemplate string
	//go:embed html/report.css
	pageStyle string
	//go:embed html/report.js
	pageScript string
)

// asHTML makes one page that needs no network. The report is in it as data, and the script builds
// elements from that, so a page's text is never read as markup; the policy lets only that script run.
func asHTML(r *Report) ([]byte, error) {
	page, err := template.New("report").Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	hash := sha256.Sum256([]byte(pageScript))
	scripts := "script-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
	var out bytes.Buffer
	err = page.Execute(&out, map[string]any{
		"Title":  r.Summary.String() + r.Summary.troubles(),
		"Policy": "default-src 'none'; img-src data:; style-src 'unsafe-inline'; " + scripts,
		"Style":  template.CSS(pageStyle),
		"Script": template.JS(pageScript),
		"Report": r,
	})
	return out.Bytes(), err
}
