package reader

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
)

// config is what import takes from playwright.config.
type config struct {
	// folder is where it lies, and where Playwright is run.
	folder string
	// use holds the options of the spec's project, then those of all. options are those that are not for seq.toml.
	use           []value
	options       *object
	expectTimeout float64
	// exported is the whole config if export wrote it, and else nil.
	exported value
}

var httpAddress = regexp.MustCompile(`(?i)^https?://[^/?#\s]+`)

func (r *reader) readConfig(spec string) *config {
	exports, folder := r.nearest(filepath.Dir(spec), "playwright.config")
	if inner := r.at(exports, "default"); !isUndefined(inner) {
		exports = inner
	}
	c := &config{folder: cmp.Or(folder, filepath.Dir(fileio.Absolute(spec)))}
	if m := r.modules[sourceFile(filepath.Join(folder, "playwright.config"))]; m != nil && m.exported {
		c.exported, c.options, c.use = exports, r.newObject(), []value{r.at(exports, "use")}
		return c
	}
	c.use = []value{r.at(r.projectOf(exports, c.folder, fileio.Absolute(spec)), "use"), r.at(exports, "use")}
	c.options = r.inherited(c, exports)
	c.expectTimeout, _ = constant[float64](r.at(exports, "expect", "timeout"))
	return c
}

// setting gives an option of the config, taking an environment variable for unset.
func (r *reader) setting(path ...string) value {
	for _, use := range r.config.use {
		if v := r.at(use, path...); !isUndefined(v) {
			return r.withoutEnv(v)
		}
	}
	return undefined{}
}

func (r *reader) withoutEnv(v value) value {
	if env, ok := isCall(v, "env"); ok && len(env.Args) > 1 {
		return r.withoutEnv(env.Args[1].Value)
	}
	template, ok := v.(*ir.Template)
	if !ok {
		return v
	}
	var pieces []value
	for _, part := range template.Parts {
		if part.Hole == nil {
			pieces = append(pieces, text(part.Text))
		} else {
			pieces = append(pieces, r.withoutEnv(part.Hole))
		}
	}
	return r.join(pieces...)
}

// ownPath gives __dirname or __filename.
func (r *reader) ownPath(name string) value {
	path := fileio.Absolute(r.scope.module.script.Source.Path)
	if name == "__dirname" {
		path = filepath.Dir(path)
	}
	return text(filepath.ToSlash(path))
}

// inputFile spells the path of an upload from the folder of the file that the step will stand in.
func (r *reader) inputFile(v value) ir.Expr {
	if list, ok := r.shape(v).(*array); ok {
		paths := r.newArray()
		for _, item := range list.items {
			paths.items = append(paths.items, r.inputFile(item))
		}
		return r.data(paths)
	}
	if r.kind(v)&schema.KindString == 0 {
		cannot("seq uploads files from disk only")
	}
	from := filepath.Dir(fileio.Absolute(r.frame.module.script.Source.Path))
	relative := func(path string) string {
		if !filepath.IsAbs(path) {
			path = filepath.Join(r.config.folder, path)
		}
		if found, err := filepath.Rel(from, path); err == nil {
			return filepath.ToSlash(found)
		}
		return path
	}
	if path, known := constant[string](r.knownValue(v)); known {
		return text(relative(path))
	}
	if template, ok := r.origin(v).(*ir.Template); ok && template.Parts[0].Hole == nil {
		if known := r.withKnownHoles(template); isLiteral(known) {
			return r.inputFile(known)
		}
	}
	return cannot("the path of the file is not known until the test runs")
}

// withKnownHoles fills in the holes whose values are known.
func (r *reader) withKnownHoles(template *ir.Template) ir.Expr {
	var pieces []value
	for _, part := range template.Parts {
		if part.Hole == nil {
			pieces = append(pieces, text(part.Text))
		} else {
			pieces = append(pieces, r.knownValue(part.Hole))
		}
	}
	return r.join(pieces...)
}

// jsonFile gives the data in a file that the spec reads for itself.
func (r *reader) jsonFile(name value) value {
	path := r.knownText(name, "the path of the file")
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.config.folder, path)
	}
	if filepath.Ext(path) != ".json" || sourceFile(path) != path {
		cannot("there is no JSON file %q", path)
	}
	return r.exportsOf(path)
}

// fileFacts reads fs.stat and fs.existsSync of a download, which is all that seq knows of the disk.
func (r *reader) fileFacts(path value, exists bool) value {
	file := r.test.lastDownload
	if saved, ok := r.origin(path).(*ir.Field); ok && saved.Name.Text == "path" && r.fact(saved.X).class == "download" {
		file = saved.X
	} else if file == nil || r.origin(path) != r.origin(r.test.savedAs) {
		cannot("seq looks at no file but a download")
	}
	if exists {
		return is(field(file, "path"), "defined")
	}
	return file
}

// device gives an entry of Playwright's `devices` as options for a context.
func (r *reader) device(name string) value {
	options := r.newObject()
	if !strings.HasPrefix(name, "Desktop ") {
		options.put("device", text(name))
	}
	return options
}
