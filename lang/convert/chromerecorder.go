package convert

import (
	"seq/lang/convert/internal/chromerecorder"
	"seq/lang/convert/internal/jsgen"
	"seq/lang/diag"
)

// recorderSettings gives a recording the verdict that the Recorder gives it.
const recorderSettings = "# Chrome's Recorder pays no heed to console errors.\n[clickValidation]\nconsoleErrors = \"warn\"\n"

func importRecordings(job *importJob, sources []*diag.Source) *reading {
	result := &reading{settings: recorderSettings, missingGuards: jsgen.GuardNames}
	for _, src := range sources {
		recording := chromerecorder.Read(src, job.registry)
		if recording.File != nil {
			result.files = append(result.files, recording.File)
		}
		result.diagnostics = append(result.diagnostics, recording.Diagnostics...)
		result.converted, result.total = result.converted+recording.Converted, result.total+recording.Total
	}
	return result
}
