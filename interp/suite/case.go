// Package suite turns checked files into runs, and carries out many of them: side by side,
// in shards, again after a failure, and from a `given` that they share.
package suite

import (
	"fmt"
	"slices"

	"seq/interp"
	"seq/interp/value"
	"seq/lang/ir"
	"seq/lang/workspace"
)

// Case is one run to be made: a sequence, with one row of its examples, in one project.
type Case struct {
	// ID is the same on every machine: the file's path in its workspace, the name, the row and the project.
	ID       string
	Sequence *ir.Sequence
	// Example and Repeat count from 1, and are 0 when there is only one.
	Example, Repeat int
	// Order is the run's place in the whole suite, before any sharding.
	Order     int
	Workspace *workspace.Workspace
	Settings  interp.Settings
	// Trial is set on a case from InTrial.
	Trial *interp.Trial

	// config is the project's, or else the workspace's.
	config           *workspace.Config
	row              ir.Args
	vars             map[string]value.Value
	repeats, retries int
	// locks are held by one run at a time.
	locks []string
	// alone is set if no other run may go beside it.
	alone bool
	// before is the run of [suite] before that the case waits for, if there is one.
	before *Case
}

// InTrial returns the case as a trial alters it. It is not retried, and takes turns with the case's other trials,
// because a sequence need not be written to run beside itself.
func (c *Case) InTrial(trial *interp.Trial) *Case {
	tried := *c
	tried.Trial = trial
	tried.retries = 0
	tried.locks = append(slices.Clip(c.locks), "\x00"+c.ID)
	return &tried
}

// Title is the sequence's name, with what tells this run from its others.
func (c *Case) Title() string {
	title := c.Sequence.Name.Text
	if c.Example > 0 {
		title += fmt.Sprintf(" [%d%s]", c.Example, c.rowLabel())
	}
	if c.Settings.Project != "" {
		title += " (" + c.Settings.Project + ")"
	}
	if c.Repeat > 0 {
		title += fmt.Sprintf(" #%d", c.Repeat)
	}
	return title
}

// rowLabel shows the row's first field that is no secret.
func (c *Case) rowLabel() string {
	const longest = 40
	for _, field := range c.row {
		if param := c.Sequence.Param(field.Name.Text); param != nil && !param.Secret {
			if text := ir.PrintExpr(field.Value); len(text) <= longest {
				return ": " + field.Name.Text + " = " + text
			}
		}
	}
	return ""
}

// Tags lists the sequence's tags in lower case, each once.
func (c *Case) Tags() []string { return tagsOf(c.Sequence) }

func tagsOf(sequence *ir.Sequence) []string {
	tags := []string{}
	for _, tag := range sequence.Tags {
		if text := workspace.FoldTag(tag.Text); !slices.Contains(tags, text) {
			tags = append(tags, text)
		}
	}
	return tags
}
