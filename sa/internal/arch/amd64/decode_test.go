//go:build linux

package amd64

import (
	"encoding/hex"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/jvmsa/internal/jdktest"
)

// The GNU assembler makes the bytes, and each must decode to the text that it was made from.
var corrected = []string{
	"endbr64", "vzeroupper", "vzeroall", "nop", "nop dword ptr [rax+0x8]",
	"andn eax, r9d, dword ptr [r12+8*r11+0x10]", "shlx r10, r11, rcx", "sarx r8d, dword ptr [rsp+0x1000], r15d", "shrx rax, qword ptr [rip+0x20], rbx",
	"rorx r13d, eax, 0x19", "mulx rdx, r8, qword ptr [rsi]", "pdep rax, rbx, rcx", "pext eax, ebx, ecx", "bzhi r9, r10, r11", "bextr eax, ebx, ecx",
	"blsr r11, rax", "blsi eax, dword ptr [r8]", "blsmsk rcx, rdx",
	"vpxor ymm0, ymm1, ymm2", "vpshufd xmm1, xmm2, 0x1b", "vpaddd zmm1, zmm2, zmm30", "vaddsd xmm0, xmm1, xmm2",
}

func TestWhatTheAssemblerMakes(t *testing.T) {
	source, object := filepath.Join(t.TempDir(), "a.s"), filepath.Join(t.TempDir(), "a.o")
	jdktest.Check(t, os.WriteFile(source, []byte(".intel_syntax noprefix\n"+strings.Join(corrected, "\n")+"\n"), 0o600))
	jdktest.Output(t, exec.Command(jdktest.RequireProgram(t, "as"), "-o", object, source))
	listing := jdktest.Output(t, exec.Command(jdktest.RequireProgram(t, "objdump"), "-d", "--insn-width=16", object))
	lines := regexp.MustCompile(`:\t([0-9a-f ]+)\t`).FindAllStringSubmatch(listing, -1)
	for i, want := range corrected {
		code := jdktest.Must(hex.DecodeString(strings.ReplaceAll(lines[i][1], " ", "")))(t)
		for _, following := range []string{"", "\x48\x8b\x84\x24\x00\x01\x00\x00"} {
			if got := decode(append(code[:len(code):len(code)], following...), 0x1000); got.Text != want || got.Length != len(code) {
				t.Errorf("%x is %+v; want %s", code, got, want)
			}
		}
	}
}

func TestAnyBytesDecodeWithinThemselves(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first := rapid.OneOf(rapid.SampledFrom([]byte{vex2, vex3, evex, 0x0f, 0x66}), rapid.Byte())
		for range 100 {
			code := append([]byte{first.Draw(t, "first")}, rapid.SliceOfN(rapid.Byte(), 0, 16).Draw(t, "rest")...)
			if got := decode(code, 0); got.Length < 1 || got.Length > len(code) || got.Text == "" {
				t.Fatalf("%x is %+v", code, got)
			}
		}
	})
}
