//go:build go1.27 && goexperiment.jsonv2

package decode

import (
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"strings"
	"sync"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/stdv2"
)

// classicOptions are the standard options that do as a Codec's Options do, so
// that those hold inside streaming methods too.
type classicOptions struct {
	from   Options
	joined jsonv2.Options
}

func (c *classicOptions) of(o *Options) jsonv2.Options {
	if c.joined == nil || c.from != *o {
		c.from, c.joined = *o, standardOptions(o)
	}
	return c.joined
}

// joinedOptions holds each set of options that standardOptions has made.
var joinedOptions sync.Map

func standardOptions(o *Options) jsonv2.Options {
	key := struct {
		flags     behavior.Options
		useNumber bool
	}{behavior.V1, o.UseNumber}
	if o.RejectUnknown {
		key.flags |= behavior.RejectUnknownMembers
	}
	if o.RejectDuplicates {
		key.flags &^= behavior.AllowDuplicateNames
	}
	if o.RejectInvalidUTF8 {
		key.flags &^= behavior.AllowInvalidUTF8
	}
	if o.ExactCase {
		key.flags &^= behavior.MatchCaseInsensitiveNames
	}
	joined, ok := joinedOptions.Load(key)
	if !ok {
		opts := []jsonv2.Options{jsonv2.DefaultOptionsV2(), stdv2.Join(key.flags)}
		if key.useNumber {
			opts = []jsonv2.Options{useNumberOption(), opts[0], opts[1]}
		}
		joined, _ = joinedOptions.LoadOrStore(key, jsonv2.JoinOptions(opts...))
	}
	return joined.(jsonv2.Options)
}

// quotedOptions returns the options for a value that is a numeric key, or has the "string" option.
func (d *Decoder) quotedOptions(pl *plan) jsonv2.Options {
	base := d.coder.classic.of(&d.Options)
	if d.V2 {
		base = jsonv2.JoinOptions(d.coder.options...)
	}
	if pl.isKey {
		return jsonv2.JoinOptions(base, jsonv2.StringifyNumbers(true))
	}
	return jsonv2.JoinOptions(base, stringTagOption())
}

// Two options have no public name. Each is taken from the coder that a method
// is given where it holds.

var stringTagOption = sync.OnceValue(func() jsonv2.Options {
	var holder struct {
		Spy optionSpy `json:",string"`
	}
	_ = jsonv2.Unmarshal([]byte(`{"Spy":0}`), &holder) // it cannot fail
	return jsonv2.JoinOptions(holder.Spy.seen, outsideMethodOption())
})

var useNumberOption = sync.OnceValue(func() jsonv2.Options {
	var spy optionSpy
	dec := json.NewDecoder(strings.NewReader("0"))
	dec.UseNumber()
	_ = dec.Decode(&spy) // it cannot fail
	return jsonv2.JoinOptions(spy.seen, outsideMethodOption())
})

// An optionSpy keeps the options under which it is decoded.
type optionSpy struct{ seen jsonv2.Options }

func (s *optionSpy) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	s.seen = jsonv2.JoinOptions(dec.Options())
	return dec.SkipValue()
}

// outsideMethodOption clears the mark that options have within a method, which
// forbids Reset. A coder is left with that option when a method returns.
var outsideMethodOption = sync.OnceValue(func() jsonv2.Options {
	dec := jsontext.NewDecoder(strings.NewReader("0"))
	_ = jsonv2.UnmarshalDecode(dec, new(optionSpy)) // it cannot fail
	return jsonv2.JoinOptions(dec.Options())
})
