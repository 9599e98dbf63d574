//go:build go1.27 && goexperiment.jsonv2

package stdv2

import (
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"strings"
	"sync"
)

// Hidden holds options that have no public name. Each is copied from the coder
// that a method is given where the option holds.
type Hidden struct {
	// StringTag says that the value is a field with the "string" tag option.
	StringTag jsonv2.Options
	// UseNumber is a Decoder's UseNumber, with the rest of encoding/json's options.
	UseNumber jsonv2.Options
	// OutsideMethod clears the mark that options have within a method, which forbids Reset.
	OutsideMethod jsonv2.Options
}

var hidden struct {
	sync.Once
	Hidden
}

// HiddenOptions returns the options that have no public name.
func HiddenOptions() *Hidden {
	hidden.Do(hidden.find)
	return &hidden.Hidden
}

// find makes calls that cannot fail.
func (h *Hidden) find() {
	// A coder is left with this option when a method returns.
	dec := jsontext.NewDecoder(strings.NewReader("0"))
	_ = jsonv2.UnmarshalDecode(dec, new(optionSpy))
	h.OutsideMethod = jsonv2.JoinOptions(dec.Options())

	var holder struct {
		Spy optionSpy `json:",string"` //nolint:staticcheck // the method sees the tag
	}
	_ = jsonv2.Unmarshal([]byte(`{"Spy":0}`), &holder)
	h.StringTag = jsonv2.JoinOptions(holder.Spy.Seen, h.OutsideMethod)

	classic := jsonv1.NewDecoder(strings.NewReader("0"))
	classic.UseNumber()
	_ = classic.Decode(&holder.Spy)
	h.UseNumber = jsonv2.JoinOptions(holder.Spy.Seen, h.OutsideMethod)
}

// An optionSpy keeps the options under which it is decoded.
type optionSpy struct{ Seen jsonv2.Options }

func (s *optionSpy) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	s.Seen = jsonv2.JoinOptions(dec.Options())
	return dec.SkipValue()
}
