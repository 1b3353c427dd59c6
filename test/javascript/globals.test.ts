import { describe, expect, test } from "vitest";
import { sharedDatabase } from "./shared-database.ts";

const { db, logs, script } = await sharedDatabase();
const ORDER =
  '<o:order xmlns:o="urn:o" id="7" xml:id="top"><line n="1">kite</line><!--x--><line n="2">drum</line></o:order>';
const KID = { name: "Ada", age: 7, nice: true, pet: null, toys: ["kite", { name: "drum" }] };
await db.insert("/order.xml", ORDER, { collections: ["shop"] });
await db.insert("/kid.json", KID, { collections: ["shop"] });

function gives(rows: [code: string, ...items: unknown[]][]): void {
  test.each(rows)("%s", async (code, ...items) => expect(await script(code)).toEqual(items));
}

describe("a script's value", () => {
  gives([
    ["var a = 1; a + 1", 2],
    ["0.5", 0.5],
    ["undefined"],
    ["null"],
    ["2n ** 64n", 2n ** 64n],
    ["[1, [2], null]", [1, [2], null]],
    ["({ a: { b: 'c' }, gone: undefined, f() {} })", { a: { b: "c" } }],
    ["JSON.parse('{\"__proto__\": 1}')", JSON.parse('{"__proto__": 1}')],
    ["new Date(1e12)", new Date(1e12)],
    ["Uint8Array.of(0, 255)", Uint8Array.of(0, 255)],
    ["[new Set([1]), new Map([['a', 2]]), { toJSON: () => 3 }]", [[1], { a: 2 }, 3]],
    ["(async () => (await 1) + 1)()", 2],
    ["const late = Promise.reject(1); xdmp.eval('1'); late.catch(() => 2)", 2],
    ["if (true) { 'a' } else { 'b' }", "a"],
    ["const fn = 1, Node = 2; var xdmp = 3; function cts() { return 4 } fn + Node + xdmp + cts()", 10],
  ]);
});

describe("built-in functions", () => {
  gives([
    ["fn.upperCase('a') + math.sqrt(4) + fn.concat(1, true, 'x')", "A21truex"],
    ["fn.stringLength(1234)", 4],
    ["fn.sum([1, 2.5])", 3.5],
    ["[fn.count([1, 2]), fn.count(Sequence.from([1, 2])), fn.count(null)]", [1, 2, 0]],
    ["xdmp.toJsonString([1]) + xdmp.toJSON({ a: [] })", '[1]{"a":[]}'],
    ["xdmp.fromJSON(cts.doc('/kid.json')).toys[1].name", "drum"],
    ["[fn.head(null) === null, fn.tokenize('a', ' ') instanceof Sequence]", [true, true]],
    ["fn.substring('abc', 2, undefined)", "bc"],
    ["fn.count(fn.doc(undefined))", 0],
    ["fn.forEach(Sequence.from([1, 2]), (n) => n * 2)", 2, 4],
    ["xdmp.keyFromQName(fn.QName('urn:a', 'b'))", "{urn:a}b"],
    [
      "[xdmp.log === xdmp.log, xdmp.log.name, 'sleep' in xdmp, Object.keys(xs).includes('date')]",
      [true, "log", true, true],
    ],
    [
      "fn.count = () => 7; delete fn.sum; [fn.count(), typeof fn.sum, ({ ...fn }).abs(-1)]",
      [7, "undefined", 1],
    ],
    ["Object.freeze(cts); [Object.isFrozen(cts), cts.trueQuery() instanceof cts.query]", [true, true]],
    ["[typeof xdmp.spawnFunction, typeof xdmp.value, typeof map]", ["undefined", "undefined", "undefined"]],
    ["xdmp.hexToInteger('ffffffffffffffff')", "18446744073709551615"],
    ["xdmp.integerToHex(xdmp.xor64('18446744073709551615', 1n))", "fffffffffffffffe"],
    ["fn.count(cts.search(cts.wordQuery('drum')))", 2],
    ["xdmp.arrayValues([1, [2]], true)", 1, 2],
    [
      "const { roleId } = xdmp.permission('a', 'read'); xdmp.permission(roleId, 'update').roleId === roleId",
      true,
    ],
    [
      "const b = new NodeBuilder(); cts.highlight(fn.head(xdmp.unquote('<p>a kite</p>')), 'kite', (b, text) => b.addElement('b', text), b); b.toNode()",
      "<p>a <b>kite</b></p>",
    ],
    [
      "const seen = []; cts.walk(cts.doc('/order.xml'), cts.wordQuery(['kite', 'drum']), (text) => (seen.push(text), 'break')); seen",
      ["kite"],
    ],
    [
      "fn.head(cts.search(cts.andQuery([cts.collectionQuery('shop'), cts.jsonPropertyValueQuery('name', 'Ada')]))).baseURI",
      "/kid.json",
    ],
    [
      "[cts.wordQuery('a') instanceof cts.query, cts.query(cts.wordQuery('a').toObject()) instanceof cts.query]",
      [true, true],
    ],
  ]);
});

