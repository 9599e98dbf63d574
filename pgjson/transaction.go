package pgjson

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// A transaction makes several statements one whole. If the caller has one open
// already, it is a savepoint.
type transaction struct {
	db     DB // the way to conn that the caller chose
	conn   *pgx.Conn
	open   bool
	nested bool
}

// rollbackPatience is how long a server has to roll back, once the load has failed.
const rollbackPatience = 30 * time.Second

func (t *transaction) begin(ctx context.Context) error {
	const idle = 'I'
	t.nested = t.conn.PgConn().TxStatus() != idle
	// Only db knows if it is a pgx.Tx that has ended, whose connection is not ours.
	rows, err := t.db.Query(ctx, t.choose("begin", "savepoint pgjson"), pgx.QueryExecModeExec)
	if err != nil {
		return err
	}
	rows.Close()
	t.open = rows.Err() == nil
	return rows.Err()
}

func (t *transaction) commit(ctx context.Context) error {
	err := t.execute(ctx, t.choose("commit", "release savepoint pgjson"))
	t.open = err != nil // it may never have been sent
	return err
}

// rollback does nothing unless the transaction is open.
func (t *transaction) rollback(ctx context.Context) {
	if !t.open {
		return
	}
	t.open = false
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rollbackPatience)
	defer cancel()
	err := t.execute(ctx, t.choose("rollback", "rollback to savepoint pgjson; release savepoint pgjson"))
	if err != nil {
		t.conn.Close(ctx) // so that nobody can commit half a load
	}
}

func (t *transaction) choose(outermost, nested string) string {
	if t.nested {
		return nested
	}
	return outermost
}

func (t *transaction) execute(ctx context.Context, sql string) error {
	return t.conn.PgConn().Exec(ctx, sql).Close()
}
