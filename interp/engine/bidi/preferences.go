package bidi

// PromptBehavior is the capability that leaves dialogs to the driver, and shows no file chooser.
func PromptBehavior() map[string]any {
	return map[string]any{"default": "ignore", "beforeUnload": "ignore", "file": "dismiss"}
}

// Preferences returns those that a Firefox must start with, beyond what it sets for any driver.
func Preferences() map[string]any {
	return map[string]any{
		// Otherwise a call that a navigation cuts off runs again in the next document.
		"remote.retry-on-abort": false,
		// Input reaches only the frames that share the top page's process.
		"fission.webContentIsolationStrategy": 0,
		// A page that comes from the history's cache tells of no commit and no load.
		"browser.sessionhistory.max_total_viewers": 0,
		// Starting a process for each tab costs more than a short sequence does.
		"dom.ipc.processCount":             1,
		"dom.ipc.processPrelaunch.enabled": false,
		// A headless Firefox has no mouse, so (hover: hover) would be false.
		"ui.primaryPointerCapabilities": 6,
		"ui.allPointerCapabilities":     6,
		// Every tab runs as the one in front does.
		"layout.testing.top-level-always-active":                     true,
		"dom.min_background_timeout_value":                           4,
		"dom.min_background_timeout_value_without_budget_throttling": 4,
		"dom.timeout.enable_budget_timer_throttling":                 false,
		"dom.timeout.defer_during_load":                              false,
		// A context's proxy sees the requests for this machine too.
		"network.proxy.allow_hijacking_localhost": true,
		// No driver can intercept these, so they would pass mocks and the policy.
		"network.prefetch-next":                   false,
		"network.dns.disablePrefetch":             true,
		"network.http.speculative-parallel-limit": 0,
		"dom.security.https_first":                false,
		// No step can read Firefox's own viewers, and no one is there to answer its own questions.
		"pdfjs.disabled":                           true,
		"devtools.jsonview.enabled":                false,
		"browser.download.alwaysOpenPanel":         false,
		"dom.confirm_repost.testing.always_accept": true,
		"permissions.default.desktop-notification": 2,
		"browser.formfill.enable":                  false,
		"layout.spellcheckDefault":                 0,
		"general.smoothScroll":                     false,
		"middlemouse.paste":                        false,
		"browser.link.open_newwindow.restriction":  0,
		// A baseline does not depend on the desktop's theme.
		"layout.css.prefers-color-scheme.content-override": 1,
		// Firefox's own pages and decoration cost time, and nobody looks at them.
		"browser.startup.page":               0,
		"browser.newtabpage.enabled":         false,
		"browser.newtab.preload":             false,
		"browser.aboutwelcome.enabled":       false,
		"browser.preonboarding.enabled":      false,
		"browser.chrome.site_icons":          false,
		"browser.sessionstore.max_tabs_undo": 0,
		"browser.sessionstore.interval":      1 << 30,
		"places.history.enabled":             false,
		"reader.parse-on-load.enabled":       false,
		"toolkit.cosmeticAnimations.enabled": false,
		"extensions.webextensions.remote":    false,
		// The browser itself calls nobody.
		"app.update.disabledForTesting":                   true,
		"app.normandy.enabled":                            false,
		"app.shield.optoutstudies.enabled":                false,
		"datareporting.healthreport.uploadEnabled":        false,
		"datareporting.policy.dataSubmissionEnabled":      false,
		"datareporting.usage.uploadEnabled":               false,
		"toolkit.telemetry.enabled":                       false,
		"toolkit.telemetry.unified":                       false,
		"toolkit.telemetry.server":                        "",
		"network.captive-portal-service.enabled":          false,
		"network.connectivity-service.enabled":            false,
		"network.trr.mode":                                5,
		"browser.region.network.url":                      "",
		"browser.safebrowsing.malware.enabled":            false,
		"browser.safebrowsing.phishing.enabled":           false,
		"browser.safebrowsing.downloads.enabled":          false,
		"browser.safebrowsing.blockedURIs.enabled":        false,
		"browser.safebrowsing.update.enabled":             false,
		"browser.safebrowsing.provider.mozilla.updateURL": "",
		"dom.push.connection.enabled":                     false,
		"extensions.update.enabled":                       false,
		"extensions.systemAddon.update.enabled":           false,
		"media.gmp-manager.updateEnabled":                 false,
		"services.settings.server":                        "data:,#remote-settings-dummy/v1",
	}
}
