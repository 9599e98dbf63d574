package text

import "testing"

func TestFramer(t *testing.T) {
	for _, tc := range []struct {
		framing Framing
		values  []string
		want    string
	}{
		{Bare, []string{"1"}, "1"},
		{Lines, nil, ""},
		{Lines, []string{"1", "{}"}, "1\n{}\n"},
		{Array, nil, "[]"},
		{Array, []string{"1"}, "[1]"},
		{Array, []string{"1", "{}", "2"}, "[1,{},2]"},
		{Events, nil, ""},
		{Events, []string{"1", "{}"}, "data: 1\n\ndata: {}\n\n"},
	} {
		framer := Framer{Framing: tc.framing}
		var out []byte
		for _, value := range tc.values {
			framer.BeginValue(out) // a value that is given up leaves no trace
			out = framer.EndValue(append(framer.BeginValue(out), value...))
		}
		out = framer.Close(out)
		if string(out) != tc.want || framer.Count() != len(tc.values) {
			t.Errorf("framing %d of %q: %q and a count of %d, want %q", tc.framing, tc.values, out, framer.Count(), tc.want)
		}
	}
}

func TestEventFields(t *testing.T) {
	for _, tc := range []struct {
		name, id, want string
		refused        bool
	}{
		{},
		{name: "tick", want: "event: tick\n"},
		{name: " a", id: "7", want: "event:  a\nid: 7\n"},
		{name: "a\ndata: 1", refused: true},
		{name: "a\r", refused: true},
		{name: "a", id: "1\n\n", refused: true},
		{id: "1\x00", refused: true},
	} {
		got, err := AppendEventFields(nil, tc.name, tc.id)
		if string(got) != tc.want || (err != nil) != tc.refused {
			t.Errorf("name %q, ID %q: got %q, %v", tc.name, tc.id, got, err)
		}
	}
}
