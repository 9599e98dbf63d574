//go:build go1.27 && goexperiment.jsonv2

package difftest

import (
	"bytes"
	stdv1 "encoding/json"
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"fmt"
	"reflect"
	"sync"

	"github.com/briskgo/brisk/json"
)

// equivalents lists the options of a Codec for which the standard library has one too.
var equivalents = []struct {
	name     string
	ours     json.Option
	standard stdv2.Options
}{
	{"DisallowUnknownFields", json.DisallowUnknownFields(), stdv2.RejectUnknownMembers(true)},
	{"DisallowDuplicateKeys", json.DisallowDuplicateKeys(), jsontext.AllowDuplicateNames(false)},
	{"DisallowInvalidUTF8", json.DisallowInvalidUTF8(), jsontext.AllowInvalidUTF8(false)},
	{"ExactCase", json.ExactCase(), stdv2.MatchCaseInsensitiveNames(false)},
	{"ZeroCopy", json.ZeroCopy(), nil},
}

// codecs holds a Codec for each subset of equivalents, by its bits.
var codecs = sync.OnceValue(func() []*json.Codec {
	made := make([]*json.Codec, 1<<len(equivalents))
	for subset := range made {
		var options []json.Option
		for bit, option := range equivalents {
			if subset>>bit&1 != 0 {
				options = append(options, option.ours)
			}
		}
		made[subset] = json.New(options...)
	}
	return made
})

// CodecOptions is the property that a Codec accepts what encoding/json does with
// the equivalent options of version 2, and gives the same value. Its errors are its own.
func CodecOptions(g *Gen, t reflect.Type) error {
	subset := g.below(len(codecs()))
	names, options := []string{}, stdv1.DefaultOptionsV1()
	for bit, option := range equivalents {
		if subset>>bit&1 != 0 {
			names, options = append(names, option.name), stdv2.JoinOptions(options, option.standard)
		}
	}
	standard := func(data []byte, v any) error { return stdv2.Unmarshal(data, v, options) }

	g.strict = g.oneIn(2)
	return shrinkInput(g.target(t), [][]byte{g.Document(t)}, func(target Target, docs ...[]byte) error {
		return compareOn(codecs()[subset].Unmarshal, standard, func(unmarshal func([]byte, any) error, t *transcript) {
			arg, _ := target.make()
			err := unmarshal(bytes.Clone(docs[0]), arg)
			t.outcome(Dump(arg), err)
		}, func() string { return fmt.Sprintf("%s\noptions: %v", describeInput(target, docs), names) })
	})
}