describe("atomic values", () => {
  gives([
    ["[xs.string(1), xs.integer('2'), xs.boolean('true'), xs.date(null)]", ["1", 2, true, null]],
    ["[xs.double(2) * 2, String(xdmp.type(xs.double(2)))]", [4, "double"]],
    ["xs.unsignedLong('18446744073709551615')", 2n ** 64n - 1n],
    ["xs.date('2027-01-31').add(xs.dayTimeDuration('P1D')).toString()", "2027-02-01"],
    ["xs.date('2027-01-03').subtract(xs.date('2027-01-01')).gt(xs.dayTimeDuration('P1D'))", true],
    ["xs.dateTime('2001-09-09T03:46:40+02:00').toObject().getTime()", 1e12],
    ["fn.yearFromDateTime(new Date(1e12))", 2001],
    ["JSON.stringify({ on: xs.date('2027-01-02') })", '{"on":"2027-01-02"}'],
    [
      "[fn.currentDate() instanceof xs.date, fn.currentDate() instanceof xs.time, fn.currentDate() instanceof Value]",
      [true, false, true],
    ],
  ]);
});

describe("Sequence", () => {
  gives([
    ["Sequence.from('ab', (letter, index) => letter + index)", "a0", "b1"],
    ["new Sequence(1, Sequence.from([2, null, [3]]))", 1, 2, [3]],
    ["const o = {}; fn.head(Sequence.from([o])) === o", true],
    ["const s = fn.collection('shop'); [...s, ...s].length + s.toArray().length + s.count", 8],
    [
      "const s = fn.tokenize('a b', ' '); [s.next().value, s.clone().next().value, s.next().value, s.next().done]",
      ["a", "a", "b", true],
    ],
    ["fn.subsequence(fn.tokenize('a b c d', ' '), 1.5, 2)", "b", "c"],
    ["[0, 1, 2, 3].map((start) => fn.count(fn.subsequence(fn.doc(), start, 2)))", [1, 2, 1, 0]],
    ["[fn.exists(fn.collection('none')), fn.empty(fn.tail(fn.collection('shop')))]", [false, false]],
    [
      "JSON.stringify([Sequence.from([]), Sequence.from([1]), fn.tokenize('a b', ' '), fn.doc('/kid.json')])",
      JSON.stringify([null, 1, ["a", "b"], KID]),
    ],
  ]);
});

describe("nodes", () => {
  const kid = "const doc = cts.doc('/kid.json'), kid = doc.root;";
  const order = "const doc = cts.doc('/order.xml'), order = doc.root;";
  gives([
    [`${kid} doc.toObject()`, KID],
    [
      `${kid} [doc.documentFormat, kid.nodeKind, kid.toys.nodeType === Node.ARRAY_NODE, kid instanceof ObjectNode]`,
      ["JSON", "object", true, true],
    ],
    [
      `${kid} [kid.name + "!", kid.age + 1, kid.nice.valueOf(), kid.pet.valueOf(), kid.none === undefined]`,
      ["Ada!", 8, true, null, true],
    ],
    [
      `${kid} [Object.keys(kid).length, "age" in kid, kid.toys.length, [...kid.toys].length, kid.toys[1].name]`,
      [5, true, 2, 2, "drum"],
    ],
    [`${kid} kid.age = 8; JSON.stringify(kid)`, JSON.stringify(KID)],
    [`${kid} doc.xpath('/toys/name/string()')`, "drum"],
    [`${order} String(doc)`, ORDER],
    [`${order} doc.xpath('/x:order/line[@n = 2]/string()', { x: 'urn:o' })`, "drum"],
    [
      `${order} [order.nodeName, order.localName, order.prefix, order.namespaceURI, order.textContent]`,
      ["o:order", "order", "o", "urn:o", "kitedrum"],
    ],
    [`${order} Array.from(order.childNodes, (child) => child.nodeName)`, ["line", "#comment", "line"]],
    [
      `${order} [order.firstChild.nextSibling.data, order.lastChild.previousSibling.nodeType, order.firstChild.previousSibling]`,
      ["x", 8, null],
    ],
    [
      `${order} [order.getAttribute('id'), order.hasAttribute('no'), order.attributes.getNamedItem('id').ownerElement.isSameNode(order)]`,
      ["7", false, true],
    ],
    [
      `${order} [doc.getElementsByTagName('line').item(1).textContent, doc.getElementsByTagNameNS('urn:o', '*').length]`,
      ["drum", 1],
    ],
    [
      `${order} [doc.getElementById('top').parentNode.documentURI, order.ownerDocument.isEqualNode(doc)]`,
      ["/order.xml", true],
    ],
  ]);
});

