package schema

// BrowserOptions may be given on a `browser` declaration, beside `given`.
var BrowserOptions = Params{
	{Name: "profile", Type: String, Doc: "A profile on disk, which keeps its cookies and storage between runs."},
	{Name: "url", Type: String, Use: URL, Doc: "The page that it opens first."},
	{Name: "proxy", Type: String, Doc: "A proxy server for all its requests, such as http://user:password@host:3128."},
	{Name: "role", Type: String, Doc: "What this user is there for."},
	{Name: "forceNewInstance", Type: Boolean, Doc: "Start a browser process of its own."},
	{Name: "meta", Type: Object, Hidden: true, Doc: "Keys of the declaration's JSON that have no other home."},
}

// StatusType is that of an argument which says what HTTP status is meant: a number, a list of them, or "any".
var StatusType = &Type{Kind: KindNumber | KindList | KindString, Elem: Number, Enum: []string{"any"}}

// startOptions may be given on a `start` declaration.
var startOptions = Params{
	{Name: "status", Type: StatusType, Doc: "The HTTP status that the page should have. Without it, 400 or more fails the run."},
}

// teardownOptions may be given on `teardown`.
var teardownOptions = Params{{Name: "required", Type: Boolean, Doc: "A failure in the block fails the run."}}
