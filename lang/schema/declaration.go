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
