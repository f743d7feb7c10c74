package batch

import (
	"fmt"
	"slices"

	"seq/interp/suite"
	"seq/lang/workspace"
)

// withIDs narrows a selection to the files that the request's IDs lie in, so that an error in another stops nothing.
// Where workspaces lie inside each other, an ID means the outermost one's file.
func (r Request) withIDs(selection *workspace.Selection) (*workspace.Selection, error) {
	if r.IDs == nil {
		return selection, nil
	}
	byID := map[string]*workspace.File{}
	for _, file := range selection.Files {
		if other := byID[suite.FileID(file)]; other == nil || len(file.Workspace.Root) < len(other.Workspace.Root) {
			byID[suite.FileID(file)] = file
		}
	}
	wanted := map[*workspace.File]bool{}
	for _, id := range r.IDs {
		file := byID[suite.FileIDIn(id)]
		if file == nil {
			return nil, unknownID(id)
		}
		wanted[file] = true
	}
	files := slices.DeleteFunc(slices.Clone(selection.Files), func(file *workspace.File) bool { return !wanted[file] })
	return workspace.SelectionOf(files...), nil
}

// casesWithIDs spells out the request's IDs as those of cases.
func (r Request) casesWithIDs(loader *workspace.Loader, selection *workspace.Selection) ([]string, error) {
	cases, err := suite.Cases(loader, selection, suite.Choice{})
	if err != nil {
		return nil, err
	}
	var found []string
	for _, id := range r.IDs {
		before := len(found)
		for _, c := range cases {
			if c.IsUnder(id) {
				found = append(found, c.ID)
			}
		}
		if len(found) == before {
			return nil, unknownID(id)
		}
	}
	return found, nil
}

func unknownID(id string) error {
	return fmt.Errorf("no sequence has the id %q; `seq list --json` shows them", id)
}
