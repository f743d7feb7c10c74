package examples

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// record is a row that holds text.
type record struct {
	line  int
	cells []string
	// broken is set when a quoted cell does not end where it should.
	broken bool
}

// dialect is how a file parts its cells.
type dialect struct {
	separator rune
	// padded is set when a space follows each separator.
	padded bool
}

// readCSV takes the first row that names only params as the header. Every later row is data.
func (r *reader) readCSV() {
	text := r.data.Text
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	d, headerLine := r.findHeader(text)
	all := slices.Collect(d.records(text))
	if at := slices.IndexFunc(all, func(row record) bool { return row.broken }); at >= 0 {
		r.reportInData(all[at].line, `a quoted cell is not closed where it should be; write a quote inside one as ""`)
		return
	}
	if len(all) == 0 {
		return
	}
	at := max(slices.IndexFunc(all, func(row record) bool { return row.line == headerLine }), 0)
	header, rows := all[at], all[at+1:]
	params := r.columns(header)
	if len(r.diagnostics) == 0 {
		r.checkTitles(all[:at], header)
	}
	if len(r.diagnostics) > 0 {
		return
	}
	decimalComma := d.separator == ';' || slices.ContainsFunc(rows, func(row record) bool { return hasDecimalComma(row, params) })
	for _, row := range rows {
		r.readRecord(row, params, decimalComma)
	}
}

// findHeader returns the header's line, and the dialect in which it is one. If there is none,
// it returns the first row that names any param, for the error to speak of.
func (r *reader) findHeader(text string) (dialect, int) {
	isUnknown := func(cell string) bool { return hasText(cell) && r.column(cell) == nil }
	d, line := firstRow(text, func(row record) bool { return !slices.ContainsFunc(row.cells, isUnknown) })
	if line > 0 {
		return d, line
	}
	isParam := func(cell string) bool { return r.column(cell) != nil }
	return firstRow(text, func(row record) bool { return slices.ContainsFunc(row.cells, isParam) })
}

// firstRow returns the earliest line that fits under any separator, or 0.
func firstRow(text string, fits func(record) bool) (found dialect, line int) {
	found = dialect{separator: ','}
	for _, separator := range ",;\t|" {
		for row := range (dialect{separator: separator}).records(text) {
			if line > 0 && row.line >= line {
				break
			}
			if !row.broken && fits(row) {
				padded := len(row.cells) > 1 && strings.HasPrefix(row.cells[1], " ") && separator != '\t'
				found, line = dialect{separator, padded}, row.line
			}
		}
	}
	return found, line
}

func (d dialect) reader(text string) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = d.separator
	reader.TrimLeadingSpace = d.padded
	reader.FieldsPerRecord = -1
	return reader
}

func (d dialect) records(text string) iter.Seq[record] {
	return func(yield func(record) bool) {
		reader := d.reader(text)
		for {
			start := reader.InputOffset()
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			row := record{cells: cells}
			if mistake, ok := errors.AsType[*csv.ParseError](err); ok {
				row.line = mistake.StartLine
			} else {
				row.line, _ = reader.FieldPos(0)
			}
			if errors.Is(err, csv.ErrBareQuote) {
				// A quote in the middle of a cell, as in 27" screen, means itself. Only this row is read
				// leniently, since an unclosed quote would then swallow the rows below it.
				lenient := d.reader(text[start:reader.InputOffset()])
				lenient.LazyQuotes = true
				row.cells, err = lenient.Read()
			}
			row.broken = err != nil
			if (row.broken || row.filled() > 0) && !yield(row) {
				return
			}
		}
	}
}

func hasText(cell string) bool { return strings.TrimSpace(cell) != "" }

// filled counts the cells that hold text.
func (row record) filled() int {
	count := 0
	for _, cell := range row.cells {
		if hasText(cell) {
			count++
		}
	}
	return count
}

// checkTitles refuses a row above the header that could be data, or a misspelt header.
func (r *reader) checkTitles(titles []record, header record) {
	for _, title := range titles {
		isLoneTitle := len(titles) == 1 && title.filled() == 1
		if title.filled() >= header.filled() && !isLoneTitle {
			r.reportInData(title.line, fmt.Sprintf(
				"this row stands above the header on line %d, and would be left out; if it is the header, spell each column as a param (%s)",
				header.line, strings.Join(r.paramNames(), ", ")))
			return
		}
	}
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

func (r *reader) readRecord(row record, params []*ir.Param, decimalComma bool) {
	object := &ir.Object{At: r.at}
	for i := range max(len(row.cells), len(params)) {
		cell := ""
		if i < len(row.cells) {
			cell = row.cells[i]
		}
		switch {
		case i >= len(params) || params[i] == nil:
			if hasText(cell) {
				r.reportInData(row.line, fmt.Sprintf("cell %d has no heading; quote a cell that holds the separator", i+1))
				return
			}
		case cell == "" && params[i].Default != nil:
		case i >= len(row.cells):
			r.reportInData(row.line, "the row has no cell for "+diag.Quote(params[i].Name.Text))
			return
		case decimalComma && kindOf(params[i]) == schema.KindNumber && groupsThousands(cell):
			r.reportInData(row.line, "the point in "+diag.Quote(params[i].Name.Text)+
				" may be a decimal point or part thousands; leave it out, or add a 0 at the end")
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

func hasDecimalComma(row record, params []*ir.Param) bool {
	for i, cell := range row.cells[:min(len(row.cells), len(params))] {
		if params[i] != nil && kindOf(params[i]) == schema.KindNumber && strings.Contains(cell, ",") {
			return true
		}
	}
	return false
}

// groupsThousands knows a number such as 1.234, which is over a thousand where the decimal sign is a comma.
func groupsThousands(cell string) bool {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(strings.TrimSpace(cell), "+-−"), ".")
	return len(fraction) == 3 && len(whole) <= 3 && strings.Trim(whole, "0") != ""
}
