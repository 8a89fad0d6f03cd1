import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;

/** Netty, answering on its event loops. The arguments are a way of Shop's, the number of clients, and the number of loops. */
public class NettyShop extends SimpleChannelInboundHandler<HttpRequest> {
    @Override protected void channelRead0(ChannelHandlerContext context, HttpRequest request) throws Exception {
        String way = request.uri().substring(1);
        String answer = switch (way) {
            case "healthy" -> "45150";
            case "ownLoop" -> CompletableFuture.supplyAsync(() -> "never", context.executor()).get();
            default -> Shop.answer(way);
        };
        context.writeAndFlush(new DefaultFullHttpResponse(HttpVersion.HTTP_1_0, HttpResponseStatus.OK, Unpooled.wrappedBuffer(answer.getBytes())))
            .addListener(ChannelFutureListener.CLOSE);
    }

    public static void main(String[] args) throws Exception {
        Shop.open(null);
        Channel listener = new ServerBootstrap()
            .group(new NioEventLoopGroup(1), new NioEventLoopGroup(Integer.parseInt(args[2])))
            .channel(NioServerSocketChannel.class)
            .childHandler(new ChannelInitializer<Channel>() {
                @Override protected void initChannel(Channel channel) { channel.pipeline().addLast(new HttpServerCodec(), new NettyShop()); }
            })
            .bind("127.0.0.1", 0).sync().channel();
        Fixture.start("keeper", () -> listener.closeFuture().sync());
        Shop.serve(((InetSocketAddress) listener.localAddress()).getPort(), args[0], Integer.parseInt(args[1]));
    }
}
