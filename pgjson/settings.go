package pgjson

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// parameters are the server's settings that shape its output. It reports each
// change to them. PgBouncer reports them as its client spelled them, so they may be
// in any form that SET accepts.
type parameters struct {
	timeZone, dateStyle, intervalStyle, encoding string
}

func parametersOf(conn *pgconn.PgConn) parameters {
	return parameters{
		timeZone:      conn.ParameterStatus("TimeZone"),
		dateStyle:     conn.ParameterStatus("DateStyle"),
		intervalStyle: conn.ParameterStatus("IntervalStyle"),
		encoding:      conn.ParameterStatus("client_encoding"),
	}
}

// settings are parameters, made ready for converting. They never change.
type settings struct {
	parameters
	utc               bool
	utf8              bool // SQL_ASCII counts: it leaves bytes alone, and they are checked
	isoDates          bool
	postgresIntervals bool
	isoIntervals      bool
	infiniteIntervals bool
	formats           pgx.QueryResultFormatsByOID // the types to ask for in binary
}

func newSettings(p parameters, serverVersion string) *settings {
	var major int
	_, _ = fmt.Sscanf(serverVersion, "%d", &major) // no number counts as an old server
	s := &settings{
		parameters:        p,
		utc:               slices.Contains([]string{"utc", "etc/utc", "gmt", "etc/gmt"}, strings.ToLower(p.timeZone)),
		utf8:              slices.Contains([]string{"utf8", "unicode", "sqlascii"}, encodingKey(p.encoding)),
		isoDates:          strings.Contains(strings.ToLower(p.dateStyle), "iso"),
		postgresIntervals: strings.EqualFold(p.intervalStyle, "postgres"),
		isoIntervals:      strings.EqualFold(p.intervalStyle, "iso_8601"),
		infiniteIntervals: major >= 17,
		formats:           pgx.QueryResultFormatsByOID{},
	}
	for oid, t := range builtins() {
		if s.prefersBinary(t) {
			s.formats[oid] = pgx.BinaryFormatCode
		}
	}
	return s
}

// encodingKey returns what the server looks an encoding up by: the letters and
// digits of its name, in lower case.
func encodingKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// defaultSettings stand in for those of rows that have no connection.
var defaultSettings = sync.OnceValue(func() *settings {
	return newSettings(parameters{"UTC", "ISO", "postgres", "UTF8"}, "")
})

// cautiousFormats are the formats to ask of a connection whose settings are not
// yet known.
var cautiousFormats = sync.OnceValue(func() pgx.QueryResultFormatsByOID {
	return newSettings(parameters{}, "").formats
})

// prefersBinary reports whether t's binary format can be converted, and costs
// the server, which sets the pace, no more than its text. The figures are its
// nanoseconds for one small value, as text and in binary.
func (s *settings) prefersBinary(t *pgType) bool {
	switch t.kind {
	case kindOpaque, kindRefused:
		return false
	case kindNumeric, kindJSON, kindJSONB: // 47 and 57; 127 and 142
		return false
	case kindTimestamptz:
		// Binary needs the zone read first. Only the text of DateStyle ISO has offsets.
		return s.utc || !s.isoDates && s.dateStyle != ""
	case kindInterval:
		return s.postgresIntervals || s.isoIntervals
	case kindRange, kindMultirange:
		return s.isoDates && s.prefersBinary(t.elem)
	case kindArray:
		switch t.elem.kind {
		case kindInt2, kindInt4, kindInt8: // 115 and 150
			return false
		case kindJSON, kindJSONB: // text would have to be quoted
			return true
		}
		return s.prefersBinary(t.elem)
	}
	return true
}
