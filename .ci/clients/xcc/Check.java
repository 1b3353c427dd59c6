import com.marklogic.xcc.*;
import com.marklogic.xcc.Session.TransactionMode;
import com.marklogic.xcc.exceptions.*;
import com.marklogic.xcc.types.*;
import java.io.ByteArrayInputStream;
import java.util.*;

/** Arguments: the port, admin's password, and a prefix for the URIs. */
public class Check {
  static ContentSource source;
  static Session other;
  static String prefix;

  public static void main(String[] args) throws Exception {
    int port = Integer.parseInt(args[0]);
    source = ContentSourceFactory.newContentSource("127.0.0.1", port, "admin", args[1].toCharArray());
    prefix = args[2];
    other = source.newSession();
    // It comes first, so that it meets the challenge.
    insertsAStream();
    evaluates();
    reportsErrors();
    invokesAndSpawns();
    insertsBatches();
    insertsFiftyMegabytes();
    transacts();
    Session stranger = ContentSourceFactory.newContentSource("127.0.0.1", port, "admin", "wrong".toCharArray()).newSession();
    expect("a wrong password", "RequestPermissionException", failure(() -> eval(stranger, "1")));
  }

  static void insertsAStream() throws Exception {
    ContentCreateOptions options = ContentCreateOptions.newXmlInstance();
    options.setCollections(new String[] { "a b", "é" });
    options.setPermissions(new ContentPermission[] { ContentPermission.newReadPermission("rest-reader") });
    options.setQuality(3);
    options.setMetadata(Map.of("k", "v"));
    other.insertContent(ContentFactory.newUnBufferedContent(prefix + "stream.xml", new ByteArrayInputStream("<a>é</a>".getBytes("UTF-8")), options));
    expect("a stream, with metadata", "é|a b|é|3|v|rest-reader", eval(other, "let $u := '" + prefix + "stream.xml' return (string(doc($u)), "
        + "xdmp:document-get-collections($u), xdmp:document-get-quality($u), xdmp:document-get-metadata-value($u, 'k'), "
        + "xdmp:document-get-permissions($u)/*:role-id/xdmp:role-name(.))"));
  }

  static void evaluates() throws Exception {
    Request typed = other.newAdhocQuery("1, 'é', 1.5, 1e0, true(), xs:unsignedLong(2), xs:date('2020-01-02'), <a/>, document { <b/> }, "
        + "text { 't' }, attribute a { 1 }, comment { 'c' }, binary { '00ff' }, object-node { 'a': 1 }, map:map(), cts:point(1, 2)");
    List<String> types = new ArrayList<>();
    for (XdmItem item : other.submitRequest(typed).toArray()) types.add(item.getItemType().toString());
    expect("types", "xs:integer xs:string xs:decimal xs:double xs:boolean xs:integer xs:date element() document-node() "
        + "text() attribute() comment() binary() object-node() json:object cts:point", String.join(" ", types));

    Request bound = other.newAdhocQuery("declare namespace n = 'urn:n'; declare variable $n:s external; declare variable $i external; "
        + "declare variable $e external; $n:s, $i + 1, name($e)");
    bound.setNewStringVariable("urn:n", "s", "a&b=é");
    bound.setNewIntegerVariable("i", 41);
    bound.setNewVariable("e", ValueType.ELEMENT, "<x/>");
    bound.getOptions().setRequestName("named");
    expect("variables", "a&b=é|42|x", other.submitRequest(bound).asString("|"));

    Request script = other.newAdhocQuery("Sequence.from([1 + 1, {a: 1}])");
    script.getOptions().setQueryLanguage("javascript");
    expect("JavaScript", "2|{\"a\":1}", other.submitRequest(script).asString("|"));
    expect("an empty result", "", eval(other, "()"));
    expect("another database", "Modules", source.newSession("Modules").getContentbaseMetaData().getContentBaseName());

    Request many = other.newAdhocQuery("1 to 100000");
    many.getOptions().setCacheResult(false);
    long sum = 0;
    for (ResultSequence items = other.submitRequest(many); items.hasNext(); ) sum += Long.parseLong(items.next().asString());
    expect("a streamed result", 5000050000L, sum);
  }

  static void reportsErrors() throws Exception {
    expect("an error", "XDMP-DIVBYZERO", failure(() -> eval(other, "1 div 0")));
    expect("an error after output", "LATE", failure(() -> eval(other, "(1 to 100000) ! (if (. < 99999) then . else error((), 'LATE'))")));
  }

