// Queues a letter for each loan that has a fine, and does not wait for them.
for (const loan of fn.collection("loans")) {
  if (loan.root.fine > 0) xdmp.spawn("letter.sjs", { uri: loan.baseURI }, { retries: 3 });
}
