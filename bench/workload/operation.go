package workload

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
)

// An Operation is one use of a library.
type Operation struct {
	Name      string
	Libraries []*Library // brisk, the standard library, and then the other peers
	Workloads []Workload
	encodes   bool // its input is a value, and its speed is that of its output
	// bind returns the call to time, or nil if the library does not offer it.
	bind func(*Library, *Data) call
}

// A call handles one document, given both as text and decoded. Its result is
// valid until the next call.
type call func(doc []byte, value any, out *scratch) (any, error)

// scratch is what a caller would have at hand, and so is not charged for.
type scratch struct {
	bytes.Buffer
	in     bytes.Reader
	tokens []json.Token
}

func (s *scratch) reader(doc []byte) io.Reader {
	s.in.Reset(doc)
	return &s.in
}

var (
	requests = []Workload{Named("orders"), Named("k8s-pods"), Named("github-issues")}
	texts    = []Workload{Named("orders"), Named("any-citm"), Named("any-twitter")}
)

// The operations. Decoder and Encoder make a new coder for each document.
var (
	Unmarshal = Operation{"unmarshal", Libraries, All, false, bindUnmarshal}
	Marshal   = Operation{"marshal", Libraries, All, true, bindMarshal}
	Decoder   = Operation{"decoder", Libraries, requests, false, bindDecoder}
	Encoder   = Operation{"encoder", Libraries, requests, true, bindEncoder}
	Valid     = Operation{"valid", Libraries, texts, false, bindValid}
	Compact   = Operation{"compact", Libraries, texts, false, bindCompact}
	Indent    = Operation{"indent", Libraries, texts, false, bindIndent}
	Token     = Operation{"token", Libraries, texts, false, bindToken}
	Arena     = Operation{"arena-unmarshal", arenaLibraries, All, false, bindUnmarshal}

	Operations = []Operation{Unmarshal, Marshal, Decoder, Encoder, Valid, Compact, Indent, Token, Arena}
)

func bindUnmarshal(lib *Library, data *Data) call {
	return func(doc []byte, _ any, _ *scratch) (any, error) {
		v := data.New()
		return v, lib.Unmarshal(doc, v)
	}
}

func bindMarshal(lib *Library, _ *Data) call {
	return func(_ []byte, value any, out *scratch) (any, error) {
		b, err := lib.Marshal(value)
		out.Buffer = *bytes.NewBuffer(b)
		return &out.Buffer, err
	}
}

func bindDecoder(lib *Library, data *Data) call {
	return func(doc []byte, _ any, out *scratch) (any, error) {
		v := data.New()
		return v, lib.Decode(out.reader(doc), v)
	}
}

func bindEncoder(lib *Library, _ *Data) call {
	return func(_ []byte, value any, out *scratch) (any, error) {
		out.Reset()
		return &out.Buffer, lib.Encode(&out.Buffer, value)
	}
}

func bindValid(lib *Library, _ *Data) call {
	return func(doc []byte, _ any, _ *scratch) (any, error) { return lib.Valid(doc), nil }
}

func bindCompact(lib *Library, _ *Data) call {
	if lib.Compact == nil {
		return nil
	}
	return func(doc []byte, _ any, out *scratch) (any, error) {
		out.Reset()
		return &out.Buffer, lib.Compact(&out.Buffer, doc)
	}
}

func bindIndent(lib *Library, _ *Data) call {
	if lib.Indent == nil {
		return nil
	}
	return func(doc []byte, _ any, out *scratch) (any, error) {
		out.Reset()
		return &out.Buffer, lib.Indent(&out.Buffer, doc, "", "  ")
	}
}

func bindToken(lib *Library, _ *Data) call {
	if lib.Tokens == nil {
		return nil
	}
	return func(doc []byte, _ any, out *scratch) (any, error) {
		out.tokens = out.tokens[:0]
		for dec := lib.Tokens(out.reader(doc)); ; {
			token, err := dec.Token()
			if errors.Is(err, io.EOF) {
				return &out.tokens, nil
			} else if err != nil {
				return nil, err
			}
			out.tokens = append(out.tokens, token)
		}
	}
}

// ErrNotOffered means that a library lacks an operation.
var ErrNotOffered = errors.New("not offered")

// A Job is an operation that is ready to time. Copies made before its first Run
// may run at the same time.
type Job struct {
	Bytes int // of JSON that one Run reads or writes
	data  *Data
	call  call
	out   scratch
}

// Run handles each document of the workload once.
func (j *Job) Run() error {
	for i, doc := range j.data.Docs {
		if _, err := j.call(doc, j.data.Values[i], &j.out); err != nil {
			return err
		}
	}
	return nil
}

// Prepare returns the job for lib on data, or an error if its results, once the
// input has been overwritten, are not those of the standard library.
func (op Operation) Prepare(lib *Library, data *Data) (*Job, error) {
	job, oracle := &Job{data: data, call: op.bind(lib, data)}, op.bind(op.Libraries[1], data)
	if job.call == nil {
		return nil, ErrNotOffered
	}
	for i, doc := range data.Docs {
		want, err := oracle(doc, data.Values[i], new(scratch))
		if err != nil {
			return nil, err
		}
		input := slices.Clone(doc)
		got, err := job.call(input, data.Values[i], new(scratch))
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", i, err)
		}
		clear(input)
		if !sameResult(got, want, lib == Brisk) {
			return nil, fmt.Errorf("document %d: the result differs from the standard library's", i)
		}
		if op.encodes {
			job.Bytes += want.(*bytes.Buffer).Len()
		} else {
			job.Bytes += len(doc)
		}
	}
	return job, nil
}

// sameResult holds package json to the exact bytes. A peer may spell an escape
// or a number in its own way, and version 2 writes maps in any order.
func sameResult(got, want any, exact bool) bool {
	gotText, isText := got.(*bytes.Buffer)
	if !isText {
		return reflect.DeepEqual(got, want)
	}
	wantText := want.(*bytes.Buffer)
	if equal := bytes.Equal(gotText.Bytes(), wantText.Bytes()); equal || exact {
		return equal
	}
	var a, b any
	return json.Unmarshal(gotText.Bytes(), &a) == nil && json.Unmarshal(wantText.Bytes(), &b) == nil && reflect.DeepEqual(a, b)
}
