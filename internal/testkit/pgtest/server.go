package pgtest

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"
)

var errNoServer = errors.New("no PostgreSQL to test against: install its server, or set " + Variable)

// startServer starts a private server on a loopback port, and returns its URL.
func startServer() (string, error) {
	bin, err := findBinaries()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "brisk-pg-")
	if err != nil {
		return "", err
	}
	cleanups = append(cleanups, func() error { return os.RemoveAll(dir) })

	// Any local user can reach the port, so the superuser has a password.
	password, passwordFile := rand.Text(), filepath.Join(dir, "password")
	if err := os.WriteFile(passwordFile, []byte(password), 0o600); err != nil {
		return "", err
	}
	attributes, err := serverAttributes(dir, passwordFile)
	if err != nil {
		return "", err
	}
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, name), append([]string{"-D", filepath.Join(dir, "data")}, args...)...)
		cmd.Dir, cmd.SysProcAttr = dir, attributes
		return cmd
	}

	// SCRAM's stretching would cost each of the tests' many connections milliseconds.
	initdb := command("initdb", "--username=brisk", "--auth=md5", "--pwfile="+passwordFile,
		"--encoding=UTF8", "--locale=C", "--no-sync")
	if out, err := initdb.CombinedOutput(); err != nil {
		return "", fmt.Errorf("initdb: %w\n%s", err, out)
	}
	port, err := freePort()
	if err != nil {
		return "", err
	}
	address := "postgres://brisk:" + password + "@127.0.0.1:" + port + "/postgres?sslmode=disable"
	server := command("postgres", "-h", "127.0.0.1", "-p", port, "-k", "",
		"-c", "fsync=off", "-c", "autovacuum=off", "-c", "timezone=UTC", "-c", "log_min_messages=fatal")
	return address, launch(server, command("pg_ctl", "stop", "--mode=immediate"), address)
}

// launch starts the server, and waits until it answers at address.
func launch(server, stop *exec.Cmd, address string) error {
	var log bytes.Buffer
	server.Stdout, server.Stderr = &log, &log
	exited := make(chan error, 1)
	go func() {
		// Linux stops the server when the thread that started it ends.
		runtime.LockOSThread()
		exited <- server.Run()
	}()
	cleanups = append(cleanups, func() error {
		if out, err := stop.CombinedOutput(); err != nil {
			return fmt.Errorf("pg_ctl stop: %w\n%s", err, out)
		}
		return nil
	})

	deadline := time.Now().Add(2 * time.Minute)
	for {
		err := execute(address, "select")
		if err == nil || time.Now().After(deadline) {
			return err
		}
		select {
		case err := <-exited:
			return errors.Join(fmt.Errorf("postgres ended while starting:\n%s", &log), err)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// findBinaries returns the folder that holds initdb, postgres and pg_ctl.
func findBinaries() (string, error) {
	if path, err := exec.LookPath("initdb"); err == nil {
		path, err = filepath.EvalSymlinks(path)
		return filepath.Dir(path), err
	}
	// Debian and Red Hat keep the server out of PATH.
	for _, pattern := range []string{"/usr/lib/postgresql/*/bin/initdb", "/usr/pgsql-*/bin/initdb"} {
		if paths, _ := filepath.Glob(pattern); len(paths) > 0 && runtime.GOARCH != "wasm" {
			return filepath.Dir(paths[len(paths)-1]), nil
		}
	}
	return "", errNoServer
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), nil
}
