package json

import (
	"io"

	"github.com/briskgo/brisk/internal/encode"
)

// An Encoder writes JSON values to a stream.
type Encoder struct {
	engine         *encode.Engine
	w              io.Writer
	style          encode.Style
	prefix, indent string
	err            error
}

// NewEncoder returns an Encoder that writes to w.
func NewEncoder(w io.Writer) *Encoder { return standard.NewEncoder(w) }

// NewEncoder is the package's [NewEncoder] with c's options.
func (c *Codec) NewEncoder(w io.Writer) *Encoder {
	return &Encoder{engine: &c.encoder, w: w, style: c.style}
}

// Encode writes the JSON for v and a newline in one call of Write, or nothing
// if v cannot be encoded. Once a write has failed, every call returns its error.
func (enc *Encoder) Encode(v any) error {
	if enc.err != nil {
		return enc.err
	}
	e := enc.engine.Begin(enc.style)
	if enc.style&encode.Indented != 0 {
		e.Margin.Reset(enc.prefix, enc.indent)
	}
	out, err := e.Encode(v)
	if err != nil {
		e.End()
		return err
	}
	enc.err = e.EndAndWrite(enc.w, append(out, '\n'))
	return enc.err
}

// SetIndent lays later values out as [MarshalIndent] does. Two empty strings turn that off.
func (enc *Encoder) SetIndent(prefix, indent string) {
	enc.prefix, enc.indent = prefix, indent
	enc.setStyle(encode.Indented, prefix != "" || indent != "")
}

// SetEscapeHTML says whether to escape <, > and & in strings, as is the default.
func (enc *Encoder) SetEscapeHTML(on bool) { enc.setStyle(encode.NoHTMLEscape, !on) }

func (enc *Encoder) setStyle(bit encode.Style, on bool) {
	enc.style &^= bit
	if on {
		enc.style |= bit
	}
}
