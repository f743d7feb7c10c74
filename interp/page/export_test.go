package page

// KeyEvent is the key and code that a page is told for a key's name.
func KeyEvent(name string) (key, code string) {
	k := namedKey(name)
	return k.Key, k.Code
}
