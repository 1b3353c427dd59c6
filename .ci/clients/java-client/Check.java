import com.marklogic.client.*;
import com.marklogic.client.datamovement.*;
import com.marklogic.client.document.*;
import com.marklogic.client.io.*;
import com.marklogic.client.query.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

/** Arguments: the port, and admin's password. */
public class Check {
  static DatabaseClient client;

  public static void main(String[] args) {
    client = DatabaseClientFactory.newClient("127.0.0.1", Integer.parseInt(args[0]), new DatabaseClientFactory.DigestAuthContext("admin", args[1]));
    // Its threads would keep a failed run alive.
    try {
      writesAndReads();
      searches();
      transacts();
      movesData();
    } catch (Throwable thrown) {
      thrown.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }

  static void writesAndReads() {
    JSONDocumentManager documents = client.newJSONDocumentManager();
    DocumentMetadataHandle trees = new DocumentMetadataHandle().withCollections("trees");
    documents.write("/oak.json", trees, new StringHandle("{\"name\":\"oak\",\"about\":\"a slow tree\"}"));
    documents.write(documents.newWriteSet().addDefault(trees)
        .add("/ash.json", new StringHandle("{\"name\":\"ash\",\"about\":\"a quick tree\"}"))
        .add("/érable.json", new StringHandle("{\"name\":\"maple\",\"about\":\"a sweet tree\"}")));
    DocumentMetadataHandle read = new DocumentMetadataHandle();
    expect("a read", true, documents.read("/ash.json", read, new StringHandle()).get().contains("quick"));
    expect("its metadata", Set.of("trees"), read.getCollections());
    expect("a bulk read", List.of("/oak.json", "/érable.json"), urisOf(documents.read("/oak.json", "/érable.json")));
    expect("eval", 42, client.newServerEval().xquery("declare variable $n as xs:int external; $n + 1").addVariable("n", 41).eval().next().getNumber().intValue());
  }

  static void searches() {
    QueryManager queries = client.newQueryManager();
    SearchHandle found = queries.search(queries.newStringDefinition().withCriteria("slow tree"), new SearchHandle());
    expect("a string query", "1 /oak.json", found.getTotalResults() + " " + found.getMatchResults()[0].getUri());
    StructuredQueryBuilder build = queries.newStructuredQueryBuilder();
    QueryDefinition ash = build.and(build.collection("trees"), build.value(build.jsonProperty("name"), "ash"));
    expect("a structured query", List.of("/ash.json"), urisOf(client.newJSONDocumentManager().search(ash, 1)));
  }

  static void transacts() {
    TextDocumentManager documents = client.newTextDocumentManager();
    for (boolean commits : List.of(false, true)) {
      Transaction transaction = client.openTransaction();
      documents.write("/note.txt", new StringHandle("a note"), transaction);
      if (commits) transaction.commit();
      else transaction.rollback();
      expect(commits ? "commit" : "rollback", commits, documents.exists("/note.txt") != null);
    }
  }

  static void movesData() {
    DataMovementManager manager = client.newDataMovementManager();
    WriteBatcher writer = manager.newWriteBatcher().withBatchSize(100).withThreadCount(2).onBatchFailure((batch, thrown) -> thrown.printStackTrace());
    manager.startJob(writer);
    DocumentMetadataHandle many = new DocumentMetadataHandle().withCollections("many");
    for (int n = 0; n < 1050; n++) writer.add("/many/" + n + ".xml", many, new StringHandle("<n>" + n + "</n>").withFormat(Format.XML));
    writer.flushAndWait();
    manager.stopJob(writer);

    Set<String> seen = ConcurrentHashMap.newKeySet();
    QueryBatcher deleter = manager.newQueryBatcher(new StructuredQueryBuilder().collection("many"))
        .withBatchSize(50).withThreadCount(2)
        .onUrisReady(batch -> seen.addAll(List.of(batch.getItems())))
        .onUrisReady(new DeleteListener())
        .onQueryFailure(Throwable::printStackTrace);
    manager.startJob(deleter);
    deleter.awaitCompletion();
    manager.stopJob(deleter);
    expect("a query batcher finds what a write batcher wrote", 1050, seen.size());
    expect("and deletes it", "0", client.newServerEval().xquery("count(collection('many'))").evalAs(String.class));
  }

  static List<String> urisOf(DocumentPage page) {
    List<String> uris = new ArrayList<>();
    for (DocumentRecord record : page) uris.add(record.getUri());
    return uris;
  }

  static void expect(String what, Object expected, Object actual) {
    if (!expected.equals(actual)) throw new AssertionError(what + ": expected " + expected + ", got " + actual);
    System.out.println("ok: " + what);
  }
}
