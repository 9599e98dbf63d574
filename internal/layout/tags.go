package layout

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/behavior"
)

// Options are what a field's json and brisk tags say.
type Options struct {
	Name                string
	Tagged              bool // the tag gives the name
	OmitEmpty, OmitZero bool
	Quoted              bool // the "string" option
	ExactCase           bool // case:strict
	AnyCase             bool // case:ignore

	Required bool
	Format   string // for the times and durations in the field

	ignored   bool
	embed     bool
	unknown   bool   // it collects unknown members, by its brisk tag
	formatted bool   // the json tag has the option format
	draft     bool   // the json tag has something that only behavior.DraftTags knows
	inline    bool   // it has that dialect's name for embed
	malformed bool   // json/v2 refuses the json tag
	refusal   string // why the brisk tag makes its struct unusable
}

func parseTags(field reflect.StructField) Options {
	o := Options{Name: field.Name}
	switch tag := field.Tag.Get("json"); {
	case tag == "-":
		o.ignored = true
	case behavior.HasV2:
		o.parseOptionsV2(o.parseNameV2(tag))
	default:
		o.parseClassic(tag)
	}
	o.parseBrisk(field)
	return o
}

func (o *Options) hasOptions() bool {
	return o.OmitEmpty || o.OmitZero || o.Quoted || o.ExactCase || o.AnyCase || o.formatted
}

func (o *Options) dropOptions() {
	o.OmitEmpty, o.OmitZero, o.Quoted = false, false, false
	o.ExactCase, o.AnyCase, o.formatted = false, false, false
}

func (o *Options) parseBrisk(field reflect.StructField) {
	for tag := field.Tag.Get("brisk"); tag != ""; {
		if format, ok := strings.CutPrefix(tag, "format="); ok {
			o.Format = format // to the end, since layouts have commas
			return
		}
		var option string
		option, tag, _ = strings.Cut(tag, ",")
		switch option {
		case "required":
			o.Required = true
		case "unknown":
			o.unknown = true
		default:
			o.refusal = "Go struct field " + field.Name + " has unknown `brisk` tag option " + strconv.Quote(option)
		}
	}
}

// set applies one of the options that every dialect knows.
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

// reserved holds the characters that a name cannot have.
const reserved = ",\\'\"`"

// parseClassic reads a tag as encoding/json did before json/v2.
func (o *Options) parseClassic(tag string) {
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

// parseNameV2 reads the name that a tag starts with, and returns the rest.
func (o *Options) parseNameV2(tag string) (rest string) {
	if tag == "" || tag[0] == ',' {
		return tag
	}
	name, usable := tag, true
	switch end := strings.IndexAny(tag, reserved); {
	case end < 0:
	case tag[end] == ',':
		name, rest = tag[:end], tag[end:]
	default:
		name, rest, usable = cutWord(tag)
		usable = usable && behavior.NameEndsAtQuote
		o.malformed = true
		o.draft = behavior.DraftTags && tag[0] == '\''
	}
	if !utf8.ValidString(name) {
		name = string([]rune(name))
		o.malformed = true
	}
	if usable {
		o.Name, o.Tagged = name, true
	}
	return rest
}

// knownOptions are those of json/v2, which refuses other spellings of them.
var knownOptions = []string{"case", "embed", "format", "omitempty", "omitzero", "string"}

// parseOptionsV2 reads what follows a tag's name. Like encoding/json, it makes
// the best of what json/v2 would refuse.
func (o *Options) parseOptionsV2(tag string) {
	var seen []string
	for tag != "" {
		var option string
		var afterComma, isWord bool
		tag, afterComma = strings.CutPrefix(tag, ",")
		option, tag, isWord = cutWord(tag)
		usual := strings.ToLower(strings.ReplaceAll(option, "_", ""))
		misspelt := usual != option && slices.Contains(knownOptions, usual)
		o.malformed = o.malformed || !afterComma || !isWord || misspelt || slices.Contains(seen, option)
		seen = append(seen, option)

		switch {
		case option == "case":
			tag = o.parseCase(tag)
		case option == "format":
			tag = o.parseFormat(tag)
		case behavior.DraftTags:
			o.draft = o.draft || option == "unknown"
			o.inline = o.inline || option == "inline"
			o.set(option)
		case option == "embed":
			o.embed = true
		default:
			o.set(option)
		}
	}
	o.ExactCase = o.ExactCase && !o.AnyCase
}

// parseCase reads the value of the option case, and returns the rest of the tag.
func (o *Options) parseCase(tag string) string {
	value, hasValue := strings.CutPrefix(tag, ":")
	word, rest, isWord := cutWord(value)
	if !hasValue || !isWord {
		o.malformed = true
		return value
	}
	o.ExactCase = o.ExactCase || word == "strict"
	o.AnyCase = o.AnyCase || word == "ignore"
	o.malformed = o.malformed || word != "strict" && word != "ignore"
	return rest
}

// parseFormat passes over the value of the option format, and returns the rest of the tag.
func (o *Options) parseFormat(tag string) string {
	o.malformed = true // or else it is a format, which is also left to the standard package
	value, hasValue := strings.CutPrefix(tag, ":")
	_, rest, isWord := cutWord(value)
	switch {
	case hasValue && isWord:
		o.formatted = true
		return rest
	case hasValue && len(value) > 2 && value[0] == '\'' && value[1] != '\'':
		o.formatted = strings.Contains(value[2:], "'")
	}
	return value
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
