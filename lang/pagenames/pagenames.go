// Package pagenames remembers the names that a page had at each line of a sequence, so that an editor can offer them.
// They are kept in the user's cache folder, where no commit and no CI artefact picks them up.
package pagenames

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
)

// Names holds the texts that would find something, by the locator that takes them: a role, "label", "testid" and so on.
type Names map[string][]string

// Add takes in those of the others that are new.
func (n Names) Add(others Names) {
	for locator, texts := range others {
		for _, text := range texts {
			if !slices.Contains(n[locator], text) {
				n[locator] = append(n[locator], text)
			}
		}
	}
}

// record is what is kept of one sequence or helper.
type record struct {
	// Lines has a checksum for each of its lines, by which they are found again after an edit.
	Lines []uint32 `json:"lines"`
	// Names is by index of Lines.
	Names map[int]Names `json:"names"`
}

// Save replaces what is remembered of a sequence. The keys are lines of its file.
func Save(sequence *ir.Sequence, byLine map[int]Names) error {
	path, err := pathOf(sequence)
	if err != nil {
		return err
	}
	source := sequence.File.Source
	first := source.Line(sequence.Span.Start)
	kept := record{Lines: checksums(source, first, source.Line(sequence.Span.End)), Names: map[int]Names{}}
	for line, names := range byLine {
		kept.Names[line-first] = names
	}
	data, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	// A page may show what only this user should read.
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return fileio.WriteAtomic(path, data)
}

// At returns the names for a line of a sequence that may have been edited since it ran; nil if it has not run.
// They are those of the first step below the nearest unchanged line above, or else of the last step that ran.
func At(sequence *ir.Sequence, line int) Names {
	kept, err := load(sequence)
	if err != nil || len(kept.Names) == 0 {
		return nil
	}
	source := sequence.File.Source
	above := kept.lastOf(checksums(source, source.Line(sequence.Span.Start), line-1))
	indices := slices.Sorted(maps.Keys(kept.Names))
	next, _ := slices.BinarySearch(indices, above+1)
	return kept.Names[indices[min(next, len(indices)-1)]]
}

func load(sequence *ir.Sequence) (kept record, err error) {
	path, err := pathOf(sequence)
	if err != nil {
		return kept, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return kept, err
	}
	err = json.Unmarshal(data, &kept)
	return kept, err
}

// lastOf returns the index of the last of the lines that the record has too. Lines that read alike are told apart by their order.
func (r record) lastOf(lines []uint32) int {
	indices := map[uint32][]int{}
	for i, sum := range r.Lines {
		indices[sum] = append(indices[sum], i)
	}
	last := 0
	for _, sum := range lines {
		if left := indices[sum]; len(left) > 0 && sum != blank {
			last, indices[sum] = left[0], left[1:]
		}
	}
	return last
}

// blank is the checksum of a line that says nothing about its place: an empty one, or a closing brace.
const blank = 0

func checksums(source *diag.Source, first, last int) (sums []uint32) {
	for line := first; line <= last; line++ {
		text := strings.Trim(source.Slice(source.LineSpan(line)), " \t\r}")
		sums = append(sums, crc32.ChecksumIEEE([]byte(text)))
	}
	return sums
}

func pathOf(sequence *ir.Sequence) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	file := fileio.Canonical(sequence.File.Source.Path)
	key := sha256.Sum256([]byte(file + "\x00" + sequence.Name.Text))
	return filepath.Join(cache, "seq", "names", fmt.Sprintf("%x.json", key[:16])), nil
}
