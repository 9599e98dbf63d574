package main

import (
	"strings"
	"testing"

	"github.com/briskgo/brisk/vet"
)

func TestVetHelpListsEveryCheck(t *testing.T) {
	help := newVetCommand().Long
	for _, a := range vet.Analyzers() {
		if !strings.Contains(help, "\n  "+a.Name+" ") {
			t.Errorf("the help lacks %s", a.Name)
		}
	}
}
