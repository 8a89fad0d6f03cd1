import java.io.*;
import java.math.*;
import java.net.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.security.MessageDigest;
import java.time.*;
import java.util.*;
import java.util.zip.*;

/** The parts of the class library that call into the JDK's C libraries. */
public class Library {
    public static void main(String[] args) throws Exception {
        Path dir = Files.createTempDirectory("library"), file = dir.resolve("a.txt");
        byte[] text = "caf\u00e9 \u20ac \ud83d\ude00\n".repeat(500).getBytes("UTF-8");
        Show.value("files", () -> Files.size(Files.write(file, text)) + " " + Files.readAllLines(file).get(3).codePoints().sum() + Arrays.toString(dir.toFile().list()));
        Show.value("mapped", () -> { try (var c = FileChannel.open(file)) { return c.map(FileChannel.MapMode.READ_ONLY, 0, 16).getLong(3); } });
        Show.value("missing", () -> new FileInputStream("/no/such/file"));
        Show.value("gzip", () -> {
            var packed = new ByteArrayOutputStream();
            try (var out = new GZIPOutputStream(packed)) { out.write(text); }
            return Arrays.equals(text, new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes());
        });
        Show.value("digest", () -> HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text)));
        Show.value("numbers", () -> String.format("%,.3f %s", 1234567.891, new BigDecimal(BigInteger.valueOf(7).pow(80)).sqrt(MathContext.DECIMAL64)));
        Show.value("time", () -> Instant.ofEpochSecond(1_700_000_000).atZone(ZoneId.of("Asia/Tokyo")) + " " + (Instant.now().getEpochSecond() > 1_700_000_000));
        Show.value("process", () -> {
            Process p = new ProcessBuilder("sh", "-c", "echo child; exit 3").start();
            return new String(p.getInputStream().readAllBytes()).trim() + p.waitFor();
        });
        Show.value("socket", () -> {
            try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress()); var client = new Socket(server.getInetAddress(), server.getLocalPort()); var peer = server.accept()) {
                client.getOutputStream().write(42);
                return peer.getInputStream().read();
            }
        });
        Show.value("broken pipe", () -> { Pipe p = Pipe.open(); p.source().close(); return p.sink().write(java.nio.ByteBuffer.allocate(1)); });
        Show.value("modules", () -> ModuleLayer.boot().findModule("java.sql").get().getClassLoader().getName() + Object.class.getResource("Object.class"));
        Files.delete(file);
        Files.delete(dir);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook on SIGTERM")));
        new ProcessBuilder("sh", "-c", "kill " + ProcessHandle.current().pid()).start();
        Thread.sleep(100_000);
    }
}
