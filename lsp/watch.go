package lsp

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"seq/lang/workspace"
)

// askToWatch asks the editor to tell of changes on disk. If it will not, the server looks for itself.
func (s *server) askToWatch() {
	options, err := protocol.Marshal(&protocol.DidChangeWatchedFilesRegistrationOptions{Watchers: []protocol.FileSystemWatcher{
		{GlobPattern: protocol.Pattern("**/*.{seq,SEQ,json,JSON,csv,CSV,toml}")},
		// Of a folder that is moved or removed, editors name only the folder.
		{GlobPattern: protocol.Pattern("**/*"), Kind: protocol.WatchKindCreate | protocol.WatchKindDelete},
	}})
	if err == nil {
		err = s.client.RegisterCapability(s.life, &protocol.RegistrationParams{Registrations: []protocol.Registration{
			{ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: options},
		}})
	}
	if err != nil {
		s.enqueue(s.startPolling)
	}
}

func (s *server) DidChangeWatchedFiles(_ context.Context, params *protocol.DidChangeWatchedFilesParams) error {
	for _, event := range params.Changes {
		s.changedOnDisk(pathOf(event.URI), event.Type != protocol.FileChangeTypeChanged)
	}
	return nil
}

func isPassedOver(folderName string) bool {
	return folderName == "node_modules" || folderName == ".git"
}

// changedOnDisk notes that a file was written, or, with cameOrWent, that it or a folder was made or removed.
func (s *server) changedOnDisk(path string, cameOrWent bool) {
	extension := strings.ToLower(filepath.Ext(path))
	sequences := extension == ".seq" || extension == ".json"
	switch {
	case slices.ContainsFunc(strings.Split(path, string(filepath.Separator)), isPassedOver):
		return
	case sequences && s.documents[path] != nil:
		return
	case sequences && cameOrWent:
		// Only a new walk of the folders tells whether the file is one that is ignored.
		s.loader.Changed(filepath.Dir(path))
	case sequences || filepath.Base(path) == workspace.ConfigName || cameOrWent && s.isOrWasFolder(path):
		s.loader.Changed(path)
	}
	// Any other file may be one that a step uploads or takes its examples from.
	s.changed("")
}

func (s *server) isOrWasFolder(path string) bool {
	if info, err := os.Stat(path); err == nil {
		return info.IsDir()
	}
	inside := func(file *workspace.File) bool { return strings.HasPrefix(file.Path, path+string(filepath.Separator)) }
	return slices.ContainsFunc(s.workspaces(), func(w *workspace.Workspace) bool { return slices.ContainsFunc(w.Files(), inside) })
}

// pollEvery is how often the disk is looked at for an editor that does not watch it.
const pollEvery = time.Second

// poller remembers what the folders of the open files' workspaces held.
type poller struct {
	folders map[string]map[string]stamp
}

type stamp struct {
	folder   bool
	size     int64
	modified int64
}

func (s *server) startPolling() {
	s.poller = &poller{folders: map[string]map[string]stamp{}}
	s.background.Go(func() {
		for pause := pollEvery; ; {
			select {
			case <-s.life.Done():
				return
			case <-time.After(pause):
			}
			took := make(chan time.Duration, 1)
			s.enqueue(func() {
				defer func(start time.Time) { took <- time.Since(start) }(time.Now())
				s.poll()
			})
			select {
			case <-s.life.Done():
			case cost := <-took:
				pause = max(pollEvery, 50*cost)
			}
		}
	})
}

// follow has the poller look at the folders of a workspace from now on.
func (p *poller) follow(w *workspace.Workspace) {
	if p == nil {
		return
	}
	p.add(w.Root)
	for _, file := range w.Files() {
		for folder := filepath.Dir(file.Path); p.folders[folder] == nil && strings.HasPrefix(folder, w.Root); folder = filepath.Dir(folder) {
			p.add(folder)
		}
	}
}

func (p *poller) add(folder string) {
	if p.folders[folder] == nil {
		p.folders[folder] = list(folder)
	}
}

func (s *server) poll() {
	for _, folder := range slices.Collect(maps.Keys(s.poller.folders)) {
		before, now := s.poller.folders[folder], list(folder)
		s.poller.folders[folder] = now
		for name, is := range now {
			if was, known := before[name]; !known || was != is {
				s.changedOnDisk(filepath.Join(folder, name), !known)
				if is.folder {
					s.poller.add(filepath.Join(folder, name))
				}
			}
			delete(before, name)
		}
		for name := range before {
			s.changedOnDisk(filepath.Join(folder, name), true)
		}
	}
}

// list stamps a folder's entries. One that cannot be read holds nothing.
func list(folder string) map[string]stamp {
	stamps := map[string]stamp{}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || isPassedOver(name) {
			continue
		}
		is := stamp{folder: entry.IsDir()}
		if slices.Contains([]string{".seq", ".json", ".csv", ".toml"}, strings.ToLower(filepath.Ext(name))) {
			if info, err := os.Stat(filepath.Join(folder, name)); err == nil && !is.folder {
				is.size, is.modified = info.Size(), info.ModTime().UnixNano()
			}
		}
		stamps[name] = is
	}
	return stamps
}
