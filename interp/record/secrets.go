package record

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"seq/lang/syntax"
)

// secrets are the passwords that a sequence uses, in the order of their first use.
type secrets struct {
	names, passwords []string
	// For steps that join a sequence, taken lists its variables, and holder names the one that holds a text, if any does.
	taken  []string
	holder func(text string) string
}

// nameFor names a password after the field that first had it: "New password" gives new-password.
func (s *secrets) nameFor(label, password string) string {
	if at := slices.Index(s.passwords, password); at >= 0 {
		return s.names[at]
	}
	if s.holder != nil && s.holder(password) != "" {
		return s.holder(password)
	}
	words := regexp.MustCompile(`[a-z]+`).FindAllString(strings.ToLower(label), 3)
	if isCardNumber(password) {
		words = []string{"card", "number"}
	} else if !slices.Contains(words, "password") {
		words = append(words, "password")
	}
	stem := strings.Join(words, "-")
	name := stem
	for n := 2; slices.Contains(s.names, name) || slices.Contains(s.taken, name); n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	s.names, s.passwords = append(s.names, name), append(s.passwords, password)
	return name
}

// quoteAddress spells an address, with a secret in place of the password of its user.
func (s *secrets) quoteAddress(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return syntax.Quote(address)
	}
	password, given := parsed.User.Password()
	if !given {
		return syntax.Quote(address)
	}
	parsed.User = url.User(parsed.User.Username())
	return strings.Replace(syntax.Quote(parsed.String()), "@", ":{{"+s.nameFor("site", password)+"}}@", 1)
}

// declarations reads each secret from the environment.
func (s *secrets) declarations() (lines []string) {
	for _, name := range s.names {
		lines = append(lines, fmt.Sprintf("secret %s = env(%s)", name, syntax.Quote(envName(name))))
	}
	return lines
}

// envName is the environment variable that a secret is read from.
func envName(secret string) string { return strings.ToUpper(strings.ReplaceAll(secret, "-", "_")) }

// typedPasswords holds the latest text of each password field, even of one that was filled during a pause.
type typedPasswords map[string]string

// takeFrom moves a password out of the event's Value.
func (t typedPasswords) takeFrom(event *Event) {
	if event.Secret {
		event.password, event.Value = event.Value, ""
		t[event.Element] = event.password
	}
}

func (t typedPasswords) has(element string) bool { return t[element] != "" }

// showIn reports whether a text holds one of the passwords, however it is spaced.
func (t typedPasswords) showIn(text string) bool {
	for _, password := range t {
		if password := withoutSeparators.Replace(password); password != "" && strings.Contains(withoutSeparators.Replace(text), password) {
			return true
		}
	}
	return false
}

var withoutSeparators = strings.NewReplacer(" ", "", "-", "", "\u00a0", "")

// isCardNumber reports whether a text has the length and the check digit of one.
func isCardNumber(text string) bool {
	digits := withoutSeparators.Replace(text)
	if !cardDigits.MatchString(digits) {
		return false
	}
	sum := 0
	for i := range digits {
		n := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			n = 2*n%10 + n/5
		}
		sum += n
	}
	return sum%10 == 0
}

var (
	cardDigits     = regexp.MustCompile(`^[2-6]\d{12,18}$`)
	plainQuestion  = regexp.MustCompile(`(?i)\b(name|rename|title|label|caption|comment|note|reason|quantity|how many|search)\b`)
	secretQuestion = regexp.MustCompile(`(?i)pass|secret|token|\bkey|\bpin\b|code|card|maiden|security`)
)

// mayAskForSecret is true of every prompt but one that plainly asks for something else, since no prompt is marked.
func mayAskForSecret(question string) bool {
	return !plainQuestion.MatchString(question) || secretQuestion.MatchString(question)
}

// outOf returns an address without its user, and without the parameters in which a form has put a password.
func (t typedPasswords) outOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	all := strings.Split(parsed.RawQuery, "&")
	kept := slices.DeleteFunc(slices.Clone(all), func(parameter string) bool {
		_, escaped, _ := strings.Cut(parameter, "=")
		text, _ := url.QueryUnescape(escaped)
		return slices.ContainsFunc(slices.Collect(maps.Values(t)), func(password string) bool {
			return text != "" && withoutSeparators.Replace(password) == withoutSeparators.Replace(text)
		})
	})
	if len(kept) == len(all) && parsed.User == nil {
		return address
	}
	parsed.User, parsed.RawQuery = nil, strings.Join(kept, "&")
	return parsed.String()
}
