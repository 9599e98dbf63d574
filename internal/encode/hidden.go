//go:build go1.27 && goexperiment.jsonv2

package encode

import (
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"io"
	"reflect"
	"sync"

	"github.com/briskgo/brisk/internal/mem"
)

// hiddenOptions are options that have no public name. The standard package sets
// them in an encoder, from which they are copied.
type hiddenOptions struct {
	stringTag     jsonv2.Options // the value is a field with the "string" tag option
	outsideMethod jsonv2.Options
	structType    mem.Type // of what a joined set of options points to
}

var hiddenOnce struct {
	sync.Once
	hiddenOptions
}

func hidden() *hiddenOptions {
	hiddenOnce.Do(hiddenOnce.find)
	return &hiddenOnce.hiddenOptions
}

func (h *hiddenOptions) find() {
	enc := jsontext.NewEncoder(io.Discard)
	var field struct {
		Spy optionSpy `json:",string"`
	}
	_ = jsonv2.MarshalEncode(enc, &field)
	h.stringTag = field.Spy.seen

	// Options that were taken within a method forbid Reset. This one undoes that.
	_ = jsonv2.MarshalEncode(enc, new(optionSpy))
	h.outsideMethod = jsonv2.JoinOptions(enc.Options())
	h.structType = mem.TypeOf(reflect.ValueOf(h.outsideMethod).Elem().Interface())
}

type optionSpy struct{ seen jsonv2.Options }

func (spy *optionSpy) MarshalJSONTo(enc *jsontext.Encoder) error {
	spy.seen = jsonv2.JoinOptions(enc.Options())
	return enc.WriteToken(jsontext.Null)
}
