package difftest

import (
	"encoding"
	"encoding/json"
	"fmt"
	"math/big"
	"net"
	"net/netip"
	"reflect"
	"slices"
	"time"
)

// Zoo lists declared types that use the rules which reflect cannot build a
// type for: methods, names, recursion, type parameters and unexported embedding.
func Zoo() []reflect.Type { return slices.Concat(zoo, commonTypes) }

var zoo = slices.Concat(streamingZoo, typesOf(
	namedString(""), namedInt(0), namedFloat(0), namedBool(false), namedBytes{}, []namedByte{}, [3]byte{},
	namedPointer(nil), namedMap{}, namedNumber(""), namedRaw{}, namedTime{}, new(json.RawMessage), new(json.Number),
	big.Int{}, new(big.Int), net.IP{}, netip.Addr{},

	valueJSON{}, pointerJSON{}, stringJSON(""), mapJSON{}, sliceJSON{}, []byteJSON{}, onePointerJSON{}, verbatim(""),
	valueText{}, pointerText{}, stringText(""), intText(0), []byteText{}, appendText{}, bothTexts(0),
	onlyUnmarshalText(""), jsonAndText{}, textThenJSON{}, refuser{}, nested{},
	valueZero(0), pointerZero{}, omissions{}, quotedFields{}, keyed{}, interfaces{},

	Base{}, twoLevels{}, shadowed{}, ambiguous{}, taggedWins{}, diamond{}, hiddenEmbeds{hiddenLabel: ""}, namedEmbeds{},
	embeddedScalars{}, promotesJSON{}, promotesPointerJSON{}, promotesText{}, promotesNeither{}, promotesTime{},
	SelfEmbedding{}, caseTwins{}, onePointer{}, oneMap{}, [1]*int{}, [1]onePointer{},

	tree{}, ping{}, deepSlice{}, deepMap{}, box[int]{}, box[*box[string]]{}, box[pointerJSON]{}, pairs[intText, []bool]{},
), []reflect.Type{
	reflect.TypeFor[json.Marshaler](), reflect.TypeFor[json.Unmarshaler](),
	reflect.TypeFor[encoding.TextMarshaler](), reflect.TypeFor[fmt.Stringer](), reflect.TypeFor[namedAny](),
})

// Named types without methods.
type (
	namedString  string
	namedInt     int16
	namedFloat   float32
	namedBool    bool
	namedByte    byte
	namedBytes   []byte
	namedPointer *pointerJSON
	namedMap     map[string]any
	namedAny     any
	namedNumber  json.Number
	namedRaw     json.RawMessage
	namedTime    time.Time
)

// Tag options on types with methods.
type (
	zeroer interface{ IsZero() bool }

	omissions struct {
		Value      valueZero    `json:",omitzero"`
		ValuePtr   *valueZero   `json:",omitzero"`
		Pointer    pointerZero  `json:",omitzero"`
		PointerPtr *pointerZero `json:",omitzero"`
		Both       valueZero    `json:",omitempty,omitzero"`
		Interface  zeroer       `json:",omitzero"`
		Time       time.Time    `json:",omitzero"`
		Float      float64      `json:",omitzero"`
		Padded     struct {
			B bool
			F float32
			S string
		} `json:",omitzero"`
		Map   mapJSON    `json:",omitempty"`
		Text  stringText `json:",omitempty"`
		Empty [0]int     `json:",omitempty"`
	}
	quotedFields struct {
		Int     int8        `json:",string"`
		Uint    *uint64     `json:",string"`
		Float   float32     `json:",string"`
		Bool    bool        `json:",string"`
		String  string      `json:",string"`
		Pointer *string     `json:",string"`
		Number  json.Number `json:",string"`
		JSON    stringJSON  `json:",string"`
		Text    intText     `json:",string"`
	}
	keyed struct {
		Struct  map[valueText]int
		String  map[stringText]pointerJSON
		Int     map[intText]*pointerText
		Pointer map[*pointerText]bool
	}
	interfaces struct {
		JSON json.Marshaler `json:",omitempty"`
		Into json.Unmarshaler
		Text encoding.TextUnmarshaler
		Any  any `json:",omitzero"`
	}
)

// Embedding. The types with exported names are so for the fields' sake.
type (
	Base struct {
		ID   int
		Name string `json:"name,omitempty"`
	}
	Middle struct {
		*Base
		Note *string `json:",omitempty"`
	}
	Other  struct{ ID, Extra int }
	Tagged struct {
		Key string `json:"ID"`
	}
	Left   struct{ Other }
	Right  struct{ Other }
	Label  string
	Counts map[string]int

	hidden      struct{ Inside int }
	hiddenToo   struct{ Behind string }
	hiddenLabel string

	twoLevels struct {
		*Middle
		Last []int `json:",omitempty"`
	}
	shadowed struct {
		Base
		ID string
	}
	ambiguous struct {
		Base
		*Other
	}
	taggedWins struct {
		Other
		Tagged
	}
	diamond struct {
		Left
		*Right
	}
	hiddenEmbeds struct {
		hidden
		*hiddenToo
		hiddenLabel
		After int
	}
	namedEmbeds struct {
		Base       `json:"base"`
		*Other     `json:"other,omitempty"`
		hidden     `json:"hidden"`
		*hiddenToo `json:"too"`
	}
	embeddedScalars struct {
		Label
		*Counts
		fmt.Stringer
	}
	promotesJSON struct {
		valueJSON
		Lost int
	}
	promotesPointerJSON struct {
		pointerJSON
		Kept int
	}
	promotesText struct {
		*bothTexts
		Lost int
	}
	promotesNeither struct {
		valueJSON
		onePointerJSON
	}
	promotesTime  struct{ time.Time }
	SelfEmbedding struct {
		*SelfEmbedding
		N int
	}
	caseTwins struct {
		Other
		Id, EXTRA, Key, KEY int
	}
)

// Types that an interface holds directly, without a pointer to a copy.
type (
	onePointer struct{ P *int }
	oneMap     struct{ M map[string]int }
)

// Recursion and type parameters.
type (
	tree struct {
		Value    int
		Next     *tree           `json:",omitempty"`
		Children []tree          `json:",omitempty"`
		ByName   map[string]tree `json:",omitempty"`
	}
	ping      struct{ Pong *pong }
	pong      struct{ Pings [2]*ping }
	deepSlice []deepSlice
	deepMap   map[string]deepMap

	box[T any] struct {
		Item  T `json:"item,omitzero"`
		Items []T
	}
	pairs[K comparable, V any] struct {
		box[V]
		ByKey map[K]V
	}
)
