package convert

import (
	"slices"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/puppeteer"
	"seq/lang/diag"
	"seq/lang/ir"
)

func exportPuppeteer(job *exportJob) *draft {
	return job.toCode(puppeteer.Export, puppeteer.SupportFile)
}

// toCode exports to one JavaScript library. The shared files are those that it writes beside the sequences' own.
func (job *exportJob) toCode(export func([]*ir.Sequence, jsgen.Options) ([]jsgen.File, []diag.Diagnostic), shared ...string) *draft {
	for _, path := range shared {
		job.taken[path] = true
	}
	roots := job.suite
	if len(roots) == 0 {
		roots = sequencesOf(job.files)
	}
	files, found := export(roots, jsgen.Options{
		Resolver: job.loader, Partial: job.Partial, Config: job.config, Before: job.before,
		Place: func(source *ir.File, name, ending string) string { return job.claim(job.folder(source), name, ending) },
	})
	result := &draft{diagnostics: found}
	for _, file := range files {
		written := output{path: file.Path, text: []byte(file.Text), holds: file.Holds}
		if slices.Contains(shared, file.Path) {
			written.role = companion
		}
		result.outputs = append(result.outputs, written)
	}
	if others := job.files[0].Workspace.Environments(); len(others) > 0 && job.Environment == "" {
		note := "the export has the settings of no environment; --env takes those of " + strings.Join(others, " or ")
		result.notes = append(result.notes, note)
	}
	return result
}
