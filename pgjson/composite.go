package pgjson

import "encoding/binary"

// appendComposite appends a binary composite: the number of fields, then each
// one's type and value.
func (c *converter) appendComposite(dst []byte, t *pgType, src []byte) (_ []byte, err error) {
	if len(src) < 4 || int(readInt32(src)) != len(t.fields) {
		return nil, errMalformed
	}
	dst, src = append(dst, '{'), src[4:]
	for _, f := range t.fields {
		if len(src) < 4 || binary.BigEndian.Uint32(src) != f.typ.oid {
			return nil, errMalformed
		}
		dst, src, err = c.appendElement(append(dst, f.key...), f.typ, src[4:])
		if err != nil {
			return nil, err
		}
	}
	return checked(append(dst, '}'), len(src) == 0)
}

// appendCompositeText appends a composite such as `(1,,"a ""b""")`, in which an
// empty field is NULL.
func (c *converter) appendCompositeText(dst []byte, t *pgType, src []byte) (_ []byte, err error) {
	if len(t.fields) == 0 {
		return checked(append(dst, "{}"...), string(src) == "()")
	}
	dst = append(dst, '{')
	before := byte('(')
	for _, f := range t.fields {
		if len(src) < 2 || src[0] != before {
			return nil, errMalformed
		}
		dst = append(dst, f.key...)
		src, before = src[1:], ','
		if src[0] == '"' {
			dst, src, err = c.appendQuotedText(dst, f.typ, src)
		} else {
			var value []byte
			value, src = cutBefore(src, ',', ')')
			if len(value) == 0 {
				value = nil
			}
			dst, err = c.appendText(dst, f.typ, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return checked(append(dst, '}'), string(src) == ")")
}
