import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import net.sf.saxon.s9api.*;
import org.basex.core.Context;
import org.basex.core.cmd.CreateDB;
import org.basex.core.cmd.Set;
import org.basex.query.QueryProcessor;

/**
 * Usage: Peer BaseX|Saxon [DOCUMENT]. For each line "QUERY [N]", with the query in base64, it evaluates and
 * serializes the query once. It prints the nanoseconds that this took and the result's SHA-1.
 */
public class Peer {
  interface Engine {
    void run(String query, Long n, OutputStream out) throws Exception;
  }

  static final long STACK_BYTES = 1L << 30;

  public static void main(String[] args) {
    new Thread(null, () -> serve(args[0], args.length > 1 ? args[1] : null), "peer", STACK_BYTES).start();
  }

  static void serve(String name, String document) {
    try {
      Engine engine = name.equals("BaseX") ? basex(document) : saxon(document);
      System.out.println("ready");
      var input = new BufferedReader(new InputStreamReader(System.in));
      var result = new ByteArrayOutputStream();
      for (String line; (line = input.readLine()) != null; result.reset()) {
        String[] fields = line.split(" ");
        String query = new String(Base64.getDecoder().decode(fields[0]), StandardCharsets.UTF_8);
        long start = System.nanoTime();
        engine.run(query, fields.length > 1 ? Long.valueOf(fields[1]) : null, result);
        long nanoseconds = System.nanoTime() - start;
        byte[] digest = MessageDigest.getInstance("SHA-1").digest(result.toByteArray());
        System.out.println(nanoseconds + " " + HexFormat.of().formatHex(digest));
      }
      System.exit(0);
    } catch (Throwable error) {
      error.printStackTrace();
      System.exit(1);
    }
  }

  /** It evaluates parts of a query as it compiles it, so a compiled query cannot be run twice. */
  static Engine basex(String document) throws Exception {
    Context context = new Context();
    new Set("INTPARSE", true).execute(context);
    new Set("MAINMEM", true).execute(context);
    if (document != null) new CreateDB("bench", document).execute(context);
    return (query, n, out) -> {
      try (var processor = new QueryProcessor(query, context)) {
        if (n != null) processor.variable("n", n);
        var items = processor.iter();
        try (var serializer = processor.serializer(out)) {
          for (var item = items.next(); item != null; item = items.next()) serializer.serialize(item);
        }
      }
    };
  }

  static Engine saxon(String document) throws Exception {
    Processor processor = new Processor(false);
    XdmNode root = document == null ? null : processor.newDocumentBuilder().build(new File(document));
    Map<String, XQueryExecutable> compiled = new HashMap<>();
    return (query, n, out) -> {
      if (!compiled.containsKey(query)) compiled.put(query, processor.newXQueryCompiler().compile(query));
      XQueryEvaluator evaluator = compiled.get(query).load();
      if (root != null) evaluator.setContextItem(root);
      if (n != null) evaluator.setExternalVariable(new QName("n"), new XdmAtomicValue(n));
      Serializer serializer = processor.newSerializer(out);
      serializer.setOutputProperty(Serializer.Property.OMIT_XML_DECLARATION, "yes");
      evaluator.run(serializer);
    };
  }
}
