package pgjson

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"strconv"
	"time"

	"github.com/briskgo/brisk/internal/wire"
	"github.com/briskgo/brisk/json"
)

// appendGoScalar appends bytes or a time.Duration, given their JSON.
func (e *recordEncoder) appendGoScalar(dst []byte, i int, t *target) ([]byte, int) {
	offset := e.scanner.Offset(i)
	text, i := e.scalarText(i)
	if i == wire.Failed {
		return dst, i
	}
	var err error
	if t.nanoseconds {
		dst, err = e.appendDuration(dst, text)
	} else {
		dst, err = e.appendBytes(dst, text, t)
	}
	if err != nil {
		return dst, e.fail(offset, err)
	}
	return dst, i
}

func (e *recordEncoder) appendBytes(dst, text []byte, t *target) (_ []byte, err error) {
	if t.base64 {
		e.scratch, err = base64.StdEncoding.AppendDecode(e.scratch[:0], text)
	} else {
		err = json.Unmarshal(text, &e.scratch)
	}
	switch {
	case e.format == copyBinary:
		return append(dst, e.scratch...), err
	case t.kind == kindBytea:
		dst = append(dst, `\x`...)
	}
	return hex.AppendEncode(dst, e.scratch), err
}

func (e *recordEncoder) appendDuration(dst, nanoseconds []byte) ([]byte, error) {
	n, err := strconv.ParseInt(string(nanoseconds), 10, 64)
	v := interval{micros: time.Duration(n).Microseconds()}
	if e.format == copyText {
		return v.appendPostgres(dst), err
	}
	return v.appendBinary(dst), err
}

// appendSQLNull appends one of the Null types of database/sql, given its JSON. They
// all have the value first, and then Valid.
func (e *recordEncoder) appendSQLNull(dst []byte, i int, t *target, in *frame) ([]byte, int) {
	s := &e.scanner
	start := s.Offset(i)
	object, i := s.Raw(i)
	if !bytes.HasSuffix(object, []byte(`"Valid":true}`)) {
		return append(dst, in.null...), i
	}
	value := *t
	value.sqlNull = false
	dst, i = e.appendValue(dst, s.Seek(start+bytes.IndexByte(object, ':')+1), &value, in)
	if i == wire.Failed {
		return dst, i
	}
	return dst, s.Seek(start + len(object))
}
