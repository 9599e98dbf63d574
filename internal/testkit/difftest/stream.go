package difftest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/json"
)

// ErrBroken is the error of the readers and writers that fail.
var ErrBroken = errors.New("broken pipe")

type decoder interface {
	Decode(any) error
	Token() (json.Token, error)
	More() bool
	InputOffset() int64
	Buffered() io.Reader
	UseNumber()
	DisallowUnknownFields()
}

// A Script is a stream and the calls to make on a Decoder that reads it.
type Script struct {
	Data  []byte
	Reads []int // sizes of the reads, repeated as needed; nil for no limit
	End   error // what the reader returns after Data; nil means io.EOF
	Eager bool  // End comes with the last bytes
	// Stalls lists rising offsets at which the reader returns End once and then
	// goes on, as a connection with a deadline or a file that grows does.
	Stalls []int
	// SpoiltKeys allows for a fault of jsontext: if a read moves its buffer within
	// ReadValue, a syntax error's pointer can have other bytes in place of a key.
	SpoiltKeys bool

	// Calls has a letter for each call: Decode into a new Target, decode into
	// an Any, Token, More, input Offset, Buffered, use Number, and disallow
	// Unknown fields. They stop soon after a syntax error where it is an accident
	// how much input that consumes.
	Calls  string
	Target Target
}

// Script draws a way to read data as values of type t.
func (g *Gen) Script(t reflect.Type, data []byte) Script {
	s := Script{Data: data, Target: g.target(t), End: io.EOF, Eager: g.oneIn(4)}
	if g.oneIn(8) {
		s.End = ErrBroken
	}
	for range g.below(4) {
		s.Reads = append(s.Reads, 1+g.below(pick(g, 1, 4, 40, 600)))
	}
	if len(s.Reads) > 0 && g.oneIn(8) {
		s.Reads = append(s.Reads, 0)
	}
	for at, stalls := 0, g.oneIn(4); stalls && !g.oneIn(4); {
		at += g.below(pick(g, 4, 40, 200))
		s.Stalls = append(s.Stalls, at)
	}
	calls := []byte(pick(g, "", "", "N", "U", "NU"))
	mix := pick(g, "D", "DDMOB", "T", "TTTMO", "TTTTDAMMOB", "TDAMOBNU")
	for range 4 + g.below(40) {
		calls = append(calls, mix[g.below(len(mix))])
	}
	s.Calls = string(calls)
	return s
}

type scriptReader struct {
	Script
	reads, offset int
	last          byte // that was read
}

func (r *scriptReader) Read(p []byte) (int, error) {
	for end := cmp.Or(r.End, io.EOF); len(r.Stalls) > 0 && r.Stalls[0] == r.offset; {
		r.Stalls = r.Stalls[1:]
		splitsNumber := behavior.PassingEOFSplitsNumber && errors.Is(end, io.EOF) && '0' <= r.last && r.last <= '9'
		if !splitsNumber {
			return 0, end
		}
	}
	if len(r.Stalls) > 0 {
		p = p[:min(len(p), r.Stalls[0]-r.offset)]
	}
	if len(r.Reads) > 0 {
		p = p[:min(len(p), r.Reads[r.reads%len(r.Reads)])]
		r.reads++
	}
	n := copy(p, r.Data)
	if n > 0 {
		r.last = p[n-1]
	}
	r.Data, r.offset = r.Data[n:], r.offset+n
	if len(r.Data) == 0 && (n == 0 || r.Eager) {
		return n, cmp.Or(r.End, io.EOF)
	}
	return n, nil
}

// Stream compares the Decoders' answers to a script.
func Stream(s Script) error {
	return compare(s.play, s.String)
}

func (s Script) String() string {
	return fmt.Sprintf("stream: %s in reads of %v, then %v (eager: %v), stalling at %v\ntarget: %v",
		quote(clip(string(s.Data))), s.Reads, cmp.Or(s.End, io.EOF), s.Eager, s.Stalls, s.Target)
}

func (s Script) play(lib *library, t *transcript) {
	r := &scriptReader{Script: s}
	dec := lib.newDecoder(r)
	var results []any
	for i, call := range s.Calls {
		label := "after the calls " + s.Calls[max(0, i-60):i] + ", "
		var result any
		var err error
		switch call {
		case 'D':
			result, _ = s.Target.make()
			label, err = label+"Decode", dec.Decode(result)
		case 'A':
			result = new(any)
			label, err = label+"Decode into any", dec.Decode(result)
		case 'T':
			label += "Token"
			result, err = dec.Token()
		case 'M':
			label, result = label+"More", dec.More()
		case 'O':
			label, result = label+"InputOffset", dec.InputOffset()
		case 'B': // How far a Decoder reads ahead is its own affair.
			buffered, _ := io.ReadAll(dec.Buffered())
			label, result = label+"Buffered with the unread input", string(buffered)+string(r.Data)
		case 'N':
			dec.UseNumber()
		case 'U':
			dec.DisallowUnknownFields()
		}
		t.add(label+" error", describeStreamError(err))
		t.add(label, Dump(result))
		results = append(results, result)
		if _, ok := errors.AsType[*json.SyntaxError](err); ok && !behavior.PlaceAfterSyntaxErrorIsDefined {
			t.add(label+" and then Decode", describeStreamError(dec.Decode(new(any))))
			break
		}
	}
	t.add("the results, once all calls are made,", Dump(results))
}

// quotesAhead matches the messages for a bad escape and for a stray multi-byte
// character, of which encoding/json quotes as much as it happens to have read.
var quotesAhead = regexp.MustCompile(`invalid escape sequence|invalid surrogate pair|invalid character '(\\+(x[89a-f]|[uU])|[^\x00-\x7f])`)

// describeStreamError leaves out what depends on how far a Decoder reads ahead.
func describeStreamError(err error) string {
	// The pointer in such an error can have a key from a buffer that has moved since.
	if errors.Is(err, ErrBroken) && strings.Contains(err.Error(), ErrBroken.Error()+" within ") {
		return fmt.Sprintf("%T around the reader's error", err)
	}
	if text := describe(err); !quotesAhead.MatchString(text) {
		return text
	}
	return fmt.Sprintf("%T about an escape or a multi-byte character", err)
}

type encoder interface {
	Encode(any) error
	SetIndent(prefix, indent string)
	SetEscapeHTML(bool)
}

type encodeStep struct {
	value          reflect.Value
	prefix, indent string
	escapeHTML     bool
	failWrite      bool
}

// stepWriter notes each Write, so that their number is compared too.
type stepWriter struct {
	*transcript
	fail bool
}

func (w *stepWriter) Write(p []byte) (int, error) {
	w.add("Write", string(p))
	if w.fail {
		return 0, ErrBroken
	}
	return len(p), nil
}

func encodeAll(steps []encodeStep) error {
	return compare(func(lib *library, t *transcript) {
		w := &stepWriter{transcript: t}
		enc := lib.newEncoder(w)
		for _, s := range steps {
			t.encodes(s.value.Interface())
			w.fail = s.failWrite
			enc.SetIndent(s.prefix, s.indent)
			enc.SetEscapeHTML(s.escapeHTML)
			t.add("Encode error", describe(enc.Encode(s.value.Interface())))
		}
	}, func() string {
		var lines []string
		for _, s := range steps {
			lines = append(lines, fmt.Sprintf("Encode(%s) with SetIndent(%q, %q), SetEscapeHTML(%v), failing writer: %v",
				clip(Dump(s.value.Interface())), s.prefix, s.indent, s.escapeHTML, s.failWrite))
		}
		return strings.Join(lines, "\n")
	})
}
