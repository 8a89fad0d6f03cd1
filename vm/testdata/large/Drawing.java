import java.awt.image.BufferedImage;
import java.io.*;
import java.util.Arrays;
import org.apache.batik.transcoder.*;
import org.apache.batik.transcoder.image.ImageTranscoder;

/** Has Batik draw text that needs shaping, and prints a digest of the pixels. */
public class Drawing extends ImageTranscoder {
    @Override public BufferedImage createImage(int width, int height) { return new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB); }

    @Override public void writeImage(BufferedImage image, TranscoderOutput output) {
        int[] pixels = image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
        System.out.println(Arrays.hashCode(pixels) + (Arrays.stream(pixels).filter(pixel -> pixel != 0).count() > 1000 ? " inked" : " blank"));
    }

    public static void main(String[] args) throws Exception {
        String svg = "<svg xmlns='http://www.w3.org/2000/svg' width='400' height='120' font-size='30'><text x='5' y='40'>AVATAR office</text>"
            + "<text x='5' y='90' transform='rotate(4)' fill='teal'>\u0645\u0631\u062d\u0628\u0627 e\u0301\u0323 \u05e9\u05c1\u05b8\u05dc\u05d5\u05dd</text></svg>";
        new Drawing().transcode(new TranscoderInput(new StringReader(svg)), null);
    }
}
