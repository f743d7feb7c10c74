package webdriver

import (
	"maps"
	"net/url"
	"os"

	"seq/interp/engine/bidi"
)

// Wanted says which browser to ask for.
type Wanted struct {
	// Capabilities are either those to match, or a whole W3C `capabilities` object.
	Capabilities    map[string]any
	Headed, Firefox bool
}

type object = map[string]any

// request wraps the capabilities as the specification has them. With none, it asks for a browser like the one that seq would launch.
func (w Wanted) request(endpoint *url.URL) any {
	given := w.Capabilities
	if inner, ok := given["capabilities"].(object); ok {
		given = inner
	}
	switch isWhole := given["alwaysMatch"] != nil || given["firstMatch"] != nil; {
	case isWhole && w.Firefox:
		return object{"capabilities": object{"firstMatch": firefoxChoices(given)}}
	case isWhole:
		return object{"capabilities": given}
	case w.Firefox && len(given) == 0 && !w.Headed:
		given = object{firefoxOptions: object{"args": []string{"--headless"}}}
	}
	if w.Firefox {
		return object{"capabilities": object{"alwaysMatch": forFirefox(given)}}
	}
	// seq answers dialogs itself, and a keep-alive command must not.
	wanted := object{"browserName": "chrome", "unhandledPromptBehavior": "ignore"}
	if len(given) == 0 {
		args := []string{"--disable-background-networking"}
		if !w.Headed {
			args = append(args, "--headless")
		}
		if isLoopback(endpoint.Hostname()) && os.Geteuid() == 0 {
			args = append(args, "--no-sandbox") // Chromium refuses to run as root with it.
		}
		wanted["goog:chromeOptions"] = object{"args": args}
	}
	return object{"capabilities": object{"alwaysMatch": joined(wanted, given)}}
}

const firefoxOptions = "moz:firefoxOptions"

// forFirefox adds what the proofs depend on, which no capability may take away.
func forFirefox(given object) object {
	options := joined(given[firefoxOptions])
	options["prefs"] = joined(bidi.Preferences(), options["prefs"], object{"remote.retry-on-abort": false})
	options["env"] = joined(options["env"], object{"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"})
	needed := object{"webSocketUrl": true, "unhandledPromptBehavior": bidi.PromptBehavior(), firefoxOptions: options}
	return joined(object{"browserName": "firefox"}, given, needed)
}

// firefoxChoices spells out each choice of a whole `capabilities` object, since a name may stand in only one of its parts.
func firefoxChoices(whole object) (choices []object) {
	given, _ := whole["firstMatch"].([]any)
	if len(given) == 0 {
		given = []any{nil}
	}
	for _, choice := range given {
		choices = append(choices, forFirefox(joined(whole["alwaysMatch"], choice)))
	}
	return choices
}

// joined copies the fields of those parts that are objects. Later ones win.
func joined(parts ...any) object {
	all := object{}
	for _, part := range parts {
		fields, _ := part.(object)
		maps.Copy(all, fields)
	}
	return all
}
