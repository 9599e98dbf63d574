package pgtest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Bouncer starts a PgBouncer that lasts as long as the test, and returns its URL.
// It pools by transaction, and all its clients share one connection to the test
// binary's database. Without the program, the test skips; if CI is set, it fails.
func Bouncer(tb testing.TB) string {
	tb.Helper()
	server, err := pgx.ParseConfig(URL(tb))
	check(tb, err)
	server.Password = cmp.Or(server.Password, "unused") // PgBouncer refuses an empty one
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer") // where Debian puts it
	}
	if err != nil && os.Getenv("CI") == "" {
		tb.Skip("PgBouncer is not installed")
	}
	check(tb, err)
	port, err := freePort()
	check(tb, err)

	// The folders above tb.TempDir are closed to the user that PgBouncer may run as.
	dir, err := os.MkdirTemp("", "brisk-pgbouncer-")
	check(tb, err)
	tb.Cleanup(func() { os.RemoveAll(dir) })
	config, users := filepath.Join(dir, "config"), filepath.Join(dir, "users")
	check(tb, os.WriteFile(config, fmt.Appendf(nil, bouncerConfig, server.Host, server.Port, port), 0o600))
	check(tb, os.WriteFile(users, fmt.Appendf(nil, "%q %q\n", server.User, server.Password), 0o600))

	bouncer := exec.Command(program, config)
	bouncer.Dir = dir
	bouncer.SysProcAttr, err = serverAttributes(dir, config, users)
	check(tb, err)
	check(tb, bouncer.Start())
	tb.Cleanup(func() {
		_ = bouncer.Process.Kill() // it may have ended
		_ = bouncer.Wait()         // which reports the signal
	})

	address := With("host=127.0.0.1 sslmode=disable", "port="+port, "user="+server.User, "password="+server.Password, "dbname="+server.Database)
	deadline := time.Now().Add(time.Minute)
	for {
		err := execute(address, "select")
		if err == nil || time.Now().After(deadline) {
			check(tb, err)
			return address
		}
		time.Sleep(20 * time.Millisecond)
	}
}

const bouncerConfig = `[databases]
* = host=%s port=%d
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = plain
auth_file = users
pool_mode = transaction
default_pool_size = 1
`

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
