package host

import (
	"encoding/hex"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
)

// ParseEndpoint reads an address of /proc/net/tcp, which is printed as 32-bit words in the machine's byte order.
func ParseEndpoint(text string) netip.AddrPort {
	host, port, _ := strings.Cut(text, ":")
	data, _ := hex.DecodeString(host) // then the address is not valid
	for word := range slices.Chunk(data, 4) {
		slices.Reverse(word)
	}
	addr, _ := netip.AddrFromSlice(data)
	number, _ := strconv.ParseUint(port, 16, 16)
	return netip.AddrPortFrom(addr.Unmap(), uint16(number))
}

// SocketOwner returns the user who made a connected TCP socket of this machine. Only Linux tells.
func SocketOwner(local, remote netip.AddrPort) (uid int, found bool) {
	// A socket that is closing has lost its owner, and shows as root's (get_timewait4_sock in net/ipv4/tcp_ipv4.c).
	const established = "01"
	const localColumn, remoteColumn, stateColumn, userColumn = 1, 2, 3, 7
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		text, _ := os.ReadFile(table) // the kernel may have no IPv6
		for line := range strings.Lines(string(text)) {
			row := strings.Fields(line)
			if len(row) <= userColumn || row[stateColumn] != established {
				continue
			}
			if ParseEndpoint(row[localColumn]) == local && ParseEndpoint(row[remoteColumn]) == remote {
				uid, err := strconv.Atoi(row[userColumn])
				return uid, err == nil
			}
		}
	}
	return 0, false
}
