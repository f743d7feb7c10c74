package suite

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/policy"
	"seq/interp/value"
	"seq/lang/fileio"
	"seq/lang/schema"
	"seq/lang/workspace"
)

// SettingsOf returns the settings of a run in a workspace: the overrides, then its seq.toml, then the defaults.
func SettingsOf(space *workspace.Workspace, overrides interp.Settings) interp.Settings {
	return settingsOf(space, &space.Config, overrides)
}

func settingsOf(space *workspace.Workspace, config *workspace.Config, overrides interp.Settings) interp.Settings {
	s := overrides
	s.Root = space.Root
	s.Policy, _ = PolicyOf(space, s.Policy) // One that cannot be read allows no origin, and Plan says why.
	s.Output = cmp.Or(s.Output, outputFolder(space))
	s.WorkspaceURL = cmp.Or(config.BaseURL, config.Server.URL)
	s.Engine = cmp.Or(s.Engine, config.Engine)
	s.TestIDAttribute = cmp.Or(s.TestIDAttribute, config.TestIDAttribute)
	s.LikePlaywright = s.LikePlaywright || config.LikePlaywright
	s.NodeFolder = cmp.Or(s.NodeFolder, config.NodeFolder)
	s.Origins, s.Secrets = originsOf(config.Origins)
	s.Guards = guardsOf(config.Guards)
	if len(config.Emulate) > 0 {
		emulated, _ := value.From(config.Emulate) // The workspace has checked each value's type.
		s.Emulate, _ = emulated.(*value.Object)
	}
	s.Width = cmp.Or(s.Width, config.Viewport.Width)
	s.Height = cmp.Or(s.Height, config.Viewport.Height)
	s.Depth = cmp.Or(s.Depth, config.Limits.Depth)
	s.RegexLength = cmp.Or(s.RegexLength, config.Limits.RegexLength)

	t, times := &s.Timeouts, config.Timeouts
	t.Target = cmp.Or(t.Target, times.Target)
	t.Expect = cmp.Or(t.Expect, times.Expect)
	t.Wait = cmp.Or(t.Wait, times.Wait)
	t.Step = cmp.Or(t.Step, times.Step)
	t.Run = cmp.Or(t.Run, times.Run)
	t.Teardown = cmp.Or(t.Teardown, times.Teardown)

	c, clicks := &s.Clicks, config.ClickValidation
	c.ConsoleErrors = cmp.Or(c.ConsoleErrors, interp.Level(clicks.ConsoleErrors))
	c.FailedLoads = cmp.Or(c.FailedLoads, interp.Level(clicks.FailedLoads))
	c.Navigation = cmp.Or(c.Navigation, interp.Level(clicks.Navigation))
	c.NoDOMChange = cmp.Or(c.NoDOMChange, interp.Level(clicks.NoDOMChange))
	c.FailedPosts = cmp.Or(c.FailedPosts, interp.Level(clicks.FailedPosts))
	c.Window = cmp.Or(c.Window, clicks.Window)
	c.Ignore = clicks.Ignore
	return s
}

// checkSettings refuses a case that would use a setting which cannot be read, as when its environment variable is not set.
func (c *Case) checkSettings() error {
	for _, key := range slices.Sorted(maps.Keys(c.config.Unusable)) {
		// setVars and Servers.Start know whether theirs are used.
		isOthers := strings.HasPrefix(key, "vars.") || strings.HasPrefix(key, "server.")
		if !isOthers && (key != "baseUrl" || c.Settings.BaseURL == "") {
			return c.config.Unusable[key]
		}
	}
	if _, err := c.Settings.Origins.For(c.Settings.Site()); err != nil {
		return err
	}
	_, err := PolicyOf(c.Workspace, c.Settings.Policy)
	return err
}

// checkEngine refuses a run in Firefox that would come to something which only Chromium can do.
func (c *Case) checkEngine(loader *workspace.Loader, connects bool) error {
	if c.Settings.Engine != schema.Firefox {
		return nil
	}
	if found := loader.ChromiumOnly(c.Sequence); len(found) > 0 {
		return fmt.Errorf("%s\n%s", found[0], found[0].Advice)
	}
	setting := loader.ChromiumOnlySetting(c.config)
	if c.Settings.RequireSockets {
		setting = "--require-sockets"
	}
	if connects && c.OpensPage(loader) {
		setting = "--connect"
	}
	if setting != "" {
		return fmt.Errorf("`%s` works only in Chromium, and `%s` would run in Firefox", setting, c.Title())
	}
	return nil
}

// guardsOf leaves a guard that seq.toml does not set without a level, since its default depends on the sequence's notation.
func guardsOf(written workspace.Guards) interp.Guards {
	levels := map[string]interp.Level{"fail": interp.Fails, "warn": interp.Warns, "off": interp.Off}
	return interp.Guards{
		NearMiss:       levels[written.NearMiss],
		NothingChecked: levels[written.NothingChecked],
		ErrorPage:      levels[written.ErrorPage],
		RequestStatus:  levels[written.RequestStatus],
	}
}

// originsOf fills in the environment's variables, and returns the texts that are secrets.
func originsOf(written map[string]*workspace.Origin) (origins interp.Origins, secrets []string) {
	origins = interp.Origins{}
	for name, given := range written {
		origin := interp.Origin{Headers: map[string]string{}, IgnoreCertificateErrors: given.IgnoreCertificateErrors}
		expand := func(text string) string {
			expanded, values, err := workspace.Expand(text)
			if err != nil && origin.Unusable == nil {
				origin.Unusable = fault.New(fault.BadArgs, "[origins.%q] in seq.toml: %v", name, err)
			}
			secrets = append(secrets, values...)
			return expanded
		}
		if given.User != "" || given.Password != "" {
			origin.Auth = &interp.Credentials{User: expand(given.User), Password: expand(given.Password)}
			pair := base64.StdEncoding.EncodeToString([]byte(origin.Auth.User + ":" + origin.Auth.Password))
			secrets = append(secrets, origin.Auth.Password, pair)
		}
		for header, text := range given.Headers {
			origin.Headers[header] = expand(text)
		}
		origins[interp.OriginOf(name)] = origin
	}
	return origins, secrets
}

// PolicyOf returns the policy that allows only what both the given one and the workspace's do.
func PolicyOf(space *workspace.Workspace, given policy.Policy) (policy.Policy, error) {
	for key, err := range space.Config.Unusable {
		if strings.HasPrefix(key, "policy.") {
			nothing := policy.Policy{Allow: [][]policy.Origin{{}}, ReadOnly: true, NoEval: true}
			return given.And(nothing), err
		}
	}
	written := space.Config.Policy
	own, err := policy.New(written.AllowOrigins, written.DenyOrigins, written.ReadOnly, written.NoEval)
	if err != nil {
		err = fmt.Errorf("[policy] in seq.toml: %w", err)
	}
	return given.And(own), err
}

// outputFolder is where runs leave screenshots and downloads: beside seq.toml, or else in the current folder.
func outputFolder(space *workspace.Workspace) string {
	if fileio.IsFile(filepath.Join(space.Root, workspace.ConfigName)) {
		return filepath.Join(space.Root, interp.DefaultOutput)
	}
	return interp.DefaultOutput
}
