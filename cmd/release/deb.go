package main

import (
	"fmt"
	"io/fs"
)

// debName is the package's and its command's. /usr/bin/seq belongs to coreutils, and scripts count on it.
const debName = "seq-lang"

const debControl = `Package: %s
Version: %s
Architecture: %s
Maintainer: The seq authors
Installed-Size: %d
Recommends: chromium-headless-shell | chromium | chromium-browser | google-chrome-stable
Section: devel
Priority: optional
Description: %s
 The command is %[1]s. To call it seq, put /usr/lib/seq/bin first in PATH.
`

func (r *release) deb(t target, c contents) ([]byte, error) {
	const docs = "usr/share/doc/" + debName
	c.licence.name = "copyright"
	data, err := asTarGz(allIn(".", withFolders([]file{
		c.program.in("usr/lib/seq/bin"), c.licence.in(docs), c.notices.in(docs),
		{"usr/bin/" + debName, fs.ModeSymlink | 0o777, []byte("../lib/seq/bin/seq")},
	})))
	if err != nil {
		return nil, err
	}
	kibibytes := (len(c.program.data) + len(c.notices.data)) >> 10
	control, err := asTarGz([]file{{"./control", 0o644, fmt.Appendf(nil, debControl, debName, r.version, t.arch, kibibytes, summary)}})
	if err != nil {
		return nil, err
	}
	return asAr([]file{{"debian-binary", 0o644, []byte("2.0\n")}, {"control.tar.gz", 0o644, control}, {"data.tar.gz", 0o644, data}}), nil
}
