package value_test

import (
	"strings"
	"testing"

	"seq/interp/value"
)

func TestJSONKeepsOrderAndSpelling(t *testing.T) {
	const text = `{"z":[1,2.5,1e+21,true,null],"a":{"<b>":"é\n\""},"empty":[]}`
	v, err := value.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	if got := string(value.JSON(v)); got != text {
		t.Errorf("got %s", got)
	}
}

func TestParseRefusesWhatIsNotOneValue(t *testing.T) {
	for _, text := range []string{"", "{", "1 2", "[1,]", "1e999", strings.Repeat("[", 1_000_000)} {
		if v, err := value.Parse([]byte(text)); err == nil {
			t.Errorf("%.20q gave %v", text, v)
		}
	}
}

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]bool{"\n12\t": true, "-1.5e3": true, "": false, "1,5": false, "0x10": false, "1_0": false,
		"Infinity": false, "NaN": false} {
		if _, ok := value.ParseNumber(text); ok != want {
			t.Errorf("%q: %v", text, ok)
		}
	}
}

func TestADescriptionGivesWhatJSONLacks(t *testing.T) {
	v, err := value.ParseDescribed([]byte(`["object",2,0,"a","list",2,"undefined","number","-0","__proto__","number","NaN"]`))
	if err != nil {
		t.Fatal(err)
	}
	if got := value.Source(v); got != `{"a":[undefined,-0],["__proto__"]:NaN}` {
		t.Errorf("its source is %s", got)
	}
	if got := string(value.JSON(v)); got != `{"a":[null,0],"__proto__":null}` {
		t.Errorf("its JSON is %s", got)
	}
}

func TestADescriptionThatAPageHasSpoiltIsRefused(t *testing.T) {
	deep := "[" + strings.Repeat(`"list",1,`, 20_000) + `"undefined"]`
	for _, text := range []string{`{}`, `[]`, `["list",1e15]`, `["list",2,"undefined"]`, `["object",1,-1]`, `["undefined",1]`, `[[]]`, deep} {
		if v, err := value.ParseDescribed([]byte(text)); err == nil {
			t.Errorf("%.30s gave %v", text, v)
		}
	}
}
