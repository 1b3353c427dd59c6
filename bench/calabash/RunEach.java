import com.xmlcalabash.core.XProcConfiguration;
import com.xmlcalabash.core.XProcRuntime;
import com.xmlcalabash.runtime.XPipeline;
import com.xmlcalabash.util.Input;
import java.io.File;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import net.sf.saxon.s9api.Axis;
import net.sf.saxon.s9api.XdmNode;
import net.sf.saxon.s9api.XdmNodeKind;
import org.xml.sax.InputSource;

/** Usage: RunEach PIPELINE FOLDER THREADS. Runs the pipeline on each file, and prints how many children the roots keep. */
public class RunEach {
  public static void main(String[] args) {
    File[] files = new File(args[1]).listFiles();
    AtomicInteger next = new AtomicInteger();
    int threads = Integer.parseInt(args[2]);
    System.out.println(IntStream.range(0, threads).parallel().mapToLong(thread -> work(args[0], files, next)).sum());
  }

  static long work(String file, File[] files, AtomicInteger next) {
    try {
      XProcRuntime runtime = new XProcRuntime(new XProcConfiguration("he", false));
      XPipeline pipeline = runtime.load(new Input(new File(file).toURI().toString()));
      long kept = 0;
      for (int index; (index = next.getAndIncrement()) < files.length; ) {
        pipeline.reset();
        pipeline.clearInputs("source");
        pipeline.writeTo("source", runtime.parse(new InputSource(files[index].toURI().toString())));
        pipeline.run();
        XdmNode root = pipeline.readFrom("result").read().axisIterator(Axis.CHILD).next();
        for (XdmNode child : root.children()) if (child.getNodeKind() == XdmNodeKind.ELEMENT) kept++;
      }
      return kept;
    } catch (Exception error) {
      throw new RuntimeException(error);
    }
  }
}
