import com.sun.net.httpserver.HttpServer;
import java.net.*;
import java.net.http.*;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

public class Http {
    public static void main(String[] args) throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/reverse", exchange -> {
            byte[] reply = new StringBuilder(new String(exchange.getRequestBody().readAllBytes())).reverse().toString().getBytes();
            exchange.sendResponseHeaders(200, reply.length);
            try (var body = exchange.getResponseBody()) { body.write(reply); }
        });
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
        URI base = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
        try (HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
            IntStream.range(0, 20)
                .mapToObj(i -> HttpRequest.newBuilder(base.resolve(i == 7 ? "/missing" : "/reverse")).POST(HttpRequest.BodyPublishers.ofString("request " + i)).build())
                .map(request -> client.sendAsync(request, HttpResponse.BodyHandlers.ofString())).toList()
                .forEach(reply -> System.out.println(reply.join().statusCode() + " " + reply.join().body()));
        }
        server.stop(0);
    }
}
