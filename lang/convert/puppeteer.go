package convert

import (
	"slices"

	"seq/lang/convert/puppeteer"
	"seq/lang/fileio"
	"seq/lang/ir"
)

func exportPuppeteer(job *exportJob) *draft {
	job.taken[puppeteer.SupportFile] = true
	place := func(blocks []*ir.Sequence, ending string) string {
		if file := blocks[0].File; len(blocks) > 1 {
			return job.claim(job.folder(file), fileio.Stem(file.Source.Path), ending)
		}
		return job.path(blocks[0], ending)
	}
	roots := job.suite
	if len(roots) == 0 {
		roots = sequencesOf(job.files)
	}
	files, found := puppeteer.Export(roots, puppeteer.Options{
		Resolver: job.loader, Place: place, Partial: job.partial,
		BaseURL: job.config.BaseURL, Params: job.config.Vars,
		AllowErrors: slices.Contains([]string{"warn", "off"}, job.config.ClickValidation.ConsoleErrors),
	})
	result := &draft{diagnostics: found}
	for _, file := range files {
		written := output{path: file.Path, text: []byte(file.Text), holds: file.Holds}
		if file.Path == puppeteer.SupportFile {
			written.role = companion
		}
		result.outputs = append(result.outputs, written)
	}
	return result
}
