package playwright

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/table"
)

// The parts of the support file, after jsgen.Values. They are modules that import each other.
var (
	//go:embed support/run.ts
	runSource string
	//go:embed support/events.ts
	eventsSource string
	//go:embed support/targets.ts
	targetsSource string
)

// supportFile joins the parts into one module, with one import from each package.
var supportFile = sync.OnceValue(func() File {
	var body strings.Builder
	imported := map[string][]string{}
	for line := range strings.Lines(jsgen.Values + runSource + eventsSource + targetsSource) {
		rest, isImport := strings.CutPrefix(line, "import ")
		if !isImport {
			body.WriteString(line)
			continue
		}
		kind, rest, _ := strings.Cut(rest, "{ ")
		names, from, _ := strings.Cut(rest, " } from '")
		if from = strings.TrimSuffix(strings.TrimSpace(from), "';"); !strings.HasPrefix(from, ".") {
			for name := range strings.SplitSeq(names, ", ") {
				imported[from] = append(imported[from], kind+name)
			}
		}
	}
	var head jsgen.Writer
	head.Comment("What the exported specs need of seq. Keep it beside them.")
	for _, from := range slices.Sorted(maps.Keys(imported)) {
		head.Import(slices.Compact(slices.Sorted(slices.Values(imported[from]))), from)
	}
	return File{Path: table.SupportName + ".ts", Text: head.String() + body.String()}
})
