package diag

// Explanation is the manual's entry for one code. Tests check that Wrong gives the code and Right does not.
type Explanation struct {
	Code     Code
	Severity Severity
	Title    string
	Text     string
	// Wrong and Right are whole .seq files.
	Wrong, Right string
}
