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
