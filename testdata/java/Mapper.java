import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** Maps a file with a long path so often that the kernel's list of mapped files would pass its limit of at most 16 MiB. */
public class Mapper {
    static final List<Object> mapped = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        Path path = Paths.get("");
        for (int i = 0; i < 14; i++) path = path.resolve(String.format("%0250d", i));
        Files.createDirectories(path.getParent());
        try (FileChannel file = FileChannel.open(Files.write(path, new byte[1]))) {
            for (int i = 0; i < 5000; i++) mapped.add(file.map(FileChannel.MapMode.READ_ONLY, 0, 1));
        }
        Fixture.settle();
        Fixture.ready();
    }
}
