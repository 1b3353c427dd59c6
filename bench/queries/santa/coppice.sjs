// One transaction of the job. It queues the next one for as long as it finds work.
declareUpdate();

const has = (name) => cts.elementQuery(xs.QName(name), cts.trueQuery());
const waiting = cts.search(cts.andNotQuery(has("nice"), has("toy")), "score-zero");
const kids = fn.subsequence(waiting, 1, 1000).toArray();

if (kids.length > 0) {
  const toys = fn
    .head(cts.search(has("toys")))
    .xpath("/toys/toy")
    .toArray();
  xdmp.log(`${kids.length} kids`);
  for (const kid of kids) xdmp.nodeInsertChild(kid.root, toys[xdmp.random(toys.length - 1)]);
  xdmp.spawn("coppice.sjs");
}
