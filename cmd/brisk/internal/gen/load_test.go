package gen

import (
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// The go command on the path may be newer than the one that built the generator.
// Package packages then adds a remark to any error, though it be only one of type.
func TestNewerGoCommand(t *testing.T) {
	remark := packages.Error{Kind: packages.UnknownError, Msg: "rebuild"}
	pkg := &packages.Package{Module: &packages.Module{Main: true}, Errors: []packages.Error{{Kind: packages.TypeError}, remark}}
	if err := unreadable(pkg); err != nil {
		t.Errorf("after an error of type: %v", err)
	}
	pkg.Errors[0].Kind = packages.ParseError
	if err := unreadable(pkg); err == nil || !strings.Contains(err.Error(), remark.Msg) {
		t.Errorf("after an error of syntax: %v", err)
	}
}
