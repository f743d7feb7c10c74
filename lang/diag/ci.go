package diag

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// PrintableLines is Printable for a text of several lines, whose further lines it indents.
func PrintableLines(text, indent string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n"+indent)
}

var (
	leadingCommand = regexp.MustCompile(`(?m)^([\s\p{Z}\p{Cf}]*):(\p{Cf}*:)`)
	inlineCommand  = regexp.MustCompile(`(##\w*)\[`)
	attachment     = regexp.MustCompile(`(?i)\[\[(ATTACHMENT\|)`)
)

// EscapeCommands puts a backslash into whatever a CI service would obey in a log: `::name` at the start
// of a line (GitHub), `##[`, `##vso[` and `##teamcity[` anywhere, and `[[ATTACHMENT|` (Jenkins, GitLab).
func EscapeCommands(text string) string {
	text = leadingCommand.ReplaceAllString(text, `$1\:$2`)
	text = inlineCommand.ReplaceAllString(text, `$1\[`)
	return attachment.ReplaceAllString(text, `[\[$1`)
}

// EscapeCommandsInJSON does the same for a JSON document that goes to a log, and leaves its value as it is.
func EscapeCommandsInJSON(document []byte) []byte {
	document = inlineCommand.ReplaceAll(document, []byte(`$1\u005b`))
	return attachment.ReplaceAll(document, []byte(`[\u005b$1`))
}

// RepositoryPath spells a path from the root of the git repository that holds it, with forward slashes,
// which is how CI services find a file. A path outside any repository keeps its spelling.
func RepositoryPath(path string) string {
	absolute, err := filepath.Abs(path)
	for folder := absolute; err == nil && folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		// A checkout that was made without git has no .git.
		if _, missing := os.Lstat(filepath.Join(folder, ".git")); missing == nil || folder == os.Getenv("GITHUB_WORKSPACE") {
			return filepath.ToSlash(strings.TrimPrefix(absolute[len(folder):], string(filepath.Separator)))
		}
	}
	return filepath.ToSlash(path)
}
