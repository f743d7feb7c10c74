package reader

import (
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
)

// ownPath gives __dirname or __filename.
func (r *libraryReader) ownPath(name string) value {
	path := fileio.Absolute(r.scope.module.script.Source.Path)
	if name == "__dirname" {
		path = filepath.Dir(path)
	}
	return text(filepath.ToSlash(path))
}

// fileURLPath is the path of a host that stands for the URL of a file. Its `of` is the file's path.
const fileURLPath = "a file's URL"

// fileURL reads `new URL(name, import.meta.url)`, and gives nil for any other address. import.meta.url has become the module's path.
func (r *libraryReader) fileURL(name, base value) value {
	relative, isKnown := constant[string](r.knownValue(name))
	module, _ := constant[string](r.knownValue(base))
	if !isKnown || !filepath.IsAbs(module) {
		return nil
	}
	file, err := (&url.URL{Scheme: "file", Path: module}).Parse(relative)
	if err != nil || file.Scheme != "file" {
		return nil
	}
	return host{path: fileURLPath, of: file.Path}
}

func takesFileURL(function string) bool {
	return function == "url.fileURLToPath" || strings.HasPrefix(function, "fs.")
}

// inputFile spells the path of an upload from the folder of the file that the step will stand in.
func (r *libraryReader) inputFile(v value) ir.Expr {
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
		path = r.config.workPath(path)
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

// jsonFile gives the data in a file that the spec reads for itself.
func (r *libraryReader) jsonFile(name value) value {
	path := r.config.workPath(r.knownText(name, "the path of the file"))
	if filepath.Ext(path) != ".json" || sourceFile(path) != path {
		cannot("there is no JSON file %q", path)
	}
	return r.loader.exportsOf(path)
}

// fileFacts reads fs.stat and fs.existsSync of a download, and gives nil for another file.
func (r *libraryReader) fileFacts(path value, exists bool) value {
	file := r.test.lastDownload
	if saved, ok := r.origin(path).(*ir.Field); ok && saved.Name.Text == "path" && r.fact(saved.X).class == "download" {
		file = saved.X
	} else if file == nil || r.origin(path) != r.origin(r.test.savedAs) {
		return nil
	}
	if exists {
		return is(field(file, "path"), "defined")
	}
	facts := r.newObject()
	facts.put("size", r.note(field(file, "size"), fact{kind: schema.KindNumber}))
	return facts
}

func (r *libraryReader) joinPath(parts []value) value {
	var pieces []value
	for i, part := range parts {
		if i > 0 {
			pieces = append(pieces, text("/"))
		}
		pieces = append(pieces, part)
	}
	return r.mapText(r.join(pieces...), path.Clean)
}
