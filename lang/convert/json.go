package convert

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"seq/lang/convert/devharness"
	"seq/lang/convert/internal/jsgen"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/workspace"
)

// helpersFolder keeps what is only ever called out of a suite, in devharness as in seq.
const helpersFolder = "_helpers"

func exportJSON(job *exportJob) *draft {
	documents, refusals := devharness.Export(job.all, job.loader, job.registry, irOf(job.files)...)
	result := &draft{diagnostics: refusals}
	unportable := 0
	for _, document := range documents {
		s, folder := document.Sequence, job.folder(document.File)
		if document.Helper && !strings.Contains("/"+folder, "/_") {
			folder = path.Join(folder, helpersFolder)
		}
		file, name := output{text: document.Text}, document.Name
		if s != nil && !document.Block {
			file.holds = []*ir.Sequence{s}
		}
		if s != nil && name == s.Name.Text {
			name = fileName(s)
		}
		if document.Gaps > 0 {
			unportable++
		}
		file.path = job.claim(folder, name, ".json")
		result.outputs = append(result.outputs, file)
	}
	marker := (&Plan{outputs: result.outputs}).workspaceMarker()
	if text := cmp.Or(job.settings, marker); text != "" {
		result.outputs = append(result.outputs, output{path: workspace.ConfigName, text: []byte(text), role: settings})
	}
	if unportable > 0 {
		const note = "%d of the files run in seq only, and devharness refuses them; `seq check --target devharness` says why"
		result.notes = append(result.notes, fmt.Sprintf(note, unportable))
	}
	return result
}

func irOf(files []*workspace.File) []*ir.File {
	var read []*ir.File
	for _, file := range files {
		read = append(read, file.IR)
	}
	return read
}

func claimsJSON(src *diag.Source) bool {
	_, isSequence := devharness.Skim(src.Text)
	return isSequence || devharness.IsShared(src)
}

func importJSON(job *importJob, sources []*diag.Source) *reading {
	loader := workspace.NewLoader(job.registry)
	var paths []string
	for _, given := range job.paths {
		if !fileio.IsFile(given) {
			loader.AddFolder(given)
		}
	}
	var shared []*diag.Source
	for _, src := range sources {
		if devharness.IsShared(src) {
			shared = append(shared, src)
		} else {
			paths = append(paths, src.Path)
		}
	}
	if len(paths) == 0 {
		files, found := devharness.Import(shared, job.registry)
		return &reading{files: files, diagnostics: found}
	}
	selection, err := loader.Select(paths)
	if err != nil {
		failure := diag.Diagnostic{Source: sources[0], Severity: diag.Error, Code: devharness.CodeSyntax, Message: err.Error()}
		return &reading{diagnostics: []diag.Diagnostic{failure}}
	}
	result := &reading{diagnostics: checkLeniently(loader, selection), settings: selection.Files[0].Workspace.SettingsText()}
	if len(result.diagnostics) > 0 {
		return result
	}
	sources = shared
	for _, file := range filesOf(ir.Reachable(loader, sequencesOf(selection.Files)...)) {
		if fileio.IsJSON(file.Source.Path) {
			sources = append(sources, file.Source)
			if file.Foreign {
				result.missingGuards = jsgen.GuardNames
			}
		} else {
			result.copied = append(result.copied, file)
		}
	}
	result.files, result.diagnostics = devharness.Import(sources, job.registry)
	return result
}
