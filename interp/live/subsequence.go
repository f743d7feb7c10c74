package live

// commonSubsequence returns the places, in a and in b, of as many equal items as can be kept in order.
func commonSubsequence(a, b []string) (pairs [][2]int) {
	// An edit is local, so only the middle needs the table.
	start, end := 0, 0
	for ; start < min(len(a), len(b)) && a[start] == b[start]; start++ {
		pairs = append(pairs, [2]int{start, start})
	}
	for end < min(len(a), len(b))-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	x, y := a[start:len(a)-end], b[start:len(b)-end]
	longest := make([][]int32, len(x)+1)
	longest[len(x)] = make([]int32, len(y)+1)
	for i := len(x) - 1; i >= 0; i-- {
		longest[i] = make([]int32, len(y)+1)
		for j := len(y) - 1; j >= 0; j-- {
			longest[i][j] = max(longest[i+1][j], longest[i][j+1])
			if x[i] == y[j] {
				longest[i][j] = longest[i+1][j+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(x) && j < len(y); {
		switch {
		case x[i] == y[j]:
			pairs = append(pairs, [2]int{start + i, start + j})
			i, j = i+1, j+1
		case longest[i+1][j] >= longest[i][j+1]:
			i++
		default:
			j++
		}
	}
	for ; end > 0; end-- {
		pairs = append(pairs, [2]int{len(a) - end, len(b) - end})
	}
	return pairs
}
