package pgjson

import (
	"errors"
	"fmt"
	"slices"
)

// A converter appends column values to JSON as the server's to_json would write
// them. After an error, the slice that one of its methods returns is not valid.
type converter struct {
	*settings
	zone    *zone  // needed for a binary timestamptz, and else may be nil
	scratch []byte // a stack of unquoted array elements and composite fields

	quoteBigNumbers bool // int8 and numeric become strings
}

// jsonbVersion is the byte before the text of a binary jsonb.
const jsonbVersion = 1

var errMalformed = errors.New("malformed value")

// checked turns the result of a converter that can fail in only one way into an error.
func checked(dst []byte, ok bool) ([]byte, error) {
	if !ok {
		return nil, errMalformed
	}
	return dst, nil
}

// appendBinary appends a value in the binary format. A nil src is NULL.
func (c *converter) appendBinary(dst []byte, t *pgType, src []byte) ([]byte, error) {
	if src == nil {
		return append(dst, "null"...), nil
	}
	switch t.kind {
	case kindBool:
		return checked(appendBool(dst, src, 0, 1))
	case kindInt2:
		return checked(appendInt2(dst, src))
	case kindInt4:
		return checked(appendInt4(dst, src))
	case kindInt8:
		return c.appendBigNumber(dst, src, appendInt8)
	case kindFloat4:
		return checked(appendFloat4(dst, src))
	case kindFloat8:
		return checked(appendFloat8(dst, src))
	case kindNumeric:
		return c.appendBigNumber(dst, src, appendNumeric)
	case kindString:
		return appendString(dst, src)
	case kindJSONB:
		if len(src) == 0 || src[0] != jsonbVersion {
			return nil, errMalformed
		}
		return appendJSON(dst, src[1:])
	case kindJSON:
		return appendJSON(dst, src)
	case kindArray, kindVector:
		return c.appendArray(dst, t, src)
	case kindComposite:
		return c.appendComposite(dst, t, src)
	case kindRefused:
		return nil, refuse(t)
	}
	dst, err := c.appendUnquoted(append(dst, '"'), t, src)
	return append(dst, '"'), err
}

// appendUnquoted appends the inside of the string that stands for a binary value.
func (c *converter) appendUnquoted(dst []byte, t *pgType, src []byte) ([]byte, error) {
	switch t.kind {
	case kindChar:
		return checked(appendChar(dst, src))
	case kindBytea:
		return appendBytea(dst, src), nil
	case kindUUID:
		return checked(appendUUID(dst, src))
	case kindOID:
		return checked(appendOID(dst, src))
	case kindBits:
		return checked(appendBits(dst, src))
	case kindInet:
		return checked(appendInet(dst, src))
	case kindMAC:
		return checked(appendMAC(dst, src))
	case kindDate:
		return checked(appendDate(dst, src))
	case kindTime:
		return checked(appendTime(dst, src))
	case kindTimetz:
		return checked(appendTimetz(dst, src))
	case kindTimestamp:
		return checked(appendTimestamp(dst, src, nil, jsonStyle))
	case kindTimestamptz:
		return checked(appendTimestamp(dst, src, c.zone, jsonStyle))
	case kindInterval:
		return c.appendInterval(dst, src)
	case kindRange:
		return c.appendRange(dst, t.elem, src)
	case kindMultirange:
		return c.appendMultirange(dst, t.elem, src)
	}
	return nil, needText("type " + t.name)
}

// appendText appends a value in the text format. A nil src is NULL.
func (c *converter) appendText(dst []byte, t *pgType, src []byte) ([]byte, error) {
	if src == nil {
		return append(dst, "null"...), nil
	}
	switch t.kind {
	case kindBool:
		return checked(appendBool(dst, src, 'f', 't'))
	case kindInt2, kindInt4:
		return checked(appendIntegerText(dst, src))
	case kindInt8:
		return c.appendBigNumber(dst, src, appendIntegerText)
	case kindFloat4, kindFloat8:
		return checked(appendNumberText(dst, src))
	case kindNumeric:
		return c.appendBigNumber(dst, src, appendNumberText)
	case kindBytea:
		return checked(appendByteaText(dst, src))
	case kindDate, kindTimestamp, kindTimestamptz:
		// The text decides, since a DateStyle such as "dmy" does not name its format.
		dst, ok := appendTimestampText(dst, src, t.kind)
		if !ok && !c.isoDates {
			return nil, fmt.Errorf("dates in the text format need DateStyle ISO, and the connection has %q", c.dateStyle)
		}
		return checked(dst, ok)
	case kindJSON, kindJSONB:
		return appendJSON(dst, src)
	case kindArray:
		return c.appendArrayText(dst, t, src)
	case kindVector:
		return c.appendVectorText(dst, t, src)
	case kindComposite:
		return c.appendCompositeText(dst, t, src)
	case kindRefused:
		return nil, refuse(t)
	}
	return appendString(dst, src)
}

// appendBigNumber appends an int8 or a numeric, whose digits a float64 can lose.
func (c *converter) appendBigNumber(dst, src []byte, appendNumber func(dst, src []byte) ([]byte, bool)) ([]byte, error) {
	start := len(dst)
	dst, ok := appendNumber(dst, src)
	if ok && c.quoteBigNumbers && dst[start] != '"' { // NaN is a string already
		dst = append(slices.Insert(dst, start, '"'), '"')
	}
	return checked(dst, ok)
}

func appendBool(dst, src []byte, no, yes byte) ([]byte, bool) {
	if len(src) == 1 && src[0] == yes {
		return append(dst, "true"...), true
	}
	return append(dst, "false"...), len(src) == 1 && src[0] == no
}

func refuse(t *pgType) error {
	return fmt.Errorf("cannot convert type %s, as %s: select to_json(...) of the column instead", t.name, t.refusal)
}

func needText(what string) error {
	return fmt.Errorf("cannot convert %s from the binary format: "+
		"let pgjson run the query, or give it pgx.QueryResultFormats{pgx.TextFormatCode}", what)
}
