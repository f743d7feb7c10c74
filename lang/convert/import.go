package convert

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/convert/playwright"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/workspace"
)

// importJob is what an importer is given.
type importJob struct {
	registry *schema.Registry
	// paths are those that the user gave.
	paths []string
}

// reading is what an importer gives.
type reading struct {
	// files are printed where their sources lay, as .seq files. Those in copied are .seq already.
	files, copied []*ir.File
	diagnostics   []diag.Diagnostic
	// settings is the text of a seq.toml under which they give their own verdicts.
	settings string
	// missingGuards lists the guards that the files were not written under.
	missingGuards    []string
	converted, total int
	// places lists the absolute paths that the files and the settings mention. They are written as relative ones.
	places []string
	// specs is set if Playwright tests were read.
	specs *playwright.Imported
}

// Import plans to write the files at paths, and all that they call, as .seq files in the folder out.
// An error means bad usage.
func Import(paths []string, out string, registry *schema.Registry) (*Plan, error) {
	sources, err := findSources(paths)
	if err != nil {
		return nil, err
	}
	all, plan := &reading{}, &Plan{}
	for i, row := range importers() {
		if len(sources[i]) == 0 {
			continue
		}
		read := row.read(&importJob{registry: registry, paths: paths}, sources[i])
		all.files, all.copied = append(all.files, read.files...), append(all.copied, read.copied...)
		all.settings = cmp.Or(all.settings, read.settings)
		all.missingGuards = append(all.missingGuards, read.missingGuards...)
		plan.Diagnostics = append(plan.Diagnostics, read.diagnostics...)
		all.places = append(all.places, read.places...)
		plan.Converted, plan.Total = plan.Converted+read.converted, plan.Total+read.total
		if read.specs != nil {
			plan.Specs, plan.Notes = read.specs, append(plan.Notes, read.specs.Notes...)
		}
	}
	if !diag.HasErrors(plan.Diagnostics) {
		if plan.Specs != nil && len(all.files) == 0 {
			return nil, fmt.Errorf("there is no test in %s: name the specs, or their folder", strings.Join(paths, ", "))
		}
		plan.print(all, newLayout(paths, slices.Concat(all.files, all.copied)))
		plan.relate(all.places, out)
		plan.takeDataAlong()
		plan.review(out, registry)
	}
	return plan, nil
}

// findSources reads the files at paths, and sorts them by the importer that they are for.
func findSources(paths []string) (map[int][]*diag.Source, error) {
	var extensions, kinds []string
	for _, row := range importers() {
		extensions, kinds = append(extensions, row.extensions...), append(kinds, row.what)
	}
	found, err := workspace.Find(paths, extensions...)
	if err != nil {
		return nil, err
	}
	sources := map[int][]*diag.Source{}
	for _, path := range found {
		src, _, err := fileio.ReadSource(path)
		if err != nil {
			return nil, err
		}
		fits := func(row importer) bool { return slices.Contains(row.extensions, strings.ToLower(filepath.Ext(path))) }
		row := slices.IndexFunc(importers(), func(row importer) bool { return fits(row) && row.claims(src) })
		if row < 0 && slices.ContainsFunc(paths, func(given string) bool { return filepath.Clean(given) == path }) {
			row = slices.IndexFunc(importers(), fits)
			if row < 0 {
				return nil, fmt.Errorf("cannot import %s: import reads %s", path, strings.Join(kinds, ", "))
			}
		}
		if row >= 0 {
			sources[row] = append(sources[row], src)
		}
	}
	if len(sources) == 0 {
		return nil, fmt.Errorf("there is nothing to import in %s: import reads %s", strings.Join(paths, ", "), strings.Join(kinds, ", "))
	}
	return sources, nil
}

func (p *Plan) print(all *reading, places *layout) {
	add := func(file *ir.File, text string, role role) {
		name := strings.TrimSuffix(strings.TrimSuffix(fileio.Stem(file.Source.Path), ".spec"), ".test")
		path := places.claim(places.folder(file), name, ".seq")
		p.outputs = append(p.outputs, output{path: path, text: []byte(text), holds: file.Sequences, role: role})
	}
	for _, file := range all.copied {
		add(file, file.Source.Text, companion)
	}
	for _, file := range all.files {
		add(file, ir.Print(file), converted)
	}
	if text := cmp.Or(withWarningGuards(all.settings, all.missingGuards), p.workspaceMarker()); text != "" {
		p.outputs = append(p.outputs, output{path: workspace.ConfigName, text: []byte(text), role: settings})
	}
}

// relate spells absolute paths from the folder of the file that mentions them.
func (p *Plan) relate(places []string, out string) {
	for i, file := range p.outputs {
		for _, place := range places {
			relative, err := filepath.Rel(filepath.Dir(filepath.Join(fileio.Absolute(out), file.path)), place)
			if err != nil {
				continue // It is on another drive.
			}
			if !strings.HasPrefix(relative, ".") {
				relative = "./" + relative
			}
			for _, quote := range []string{`"`, `'`} {
				text := bytes.ReplaceAll(p.outputs[i].text, []byte(quote+place+quote), []byte(quote+filepath.ToSlash(relative)+quote))
				p.outputs[i].text = text
			}
		}
	}
}

// workspaceMarker returns a seq.toml without settings if a file in a subfolder needs one to find what it calls.
func (p *Plan) workspaceMarker() string {
	sharesDefinitions := slices.ContainsFunc(p.outputs, func(file output) bool {
		return strings.HasSuffix(file.path, ".seq") && len(file.holds) == 0
	})
	for _, file := range p.outputs {
		calls := slices.ContainsFunc(file.holds, func(s *ir.Sequence) bool { return len(s.Calls()) > 0 })
		if (calls || sharesDefinitions) && strings.Contains(file.path, "/") && !strings.HasPrefix(file.path, "_") {
			return "# The sequences in and below this folder may call each other.\n"
		}
	}
	return ""
}
