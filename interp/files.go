package interp

import (
	"os"
	"path/filepath"

	"seq/interp/fault"
	"seq/interp/httpbody"
	"seq/interp/value"
	"seq/lang/fileio"
)

// file is the path of the file that holds what is being evaluated.
func (sc *Scope) file() string { return sc.frame.sequence.File.Source.Path }

// pathFrom makes a path absolute, counting from the folder of a file.
func pathFrom(file, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), filepath.FromSlash(path))
	}
	return fileio.Absolute(path)
}

// ReadFile reads a file that a parameter names, if the policy allows it. The path is resolved as by Path.
func (c *Call) ReadFile(param, path string) ([]byte, error) {
	return c.scope.readFile(param, c.Path(path))
}

func (sc *Scope) readFile(reader, path string) ([]byte, error) {
	if err := sc.session.settings.Policy.CheckExec(reader); err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	var data []byte
	switch {
	case err != nil:
	case !info.Mode().IsRegular(): // A pipe or a device may never end.
		return nil, fault.New(fault.BadArgs, "%s is not a file", path)
	case info.Size() > value.MaxText:
		return nil, fault.New(fault.Limit, "%s is over %d MiB", path, value.MaxText>>20)
	default:
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, fault.New(fault.BadArgs, "cannot read %s: %w", path, fileio.Cause(err)).
			WithNext("A relative path counts from the folder of the file that holds it.")
	}
	return data, nil
}

// readText is the built-in readFile. Line breaks stay as they are, so that the text equals that of a download.
func (l *look) readText(written string) (value.Value, error) {
	path := pathFrom(l.file(), written)
	data, err := l.readFile("readFile", path)
	if err != nil {
		return nil, err
	}
	text, err := httpbody.Text(data, "")
	if err != nil {
		return nil, fault.New(fault.BadArgs, "%s is not text", path).WithNext("Save it as UTF-8, or as UTF-16 with a byte order mark.")
	}
	return text, nil
}
