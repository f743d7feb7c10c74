package diag

import "strings"

// Nearest returns the known name that word is most likely a slip for, or "" if none is close.
func Nearest(word string, known []string) string {
	name, _ := NearestForFix(word, known)
	return name
}

// NearestForFix is Nearest, and also reports whether the name may be written in the word's place
// unasked: no other is as close, little of the word changes, and its digits stay.
func NearestForFix(word string, known []string) (nearest string, certain bool) {
	typed, alone := []rune(fold(word)), false
	best, bestDistance := "", max(1, (len(typed)+1)/3)+1
	for _, name := range known {
		if name == word {
			continue
		}
		candidate := []rune(fold(name))
		if abs(len(candidate)-len(typed)) > bestDistance {
			continue
		}
		d := distance(typed, candidate)
		if d >= max(len(typed), len(candidate)) {
			continue
		}
		if d < bestDistance {
			best, bestDistance, alone = name, d, true
		} else if d == bestDistance && best != "" && name != best {
			best, alone = min(best, name), false
		}
	}
	slight := bestDistance <= max(min(1, len(typed)-1), len(typed)/4)
	return best, alone && slight && digitsOf(word) == digitsOf(best)
}

func digitsOf(name string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, name)
}

// DidYouMean returns the clause that offers the nearest name, ready to end a message, or "".
func DidYouMean(word string, known []string) string {
	if name := Nearest(word, known); name != "" {
		return "; did you mean `" + name + "`?"
	}
	return ""
}

// fold drops what people get wrong without noticing: case and word separators.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := previous[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}

func abs(n int) int { return max(n, -n) }