describe("NodeBuilder", () => {
  const build = (steps: string): string => `new NodeBuilder().${steps}.toNode()`;
  gives([
    [
      build("startElement('x:a', 'urn:x').addAttribute('n', 1).addText('<').addText('b').endElement()"),
      '<x:a xmlns:x="urn:x" n="1">&lt;b</x:a>',
    ],
    [
      build(
        "addDocument((b) => b.addComment('c').addElement('a', (b) => b.addProcessingInstruction('p', 'q')))",
      ),
      "<!--c--><a><?p q?></a>",
    ],
    [build("startDocument().addNode({ a: [1] }).endDocument()"), { a: [1] }],
    [
      build("startElement('a').addNode(cts.doc('/order.xml').xpath('//line/text()')).endElement()"),
      "<a>kitedrum</a>",
    ],
    [build("addBinary('00ff')"), Uint8Array.of(0, 255)],
    [
      `[${["addNumber(1)", "addBoolean(true)", "addNull()", "addText('a')"].map(build).join()}].map((node) => node.nodeKind)`,
      ["number", "boolean", "null", "text"],
    ],
  ]);
});

describe("errors", () => {
  test.each([
    ["\n  null.x", "JS-JAVASCRIPT", /^TypeError: Cannot read/, 2],
    ["1;\n\n1 +* 2", "JS-JAVASCRIPT", /^SyntaxError/, 3],
    ["function f() {\n throw new RangeError('far') }\nf()", "JS-JAVASCRIPT", /^RangeError: far$/, 2],
    ["'throw 1';\n\nif (true) throw 'text'", "JS-JAVASCRIPT", /^text$/, 3],
    ["\nthrow { code: 1 }", "JS-JAVASCRIPT", /^\{"code":1\}$/, 2],
    ["[1].forEach(async () => {\n null.x }); 1", "JS-JAVASCRIPT", /^TypeError/, 2],
    ["\nxs.date('never')", "FORG0001", /never/, 2],
    ["\ncts.doc('/kid.json').xpath('1 +')", "XPST0003", /./, 2],
    ["fn.upperCase()", "XDMP-TOOFEWARGS", /fn.upperCase takes 1/, 1],
    ["fn.upperCase({})", "XPTY0004", /argument 1 of fn.upperCase/, 1],
    ["xdmp.documentInsert('/a.json', {})", "XDMP-UPDATEFUNCTIONFROMQUERY", /./, 1],
    ["declareUpdate({ commit: 1 })", "XDMP-INVOPTNAM", /"commit"/, 1],
    ["const a = {}; a.a = a; xdmp.toJSON(a)", "XDMP-ARG", /contains itself/, 1],
    ["Sequence.prototype.toArray.call({})", "XDMP-ARG", /no Sequence/, 1],
    ["new NodeBuilder().startElement('a').toNode()", "XDMP-NODEBUILDER", /still open/, 1],
    ["new NodeBuilder().addText('a').addText('b').endElement()", "XDMP-NODEBUILDER", /./, 1],
    ["new NodeBuilder().startElement('a b')", "XDMP-NODEBUILDER", /not a valid name/, 1],
    ["(async () => {\n await 1; null.x })()", "JS-JAVASCRIPT", /^TypeError/, 2],
  ])("%s", async (code, errorCode, message, line) => {
    await expect(script(code)).rejects.toMatchObject({
      code: errorCode,
      message: expect.stringMatching(message) as unknown,
      location: { uri: "<query>", line },
      sourceLine: code.split("\n")[line - 1],
    });
  });

  gives([
    [
      "try { xs.date('never') } catch (e) { [e instanceof Error, e.name, e.retryable, e.stack.includes('<query>:1')] }",
      [true, "XDMP-CAST", false, true],
    ],
    [
      "try { fn.error(null, 'NO-TOYS', [404, 'none left']) } catch (e) { [e.name, e.data] }",
      ["NO-TOYS", ["404", "none left"]],
    ],
    ["const mine = new Error(); try { fn.forEach(1, () => { throw mine }) } catch (e) { e === mine }", true],
  ]);
});

test("external variables are globals, and properties of external", async () => {
  const variables = { list: [1], on: new Date(1e12), kid: KID, none: null };
  expect(await script("var list; [list, on.toObject(), external.kid, none]", variables)).toEqual([
    Object.values(variables),
  ]);
});

test("console writes to the log", async () => {
  await script(
    "console.log('%s has %d %j', 'Ada', '2', ['toys'], { a: 1 }); console.warn(new Error('late'))",
  );
  expect(logs.join("\n")).toMatch(/Info: Ada has 2 \["toys"\] \{"a":1\}\n.*Warning: Error: late/);
});

test("a script that declares an update changes documents", async () => {
  await script(`declareUpdate();
    xdmp.documentInsert('/new.json', { id: xdmp.hexToInteger('ffffffffffffffff'), toys: [] },
      { collections: ['a', 'b'], permissions: [xdmp.permission('admin', 'read')], metadata: { by: 'me' } });
    xdmp.documentInsert('/old.json', [1], [xdmp.permission('admin', 'update')], ['c']);`);
  await script("declareUpdate(); xdmp.nodeReplace(cts.doc('/new.json').root.toys, ['kite'])");
  expect(
    await script(`[cts.doc('/new.json'), xdmp.documentGetCollections('/new.json'), xdmp.documentGetMetadata('/new.json'),
      xdmp.documentGetPermissions('/old.json').map((each) => each.capability), fn.head(fn.collection('c'))]`),
  ).toEqual([[{ id: "18446744073709551615", toys: ["kite"] }, ["a", "b"], { by: "me" }, ["update"], [1]]]);
});
