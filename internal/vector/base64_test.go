package vector

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/testkit/guard"
)

func randomBytes(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(b)
	return b
}

// spare returns a short prefix, followed by n bytes of capacity that show any write.
func spare(n int) []byte { return bytes.Repeat([]byte{0xaa}, 3+n)[:3] }

func checkBase64(t *testing.T, src []byte) {
	for _, room := range []int{0, 2*len(src) + 40} {
		got, want := AppendBase64(spare(room), src), base64.StdEncoding.AppendEncode(spare(room), src)
		if len(got) != len(want) || !bytes.Equal(got[:cap(got)], want[:cap(want)]) {
			t.Fatalf("AppendBase64(%.200x) = %.300q, want %.300q", src, got[:cap(got)], want[:cap(want)])
		}
	}
}

func checkFromBase64(t *testing.T, text []byte) {
	for _, room := range []int{0, len(text) + 40} {
		got, err := AppendFromBase64(spare(room), text)
		want, wantErr := base64.StdEncoding.AppendDecode(spare(room), text)
		if !bytes.Equal(got, want) || cap(got) != cap(want) || !errors.Is(err, wantErr) {
			t.Fatalf("AppendFromBase64(%.300q) = %.200x, %v; want %.200x, %v", text, got, err, want, wantErr)
		}
		got, want = got[len(got):cap(got)], want[len(want):cap(want)]
		if !bytes.Equal(got, want) && (err != nil || bytes.Count(got, []byte{0xaa}) != len(got)) {
			t.Fatalf("AppendFromBase64(%.300q) leaves %x after its result, want %x", text, got, want)
		}
	}
}

func TestBase64(t *testing.T) {
	memory, out := guard.Memory(t, 4096), guard.Memory(t, 4096)
	for n := range longest {
		src := randomBytes(n)
		text := base64.StdEncoding.EncodeToString(src)
		for b := range placed(memory, string(src)) {
			checkBase64(t, b)
		}
		for b := range placed(memory, text) {
			checkFromBase64(t, b)
		}
		for _, dst := range guard.Edges(out, len(text)) {
			if AppendBase64(dst[:0], src); string(dst) != text {
				t.Fatalf("%x is encoded in place as %q", src, dst)
			}
		}
		for _, dst := range guard.Edges(out, n) {
			if _, err := AppendFromBase64(dst[:0], []byte(text)); err != nil || !bytes.Equal(dst, src) {
				t.Fatalf("%q is decoded in place as %x, %v", text, dst, err)
			}
		}
	}
}

func TestBase64InStints(t *testing.T) {
	for _, extra := range []int{-1, 0, 1, 3, 23, 24, 27, MaxBytesPerCall} {
		src := randomBytes(MaxBytesPerCall/4*3 + extra)
		checkBase64(t, src)
		text := AppendBase64(nil, src)
		checkFromBase64(t, text)
		text[len(text)-5] = '!'
		checkFromBase64(t, text)
	}
}

func TestFromBase64WithFaults(t *testing.T) {
	valid := base64.StdEncoding.EncodeToString(randomBytes(81))
	for at := range len(valid) {
		for c := range 256 {
			text := []byte(valid)
			text[at] = byte(c)
			checkFromBase64(t, text)
		}
		for _, odd := range []string{"", "=", "==", "===", "\n", "\r\n", "=\n=", "==\n", strings.Repeat("=", 40), strings.Repeat("\n", 40)} {
			checkFromBase64(t, []byte(valid[:at]+odd))
			checkFromBase64(t, []byte(valid[:at]+odd+valid[at:]))
		}
	}
}

// A kernel that refused good text would only be slow, and pass the tests above.
func TestBase64KernelTakesEveryDigit(t *testing.T) {
	if !hasBase64 || !Enabled {
		t.Skip("no kernel")
	}
	text := []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/last")
	if n := decodeBase64Kernel(make([]byte, len(text)/4*3), text); n != len(text) {
		t.Errorf("stopped at %d of %d", n, len(text))
	}
}

func FuzzBase64(f *testing.F) {
	fuzz(f, func(t *testing.T, data []byte) {
		checkBase64(t, data)
		checkFromBase64(t, data)
		checkFromBase64(t, AppendBase64(nil, data))
	}, strings.Repeat("QUJD", 20)+"QQ==", strings.Repeat("a+/9", 19)+"\r\nQUI=")
}

func BenchmarkBase64(b *testing.B) {
	for _, n := range []int{16, 32, 256, 64 << 10} {
		src := randomBytes(n)
		text, dst := AppendBase64(nil, src), make([]byte, 0, 2*n)
		EveryWay(func() {
			b.Run(fmt.Sprintf("encode/%d/%s", n, Name()), func(b *testing.B) {
				for b.SetBytes(int64(n)); b.Loop(); {
					AppendBase64(dst, src)
				}
			})
			b.Run(fmt.Sprintf("decode/%d/%s", n, Name()), func(b *testing.B) {
				for b.SetBytes(int64(n)); b.Loop(); {
					_, _ = AppendFromBase64(dst, text)
				}
			})
		})
	}
}
