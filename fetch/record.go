package fetch

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"strings"
)

const (
	maxValidator = 1024
	maxRecord    = maxName + maxValidator + 256
)

type recordKind byte

const (
	finishedFile recordKind = 'F'
	partialFile  recordKind = 'P'
)

// A record is one line of the journal. Its fields are separated by tabs:
//
//	F  key  size  CRC-32C  modified  name       |  place  source  validator
//	P  key  size  source   0         validator  |  checkpoint
//
// A line of format 1 ends at the bar. Sizes and times are decimal, and the other
// numbers hexadecimal.
type record struct {
	kind      recordKind
	key       fileKey
	version   version
	formatOne bool

	// A finished file has these.
	name     string
	crc      uint32
	modified int64 // in Unix nanoseconds
	place    uint64

	// A partial file has this.
	checkpoint checkpoint
}

// A checkpoint vouches for the start of a partial file. Bytes beyond it may never
// have reached the disk.
type checkpoint struct {
	length int64
	crc    uint32
}

// checkpointWidth is the fixed length of a checkpoint's text, which is rewritten
// in place as the file grows.
const checkpointWidth = 2 * (8 + 4)

func (c checkpoint) appendText(b []byte) []byte {
	var raw [checkpointWidth / 2]byte
	binary.BigEndian.PutUint64(raw[:8], uint64(c.length))
	binary.BigEndian.PutUint32(raw[8:], c.crc)
	return hex.AppendEncode(b, raw[:])
}

func (r record) appendLine(b []byte) []byte {
	sum, text := r.crc, r.name
	if r.kind == partialFile {
		sum, text = r.version.source, r.version.validator
	}
	b = append(b, byte(r.kind))
	b = hex.AppendEncode(append(b, '\t'), r.key[:])
	b = strconv.AppendInt(append(b, '\t'), r.version.size, 10)
	b = strconv.AppendUint(append(b, '\t'), uint64(sum), 16)
	b = strconv.AppendInt(append(b, '\t'), r.modified, 10)
	b = append(append(b, '\t'), text...)
	switch {
	case r.formatOne:
	case r.kind == partialFile:
		b = r.checkpoint.appendText(append(b, '\t'))
	default:
		b = strconv.AppendUint(append(b, '\t'), r.place, 16)
		b = strconv.AppendUint(append(b, '\t'), uint64(r.version.source), 16)
		b = append(append(b, '\t'), r.version.validator...)
	}
	return append(b, '\n')
}

// parseRecord reads a line without its newline.
func parseRecord(line string) (record, bool) {
	var r record
	f := fieldReader{rest: line}
	kind := f.text()
	f.bytes(r.key[:])
	r.version.size = f.decimal()
	sum := uint32(f.hexadecimal(32))
	r.modified = f.decimal()
	text := f.text()
	r.formatOne = f.ended

	switch kind {
	case string(finishedFile):
		r.kind, r.crc, r.name = finishedFile, sum, text
		if !r.formatOne {
			r.place = f.hexadecimal(64)
			r.version.source = uint32(f.hexadecimal(32))
			r.version.validator = f.text()
		}
	case string(partialFile):
		r.kind, r.version.source, r.version.validator = partialFile, sum, text
		if !r.formatOne {
			var raw [checkpointWidth / 2]byte
			f.bytes(raw[:])
			r.checkpoint = checkpoint{int64(binary.BigEndian.Uint64(raw[:8])), binary.BigEndian.Uint32(raw[8:])}
		}
	default:
		return record{}, false
	}
	if f.failed || !f.ended {
		return record{}, false
	}
	return r, true
}

// A fieldReader takes the fields of a line one by one, and remembers a failure.
type fieldReader struct {
	rest          string
	ended, failed bool
}

func (f *fieldReader) text() string {
	f.failed = f.failed || f.ended
	field, rest, more := strings.Cut(f.rest, "\t")
	f.rest, f.ended = rest, !more
	return field
}

func (f *fieldReader) decimal() int64 {
	n, err := strconv.ParseInt(f.text(), 10, 64)
	f.failed = f.failed || err != nil
	return n
}

func (f *fieldReader) hexadecimal(bits int) uint64 {
	n, err := strconv.ParseUint(f.text(), 16, bits)
	f.failed = f.failed || err != nil
	return n
}

// bytes fills dst from a field of just that many pairs of hexadecimal digits.
func (f *fieldReader) bytes(dst []byte) {
	field := f.text()
	if len(field) != 2*len(dst) {
		f.failed = true
		return
	}
	_, err := hex.Decode(dst, []byte(field))
	f.failed = f.failed || err != nil
}
