package mcp

import (
	"time"

	"seq/lang/schema"
)

// replayArgs are the parameters of all of `replay`'s actions. A pointer, a list or a map is nil if it was not given.
type replayArgs struct {
	Action     replayActionName `is:"required"`
	Name       string           `doc:"The sequence's name. One that is not in memory is looked for on disk."`
	SequenceID *string          `doc:"The id of a sequence in memory."`
	RunID      *string          `doc:"The id that [run] gave."`

	Limit   *int  `doc:"How many of the newest entries to show. Default: 50."`
	Indices []int `doc:"Entries of the history, from 0."`
	Lines   []int `doc:"Lines of history.log; 1 is the newest."`

	Description     string `doc:"What the sequence does."`
	ExpectedOutcome string `doc:"What should come of it."`
	StartURL        string `doc:"The page to open first."`

	playArgs
	editArgs
	fileArgs
	recordArgs

	IssueID *float64 `is:"hidden"`
}

type playArgs struct {
	BaseURL          *string           `doc:"The site to run against, in place of the one that the sequence names."`
	Wait             *bool             `doc:"Return only once the run has paused or ended."`
	ConnectionReason string            `doc:"The browser for the steps that name none. It is opened if need be."`
	Connections      map[string]string `doc:"For each name in the sequence, a connection of this session."`
	Variables        map[string]string `doc:"Values for params, and for recorded text by its key. {} keeps the recorded text."`

	StepTimeout  time.Duration `doc:"Milliseconds for each step. Default: 30000."`
	TotalTimeout time.Duration `doc:"Milliseconds for the run, pauses aside. Default: 300000."`
	StartFrom    int           `doc:"The first step to run, from 1."`
	StepTo       *int          `doc:"Pause after this step."`
	StepCount    *int          `doc:"How many steps to run. Default: 1."`

	RequireSockets     bool   `doc:"Fail if any WebSocket breaks."`
	Strict             string `enum:"errors warnings" doc:"Fail if the console shows any."`
	KillChromeOnFinish bool   `doc:"Close the run's connection and the browsers that it launched."`
	Record             bool   `doc:"Add the run's steps to the history."`
	ShowReplayOverlay  bool   `doc:"Show a cursor and the keys in the browsers that the run opens."`

	Folder            string   `doc:"Only the sequences in this folder."`
	Tags              []string `doc:"The sequence's tags; for runAll, only sequences with any of them."`
	ContinueOnFailure *bool    `doc:"Go on after a sequence has failed. Default: true."`
}

type editArgs struct {
	InsertIndices   []int  `doc:"Entries of the history to insert."`
	InsertAfterStep *int   `doc:"Where to insert; 0 is before the first step. Default: at the pause, else last."`
	NewName         string `doc:"The name of the changed copy. Default: NAME-modified."`
	Overwrite       bool   `doc:"Replace what is there; for insert, change the sequence itself."`

	Condition    string `doc:"Such as {{selector:.banner}}, {{!cookie:sid}} or {{url:contains:/login}}."`
	ThenSequence string `doc:"The sequence to run if it holds."`
	Comment      string `doc:"A note on the step."`

	RequiredConnections []requiredConnection `doc:"The further browsers that a run opens. [] clears them."`
	RequiredSockets     []string             `doc:"Parts of the addresses of WebSockets that must be healthy. [] clears them."`
}

type requiredConnection struct {
	Reference        string  `is:"required" doc:"The name that the steps use."`
	Profile          *string `doc:"Storage that lasts between runs."`
	URL              *string `doc:"The page to open."`
	Role             *string `doc:"Why it is there."`
	ForceNewInstance *bool
}

type fileArgs struct {
	Format      string `enum:"sequence seq playwright puppeteer" doc:"Default: sequence, which is JSON."`
	Filename    string `doc:"A saved file."`
	Global      bool   `doc:"Save in the home folder, for every project."`
	IntoHistory bool   `doc:"Load the steps into the history."`
	ShowAll     bool   `doc:"List helpers too."`
}

type recordArgs struct {
	OutputFormat string `enum:"events commands review puppeteer playwright seq" doc:"What to show. Only a recording has events and a review."`

	ShowOverlay       *bool  `doc:"Show the recorder's buttons. Default: true."`
	SimplifyEvents    *bool  `doc:"Fold pointer moves and key repeats. Default: true."`
	IncludeHovers     bool   `doc:"Record hovers."`
	PreferCoordinates bool   `doc:"Record clicks as points."`
	PreferSelectors   bool   `doc:"Record clicks as elements, even on a canvas."`
	IssueType         string `enum:"bug feature" doc:"A tag for the recording."`
	IssueTitle        string `doc:"Its description."`
}

type replayActionName string

func (replayActionName) Type() *schema.Type {
	var names []string
	for _, action := range replayActions() {
		names = append(names, action.name)
	}
	return schema.Enum(names...)
}

// valueOr returns an argument, or what stands for it if it was not given.
func valueOr[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}
