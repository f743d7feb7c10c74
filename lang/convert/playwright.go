package convert

import (
	"seq/lang/convert/playwright"
	"seq/lang/diag"
)

func exportPlaywright(job *exportJob) *draft {
	result := job.toCode(playwright.Export, playwright.SupportFile, playwright.SetUpFile, playwright.ConfigFile)
	if job.settings != "" {
		config := playwright.Config(job.config, job.Out)
		result.outputs = append(result.outputs, output{path: playwright.ConfigFile, text: []byte(config), role: settings})
	}
	return result
}

func importPlaywright(job *importJob, sources []*diag.Source) *reading {
	read := playwright.Import(sources, job.registry)
	return &reading{
		files: read.Files, diagnostics: read.Diagnostics, settings: read.Settings, missingGuards: read.MissingGuards,
		converted: read.Converted, total: read.Total, places: read.Places, specs: read,
	}
}
