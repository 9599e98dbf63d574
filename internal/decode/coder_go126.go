//go:build !(go1.27 && goexperiment.jsonv2)

package decode

import (
	"bytes"
	"encoding/json"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/wire"
)

// There is no json/v2 here, or only Go 1.26's experiment. With that, a value that
// has a streaming method or a draft tag option is left to encoding/json.

type coder struct{}

func (*coder) release() {}

func (*coder) endCallbacks() {}

func (d *Decoder) delegate(pl *plan, p unsafe.Pointer, i int) int {
	start := d.Offset(i)
	raw, i := d.Raw(i)
	if i == wire.Failed {
		return i
	}
	dec := json.NewDecoder(bytes.NewReader(raw))
	if d.UseNumber {
		dec.UseNumber()
	}
	if d.RejectUnknown {
		dec.DisallowUnknownFields()
	}
	err := dec.Decode(reflect.NewAt(pl.typ, p).Interface())
	if err == nil {
		return i
	}
	return d.recordError(failure.Record{Kind: failure.FromStandard, Offset: start, Type: pl.typ, Cause: err}, i)
}

func (d *Decoder) streamer(pl *plan, p unsafe.Pointer, i int) int { return d.delegate(pl, p, i) }

func (d *Decoder) streamers(pl *plan, p unsafe.Pointer, i int) int { return d.slice(pl, p, i) }

// The rest is reached only with Options.V2, which nothing sets here.

func (d *Decoder) delegateFrom(pl *plan, p unsafe.Pointer, start int) int {
	return d.delegate(pl, p, d.Seek(start))
}

func (d *Decoder) semanticError() error { return d.first.Cause }

func (d *Decoder) syntacticError() error { return d.Scanner.SyntaxError() }
