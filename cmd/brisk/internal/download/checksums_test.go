package download

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/briskgo/brisk/fetch"
)

func digestOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func TestChecksumsAsPeopleSaveThem(t *testing.T) {
	digest := digestOf("")
	clean := digest + "  my café.bin\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean":       clean,
		"Windows":     "\ufeff# sums\r\n\r\n" + strings.ToUpper(digest) + " *.\\dist\\my café.bin\r\n",
		"UTF-16":      utf16,
		"one space":   digest + " ./my café.bin",
		"tab":         digest + "\t/build/out/my café.bin",
		"escaped":     `\` + digest + `  dist\\my café.bin`,
		"tagged":      "MD5 (my café.bin) = " + digest[:32] + "\nSHA256 (my café.bin) = " + digest,
		"OpenSSL":     "SHA2-256(my café.bin)= " + digest,
		"only digest": digest + "\n",
		"repeated":    clean + clean,
		"signed":      "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n" + clean + "-----BEGIN PGP SIGNATURE-----\n\niQIz\n",
	} {
		sums, req := newChecksums(), fetch.Request{URL: "https://files.test/v1/my%20caf%C3%A9.bin?sig=1"}
		err := sums.read(strings.NewReader(text))
		if err == nil {
			err = sums.apply(&req)
		}
		if err != nil || req.SHA256 != digest {
			t.Errorf("%s: got %q, %v", name, req.SHA256, err)
		}
	}
}

func TestBadChecksums(t *testing.T) {
	a, b := digestOf("a"), digestOf("b")
	for text, want := range map[string]string{
		"":                        "no SHA-256",
		"MD5 (f) = " + a[:32]:     "no SHA-256",
		a[:40] + "  f":            "line 1: the digest has 40 digits",
		a + "  f\n<html>":         "line 2: want",
		a + "  f\n" + b + "  ./f": `"f" has two different digests`,
		a + "\n" + b:              "second digest without a name",
		a + "  caf\xe9":           "UTF-8",
		a + "  f\r" + b + "  g\r": "carriage return",
	} {
		if err := newChecksums().read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestWhichChecksumApplies(t *testing.T) {
	sums := newChecksums()
	for _, name := range []string{"f", "a/f", "a/g", "b/g", "local"} {
		if err := sums.add(name, name); err != nil {
			t.Fatal(err)
		}
	}
	for _, tt := range []struct{ path, name, own, want string }{
		{path: "/x/f", want: "f"},
		{path: "/x/a/f", want: "a/f"},
		{path: "/b/g", want: "b/g"},
		{path: "/get", name: "./local", want: "local"},
		{path: "/unlisted", own: "own", want: "own"},
		{path: "/c/g"},
		{path: "/unlisted"},
		{path: "/f", own: "other"},
	} {
		req := fetch.Request{URL: "https://files.test" + tt.path, Name: tt.name, SHA256: tt.own}
		err := sums.apply(&req)
		if (err != nil) != (tt.want == "") || err == nil && req.SHA256 != tt.want {
			t.Errorf("%+v: got %q, %v", tt, req.SHA256, err)
		}
	}
}
