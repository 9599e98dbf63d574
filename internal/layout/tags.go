package layout

import (
	"reflect"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Options are what a field's json and brisk tags say.
type Options struct {
	Name                string
	Tagged              bool // the tag gives the name
	OmitEmpty, OmitZero bool
	Quoted              bool // the "string" option
	ExactCase           bool

	Required bool
	Format   string // for the times and durations in the field

	ignored, embed, unknown bool
}

// parseTags reads the tags of the field goName. A refusal says why they make
// its struct unusable.
func parseTags(goName string, tag reflect.StructTag, v2 bool) (o Options, refusal string) {
	o.Name = goName
	switch text := tag.Get("json"); {
	case text == "-":
		o.ignored = true
	case !v2:
		o.parseV1(text)
	case o.parseV2(text):
		refusal = "Go struct field " + goName + " has unsupported `format` tag option"
	}
	for text := tag.Get("brisk"); text != ""; {
		if format, ok := strings.CutPrefix(text, "format="); ok {
			o.Format = format // to the end, since layouts have commas
			break
		}
		var option string
		switch option, text, _ = strings.Cut(text, ","); option {
		case "required":
			o.Required = true
		case "unknown":
			o.unknown = true
		default:
			refusal = "Go struct field " + goName + " has unknown `brisk` tag option " + strconv.Quote(option)
		}
	}
	return o, refusal
}

func (o *Options) set(option string) {
	switch option {
	case "omitempty":
		o.OmitEmpty = true
	case "omitzero":
		o.OmitZero = true
	case "string":
		o.Quoted = true
	}
}

func (o *Options) parseV1(tag string) {
	name, options, _ := strings.Cut(tag, ",")
	unfit := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r < ' ' || r > '~' || strings.ContainsRune(reserved, r))
	}
	if name != "" && !strings.ContainsFunc(name, unfit) {
		o.Name, o.Tagged = name, true
	}
	for option := range strings.SplitSeq(options, ",") {
		o.set(option)
	}
}

// reserved holds the characters that end a name.
const reserved = ",\\'\"`"

// parseV2 reads a tag as leniently as Go 1.27 does, and reports whether it has
// the format option, which that refuses.
func (o *Options) parseV2(tag string) (formatted bool) {
	if tag != "" && tag[0] != ',' {
		name, ok := tag, true
		if end := strings.IndexAny(tag, reserved); end >= 0 && tag[end] == ',' {
			name, tag = tag[:end], tag[end:]
		} else if end >= 0 {
			name, tag, ok = cutWord(tag)
		} else {
			tag = ""
		}
		if ok {
			if o.Name, o.Tagged = name, true; !utf8.ValidString(name) {
				o.Name = string([]rune(name))
			}
		}
	}
	var anyCase bool
	for tag != "" {
		var option string
		option, tag, _ = cutWord(strings.TrimPrefix(tag, ","))
		value, hasValue := strings.CutPrefix(tag, ":")
		switch {
		case option == "embed":
			o.embed = true
		case option == "case" && hasValue:
			if word, rest, ok := cutWord(value); ok {
				o.ExactCase, anyCase, value = o.ExactCase || word == "strict", anyCase || word == "ignore", rest
			}
			tag = value
		case option == "format" && hasValue:
			if _, rest, ok := cutWord(value); ok {
				formatted, value = true, rest
			} else if len(value) > 2 && value[0] == '\'' && value[1] != '\'' && strings.Contains(value[2:], "'") {
				formatted = true
			}
			tag = value
		default:
			o.set(option)
		}
	}
	o.ExactCase = o.ExactCase && !anyCase
	return formatted
}

// cutWord splits off the identifier that s starts with. If there is none it
// splits at the next comma, and reports false.
func cutWord(s string) (word, rest string, ok bool) {
	first, _ := utf8.DecodeRuneInString(s)
	ok = first == '_' || unicode.IsLetter(first)
	end := strings.IndexFunc(s, func(r rune) bool {
		return r == ',' || ok && r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r)
	})
	if end < 0 {
		end = len(s)
	}
	return s[:end], s[end:], ok
}
