package pgjson

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// A zone gives the UTC offsets of a TimeZone setting, which a binary timestamptz
// lacks. They are read from the server: this machine's zone database may be of
// another age, or missing.
type zone struct {
	starts  []int64 // in seconds since 2000, ascending
	offsets []int   // from each start on, in seconds east of UTC
}

// utc is the one zone that need not be read.
var utc = new(zone)

// A zone is read from the start of earlyYear to the end of the cycle that starts
// with lateYear. The zone database has its history, and its forecasts, between
// the two cycles; outside of those, one rule holds for every year.
const (
	earlyYear, lateYear = 1801, 2101

	// Within a century, 28 years in a row hold each of the 14 calendars.
	cycle = 28
)

// zoneQuery lists the changes of offset from $1 to $2 in the connection's zone.
// The server has no such list, so it looks every three days (2^18 s) and bisects.
// No two changes in the zone database are that close.
//
// A subquery hides $1 from the planner, which would otherwise expect so many rows that
// it spends longer on JIT-compiling the query than on running it.
const zoneQuery = `with recursive span (start, width, before) as (
	select at - 262144, 262144, before
	from (select at, east, lag(east) over () as before
		from generate_series((select $1::int8), $2::int8, 262144) at, date_part('timezone', to_timestamp(at)) east) samples
	where east is distinct from before
union all
	select case when date_part('timezone', to_timestamp(start + width / 2)) = before then start + width / 2 else start end, width / 2, before
	from span where width > 1
)
select start + 1, date_part('timezone', to_timestamp(start + 1))::int4 from span where width = 1 order by 1`

// readZone reads the zone that db is in, which must have the given name.
func readZone(ctx context.Context, db DB, mode pgx.QueryExecMode, name string) (_ *zone, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("reading the offsets of the zone %q: %w", name, err)
		}
	}()
	rows, err := queryInMode(ctx, db, mode, zoneQuery, newYear(earlyYear)+unixTimeOf2000, newYear(lateYear+cycle+1)+unixTimeOf2000)
	if err != nil {
		return nil, err
	}
	// The name is compared here and not in SQL, since PgBouncer reports a setting as
	// its client spelled it: -7 where the server has <-07>+07.
	if rows.Conn() == nil || !strings.EqualFold(parametersOf(rows.Conn().PgConn()).timeZone, name) {
		rows.Close()
		return nil, errors.New("the DB is in another zone than the rows")
	}
	var (
		z      zone
		start  int64
		offset int
	)
	_, err = pgx.ForEachRow(rows, []any{&start, &offset}, func() error {
		z.starts = append(z.starts, start-unixTimeOf2000)
		z.offsets = append(z.offsets, offset)
		return nil
	})
	return &z, err
}

// offset returns the seconds east of UTC at a time in seconds since 2000.
func (z *zone) offset(seconds int64) int {
	if z == utc {
		return 0
	}
	const year = 365 * secondsPerDay // near enough to stay within the cycles
	if seconds < (earlyYear+cycle/2-2000)*year {
		seconds = sameDayInCycle(seconds, earlyYear)
	} else if seconds > (lateYear+cycle/2-2000)*year {
		seconds = sameDayInCycle(seconds, lateYear)
	}
	after, _ := slices.BinarySearch(z.starts, seconds+1)
	return z.offsets[after-1]
}

// sameDayInCycle moves a time to the first year from year on that has the same calendar.
func sameDayInCycle(seconds int64, year int) int64 {
	own := time.Unix(seconds+unixTimeOf2000, 0).UTC().Year()
	start, end := newYear(own), newYear(own+1)
	for from := newYear(year); ; year++ {
		to := newYear(year + 1)
		if to-from == end-start && (from-start)%(7*secondsPerDay) == 0 {
			return from + seconds - start
		}
		from = to
	}
}

// newYear returns the start of a year in seconds since 2000.
func newYear(year int) int64 {
	return time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC).Unix() - unixTimeOf2000
}
