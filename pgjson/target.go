package pgjson

import (
	"encoding/binary"
	"reflect"

	"github.com/jackc/pgx/v5/pgtype"
)

// A target is the plan for turning JSON values into those of one column, array
// element or field of a composite. It belongs to one load.
type target struct {
	*pgType
	elements   *target // of an array
	record     *record // of a composite
	takesText  bool    // any text is its own binary form
	numberSize int     // the bytes of an integer or a float; zero for other types
	goValue            // set by Copy
}

// A record is the plan for turning JSON objects into rows, or into composites.
type record struct {
	slots   []slot
	frames  [2]frame           // by format
	members map[string]*member // by name
	first   *member            // the one that came first last time

	goStruct reflect.Type // set by Copy, if the objects are the fields of a struct
}

// A slot is a column of a row, or a field of a composite.
type slot struct {
	name   string
	member string    // the name of the member that fills it
	prefix [2][]byte // what comes before its value, by format
	target target
}

// A member is a name that the objects of a record have, or may have.
type member struct {
	name string
	slot int     // an index, ignoredMember or unknownMember
	next *member // the one that followed it last time, which is tried first
}

const (
	ignoredMember = -1
	unknownMember = -2

	// maxMembers bounds the unknown names that a record learns, beyond its own.
	maxMembers = 512
	// maxNameLength is the most bytes in the name of a column.
	maxNameLength = 63
)

// A frame is the bytes around and between the values of a row, composite or array.
type frame struct {
	open, separator, close string
	null                   string
	escapes                *escapeTable // in the text format; nil if there is no way to escape
	quoted                 bool
	typed                  bool // each value follows the OID of its type
}

// binaryNull is the length that stands for NULL.
const binaryNull = "\xff\xff\xff\xff"

// rowFrames returns the frames of a row. A binary one starts with its number of
// columns, in 16 bits.
func rowFrames(columns int) [2]frame {
	return [2]frame{
		copyBinary: {open: string(binary.BigEndian.AppendUint16(nil, uint16(columns))), null: binaryNull},
		copyText:   {separator: "\t", close: "\n", null: `\N`, escapes: &copyEscapes},
	}
}

// compositeFrames returns the frames of a composite. A binary one starts with its
// number of fields, in 32 bits.
func compositeFrames(fields int) [2]frame {
	return [2]frame{
		copyBinary: {open: string(appendInt32(nil, fields)), null: binaryNull, typed: true},
		copyText:   {open: "(", separator: ",", close: ")", escapes: &quoteEscapes, quoted: true},
	}
}

// The frames of one dimension of an array, and of a vector, which is "1 2 3".
var (
	arrayFrames = [2]frame{
		copyBinary: {null: binaryNull},
		copyText:   {open: "{", separator: ",", close: "}", null: "NULL", escapes: &quoteEscapes, quoted: true},
	}
	vectorFrame = frame{separator: " ", null: "NULL"}
)

func newTarget(t *pgType) target {
	plan := target{pgType: t, takesText: t.kind == kindString && t.baseOID != pgtype.NameOID}
	switch t.kind {
	case kindInt2:
		plan.numberSize = 2
	case kindInt4, kindFloat4:
		plan.numberSize = 4
	case kindInt8, kindFloat8:
		plan.numberSize = 8
	case kindArray, kindVector:
		plan.elements = new(newTarget(t.elem))
	case kindComposite:
		plan.record = newRecord(t.fields, compositeFrames(len(t.fields)))
	}
	return plan
}

func newRecord(fields []field, frames [2]frame) *record {
	r := &record{frames: frames, members: make(map[string]*member, len(fields))}
	for i, f := range fields {
		s := slot{name: f.name, target: newTarget(f.typ)}
		for format, frame := range frames {
			if frame.typed {
				s.prefix[format] = binary.BigEndian.AppendUint32(nil, f.typ.oid)
			} else if i > 0 {
				s.prefix[format] = []byte(frame.separator)
			}
		}
		r.slots = append(r.slots, s)
		r.assign(f.name, i)
	}
	return r
}

// assign makes the member with a name fill a slot.
func (r *record) assign(name string, slot int) {
	r.members[name] = &member{name: name, slot: slot}
	r.slots[slot].member = name
}

// ignore makes the member with a name count as known, though it fills no slot.
func (r *record) ignore(name string) {
	if r.members[name] == nil {
		r.members[name] = &member{name: name, slot: ignoredMember}
	}
}

// find returns the member with a name. It learns unknown ones too, so that they
// can be predicted like the rest.
func (r *record) find(name []byte) *member {
	m := r.members[string(name)]
	if m != nil {
		return m
	}
	if len(name) > maxNameLength || len(r.members) >= len(r.slots)+maxMembers {
		name = nil // no column has the empty name, so its member can stand for any
		m = r.members[""]
	}
	if m == nil {
		m = &member{name: string(name), slot: unknownMember}
		r.members[m.name] = m
	}
	return m
}

// columnFor returns the name of the slot that a member fills, or "".
func (r *record) columnFor(name string) string {
	m := r.members[name]
	if m == nil || m.slot < 0 {
		return ""
	}
	return r.slots[m.slot].name
}

func (r *record) slotNamed(name string) *slot {
	for i := range r.slots {
		if r.slots[i].name == name {
			return &r.slots[i]
		}
	}
	return nil
}
