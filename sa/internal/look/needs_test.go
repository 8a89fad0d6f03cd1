package look

import (
	"strings"
	"testing"

	"example.com/jvmsa/sa/debugger"
)

func stack(methods string) (frames []Frame) {
	for method := range strings.FieldsSeq(strings.ReplaceAll(methods, "juc.", "java.util.concurrent.")) {
		dot := strings.LastIndex(method, ".")
		frames = append(frames, Frame{Class: method[:dot], Method: method[dot+1:]})
	}
	return frames
}

func TestFramesShowWhatIsWaitedFor(t *testing.T) {
	const park = "jdk.internal.misc.Unsafe.park juc.locks.LockSupport.park "
	for methods, want := range map[string]Need{
		"juc.ArrayBlockingQueue.put Shop.log":                                  Room,
		"juc.LinkedBlockingQueue.take juc.ExecutorCompletionService.take A.b":  Result,
		"juc.CompletableFuture.waitingGet juc.CompletableFuture.join Shop.run": Result,
		"org.pool2.LinkedBlockingDeque.takeFirst org.pool2.Pool.borrowObject":  Item,
		"io.netty.DefaultPromise.await io.netty.DefaultPromise.sync Shop.main": Result,
		"com.lmax.Sequencer.next com.lmax.RingBuffer.publishEvent":             Room,
		"Shop.pause Shop.a Shop.b juc.LinkedBlockingQueue.take":                "",
	} {
		if need, _ := JavaNeed(stack(park + methods)); need != want {
			t.Errorf("%s: %q", methods, need)
		}
	}
}

func TestDeliveringIsToldFromLookingOut(t *testing.T) {
	for methods, want := range map[string]bool{
		"Blocker.block Endpoint.blockingWrite Shop.tick": true, "Writer.queueFrame Socket.sendText": true,
		"Writer.writeLoop Writer.run": false, "Writer.waitForFrames Writer.sendAll": false, "Mail.sender Mail.run": false,
	} {
		if Delivers(stack("java.lang.Object.wait "+methods)) != want {
			t.Errorf("%s: not %v", methods, want)
		}
	}
}

func TestGoingBackToSleepAfterAStopIsNoWaking(t *testing.T) {
	for _, c := range []struct {
		before, after string
		rests         int64
		woke          bool
	}{{"S", "S", 0, false}, {"R", "S", 1, false}, {"S", "S", 1, true}, {"R", "S", 2, true}, {"S", "R", 0, true}} {
		if run := runBetween(debugger.Task{State: c.before}, debugger.Task{State: c.after, Rests: c.rests}); run.Woke != c.woke {
			t.Errorf("%+v: %+v", c, run)
		}
	}
}
