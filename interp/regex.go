package interp

import (
	"unicode/utf8"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/jsregex"
)

func newRegex(source, flags string, settings Settings) (value.Value, error) {
	if err := checkRegexLength(source, settings); err != nil {
		return nil, err
	}
	regex := value.Regex{Pattern: source, Flags: flags}
	_, err := compileRegex(regex)
	return regex, err
}

func checkRegexLength(source string, settings Settings) error {
	if utf8.RuneCountInString(source) > settings.RegexLength {
		return fault.New(fault.Limit, "a regex given as text may have %d characters at most", settings.RegexLength).
			WithNext("Shorten it, or raise regexLength under [limits] in seq.toml.")
	}
	return nil
}

func compileRegex(regex value.Regex) (*jsregex.Regex, error) {
	compiled, err := jsregex.Compile(regex.Pattern, regex.Flags)
	if err != nil {
		return nil, fault.New(fault.BadArgs, "%v is not a valid regex: %w", regex, err)
	}
	return compiled, nil
}

func slowRegex(regex value.Regex, err error) error {
	return fault.New(fault.Limit, "%v: %w", regex, err).WithNext("Take out repetitions inside repetitions, such as (a+)+.")
}

// eachMatch visits the matches of a regex in order, until visit fails.
func eachMatch(text string, regex value.Regex, visit func(jsregex.Match) error) error {
	compiled, err := compileRegex(regex)
	if err != nil {
		return err
	}
	for match, err := range compiled.All(text) {
		if err != nil {
			return slowRegex(regex, err)
		}
		if err := visit(match); err != nil {
			return err
		}
	}
	return nil
}
