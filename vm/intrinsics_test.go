package vm_test

import "testing"

// Without its intrinsics, HotSpot runs the class library's own code.
func checkIntrinsics(t *testing.T, seed string) {
	args := []string{"-Dseed=" + seed, "-cp", classes(t, "compiler"), "Intrinsics"}
	want := hotSpot(t).with("-XX:TieredStopAtLevel=1", "-XX:+UnlockDiagnosticVMOptions", "-XX:-InlineNatives", "-XX:-UseLibmIntrinsic",
		"-XX:-UseCRC32Intrinsics", "-XX:-UseCRC32CIntrinsics").succeed(t, args...)
	ours(t).with(batch.options...).expect(t, want, args...)
	ours(t).with("-Xbatch", "-XX:-UseAES", "-XX:-UseSHA", "-XX:UseAVX=0").expect(t, want, args...)
}

func TestIntrinsics(t *testing.T) {
	t.Parallel()
	checkIntrinsics(t, "0")
}
