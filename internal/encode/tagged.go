//go:build go1.27 && goexperiment.jsonv2

package encode

import (
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"reflect"
	"sync"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/stdv2"
)

// EncodeTagged serves a call of json/v2's MarshalEncode for a value that has brisk tags,
// which the standard package would ignore. Otherwise it does nothing, and reports false.
func EncodeTagged(enc *jsontext.Encoder, v any, opts []jsonv2.Options) (served bool, err error) {
	if v == nil || !hasBriskTags(v) {
		return false, nil
	}
	// The text is made compact, since enc lays it out and checks it.
	options := append([]jsonv2.Options{enc.Options()}, opts...)
	options = append(options, jsontext.Multiline(false), jsontext.SpaceAfterColon(false), jsontext.SpaceAfterComma(false))
	e := BeginV2([]jsonv2.Options{jsonv2.JoinOptions(jsonv2.JoinOptions(options...), stdv2.HiddenOptions().OutsideMethod)})
	if e == nil {
		return false, nil
	}
	e.level = enc.StackDepth()
	if c := coderOf(enc); c != nil && c.owner != nil { // so that a cycle through a method ends
		e.level += c.owner.level
	}
	out, err := e.encodeWithin(v)
	e.level = 0
	if err == nil {
		err = jsonv2.MarshalEncode(enc, jsontext.Value(out), jsonv2.JoinOptions(opts...), jsonv2.WithMarshalers(nil))
	} else {
		err = position{enc.OutputOffset(), nextPointer(enc)}.relocate(err)
	}
	e.End()
	return true, err
}

var tagged struct {
	sync.Mutex // held for Put
	layout.Cache[bool]
}

// hasBriskTags reports whether a field that v's type leads to has a brisk tag.
func hasBriskTags(v any) bool {
	if known := tagged.Get(mem.TypeOf(v)); known != nil {
		return *known
	}
	found := layout.WritesBriskTags(reflect.TypeOf(v))
	tagged.Lock()
	defer tagged.Unlock()
	tagged.Put(mem.TypeOf(v), new(found))
	return found
}
