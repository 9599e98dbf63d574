package difftest

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// errRefused is the error of the methods that fail. The others record what
// they are given, so that any difference in their input shows in the target.
var errRefused = errors.New("refused")

type valueJSON struct{ Got string }

func (v valueJSON) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, " { \"<value>\" : [ %d, \"\u2028&\" ] }\n", len(v.Got)), nil
}

func (v *valueJSON) UnmarshalJSON(data []byte) error {
	v.Got += string(data)
	return nil
}

type pointerJSON struct{ Seen string }

func (p *pointerJSON) MarshalJSON() ([]byte, error) {
	if p == nil {
		return []byte(`"nil receiver"`), nil
	}
	return json.Marshal("pointer " + p.Seen)
}

func (p *pointerJSON) UnmarshalJSON(data []byte) error {
	p.Seen += string(data)
	return nil
}

type stringJSON string

func (s stringJSON) MarshalJSON() ([]byte, error) { return json.Marshal("json " + string(s)) }

func (s *stringJSON) UnmarshalJSON(data []byte) error {
	*s = stringJSON(data)
	return nil
}

type mapJSON map[string]int

func (m mapJSON) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, "[%v,%d]", m == nil, len(m)), nil
}

func (m mapJSON) UnmarshalJSON(data []byte) error {
	if m != nil {
		m[string(data)]++
	}
	return nil
}

type sliceJSON []int

func (s sliceJSON) MarshalJSON() ([]byte, error) { return fmt.Append(nil, len(s)), nil }

func (s *sliceJSON) UnmarshalJSON(data []byte) error {
	*s = append(*s, len(data))
	return nil
}

type byteJSON byte

func (b byteJSON) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, `"#%d"`, b), nil }

func (b *byteJSON) UnmarshalJSON(data []byte) error {
	*b = byteJSON(len(data))
	return nil
}

type onePointerJSON struct{ P *int }

func (o onePointerJSON) MarshalJSON() ([]byte, error) { return json.Marshal([]*int{o.P}) }

func (o *onePointerJSON) UnmarshalJSON(data []byte) error {
	o.P = new(len(data))
	return nil
}

// verbatim encodes as its own contents, which may not be JSON.
type verbatim string

func (v verbatim) MarshalJSON() ([]byte, error) {
	if v == "" {
		return []byte("0"), nil
	}
	return []byte(v), nil
}

func (v *verbatim) setText(text []byte) { *v = verbatim(text) }

// nested passes on errors of encoding/json's own types.
type nested struct{ Fields struct{ N int8 } }

func (n nested) MarshalJSON() ([]byte, error)     { return json.Marshal(n.Fields) }
func (n *nested) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &n.Fields) }

// refuser fails to encode on request, and to decode anything but an object.
type refuser struct{ Refuse bool }

func (r refuser) MarshalJSON() ([]byte, error) {
	if r.Refuse {
		return []byte("1"), errRefused
	}
	return []byte("{}"), nil
}

func (r *refuser) UnmarshalJSON(data []byte) error {
	if r.Refuse = data[0] != '{'; r.Refuse {
		return errRefused
	}
	return nil
}

type valueText struct{ Text string }

func (v valueText) MarshalText() ([]byte, error) { return []byte("<" + v.Text), nil }
func (v valueText) String() string               { return v.Text }

func (v *valueText) UnmarshalText(text []byte) error {
	v.Text += string(text)
	return nil
}

type pointerText struct{ Text string }

func (p *pointerText) MarshalText() ([]byte, error) { return []byte("*" + p.Text), nil }

func (p *pointerText) UnmarshalText(text []byte) error {
	p.Text += string(text)
	return nil
}

type stringText string

func (s stringText) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%d:%s", len(s), s), nil }

func (s *stringText) UnmarshalText(text []byte) error {
	*s = stringText(strings.ToUpper(string(text)))
	return nil
}

// intText fails on one value, and on text that it did not write.
type intText int32

func (n intText) MarshalText() ([]byte, error) {
	if n == 13 {
		return nil, errRefused
	}
	return fmt.Appendf(nil, "n%d", n), nil
}

func (n *intText) UnmarshalText(text []byte) error {
	i, err := strconv.ParseInt(strings.TrimPrefix(string(text), "n"), 10, 32)
	if *n = intText(i); err != nil {
		return errRefused
	}
	return nil
}

type byteText byte

func (b *byteText) MarshalText() ([]byte, error) { return []byte{byte(*b)}, nil }

func (b *byteText) UnmarshalText(text []byte) error {
	*b = byteText(len(text))
	return nil
}

type appendText struct{ Text string }

func (a appendText) AppendText(dst []byte) ([]byte, error) { return append(dst, "+"+a.Text...), nil }

type bothTexts uint16

func (b bothTexts) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "marshal %d", b), nil }
func (b bothTexts) AppendText(dst []byte) ([]byte, error) {
	return fmt.Appendf(dst, "append %d", b), nil
}

type onlyUnmarshalText string

func (o *onlyUnmarshalText) UnmarshalText(text []byte) error {
	*o = onlyUnmarshalText("text " + string(text))
	return nil
}

type jsonAndText struct {
	valueJSON
	valueText
}

// textThenJSON has MarshalJSON only where it is addressable.
type textThenJSON struct {
	pointerJSON
	valueText
}

type valueZero int

func (v valueZero) IsZero() bool { return v%2 != 0 }

type pointerZero struct{ N uint8 }

func (p *pointerZero) IsZero() bool { return p.N%2 != 0 }
