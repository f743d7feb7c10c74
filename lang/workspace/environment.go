package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/diag"
)

// Project is one set of settings under which each sequence runs.
type Project struct {
	Name string
	// Tags, if there are any, keep the project to the sequences that have one of them.
	Tags []string
	// NotTags keep the sequences that have one of them out of it.
	NotTags []string
	Config  Config
}

// SetEnvironment makes [env.NAME] count in every workspace that has it. It forgets all that has been read.
func (l *Loader) SetEnvironment(name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.environment = name
	l.forgetAll()
}

// Environments lists the names of the [env.NAME] tables, as they stand in seq.toml.
func (w *Workspace) Environments() []string {
	names := slices.Collect(maps.Keys(tableAt(w.file.values, "env")))
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(w.file.offset("env", a), w.file.offset("env", b)) })
	return names
}

// CheckEnvironment fails unless seq.toml has the environment. Any workspace has "", which stands for none.
func (w *Workspace) CheckEnvironment(name string) error {
	known := w.Environments()
	if name == "" || slices.Contains(known, name) {
		return nil
	}
	hint := diag.DidYouMean(name, known)
	if hint == "" && len(known) > 0 {
		hint = "; it has " + strings.Join(known, ", ")
	}
	return fmt.Errorf("%s has no [env.%s]%s", w.loader.shown(filepath.Join(w.Root, ConfigName)), name, hint)
}

// ConfigIn returns the settings in an environment, or in none for "". Its keys replace
// those at the top of the file, a project's replace both, and tables are joined key by key.
func (w *Workspace) ConfigIn(environment string) Config {
	values := w.file.values
	var changes map[string]any
	if environment != "" {
		changes = tableAt(values, "env", environment)
	}
	config := w.configOf(overlay(values, changes))
	if changes["baseUrl"] != nil && changes["server"] == nil {
		// An environment that is somewhere else does not need the local app.
		local := w.configOf(values)
		if config.BaseURL != local.BaseURL && !local.Serves(config.BaseURL) {
			config.Server = Server{}
		}
	}
	values = overlay(values, changes)
	for name := range tableAt(values, "projects") {
		own := tableAt(values, "projects", name)
		project := Project{Name: name, Config: w.configOf(overlay(values, own))}
		project.Config.apply(texts(&project.Tags), []string{"projects", name, "tags"}, own["tags"])
		project.Config.apply(texts(&project.NotTags), []string{"projects", name, "notTags"}, own["notTags"])
		config.Projects = append(config.Projects, project)
	}
	place := func(p Project) int {
		return cmp.Or(w.file.offset("projects", p.Name), w.file.offset("env", environment, "projects", p.Name))
	}
	slices.SortFunc(config.Projects, func(a, b Project) int { return cmp.Compare(place(a), place(b)) })
	return config
}

func (w *Workspace) configOf(values map[string]any) Config {
	config := w.defaults
	config.apply(setting{keys: config.settings(w.loader.registry)}, nil, values)
	if config.Server.Command != "" {
		config.Server.Cwd = w.fromRoot(config.Server.Cwd)
	}
	if config.NodeFolder != "" {
		config.NodeFolder = w.fromRoot(config.NodeFolder)
	}
	for kind, path := range config.Reports {
		config.Reports[kind] = w.fromRoot(path)
	}
	return config
}

func (w *Workspace) fromRoot(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(w.Root, path)
}

// apply stores values. Those that are wrong as they are written have been reported by parseSettings.
func (c *Config) apply(s setting, path []string, value any) {
	if s.set == nil {
		values, _ := value.(map[string]any)
		for key, value := range values {
			if inner, err := s.child(key); err == nil {
				c.apply(inner, append(slices.Clone(path), key), value)
			}
		}
		return
	}
	key := strings.Join(path, ".")
	if hasVariable(value) {
		put(&c.Unexpanded, key, value)
	}
	if s.verbatim || !hasVariable(value) {
		_ = s.set(value)
	} else if err := setExpanded(s, value); err != nil {
		put(&c.Unusable, key, fmt.Errorf("`%s` in %s: %w", key, ConfigName, err))
	}
}

// overlay returns the values of below with those of above in their place, and changes neither.
func overlay(below, above map[string]any) map[string]any {
	joined := map[string]any{}
	maps.Copy(joined, below)
	for key, value := range above {
		if inner, isTable := value.(map[string]any); isTable {
			value = overlay(tableAt(below, key), inner)
		}
		joined[key] = value
	}
	return joined
}

// tableAt returns the table at a path of keys, or nil.
func tableAt(values map[string]any, path ...string) map[string]any {
	for _, key := range path {
		values, _ = values[key].(map[string]any)
	}
	return values
}

func (f *settingsFile) offset(path ...string) int { return f.places[pathKey(path)].Start }

// Serves reports whether a run against a base URL, which may be empty, needs the app that [server] starts.
func (c Config) Serves(baseURL string) bool {
	if baseURL == "" {
		return true
	}
	wanted, errWanted := url.Parse(baseURL)
	own, errOwn := url.Parse(cmp.Or(c.Server.URL, c.BaseURL))
	if errWanted != nil || errOwn != nil {
		return true
	}
	return wanted.Host == own.Host || wanted.Port() != "" && wanted.Port() == own.Port()
}
