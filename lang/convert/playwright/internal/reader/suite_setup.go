package reader

import (
	"maps"
	"path/filepath"
	"slices"

	"seq/lang/ir"
)

// The config's global set-up, and the tests of the projects that others depend on, become the helper of `[suite] before`.

// suiteSetUp holds what runs before and after all tests.
type suiteSetUp struct {
	before, after []*ir.Sequence
	// read lists the configs whose global set-up has been read.
	read []*module
}

// globalSetUp reads the functions that the config names as if they were tests.
func (r *suiteReader) globalSetUp(c *config) (read []*helper) {
	if c.module == nil || c.exported != nil || slices.Contains(r.around.read, c.module) {
		return nil
	}
	r.around.read = append(r.around.read, c.module)
	for _, key := range []string{"globalSetup", "globalTeardown"} {
		for _, named := range r.itemsOf(r.at(c.whole, key)) {
			path, _ := constant[string](named)
			exports := r.loader.exportsOf(sourceFile(c.pathOf(path)))
			f, ok := exports.(*function)
			if !ok {
				f, ok = r.at(exports, "default").(*function)
			}
			if !ok {
				r.configs.warnOfSetting(c, key)
				continue
			}
			seq := r.globalFunction(key, f)
			read = append(read, &helper{sequence: seq, module: f.scope.module})
			r.tests = append(r.tests, Test{Sequence: seq})
			r.around.add(r, seq, map[string]purpose{"globalSetup": setsUp, "globalTeardown": tearsDown}[key])
		}
	}
	return read
}

func (r *suiteReader) globalFunction(key string, f *function) *ir.Sequence {
	own := *r.config
	r.config.options = r.newObject() // It starts from no saved storage.
	defer func() { *r.config = own }()
	return r.sequence([]*test{{
		group: &group{}, title: text(key), details: r.newObject(), body: f, statement: f.node, scope: f.scope, isGlobal: true,
	}}, nil)
}

// configArgument gives what Playwright hands to a global set-up.
func (r *suiteReader) configArgument() value {
	project, whole := r.newObject(), r.newObject()
	project.put("use", r.config.use)
	whole.put("projects", r.newArray(project))
	whole.put("rootDir", text(filepath.ToSlash(r.config.folder)))
	return whole
}

// add takes a sequence out of the suite. One that saves its storage runs as a `given`.
func (s *suiteSetUp) add(r *suiteReader, seq *ir.Sequence, p purpose) {
	if p == holdsTests || seq.Examples != nil || len(seq.Givens) > 0 {
		return
	}
	seq.Helper, seq.Tags, seq.Timeout, seq.Retries, seq.Fails = true, nil, 0, nil, ""
	switch {
	case slices.Contains(slices.Collect(maps.Values(r.fixtures.savers)), seq):
	case p == setsUp:
		s.before = append(s.before, seq)
	default:
		s.after = slices.Insert(s.after, 0, seq)
	}
}

// helper gives the one that runs them all, once they have their final names. It gives nil if there is none.
func (s *suiteSetUp) helper() *ir.Sequence {
	if len(s.before)+len(s.after) == 0 {
		return nil
	}
	runs := func(sequences []*ir.Sequence) (steps []ir.Step) {
		for _, seq := range sequences {
			steps = append(steps, &ir.Run{Name: seq.Name})
		}
		return steps
	}
	return &ir.Sequence{
		Name: ir.Name{Text: suiteHelper}, Helper: true, Steps: runs(s.before), Teardown: runs(s.after), TeardownRequired: len(s.after) > 0,
	}
}

const suiteHelper = "around-all-tests"
