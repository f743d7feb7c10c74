package convert

import (
	"slices"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/internal/puppeteer"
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
	result.notes = job.settingsLeftOut()
	return result
}

// settingsLeftOut says what of seq.toml an export to code goes without.
func (job *exportJob) settingsLeftOut() (notes []string) {
	own, policy := job.files[0].Workspace, job.config.Policy
	if others := own.Environments(); len(others) > 0 && job.Environment == "" {
		notes = append(notes, "the export has the settings of no environment; --env takes those of "+strings.Join(others, " or "))
	}
	if len(policy.AllowOrigins)+len(policy.DenyOrigins) > 0 || policy.ReadOnly || policy.NoEval {
		notes = append(notes, "[policy] is not exported: nothing limits what the exported tests reach or change")
	}
	if len(diag.Errors(own.Diagnostics)) > 0 {
		notes = append(notes, "the settings have mistakes, which `seq check` shows and the export may repeat")
	}
	return notes
}
