package fetch

import (
	"encoding/hex"
	"strconv"
	"strings"
)

const (
	maxValidator = 1024
	maxRecord    = maxName + 128
)

type recordKind byte

const (
	finishedFile recordKind = 'F'
	partialFile  recordKind = 'P'
)

// A record is one line of the journal. Its fields are separated by tabs:
//
//	F  key  size  CRC-32C of the file  modification time in Unix nanoseconds  name
//	P  key  size  source               0                                      validator
type record struct {
	kind     recordKind
	key      fileKey
	size     int64
	sum      uint32
	modified int64
	text     string
}

func partRecord(key fileKey, v version) record {
	return record{kind: partialFile, key: key, size: v.size, sum: v.source, text: v.validator}
}

func (r record) version() version {
	return version{validator: r.text, source: r.sum, size: r.size}
}

func (r record) appendLine(b []byte) []byte {
	b = hex.AppendEncode(append(b, byte(r.kind), '\t'), r.key[:])
	b = strconv.AppendInt(append(b, '\t'), r.size, 10)
	b = strconv.AppendUint(append(b, '\t'), uint64(r.sum), 16)
	b = strconv.AppendInt(append(b, '\t'), r.modified, 10)
	b = append(append(b, '\t'), r.text...)
	return append(b, '\n')
}

// parseRecord reads a line without its newline.
func parseRecord(line string) (r record, ok bool) {
	var fields [5]string
	for i := range fields {
		if fields[i], line, ok = strings.Cut(line, "\t"); !ok {
			return record{}, false
		}
	}
	if fields[0] != string(finishedFile) && fields[0] != string(partialFile) || len(fields[1]) != 2*len(r.key) {
		return record{}, false
	}
	_, keyErr := hex.Decode(r.key[:], []byte(fields[1]))
	size, sizeErr := strconv.ParseInt(fields[2], 10, 64)
	sum, sumErr := strconv.ParseUint(fields[3], 16, 32)
	modified, timeErr := strconv.ParseInt(fields[4], 10, 64)
	if keyErr != nil || sizeErr != nil || sumErr != nil || timeErr != nil {
		return record{}, false
	}
	return record{recordKind(fields[0][0]), r.key, size, uint32(sum), modified, line}, true
}
