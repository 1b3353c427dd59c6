// Stores some loans, and has a task work out the fine for each one that is overdue.
xdmp.invokeFunction(() => {
  declareUpdate();
  const loans = [
    { book: "Walden", due: "2026-03-02" },
    { book: "The Overstory", due: "2026-03-20" },
    { book: "Wildwood", due: "2026-04-11" },
  ];
  loans.forEach((loan, index) =>
    xdmp.documentInsert(`/loans/${index}.json`, loan, { collections: ["loans"] }),
  );
});

// This script reads the database as it was when it started. A function of its own sees the new loans.
const uris = xdmp.invokeFunction(() => fn.uriCollection("loans"));

// A spawn does not wait, so the tasks run side by side. Reading a result waits for it.
const today = xs.date("2026-04-01");
const fines = uris.toArray().map((uri) => xdmp.spawn("fine.sjs", { uri, today }, { result: true }));

`The fines come to ${fines.reduce((sum, fine) => sum + fn.head(fine), 0)} pence.`;
