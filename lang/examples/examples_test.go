package examples

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"seq/lang/diag"
	"seq/lang/ir"
)

func show(e ir.Expr) string {
	var parts []string
	switch e := e.(type) {
	case *ir.Literal:
		return fmt.Sprintf("%#v", e.Value)
	case *ir.List:
		for _, item := range e.Items {
			parts = append(parts, show(item))
		}
	case *ir.Object:
		for _, field := range e.Fields {
			parts = append(parts, field.Name.Text+"="+show(field.Value))
		}
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// rowsOf reads a data file for a sequence with `param who`, `param age: number` and `param admin = false`.
func rowsOf(t *testing.T, name, data string) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "rows"+filepath.Ext(name)), []byte(data), 0o666); err != nil {
		t.Fatal(err)
	}
	rows, diagnostics := Rows(&ir.Sequence{
		File: &ir.File{Source: diag.NewSource(filepath.Join(folder, "a.seq"), "")}, Name: ir.Name{Text: "a"},
		Examples: &ir.Literal{Value: name},
		Params: []*ir.Param{
			{Name: ir.Name{Text: "who"}},
			{Name: ir.Name{Text: "age"}, Type: ir.Name{Text: "number"}},
			{Name: ir.Name{Text: "admin"}, Default: &ir.Literal{Value: false}},
		},
	})
	if len(diagnostics) > 0 {
		return diagnostics[0].Message
	}
	var shown []string
	for _, row := range rows {
		shown = append(shown, show(row))
	}
	return strings.Join(shown, "")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const want = `(who="007" age=1.5 admin=true)(who="O, \"N\"" age=2)`
	for kind, data := range map[string]string{
		"plain":      "who,age,admin\n007,1.5,true\n\"O, \"\"N\"\"\",2,\n",
		"excel":      "\ufeffsep=;\r\nWho;Age;Admin;\r\n007;1,5;TRUE;\r\n;;;\r\n\r\n\"O, \"\"N\"\"\";2;;\r\n",
		"tabs":       "who\tage\tadmin\r007\t1.5\tyes\rO, \"N\"\t2",
		"padded":     "who, age, admin\n007, 1.5, true\n\"O, \"\"N\"\"\", 2, \n",
		"title rows": "Our people,,\n\nwho,age,admin\n007,1.5,1\n\"O, \"\"N\"\"\",2,\n",
	} {
		if got := rowsOf(t, "rows.csv", data); got != want {
			t.Errorf("%s: got %s", kind, got)
		}
	}
	if got := rowsOf(t, "rows.json", `[{"who": "007", "age": 1.5, "admin": true}, {"who": "O, \"N\"", "age": 2}]`); got != want {
		t.Errorf("JSON: got %s", got)
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"rows.csv", "who,agee\nAda,1", "line 1: the column `agee` is no param of `a`; did you mean `age`?"},
		{"rows.csv", "who;age\nAda;1\nBo;1,234", "line 3: `age` takes a number, such as 1234.5, not `1,234`"},
		{"rows.csv", "who;age\nAda;1.815", "line 2: the point in `age`"},
		{"rows.csv", "who\tage\nAda\t1.200\nBo\t2,5", "line 2: the point in `age`"},
		{"rows.csv", "who,agee\nAda,1\nwho,age\nBo,2", "line 1: this row stands above the header on line 3"},
		{"rows.csv", "woh\nAda\nwho\nBo", "line 1: this row stands above the header on line 3"},
		{"rows.csv", "who,age\n27\" screen,1\n\"Ada,1\nBo,2", "line 3: a quoted cell is not closed"},
		{"rows.csv", "who,age\nAda,", "the value is empty"},
		{"rows.csv", "who,age\nAda,1,x", "line 2: cell 3 has no heading"},
		{"rows.csv", "age,who\n1", "line 2: the row has no cell for `who`"},
		{"rows.csv", "who,age\n\"Ada,1\nBo,2", "line 2: a quoted cell is not closed"},
		{"rows.csv", "who,age\n,\n", "`examples` is empty"},
		{"rows.csv", "who\ncaf\xe9", "encoding"},
		{"row.csv", "", "does not exist; did you mean `rows.csv`?"},
		{"rows.json", "[\n{,}]", "line 2: the file is not valid JSON"},
		{"rows.json", "{}", "a list of objects"},
		{"rows.json", `[{"woh": 1}]`, "did you mean `who`?"},
	} {
		if got := rowsOf(t, c.name, c.data); !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s", c.data, got)
		}
	}
}

func TestEveryRowBelowTheHeaderIsData(t *testing.T) {
	const want = `(who="Ada")(who="who")(who="Bo")`
	for _, above := range []string{"", "Our people\n"} {
		if got := rowsOf(t, "rows.csv", above+"who\nAda\nwho\nBo\n"); got != want {
			t.Errorf("got %s", got)
		}
	}
}
