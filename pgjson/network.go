package pgjson

import (
	"encoding/hex"
	"net/netip"

	"github.com/briskgo/brisk/internal/wire"
)

// The server's own numbers for the address families.
const familyIPv4, familyIPv6 = 2, 3

// appendInet appends an inet or cidr: a family, a prefix length, whether it is
// a cidr, the address's length, and the address.
func appendInet(dst, src []byte) ([]byte, bool) {
	if len(src) < 4 || int(src[3]) != len(src)-4 {
		return nil, false
	}
	family, prefix, isCIDR, raw := src[0], int(src[1]), src[2] != 0, src[4:]
	address, _ := netip.AddrFromSlice(raw)
	known := family == familyIPv4 && address.Is4() || family == familyIPv6 && address.Is6()
	if !known || prefix > address.BitLen() {
		return nil, false
	}
	if address.Is6() && [12]byte(raw) == [12]byte{} && raw[12]|raw[13] != 0 {
		// The server still writes IPv4-compatible addresses with dots.
		dst, address = append(dst, "::"...), netip.AddrFrom4([4]byte(raw[12:]))
	}
	dst = address.AppendTo(dst)
	if isCIDR || prefix != 8*len(raw) {
		dst = wire.AppendInt(append(dst, '/'), int64(prefix))
	}
	return dst, true
}

func appendMAC(dst, src []byte) ([]byte, bool) {
	for i := range src {
		if i > 0 {
			dst = append(dst, ':')
		}
		dst = hex.AppendEncode(dst, src[i:i+1])
	}
	return dst, len(src) == 6 || len(src) == 8
}
