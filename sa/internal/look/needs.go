package look

import (
	"slices"
	"strings"
)

// A blockingCall is some methods in which a thread waits for one thing.
type blockingCall struct {
	// classes are the ends of their names, so that a library's own queues and futures are known too.
	classes []string
	// methods are the starts of their names.
	methods []string
	need    Need
}

func calls(need Need, classes, methods string) blockingCall {
	return blockingCall{strings.Fields(classes), strings.Fields(methods), need}
}

var javaCalls = []blockingCall{
	calls(End, "java.lang.Thread", "join"),
	calls(Sleep, "java.lang.Thread", "sleep"),
	calls(Child, "java.lang.ProcessImpl java.lang.UNIXProcess java.lang.Process", "waitFor"),
	calls(Permit, "Semaphore", "acquire tryAcquire"),
	calls(Count, "Latch", "await"),
	calls(Parties, "Barrier Phaser Exchanger", "await arriveAndAwait exchange"),
	calls(Termination, "Executor ExecutorService ForkJoinPool", "awaitTermination awaitQuiescence close"),
	calls(Result, "CompletionService", "take poll"),
	calls(Room, "Queue Deque", "put offer transfer tryTransfer"),
	calls(Room, "java.io.PipedInputStream java.io.PipedReader", "awaitSpace receive"),
	calls(Room, "SubmissionPublisher", "submit offer"),
	calls(Item, "Queue Deque", "take poll remove"),
	calls(Item, "java.io.PipedInputStream java.io.PipedReader", "read"),
	calls(Result, "Future FutureTask ForkJoinTask Promise", "get join await sync invoke quietlyJoin"),
	calls(WriteLock, "$WriteLock", "lock tryLock"),
	calls(ReadLock, "$ReadLock", "lock tryLock"),
	calls(WriteLock, "StampedLock", "writeLock tryWriteLock"),
	calls(ReadLock, "StampedLock", "readLock tryReadLock"),
	calls(Lock, "ReentrantLock", "lock tryLock"),
}

// homeMadeCalls are for a buffer or a lock that a program has built itself, of any class.
var homeMadeCalls = []blockingCall{
	{[]string{""}, []string{"put", "offer", "enqueue", "push", "append", "publish"}, Room},
	{[]string{""}, []string{"take", "dequeue"}, Item},
	{[]string{""}, []string{"lock"}, Lock},
}

const sockets = "java.net.SocketInputStream java.net.SocketOutputStream SocketImpl SocketChannelImpl DatagramChannelImpl"

var kernelCalls = []blockingCall{
	calls(Accept, sockets, "accept socketAccept implAccept blockingAccept"),
	calls(Accept, sockets, "receive blockingReceive"),
	calls(Connect, sockets, "connect socketConnect blockingConnect"),
	calls(Input, sockets, "read socketRead blockingRead pollRead"),
	calls(Output, sockets, "write socketWrite blockingWrite"),
	calls(Events, "SelectorImpl EPollPort EPollPoller LinuxWatchService$Poller", "doSelect poll run"),
	calls(Lookup, "java.net.Inet4AddressImpl java.net.Inet6AddressImpl", "lookupAllHostAddr getHostByAddr"),
	calls(FileLock, "FileChannelImpl", "lock"),
	calls(Input, "java.io.FileInputStream", "read"),
	calls(Output, "java.io.FileOutputStream", "write"),
}

// JavaNeed says what the frames of a thread that is parked, sleeping or in Object.wait show it to wait for,
// with the depth of the call that shows it. It returns "" where they show no more than the thread's state does.
func JavaNeed(frames []Frame) (Need, int) {
	// A library's queue or future may be built on the JDK's locks, or hand on to its parent class.
	const libraryFrames = 3
	own := slices.IndexFunc(frames, IsOwn)
	if own < 0 {
		own = len(frames)
	}
	need, depth := match(javaCalls, frames[:min(len(frames), own+libraryFrames)])
	// Such a service hands out futures through a queue.
	if outer, at := match(javaCalls, frames[min(depth+1, own):own]); need == Item && outer == Result {
		return outer, depth + 1 + at
	}
	if need == "" && own < len(frames) && !AwaitsAnswer(frames) {
		need, depth = match(homeMadeCalls, frames[own:min(len(frames), own+libraryFrames)])
		return need, own + depth
	}
	return need, depth
}

// NeedOfCondition goes by the name that a program has given one. It returns "" for a name that tells nothing.
func NeedOfCondition(name string) Need {
	switch name = strings.ToLower(name[strings.LastIndexAny(name, ". ")+1:]); {
	case strings.Contains(name, "full") || strings.Contains(name, "space") || strings.Contains(name, "capacity"):
		return Room
	case strings.Contains(name, "empty"):
		return Item
	}
	return ""
}

// KernelNeed is JavaNeed for a thread in native code, or a virtual one that the JDK has parked in place of that.
func KernelNeed(frames []Frame) (Need, int) {
	if own := slices.IndexFunc(frames, IsOwn); own >= 0 {
		frames = frames[:own]
	}
	return match(kernelCalls, frames)
}

func match(table []blockingCall, frames []Frame) (Need, int) {
	for depth, f := range frames {
		for _, call := range table {
			isClass := func(suffix string) bool { return strings.HasSuffix(f.Class, suffix) }
			if slices.ContainsFunc(call.classes, isClass) && HasAnyPrefix(f.Method, call.methods...) {
				return call.need, depth
			}
		}
	}
	return "", 0
}
