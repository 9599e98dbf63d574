//go:build go1.27 && goexperiment.jsonv2

package decode

import (
	jsonv2 "encoding/json/v2"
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
			opts = []jsonv2.Options{stdv2.HiddenOptions().UseNumber, opts[0], opts[1]}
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
	return jsonv2.JoinOptions(base, stdv2.HiddenOptions().StringTag)
}
