package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"time"
)

// file is an entry of an archive. The data of a symbolic link is its target.
type file struct {
	name string
	mode fs.FileMode
	data []byte
}

func (f file) in(folder string) file {
	f.name = folder + "/" + f.name
	return f
}

func allIn(folder string, files []file) []file {
	moved := make([]file, len(files))
	for i, f := range files {
		moved[i] = f.in(folder)
	}
	return moved
}

// withFolders puts an entry for each folder ahead of its first file.
func withFolders(files []file) (all []file) {
	seen := map[string]bool{}
	for _, f := range files {
		for i, char := range f.name {
			if folder := f.name[:i+1]; char == '/' && !seen[folder] {
				seen[folder] = true
				all = append(all, file{name: folder, mode: fs.ModeDir | 0o755})
			}
		}
		all = append(all, f)
	}
	return all
}

// stamped is every file's time, so that the same commit gives the same checksums.
var stamped = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

func asTarGz(files []file) ([]byte, error) {
	var out bytes.Buffer
	packed := gzip.NewWriter(&out)
	archive := tar.NewWriter(packed)
	for _, f := range files {
		header := &tar.Header{Name: f.name, Mode: int64(f.mode.Perm()), ModTime: stamped}
		switch f.mode.Type() {
		case fs.ModeDir:
			header.Typeflag = tar.TypeDir
		case fs.ModeSymlink:
			header.Typeflag, header.Linkname = tar.TypeSymlink, string(f.data)
		default:
			header.Size = int64(len(f.data))
		}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data[:header.Size]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), packed.Close())
	return out.Bytes(), err
}

func asZip(files []file) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: stamped}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(f.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

// asAr writes the outer layer of a .deb.
func asAr(files []file) []byte {
	out := []byte("!<arch>\n")
	for _, f := range files {
		out = fmt.Appendf(out, "%-16s%-12d%-6d%-6d%-8o%-10d`\n%s", f.name, stamped.Unix(), 0, 0, uint32(f.mode), len(f.data), f.data)
		if len(f.data)%2 == 1 {
			out = append(out, '\n')
		}
	}
	return out
}
