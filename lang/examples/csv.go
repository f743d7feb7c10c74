package examples

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// headerSearch is how many records may stand above the header: titles, notes, Excel's `sep=;`.
const headerSearch = 10

type record struct {
	line  int
	cells []string
}

// layout is how a file is written: what parts its cells, and which record is its header.
type layout struct {
	separator rune
	header    int
	// padded is set when a space follows each separator.
	padded bool
}

func (r *reader) readCSV() {
	text := r.data.Text
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	l := r.detectLayout(text)
	records, err := split(text, l, -1)
	if cause, ok := errors.AsType[*csv.ParseError](err); ok {
		r.reportInData(cause.StartLine, "a quoted cell is not closed where it should be; write a quote inside one as \"\"")
		return
	}
	if len(records) <= l.header {
		return
	}
	header := records[l.header]
	params := r.columns(header)
	if len(r.diagnostics) > 0 {
		return
	}
	for _, row := range records[l.header+1:] {
		if !slices.Equal(row.cells, header.cells) {
			r.readRecord(row, params, l)
		}
	}
}

// detectLayout picks the separator and the record that name the most params.
func (r *reader) detectLayout(text string) layout {
	best, bestScore := layout{separator: ','}, 0
	for _, separator := range ",;\t|" {
		records, _ := split(text, layout{separator: separator}, headerSearch)
		for i, candidate := range records {
			score := 0
			for _, cell := range candidate.cells {
				if r.column(cell) != nil {
					score += 1000
				} else if i == 0 {
					score++
				}
			}
			if score > bestScore && (i == 0 || score/1000 > bestScore/1000) {
				padded := len(candidate.cells) > 1 && strings.HasPrefix(candidate.cells[1], " ") && separator != '\t'
				best, bestScore = layout{separator, i, padded}, score
			}
		}
	}
	return best
}

// split reads up to limit records that are not empty; all of them if limit is negative.
func split(text string, l layout, limit int) ([]record, error) {
	records, err := splitQuoted(text, l, limit, false)
	if errors.Is(err, csv.ErrBareQuote) {
		// A quote in the middle of a cell, as in 27" screen, can mean only itself.
		return splitQuoted(text, l, limit, true)
	}
	return records, err
}

func splitQuoted(text string, l layout, limit int, lazy bool) ([]record, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace, reader.LazyQuotes = l.separator, -1, l.padded, lazy
	var records []record
	for len(records) != limit {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return records, err
		}
		if strings.TrimSpace(strings.Join(cells, "")) != "" {
			line, _ := reader.FieldPos(0)
			records = append(records, record{line, cells})
		}
	}
	return records, nil
}

// column returns the param that a header's cell names, in any case, or nil.
func (r *reader) column(cell string) *ir.Param {
	name := strings.Trim(strings.TrimSpace(cell), `"`)
	if param := r.sequence.Param(name); param != nil {
		return param
	}
	for _, param := range r.sequence.Params {
		if strings.EqualFold(param.Name.Text, name) {
			return param
		}
	}
	return nil
}

// columns returns each column's param; nil for one without a heading.
func (r *reader) columns(header record) []*ir.Param {
	var params []*ir.Param
	for _, cell := range header.cells {
		param, name := r.column(cell), strings.TrimSpace(cell)
		if param == nil && name != "" {
			r.reportInData(header.line, r.noSuchParam("column", name))
		} else if param != nil && slices.Contains(params, param) {
			r.reportInData(header.line, "two columns are named "+diag.Quote(name))
		}
		params = append(params, param)
	}
	return params
}

func (r *reader) readRecord(row record, params []*ir.Param, l layout) {
	object := &ir.Object{At: r.at}
	for i := range max(len(row.cells), len(params)) {
		cell := ""
		if i < len(row.cells) {
			cell = row.cells[i]
		}
		switch {
		case i >= len(params) || params[i] == nil:
			if strings.TrimSpace(cell) != "" {
				r.reportInData(row.line, fmt.Sprintf("cell %d has no heading; quote a cell that holds the separator", i+1))
				return
			}
		case cell == "" && params[i].Default != nil:
		case i >= len(row.cells):
			r.reportInData(row.line, "the row has no cell for "+diag.Quote(params[i].Name.Text))
			return
		case l.separator == ';' && kindOf(params[i]) == schema.KindNumber && groupsThousands(cell):
			r.reportInData(row.line, "the point in "+diag.Quote(params[i].Name.Text)+" may be a decimal point or part thousands; leave it out, or add a 0 at the end")
			return
		default:
			value, err := convert(params[i], cell, r.at)
			if err != nil {
				r.reportInData(row.line, err.Error())
				return
			}
			object.Fields = append(object.Fields, r.field(params[i].Name.Text, value))
		}
	}
	r.rows = append(r.rows, object)
}

// groupsThousands knows a number such as 1.234, which is over a thousand where spreadsheets part cells by semicolons.
func groupsThousands(cell string) bool {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(strings.TrimSpace(cell), "+-"), ".")
	return len(fraction) == 3 && len(whole) <= 3 && strings.Trim(whole, "0") != ""
}
