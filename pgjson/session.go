package pgjson

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

// A session is what this package keeps with a connection.
type session struct {
	settings *settings // owned by the holder of the connection

	// A call may learn these after its rows have returned the connection to a pool.
	mu    sync.Mutex
	types map[uint32]rememberedType
	uses  map[string][]uint32 // the types that a statement needed last time
	zones map[string]*zone    // by name; the server, too, loads each once for a connection
}

type rememberedType struct {
	*pgType
	expires time.Time
}

const (
	sessionKey = "github.com/briskgo/brisk/pgjson"

	// typeLifetime bounds the time that it takes to notice CREATE CAST, the one
	// statement that changes the JSON of a type that is not mutable.
	typeLifetime = time.Minute

	// maxRemembered bounds a session's types and statements, as pgx bounds its
	// own cache of statements.
	maxRemembered = 512

	// maxZones bounds a session's zones, which take up to 12 KB each.
	maxZones = 32
)

// sessionOf returns the session of a connection that the caller holds, with its
// settings up to date. A nil connection gets a blank session.
func sessionOf(conn *pgx.Conn) *session {
	if conn == nil {
		return &session{settings: defaultSettings()}
	}
	data := conn.PgConn().CustomData()
	s, _ := data[sessionKey].(*session)
	if s == nil {
		s = new(session)
		data[sessionKey] = s
	}
	p := parametersOf(conn.PgConn())
	if s.settings == nil || s.settings.parameters != p {
		s.settings = newSettings(p, conn.PgConn().ParameterStatus("server_version"))
	}
	return s
}

// recall returns a type that is safe to use without reading the catalog, or nil.
func (s *session) recall(oid uint32) *pgType {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t, ok := s.types[oid]; ok && time.Now().Before(t.expires) {
		return t.pgType
	}
	return nil
}

// expected returns the types to read before sql runs, so that its rows need not
// wait for them. It is only a guess: the fields of the result decide.
func (s *session) expected(sql string) (oids []uint32, seen bool) {
	s.mu.Lock()
	oids, seen = s.uses[sql]
	s.mu.Unlock()
	if slices.ContainsFunc(oids, func(oid uint32) bool { return s.recall(oid) == nil }) {
		return oids, seen
	}
	return nil, seen
}

// remember records the types that were read for sql.
func (s *session) remember(sql string, types catalog) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.types == nil || len(s.types) > maxRemembered || len(s.uses) > maxRemembered {
		s.types, s.uses = map[uint32]rememberedType{}, map[string][]uint32{}
	}
	s.uses[sql] = slices.Collect(maps.Keys(types))
	expires := time.Now().Add(typeLifetime)
	for oid, t := range types {
		if !t.mutable {
			s.types[oid] = rememberedType{t, expires}
		}
	}
}

// zone returns the connection's present zone, or nil if it has not been read.
func (s *session) zone() *zone {
	if s.settings.utc {
		return utc
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.zones[s.settings.timeZone]
}

func (s *session) rememberZone(name string, z *zone) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.zones == nil || len(s.zones) >= maxZones {
		s.zones = map[string]*zone{}
	}
	s.zones[name] = z
}
