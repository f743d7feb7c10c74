package convert

import (
	"seq/lang/convert/playwright"
	"seq/lang/diag"
)

func exportPlaywright(job *exportJob) *draft {
	roots := job.suite
	if len(roots) == 0 {
		roots = sequencesOf(job.files)
	}
	files, refusals := playwright.Export(roots, playwright.ExportOptions{Resolver: job.loader, Partial: job.partial})
	result := &draft{diagnostics: refusals}
	if base := job.config.BaseURL; base != "" {
		result.notes = append(result.notes, "set `use.baseURL` to "+diag.Quote(base)+" in playwright.config, as seq.toml does")
	}
	if len(job.config.Vars) > 0 {
		result.notes = append(result.notes, "the [vars] of seq.toml are not exported; set a param such as user-name with SEQ_USER_NAME")
	}
	for _, file := range files {
		result.outputs = append(result.outputs, output{path: file.Path, text: []byte(file.Text), holds: file.Holds})
	}
	return result
}

func importPlaywright(job *importJob, sources []*diag.Source) *reading {
	read := playwright.Import(sources, job.registry)
	return &reading{files: read.Files, diagnostics: read.Diagnostics, settings: read.Settings, converted: read.Converted, total: read.Total}
}
