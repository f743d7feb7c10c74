package main

import (
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"seq/lang/fileio"
)

const extensionFolder = "lsp/editors/vscode"

// extensionFiles go into the extension as they are, beside its bundled code.
var extensionFiles = []string{
	"package.json", "README.md", "language-configuration.json", "sequence.schema.json", "syntaxes/seq.tmLanguage.json",
}

const vsixManifest = `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="%s" Version="%s" Publisher="%s"/>
    <DisplayName>%s</DisplayName>
    <Description>%s</Description>
    <Categories>%s</Categories>
    <Properties><Property Id="Microsoft.VisualStudio.Code.Engine" Value="%s"/></Properties>
    <License>extension/LICENSE.txt</License>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/>
    <Asset Type="Microsoft.VisualStudio.Services.Content.Details" Path="extension/README.md" Addressable="true"/>
  </Assets>
</PackageManifest>
`

const vsixTypes = `<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".js" ContentType="application/javascript"/>
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".md" ContentType="text/markdown"/>
  <Default Extension=".txt" ContentType="text/plain"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
`

func (r *release) vsix() ([]byte, error) {
	folder := filepath.Join(r.root, extensionFolder)
	m, err := readManifest(folder)
	if err != nil {
		return nil, err
	}
	code, notices, err := bundleExtension(fileio.Absolute(r.root))
	if err != nil {
		return nil, err
	}
	files := []file{{"extension.js", 0o644, code}, {"LICENSE.txt", 0o644, r.licence.data}, {"NOTICES.txt", 0o644, notices}}
	for _, name := range extensionFiles {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, 0o644, data})
	}
	var fields []any
	for _, text := range []string{
		m.Name, m.Version, m.Publisher, m.DisplayName, m.Description, strings.Join(m.Categories, ","), m.Engines["vscode"],
	} {
		fields = append(fields, html.EscapeString(text))
	}
	return asZip(append(allIn("extension", files),
		file{"extension.vsixmanifest", 0o644, fmt.Appendf(nil, vsixManifest, fields...)},
		file{"[Content_Types].xml", 0o644, []byte(vsixTypes)}))
}

// bundleExtension joins the extension and the npm packages that it uses into one script, and gathers their licences.
func bundleExtension(root string) (code, notices []byte, err error) {
	result := api.Build(api.BuildOptions{
		AbsWorkingDir: root, EntryPoints: []string{extensionFolder + "/extension.js"},
		NodePaths: []string{filepath.Join(root, ".ci", "node_modules")}, PreserveSymlinks: true,
		Bundle: true, Platform: api.PlatformNode, Target: api.ES2022, External: []string{"vscode"}, Metafile: true,
	})
	if len(result.Errors) > 0 {
		return nil, nil, fmt.Errorf("%s; `npm --prefix .ci ci` installs what the extension uses", result.Errors[0].Text)
	}
	var used struct{ Inputs map[string]any }
	if err := json.Unmarshal([]byte(result.Metafile), &used); err != nil {
		return nil, nil, err
	}
	packages := map[string]bool{}
	for path := range used.Inputs {
		if folder := packageFolder.FindString(path); folder != "" {
			packages[filepath.Join(root, folder)] = true
		}
	}
	notices = []byte(noticesHeading)
	for _, folder := range slices.Sorted(maps.Keys(packages)) {
		m, err := readManifest(folder)
		if err != nil {
			return nil, nil, err
		}
		terms, err := termsOf(m.Name+" "+m.Version, os.DirFS(folder))
		if err != nil {
			return nil, nil, err
		}
		notices = append(notices, terms...)
	}
	return result.OutputFiles[0].Contents, notices, nil
}

var packageFolder = regexp.MustCompile(`^.*node_modules/(@[^/]+/)?[^/]+`)