  static void invokesAndSpawns() throws Exception {
    for (String name : List.of("invoked", "spawned")) {
      Request request = name.equals("invoked") ? other.newModuleInvoke("/store.xqy") : other.newModuleSpawn("/store.xqy");
      request.setNewStringVariable("uri", prefix + name + ".xml");
      other.submitRequest(request);
      for (int tries = 0; tries < 600 && !exists(name); tries++) Thread.sleep(50);
      expect("a module is " + name, true, exists(name));
    }
  }

  static void insertsBatches() throws Exception {
    other.insertContent(new Content[] { xml("b1", "<a/>"), xml("b2", "<a/>"), xml("b3", "<a/>") });
    expect("a batch", true, exists("b1") && exists("b3"));
    Content[] faulty = { xml("c1", "<a/>"), xml("c2", "<a>"), xml("c3", "<a/>") };
    expect("a faulty batch fails", true, failure(() -> other.insertContent(faulty)).startsWith("XDMP-DOC"));
    expect("and leaves nothing", false, exists("c1") || exists("c3"));
    expect("collected errors", 1, other.insertContentCollectErrors(new Content[] { xml("d1", "<a/>"), xml("d2", "<a/>"), xml("d3", "<a>") }).size());
    expect("leave the others", true, exists("d1") && exists("d2") && !exists("d3"));

    Session late = source.newSession();
    late.setTransactionMode(TransactionMode.UPDATE);
    late.setTransactionTimeout(2);
    late.insertContent(xml("e1", "<a/>"));
    eval(other, "xdmp:lock-for-update('" + prefix + "e1.xml')");
    Content[] rest = { xml("e2", "<a/>"), xml("e3", "<a/>") };
    expect("a lost transaction is no collected error", "RequestException", failure(() -> late.insertContentCollectErrors(rest)));
  }

  static void insertsFiftyMegabytes() throws Exception {
    String line = "<line>" + "some words ".repeat(90) + "</line>";
    int count = 50 * 1024 * 1024 / line.length() + 1;
    other.insertContent(xml("large", "<lines>" + line.repeat(count) + "</lines>"));
    expect("a 50 MB document", count + "", eval(other, "count(doc('" + prefix + "large.xml')/lines/line)"));
  }

  static void transacts() throws Exception {
    Session session = source.newSession();
    session.setTransactionMode(TransactionMode.UPDATE);
    session.setTransactionTimeout(100);
    session.insertContent(xml("t1", "<a/>"));
    eval(session, "xdmp:document-insert('" + prefix + "t2.xml', doc('" + prefix + "t1.xml'))");
    expect("an open transaction is private", false, exists("t1"));
    session.setTransactionTimeout(200);
    expect("its time limit", 200, session.getTransactionTimeout());
    session.commit();
    expect("commit", true, exists("t1") && exists("t2"));
    session.insertContent(new Content[] { xml("t3", "<a/>"), xml("t4", "<a/>") });
    session.rollback();
    expect("rollback", false, exists("t3") || exists("t4"));

    Session reader = source.newSession();
    reader.setTransactionMode(TransactionMode.QUERY);
    String before = eval(reader, "count(doc())");
    other.insertContent(xml("t5", "<a/>"));
    expect("a query transaction keeps its snapshot", before, eval(reader, "count(doc())"));
    reader.close();

    Session declared = source.newSession();
    eval(declared, "declare option xdmp:transaction-mode 'update'; xdmp:document-insert('" + prefix + "t6.xml', <a/>)");
    expect("a declared transaction stays open", false, exists("t6"));
    declared.commit();
    expect("and commits", true, exists("t6"));
  }

  static Content xml(String name, String text) {
    return ContentFactory.newContent(prefix + name + ".xml", text, ContentCreateOptions.newXmlInstance());
  }

  static String eval(Session session, String query) throws RequestException {
    return session.submitRequest(session.newAdhocQuery(query)).asString("|");
  }

  static boolean exists(String name) throws RequestException {
    return eval(other, "doc-available('" + prefix + name + ".xml')").equals("true");
  }

  interface Action {
    void run() throws Exception;
  }

  static String failure(Action action) {
    try {
      action.run();
      return "none";
    } catch (Exception thrown) {
      return thrown instanceof QueryException query ? query.getCode() : thrown.getClass().getSimpleName();
    }
  }

  static void expect(String what, Object expected, Object actual) {
    if (!expected.equals(actual)) throw new AssertionError(what + ": expected " + expected + ", got " + actual);
    System.out.println("ok: " + what);
  }
}
