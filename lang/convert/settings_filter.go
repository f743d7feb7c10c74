package convert

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"seq/lang/ir"
)

// settingsFilter takes the values of secrets out of a seq.toml, and the names that nothing in an export has.
type settingsFilter struct {
	params, secrets, tags map[string]bool
	changed               bool
	// replaced says which setting each environment variable stands for.
	replaced map[string]string
}

func newSettingsFilter(sequences []*ir.Sequence) *settingsFilter {
	f := &settingsFilter{params: map[string]bool{}, secrets: map[string]bool{}, tags: map[string]bool{}, replaced: map[string]string{}}
	for _, sequence := range sequences {
		for _, param := range sequence.Params {
			f.params[param.Name.Text] = true
			f.secrets[param.Name.Text] = f.secrets[param.Name.Text] || param.Secret
		}
		for _, tag := range sequence.Tags {
			f.tags[tag.Text] = true
		}
	}
	return f
}

func tableOf(value any) map[string]any {
	table, _ := value.(map[string]any)
	return table
}

// apply changes the top of the file, an environment or a project.
func (f *settingsFilter) apply(layer map[string]any) {
	vars := tableOf(layer["vars"])
	for name := range vars {
		if !f.params[name] {
			delete(vars, name)
			f.changed = true
		} else if f.secrets[name] {
			f.hide(vars, name, name, "`"+name+"` under [vars]")
		}
	}
	for origin, own := range tableOf(layer["origins"]) {
		_, host, _ := strings.Cut(origin, "://")
		f.hide(tableOf(tableOf(own)["auth"]), "password", host+" password", "the password for "+origin)
		f.hideCredentials(tableOf(tableOf(own)["headers"]), host+" ")
	}
	f.hideCredentials(tableOf(tableOf(layer["emulate"])["headers"]), "")
	for _, environment := range tableOf(layer["env"]) {
		f.apply(tableOf(environment))
	}
	projects := tableOf(layer["projects"])
	for name, project := range projects {
		f.apply(tableOf(project))
		tags, _ := tableOf(project)["tags"].([]any)
		known := slices.DeleteFunc(slices.Clone(tags), func(tag any) bool { return !f.tags[fmt.Sprint(tag)] })
		if len(known) < len(tags) {
			tableOf(project)["tags"], f.changed = known, true
		}
		if len(known) == 0 && len(tags) > 0 {
			delete(projects, name)
		}
	}
}

var (
	credentialHeader = regexp.MustCompile(`(?i)auth|cookie|token|key|secret|password|bypass`)
	readsEnvironment = regexp.MustCompile(`(^|[^$])\$\{\w+\}`)
	notInVariable    = regexp.MustCompile(`\W`)
)

func (f *settingsFilter) hideCredentials(headers map[string]any, prefix string) {
	for name := range headers {
		if credentialHeader.MatchString(name) {
			f.hide(headers, name, prefix+name, "the header "+name)
		}
	}
}

// hide replaces a value that is written out by an environment variable, which is named after the words.
func (f *settingsFilter) hide(table map[string]any, key, words, what string) {
	text, _ := table[key].(string)
	if table[key] == nil || readsEnvironment.MatchString(text) {
		return
	}
	variable := "SEQ_" + notInVariable.ReplaceAllString(strings.ToUpper(words), "_")
	table[key], f.replaced[variable], f.changed = "${"+variable+"}", what, true
}
